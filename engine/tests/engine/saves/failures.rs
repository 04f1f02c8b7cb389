//! Saving in a process that is killed, on a full disk, and in a read-only folder.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::time::Duration;

use quadrille::Rng;
use tempfile::tempdir;

use super::{assert_refused, game_in};
use crate::subprocess::{folder_given, this_test_again};
use quadrille::{Error, ErrorKind};

/// It takes some pages even when deflated, and its first number gives the rest.
fn contents(number: u64) -> Vec<u64> {
    let mut rng = Rng::new(number);
    [number].into_iter().chain((0..1000).map(|_| rng.bits())).collect()
}

fn saved_number(folder: &Path) -> u64 {
    let found: Vec<u64> = game_in(folder).load_save("slot").unwrap().unwrap();
    assert_eq!(found, contents(found[0]));
    found[0]
}

#[test]
fn a_process_that_is_killed_while_saving_leaves_the_old_save_or_the_new() {
    if let Some(folder) = folder_given() {
        let mut game = game_in(&folder);
        for number in saved_number(&folder) + 1.. {
            game.save("slot", &contents(number)).unwrap();
            println!("saved {number}");
        }
    }
    let (folder, mut rng, mut mid_write) = (tempdir().unwrap(), Rng::new(1), 0);
    game_in(folder.path()).save("slot", &contents(0)).unwrap();
    for _ in 0..200 {
        let mut child = this_test_again(folder.path()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut numbers =
            lines.filter_map(|line| line.ok()?.rsplit_once("saved ")?.1.parse::<u64>().ok());
        let first = numbers.next().unwrap();
        std::thread::sleep(Duration::from_micros(rng.below(20_000).into()));
        child.kill().and_then(|()| child.wait()).unwrap();
        let last = numbers.last().unwrap_or(first);
        assert!((last..=last + 1).contains(&saved_number(folder.path())));
        mid_write += u32::from(folder.path().join("slot.save.tmp").exists());
    }
    game_in(folder.path()).revert_save("slot").unwrap();
    assert!(
        saved_number(folder.path()) >= 198 && fs::read_dir(folder.path()).unwrap().count() == 3
    );
    println!("{mid_write} kills fell within a write");
}

fn with_two_copies(folder: &Path, mishap: impl FnOnce()) {
    [1, 2].into_iter().for_each(|number| game_in(folder).save("slot", &contents(number)).unwrap());
    mishap();
    assert_eq!((saved_number(folder), fs::read_dir(folder).unwrap().count()), (2, 3));
    game_in(folder).revert_save("slot").unwrap();
    assert_eq!(saved_number(folder), 1);
}

#[test]
fn a_full_disk_is_an_error_and_loses_nothing() {
    for draft in ["slot.save.tmp", "slot.save.bak.tmp"] {
        let folder = tempdir().unwrap();
        with_two_copies(folder.path(), || {
            symlink("/dev/full", folder.path().join(draft)).unwrap();
            let failed = game_in(folder.path()).save("slot", &3);
            assert_eq!(failed.as_ref().map_err(Error::kind), Err(ErrorKind::StorageFull));
            assert_refused(failed, "No space left");
        });
    }
}

#[test]
fn a_read_only_folder_is_an_error_and_loses_nothing() {
    if let Some(folder) = folder_given() {
        let failed = game_in(&folder).save("slot", &3);
        assert_eq!(failed.as_ref().map_err(Error::kind), Err(ErrorKind::PermissionDenied));
        assert_refused(failed, "Permission denied");
        assert_refused(game_in(&folder).delete_save("slot"), "Permission denied");
        return println!("read {}", saved_number(&folder));
    }
    let folder = tempdir().unwrap();
    let allow = |mode| fs::set_permissions(folder.path(), Permissions::from_mode(mode)).unwrap();
    with_two_copies(folder.path(), || {
        allow(0o555);
        // Permissions do not stop root.
        let own = fs::metadata(folder.path()).unwrap().uid();
        let output = this_test_again(folder.path())
            .uid(if own == 0 { 65_534 } else { own })
            .output()
            .unwrap();
        allow(0o755);
        assert!(String::from_utf8_lossy(&output.stdout).contains("read 2"), "{output:?}");
    });
}
