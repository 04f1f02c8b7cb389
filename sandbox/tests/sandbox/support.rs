//! Running the binary.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// The sandbox in `folder`, with no display, given the words of `line`.
pub(crate) fn sandbox(folder: &Path, line: &str) -> Command {
    program(Path::new(env!("CARGO_BIN_EXE_sandbox")), folder, line)
}

pub(crate) fn program(path: &Path, folder: &Path, line: &str) -> Command {
    let mut command = Command::new(path);
    command.current_dir(folder).args(line.split_whitespace());
    // Mesa complains on standard error where it has no runtime folder.
    command.env("XDG_RUNTIME_DIR", folder).env("TMPDIR", folder).env("XDG_DATA_HOME", folder);
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "WGPU_BACKEND"] {
        command.env_remove(variable);
    }
    command
}

pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[track_caller]
pub(crate) fn succeed(folder: &Path, line: &str) -> Output {
    let output = sandbox(folder, line).output().unwrap();
    assert!(output.status.success(), "{line}: {}", text(&output.stderr));
    output
}

/// Standard output must hold the report and nothing else.
#[track_caller]
pub(crate) fn report(folder: &Path, line: &str) -> Value {
    serde_json::from_slice(&succeed(folder, &format!("{line} --report -")).stdout).unwrap()
}

pub(crate) fn picture(path: impl AsRef<Path>) -> image::RgbaImage {
    image::open(path).unwrap().into_rgba8()
}
