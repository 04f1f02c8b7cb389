//! Running in a window, or offscreen where there is no display.

use std::path::PathBuf;

use pollster::block_on;
use quadrille::{Error, Result};

use crate::cli::RunArgs;
use crate::output;
use crate::run::{self, Program, frames, say};

pub(crate) fn run(program: Program, args: &RunArgs) -> Result {
    [&args.screenshot, &args.profile, &args.report]
        .into_iter()
        .flatten()
        .try_for_each(|path| output::check_writable(path))?;
    match block_on(run::run(program, args, args.is_headless(), args.screenshot.clone())) {
        Err(Error::NoDisplay(cause)) => {
            let frames = frames(program, args, true)
                .map_or("the recorded".into(), |count| count.to_string());
            output::remark(&format!(
                "There is no display ({}), so {frames} frames run offscreen.\n",
                cause.trim_end_matches('.')
            ));
            let screenshot = args.screenshot.clone().map_or_else(|| spare_path(program), Ok)?;
            block_on(run::run(program, args, true, Some(screenshot.clone())))?;
            say(args, &format!("The last frame is in {}\n", screenshot.display()))
        }
        ran => ran,
    }
}

/// A new file in the temporary folder, so that nothing of the user's is overwritten.
fn spare_path(program: Program) -> Result<PathBuf> {
    let file = tempfile::Builder::new()
        .prefix(&format!("{program}-"))
        .suffix(".png")
        .disable_cleanup(true)
        .tempfile();
    Ok(file.map_err(|cause| Error::write(std::env::temp_dir(), cause))?.path().to_owned())
}
