//! `sandbox load`: many files, loaded as a game's loading screen would.

use std::thread::sleep;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use quadrille::prelude::*;

use crate::cli::LoadArgs;
use crate::output;

pub(crate) fn main(args: &LoadArgs) -> Result {
    let (mut game, bar) = (GameManager::new(), ProgressBar::new(args.files.len() as u64));
    game.set_asset_source(AssetSource::folder("."));
    let (start, mut failed) = (Instant::now(), 0);
    game.preload(&args.files);
    loop {
        match game.loading() {
            Ok(progress) if progress.is_done() => break,
            Ok(progress) => {
                bar.set_position(progress.done as u64);
                sleep(Duration::from_millis(2));
            }
            Err(error) => {
                failed += 1;
                bar.suspend(|| output::remark(&format!("{error}\n")));
            }
        }
    }
    let (ms, atlas) = (start.elapsed().as_secs_f64() * 1000.0, game.atlas_stats());
    bar.finish_and_clear();
    if failed > 0 {
        return Err(Error::game(format!("{failed} of {} files did not load", args.files.len())));
    }
    output::print(&format!(
        "{ms:.1} ms for {} files; {} atlas pages\n",
        args.files.len(),
        atlas.pages
    ))
}
