//! A game's own data, by name.

use std::collections::BTreeMap;
use std::fs;

use quadrille::ErrorKind;
use quadrille::prelude::*;
use serde::{Deserialize, Serialize};
use tempfile::tempdir;

use super::files::{fixture, with_format_version};
use super::{assert_refused, game_in};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Options {
    name: String,
    volume: f32,
    best: BTreeMap<(i32, i32), u64>,
    keys: Controls<u8>,
    portrait: Option<Texture>,
}

fn options(game: &mut GameManager) -> Options {
    Options {
        name: "Zoë \"狐\"\n".into(),
        volume: f32::INFINITY,
        best: [((1, -2), u64::MAX)].into(),
        keys: Controls::new().axis(1, Key::A, PadButton::South).action(2, MouseButton::Back),
        portrait: game.load_texture("coin.png").ok(),
    }
}

#[test]
fn data_comes_back_in_another_run_and_so_does_each_format() {
    let folder = tempdir().unwrap();
    let mut game = game_in(&folder.path().join("not/there"));
    assert_eq!((game.load_save::<u8>("options").unwrap(), game.saves().unwrap().len()), (None, 0));
    let saved = options(&mut game);
    ["slot 1.é", "options", "options"]
        .into_iter()
        .for_each(|name| game.save(name, &saved).unwrap());
    fs::write(folder.path().join("not/there/old.save"), include_bytes!("../../data/format-1.save"))
        .unwrap();
    let kept = fixture("format-2.save", &folder.path().join("not/there/options.save"));
    fs::copy(kept, folder.path().join("not/there/kept.save")).unwrap();

    let mut game = game_in(&folder.path().join("not/there"));
    game.load_texture("slime.png").unwrap();
    assert_eq!(game.saves().unwrap()[..], ["kept", "old", "options", "slot 1.é"]);
    for name in game.saves().unwrap() {
        assert_eq!(game.load_save(&name).unwrap(), Some(options(&mut game)));
        assert!(game.has_save(&name).unwrap());
        game.delete_save(&name).unwrap();
        assert!(!game.has_save(&name).unwrap());
    }
    assert!(game.has_save("slot/1").unwrap_err().to_string().contains("its name must not hold"));
    assert_eq!(
        fs::read_dir(folder.path().join("not/there")).unwrap().count(),
        1,
        "only the lock is left"
    );
}

#[test]
fn an_older_version_is_migrated_and_a_newer_one_is_never_overwritten() {
    let folder = tempdir().unwrap();
    let version = |number| {
        let mut game = game_in(folder.path());
        let migrate = |old: Old<'_>| Ok(format!("{} from {}", old.read::<u32>()?, old.version()));
        game.set_save_format(SaveFormat::new("Test").version(number).migration(migrate));
        game
    };
    version(1).save("score", &7).unwrap();
    assert_refused(
        version(1).load_save::<String>("score"),
        "does not hold a alloc::string::String",
    );
    assert_eq!(version(3).load_save::<String>("score").unwrap().unwrap(), "7 from 1");
    version(3).save("score", "many").unwrap();
    assert_refused(
        version(2).load_save::<String>("score"),
        "its version is 3, and this one reads up to 2",
    );
    assert_refused(version(2).save("score", "few"), "newer version of the game");
    assert_eq!(version(3).load_save::<String>("score").unwrap().unwrap(), "many");

    let mut other = game_in(folder.path());
    other.set_save_format(SaveFormat::new("Other").version(3));
    assert_refused(other.load_save::<String>("score"), "a save of \"Test\", not of \"Other\"");
}

#[test]
fn a_file_that_is_no_good_is_refused_with_its_cause_and_left_alone() {
    let folder = tempdir().unwrap();
    let (mut game, path) = (game_in(folder.path()), folder.path().join("slot.save"));
    game.save("slot", &1).unwrap();
    let good = fs::read(&path).unwrap();
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    let cut = (0..good.len()).map(|length| (good[..length].to_vec(), "truncated"));
    let damaged = (8..good.len()).map(|at| (changed(at), "checksum"));
    let foreign = [
        (with_format_version(&good, 3), "newer engine: its format version is 3"),
        (b"{ \"level\": 3 }".to_vec(), "not a Quadrille save"),
        (include_bytes!("../../data/format-1.replay").to_vec(), "it is a replay"),
    ];
    for (bytes, cause) in cut.chain(damaged).chain(foreign.clone()) {
        fs::write(&path, &bytes).unwrap();
        assert_refused(game.load_save::<u8>("slot"), cause);
        assert_refused(game.load_world("slot"), cause);
        if foreign.iter().any(|(own, _)| *own == bytes) {
            assert_refused(game.save("slot", &2), cause);
        }
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn the_previous_good_copy_outlives_a_damaged_one() {
    let folder = tempdir().unwrap();
    let (mut game, path) = (game_in(folder.path()), folder.path().join("slot.save"));
    game.save("slot", &1).unwrap();
    assert_refused(game.revert_save("slot"), "no previous copy");
    game.save("slot", &2).unwrap();
    let cut = fs::read(&path).unwrap()[..30].to_vec();
    fs::write(&path, &cut).unwrap();
    game.save("slot", &3).unwrap();
    assert_eq!(fs::read(folder.path().join("slot.save.damaged")).unwrap(), cut);
    for expected in [1, 3] {
        game.revert_save("slot").unwrap();
        assert_eq!(game.load_save("slot").unwrap(), Some(expected));
    }
}

#[test]
fn a_name_stays_a_name() {
    let folder = tempdir().unwrap();
    let mut game = game_in(&folder.path().join("saves"));
    for name in [
        "",
        "../up",
        "a/b",
        "a\\b",
        "C:",
        ".lock",
        "dot.",
        "nul",
        "Com1.x",
        "a\0",
        &"x".repeat(201),
    ] {
        assert_refused(game.save(name, &1), "its name");
        assert_refused(game.load_save::<u8>(name), "its name");
        assert_refused(game.delete_save(name), "its name");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    assert_refused(GameManager::new().save("slot", &1), "set_save_place");
}

#[test]
fn a_game_can_match_on_why_a_save_failed() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("slot.save");
    let game_of = |name: &str, version| {
        let mut game = game_in(folder.path());
        game.set_save_format(SaveFormat::new(name).version(version));
        game
    };
    let loading = |mut game: GameManager| game.load_save::<u8>("slot").unwrap_err().kind();
    let mut game = game_of("Test", 2);
    game.save("slot", &1).unwrap();
    let good = fs::read(&path).unwrap();

    assert_eq!(loading(game_of("Test", 1)), ErrorKind::NewerVersion);
    assert_eq!(game_of("Test", 1).save("slot", &2).unwrap_err().kind(), ErrorKind::NewerVersion);
    assert_eq!(loading(game_of("Other", 2)), ErrorKind::OtherGame);
    assert_eq!(loading(GameManager::new()), ErrorKind::Invalid);
    assert_eq!(game.load_save::<String>("slot").unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(game.load_world("slot").unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(game.revert_save("slot").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(game.save("a/b", &1).unwrap_err().kind(), ErrorKind::Invalid);

    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    for (bytes, kind) in [
        (good[..30].to_vec(), ErrorKind::Damaged),
        (changed(good.len() - 1), ErrorKind::Damaged),
        (changed(8), ErrorKind::Damaged),
        (changed(19), ErrorKind::Damaged),
        (with_format_version(&good, 3), ErrorKind::NewerVersion),
        (b"{}".to_vec(), ErrorKind::Mismatch),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(loading(game_of("Test", 2)), kind);
    }
}
