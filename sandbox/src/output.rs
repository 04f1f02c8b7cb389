//! Writing results.

#[cfg(not(target_arch = "wasm32"))]
use std::fs::{self, OpenOptions};
#[cfg(not(target_arch = "wasm32"))]
use std::io::{self, Write};
use std::path::Path;

use quadrille::{Error, Result};

/// The path that stands for standard output.
const STDOUT: &str = "-";

/// Fails now, and not after a long run, if `path` cannot be written. What is there stays as it is.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn check_writable(path: &Path) -> Result {
    // To open a pipe and close it again would tell its reader that all had been said.
    let special = fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir());
    if path == STDOUT || special {
        return Ok(());
    }
    let existed = fs::symlink_metadata(path).is_ok();
    OpenOptions::new()
        .append(true)
        .create(true)
        .open(path)
        .map_err(|cause| Error::write(path, cause))?;
    if !existed {
        fs::remove_file(path).map_err(|cause| Error::write(path, cause))?;
    }
    Ok(())
}

/// Writes `text` to a file, or to standard output for `-`.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn write(path: &Path, text: &str) -> Result {
    let written = if path == STDOUT {
        io::stdout().write_all(text.as_bytes())
    } else {
        fs::write(path, text)
    };
    written.map_err(|cause| Error::write(path, cause))
}

/// A page has only its console.
#[cfg(target_arch = "wasm32")]
pub(crate) fn write(path: &Path, text: &str) -> Result {
    if path != STDOUT {
        return Err(Error::write(path, "a browser can only print it, which - asks for"));
    }
    crate::web::print(text.trim_end());
    Ok(())
}

pub(crate) fn print(text: &str) -> Result {
    write(Path::new(STDOUT), text)
}

/// Says something on standard error, if that can be written at all.
pub(crate) fn remark(text: &str) {
    #[cfg(not(target_arch = "wasm32"))]
    let _ = io::stderr().write_all(text.as_bytes());
    #[cfg(target_arch = "wasm32")]
    crate::web::warn(text.trim_end());
}

pub(crate) fn write_json(path: &Path, value: &impl serde::Serialize) -> Result {
    let on_one_line = cfg!(target_arch = "wasm32");
    let text = if on_one_line {
        serde_json::to_string(value)
    } else {
        serde_json::to_string_pretty(value)
    };
    write(path, &(text.map_err(Error::game)? + "\n"))
}
