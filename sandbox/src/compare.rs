//! `sandbox compare`: the culling modes side by side.

use std::cell::RefCell;
use std::fs;
use std::rc::Rc;

use indicatif::{ProgressBar, ProgressStyle};
use quadrille::{Culling, Error, Result};
use serde::Serialize;

use crate::cli::CompareArgs;
use crate::report::{Recorder, Report};
use crate::run::Program;
use crate::{chart, output, run};

#[derive(Serialize)]
pub(crate) struct Comparison {
    pub(crate) scene: String,
    adapter: String,
    rounds: u32,
    pub(crate) rows: Vec<Row>,
}

/// One mode at one count. Each time is the median, over the rounds, of a run's mean.
#[derive(Serialize)]
pub(crate) struct Row {
    pub(crate) sprites: u32,
    pub(crate) culling: String,
    visible: usize,
    tree_ms: f64,
    cull_ms: f64,
    pub(crate) cull_and_tree_ms: f64,
    pub(crate) frame_ms: f64,
    cpu_ms_per_frame: f64,
    draw_hash: String,
}

pub(crate) fn main(args: &CompareArgs) -> Result {
    let files =
        args.out.as_ref().map(|folder| [folder.join("compare.json"), folder.join("compare.svg")]);
    if let Some(folder) = &args.out {
        fs::create_dir_all(folder).map_err(|cause| Error::write(folder, cause))?;
    }
    files.iter().flatten().try_for_each(|file| output::check_writable(file))?;

    let comparison = measure(args)?;
    output::print(&table(&comparison))?;
    let Some([json, svg]) = files else { return Ok(()) };
    output::write_json(&json, &comparison)?;
    output::write(&svg, &chart::svg(&comparison)?)
}

fn measure(args: &CompareArgs) -> Result<Comparison> {
    let runs = args.sprites.len() * Culling::ALL.len() * args.rounds as usize;
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}").map_err(Error::game)?;
    let progress = ProgressBar::new(runs as u64).with_style(style);
    let (mut rows, mut adapter) = (Vec::new(), String::new());
    for &sprites in &args.sprites {
        let mut reports: Vec<Vec<Report>> = Culling::ALL.iter().map(|_| Vec::new()).collect();
        for _ in 0..args.rounds {
            for (&culling, reports) in Culling::ALL.iter().zip(&mut reports) {
                progress.set_message(format!("{sprites} sprites, {culling}"));
                let report = run_once(args, sprites, culling)?;
                adapter.clone_from(&report.adapter);
                reports.push(report);
                progress.inc(1);
            }
        }
        rows.extend(
            Culling::ALL
                .iter()
                .zip(&reports)
                .map(|(&culling, reports)| Row::of(sprites, culling, reports)),
        );
    }
    progress.finish_and_clear();
    Ok(Comparison { scene: args.scene.to_string(), adapter, rounds: args.rounds, rows })
}

fn run_once(args: &CompareArgs, sprites: u32, culling: Culling) -> Result<Report> {
    let scene = args.scene_at(sprites);
    let app = run::app(Program::Scene(scene), &args.shared, args.gpu, true)
        .frames(args.shared.frames.unwrap_or(run::HEADLESS_FRAMES).into())
        .settings(run::settings(&args.shared, culling));
    let recorder = Rc::new(RefCell::new(Recorder::start()));
    let shared = Rc::clone(&recorder);
    let runner =
        pollster::block_on(scene.run(app, move |stats| shared.borrow_mut().record(stats)))?;
    Ok(recorder.replace(Recorder::start()).finish(args.scene, &runner))
}

impl Row {
    fn of(sprites: u32, culling: Culling, reports: &[Report]) -> Self {
        let median = |figure: fn(&Report) -> f64| {
            let mut figures: Vec<_> = reports.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        Self {
            sprites,
            culling: culling.to_string(),
            visible: reports[0].visible,
            tree_ms: median(|report| report.stage_ms.tree),
            cull_ms: median(|report| report.stage_ms.cull),
            cull_and_tree_ms: median(|report| report.stage_ms.tree + report.stage_ms.cull),
            frame_ms: median(|report| report.frame_ms.mean),
            cpu_ms_per_frame: median(|report| report.cpu_ms_per_frame),
            draw_hash: reports[0].draw_hash.clone(),
        }
    }
}

fn table(Comparison { scene, adapter, rounds, rows }: &Comparison) -> String {
    let mut text =
        format!("{scene} on {adapter}: milliseconds a frame, median of {rounds} runs\n\n");
    text += "   sprites  culling      drawn     tree     cull  cull+tree     frame       CPU\n";
    for Row {
        sprites,
        culling,
        visible,
        tree_ms,
        cull_ms,
        cull_and_tree_ms,
        frame_ms,
        cpu_ms_per_frame,
        ..
    } in rows
    {
        text += &format!(
            "{sprites:10}  {culling:8} {visible:9} {tree_ms:8.4} {cull_ms:8.4} {cull_and_tree_ms:10.4} {frame_ms:9.4} {cpu_ms_per_frame:9.4}\n"
        );
    }
    text
}
