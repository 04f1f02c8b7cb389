//! Tests that need a process to themselves.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const FOLDER: &str = "QUADRILLE_TEST_FOLDER";

/// The present test in a process of its own, where [`folder_given`] finds `folder`.
pub(crate) fn this_test_again(folder: &Path) -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.args([std::thread::current().name().unwrap(), "--exact", "--nocapture"]);
    command.env(FOLDER, folder).current_dir(folder).stdout(Stdio::piped());
    command
}

pub(crate) fn folder_given() -> Option<PathBuf> {
    std::env::var_os(FOLDER).map(PathBuf::from)
}
