//! A game in a window that goes wrong, or is closed at a bad time.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use image::RgbImage;

use crate::desk::{Desk, wait_until};
use crate::support::program;

/// The program of `tests/programs/puppet.rs`, once it has drawn a frame.
pub(crate) fn puppet(line: &str) -> Desk {
    puppet_with(line, |_, _| {})
}

/// `adjust` is also given the folder that the program may write to.
fn puppet_with(line: &str, adjust: impl FnOnce(&mut Command, &Path)) -> Desk {
    let path = Path::new(env!("CARGO_BIN_EXE_sandbox")).with_file_name("examples/puppet");
    assert!(path.exists(), "it is built by `cargo test` with no target named");
    let desk = Desk::with(|folder| {
        let mut command = program(&path, folder, line);
        command.stderr(File::create(folder.join("said")).unwrap()).env("RUST_BACKTRACE", "0");
        adjust(&mut command, folder);
        command
    });
    wait_until("a frame", || desk.screen()[(640, 100)].0 == [0, 255, 0]);
    desk
}

pub(crate) fn said(desk: &Desk) -> String {
    fs::read_to_string(desk.folder.path().join("said")).unwrap()
}

#[test]
fn a_panic_or_an_error_in_a_games_code_ends_it_with_that_message() {
    for (part, code) in
        [("update", 101), ("behaviour", 101), ("draw", 101), ("chunk", 101), ("error", 1)]
    {
        let mut desk = puppet(part);
        desk.xdotool("key space");
        assert_eq!(desk.exit_code(), Some(code), "{part}: {}", said(&desk));
        assert!(said(&desk).contains("the bomb went off"), "{part}: {}", said(&desk));
    }
}

/// On Linux the dialog is zenity's, and a script stands in for that.
#[test]
fn with_no_console_a_failure_shows_a_dialog_and_leaves_a_log() {
    for (part, code) in [("update", 101), ("error", 1)] {
        let mut desk = puppet_with(part, |command, folder| {
            fs::write(folder.join("zenity"), "#!/bin/sh\necho \"$@\" >>said").unwrap();
            fs::set_permissions(folder.join("zenity"), PermissionsExt::from_mode(0o755)).unwrap();
            command.stderr(Stdio::null()).env("PATH", folder).env_remove("CARGO");
        });
        desk.xdotool("key space");
        assert_eq!(desk.exit_code(), Some(code));
        let (dialog, log) = (said(&desk), desk.folder.path().join("Quadrille's puppet/crash.log"));
        assert!(
            dialog.contains("the bomb went off") && dialog.contains(log.to_str().unwrap()),
            "{dialog}"
        );
        assert!(dialog.contains("--no-markup"), "{dialog}");
        assert!(fs::read_to_string(log).unwrap().contains("the bomb went off"));
    }
}

#[test]
fn closing_the_window_while_files_load_ends_it_and_says_so() {
    let art = tempfile::tempdir().unwrap();
    let file = |number| art.path().join(format!("{number}.png"));
    RgbImage::new(500, 500).save(file(0)).unwrap();
    (1..3000).for_each(|number| fs::hard_link(file(0), file(number)).unwrap());
    let files: Vec<_> = (0..3000).map(|number| file(number).display().to_string()).collect();
    let mut desk = puppet(&format!("load {}", files.join(" ")));
    desk.close();
    assert_eq!(desk.exit_code(), Some(0), "{}", said(&desk));
    assert!(said(&desk).contains("files still to load"), "{}", said(&desk));
}

#[test]
fn a_game_is_asked_before_closing_for_as_long_as_it_wants_and_hears_of_the_end_once() {
    let mut desk = puppet("confirm");
    desk.close();
    wait_until("the question", || said(&desk).contains("asked to close"));
    desk.insist("the game to go on", "key space sleep 0.3", || said(&desk).contains("Space"));
    assert!(!said(&desk).contains("closing"), "{}", said(&desk));
    desk.close();
    assert_eq!(desk.exit_code(), Some(0), "{}", said(&desk));
    assert_eq!(
        said(&desk).matches("closing: snapshot true, failure None").count(),
        1,
        "{}",
        said(&desk)
    );
}

#[test]
fn a_game_that_fails_in_a_window_can_still_save() {
    let mut desk = puppet("error");
    desk.xdotool("key space");
    assert_eq!(desk.exit_code(), Some(1));
    let closing = "closing: snapshot true, failure Some(the bomb went off)";
    assert_eq!(said(&desk).matches(closing).count(), 1, "{}", said(&desk));
}
