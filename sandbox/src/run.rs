//! `sandbox [SCENE]`.

use std::path::PathBuf;

use quadrille::{App, Culling, Error, Result, Runner, Settings};

use crate::cli::{DebugView, Gpu, RunArgs, SharedArgs};
use crate::output;
use crate::report::Recorder;
use crate::scenes::Scene;

/// Frames in a run that has no window to close.
const HEADLESS_FRAMES: u32 = 300;

pub(crate) fn main(args: &RunArgs) -> Result {
    [&args.screenshot, &args.profile, &args.report]
        .into_iter()
        .flatten()
        .try_for_each(|path| output::check_writable(path))?;
    match run(args, args.is_headless(), args.screenshot.clone()) {
        Err(Error::NoDisplay(cause)) => {
            let frames = args.shared.frames.unwrap_or(HEADLESS_FRAMES);
            output::remark(&format!(
                "There is no display ({}), so {frames} frames run offscreen.\n",
                cause.trim_end_matches('.')
            ));
            let screenshot = args.screenshot.clone().map_or_else(|| spare_path(args.scene), Ok)?;
            run(args, true, Some(screenshot.clone()))?;
            say(args, &format!("The last frame is in {}\n", screenshot.display()))
        }
        ran => ran,
    }
}

fn run(args: &RunArgs, headless: bool, screenshot: Option<PathBuf>) -> Result {
    let mut settings = settings(&args.shared, args.culling);
    let shown = |view| args.show.contains(&view);
    settings.show_stats = shown(DebugView::Stats);
    settings.show_profiler = shown(DebugView::Profiler);
    settings.show_cells = shown(DebugView::Cells);
    settings.show_colliders =
        shown(DebugView::Colliders) || (!headless && args.scene.needs_overlay());
    settings.pull_back = shown(DebugView::PullBack);
    let mut app =
        app(args.scene, &args.shared, args.gpu, headless).settings(settings).vsync(!args.no_vsync);
    if let Some(time) = args.frame_dt {
        app = app.frame_time(time);
    }
    if let Some(path) = &args.profile {
        app = app.profile(path);
    }

    // A window that stays open for hours should not gather figures that nobody asked for.
    let mut recorder =
        (headless || args.report.is_some() || args.shared.frames.is_some()).then(Recorder::start);
    let mut runner: Runner = args.scene.run(app, args.sprites, args.shared.moving, |stats| {
        recorder.iter_mut().for_each(|recorder| recorder.record(stats));
    })?;
    let report = recorder.map(|recorder| recorder.finish(args.scene, &runner));
    if let Some(path) = screenshot {
        runner.screenshot()?.save_png(path)?;
    }
    let Some(report) = report else { return Ok(()) };
    match &args.report {
        Some(path) => output::write_json(path, &report),
        None => say(args, &report.summary()),
    }
}

pub(crate) fn settings(shared: &SharedArgs, culling: Culling) -> Settings {
    let mut settings = Settings::default();
    (settings.culling, settings.prepare, settings.broadphase) =
        (culling, shared.prepare, shared.broadphase);
    settings
}

pub(crate) fn app(scene: Scene, shared: &SharedArgs, gpu: Gpu, headless: bool) -> App {
    let app =
        App::new(format!("Quadrille {scene}")).size(shared.size.x, shared.size.y).seed(shared.seed);
    let app = app.graphics(gpu.into()).headless(headless);
    match shared.frames.or(headless.then_some(HEADLESS_FRAMES)) {
        Some(frames) => app.frames(frames.into()),
        None => app,
    }
}

/// Tells the person something, keeping standard output clear when a report may be there.
fn say(args: &RunArgs, text: &str) -> Result {
    if args.report.is_some() {
        output::remark(text);
        return Ok(());
    }
    output::print(text)
}

/// A new file in the temporary folder, so that nothing of the user's is overwritten.
fn spare_path(scene: Scene) -> Result<PathBuf> {
    let file = tempfile::Builder::new()
        .prefix(&format!("{scene}-"))
        .suffix(".png")
        .disable_cleanup(true)
        .tempfile();
    Ok(file.map_err(|cause| Error::write(std::env::temp_dir(), cause))?.path().to_owned())
}
