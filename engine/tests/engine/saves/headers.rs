//! A save whose header is damaged, and files that only look like one.

use std::fs;
use std::path::Path;

use quadrille::{ErrorKind, Rng};
use tempfile::tempdir;

use super::files::{sealed_as_format_1, with_format_version};
use super::{assert_refused, game_in};

/// It is longer than a disk's sector when deflated.
fn contents(seed: u64) -> Vec<u64> {
    let mut rng = Rng::new(seed);
    (0..100).map(|_| rng.bits()).collect()
}

/// A good save of `contents(seed)` in each format, with the length of its header.
fn good_saves(seed: u64) -> [(Vec<u8>, usize); 2] {
    let (folder, mut value) = (tempdir().unwrap(), Vec::new());
    game_in(folder.path()).save("slot", &contents(seed)).unwrap();
    ciborium::into_writer(&contents(seed), &mut value).unwrap();
    [(sealed_as_format_1(&value), 24), (fs::read(folder.path().join("slot.save")).unwrap(), 28)]
}

fn overwritten(good: &[u8], start: usize, new: &[u8]) -> Vec<u8> {
    [&good[..start], new, &good[start + new.len()..]].concat()
}

fn noise(rng: &mut Rng, length: usize) -> Vec<u8> {
    (0..length).map(|_| rng.bits() as u8).collect()
}

/// Damage that shows in the file by itself.
fn damaged_saves() -> Vec<Vec<u8>> {
    let (mut rng, mut all) = (Rng::new(1), Vec::new());
    for (good, header) in good_saves(2) {
        let mut add = |start, new: &[u8]| all.push(overwritten(&good, start, new));
        (0..header * 8).for_each(|bit| add(bit / 8, &[good[bit / 8] ^ 1 << (bit % 8)]));
        for fill in [0, 0xff, 0xaa] {
            for length in [1, 4, 8, header, 512, good.len()] {
                add(0, &vec![fill; length]);
            }
            for start in [4, 8, 12, 20] {
                add(start, &[fill; 4]);
                add(start, &[fill; 512]);
            }
        }
        (0..20).for_each(|_| add(0, &noise(&mut rng, header)));
        add(0, &vec![b'X'; header]);
        (0..5_u32).for_each(|version| add(8, &version.to_le_bytes()));
        all.retain(|bytes| *bytes != good);
    }
    all
}

/// Leaves only a save and its previous copy in the folder.
fn put(folder: &Path, save: &[u8], previous: &[u8]) {
    game_in(folder).delete_save("slot").unwrap();
    fs::write(folder.join("slot.save"), save).unwrap();
    fs::write(folder.join("slot.save.bak"), previous).unwrap();
}

#[test]
fn any_damage_to_a_header_is_damage() {
    let folder = tempdir().unwrap();
    let mut game = game_in(folder.path());
    for bytes in damaged_saves() {
        fs::write(folder.path().join("slot.save"), &bytes).unwrap();
        let error = game.load_save::<Vec<u64>>("slot").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Damaged, "{error}: {:x?}", &bytes[..40]);
    }
}

#[test]
fn reverting_and_saving_over_a_damaged_header_keep_the_good_copy_and_the_damaged_one() {
    let (folder, mut rng) = (tempdir().unwrap(), Rng::new(2));
    let (mut game, [_, (previous, _)]) = (game_in(folder.path()), good_saves(1));
    let read = |file: &str| fs::read(folder.path().join(file)).unwrap();
    let lost_sectors =
        [512, previous.len()].map(|length| overwritten(&previous, 0, &noise(&mut rng, length)));
    let others = lost_sectors.into_iter().chain([vec![], vec![0; 3], vec![0; 4096]]);
    for bytes in damaged_saves().into_iter().step_by(11).chain(others) {
        for reverts in [true, false] {
            put(folder.path(), &bytes, &previous);
            assert_eq!(game.load_world("slot").unwrap_err().kind(), ErrorKind::Damaged);
            let cure =
                if reverts { game.revert_save("slot") } else { game.save("slot", &contents(3)) };
            cure.unwrap();
            assert_eq!(
                game.load_save("slot").unwrap(),
                Some(contents(if reverts { 1 } else { 3 }))
            );
            assert!(read("slot.save.bak") == previous && read("slot.save.damaged") == bytes);
        }
    }
}

#[test]
fn no_damaged_file_takes_the_place_of_another() {
    let folder = tempdir().unwrap();
    let mut game = game_in(folder.path());
    game.save("slot.save.damaged.2", &0).unwrap();
    for length in 1..=3 {
        fs::write(folder.path().join("slot.save"), vec![0; length]).unwrap();
        game.save("slot", &length).unwrap();
    }
    let aside = ["slot.save.damaged", "slot.save.damaged.2", "slot.save.damaged.3"];
    assert_eq!(aside.map(|file| fs::read(folder.path().join(file)).unwrap().len()), [1, 2, 3]);
    game.delete_save("slot").unwrap();
    assert!(aside.iter().all(|file| !folder.path().join(file).exists()));
    assert_eq!(game.saves().unwrap()[..], ["slot.save.damaged.2"]);
}

#[test]
fn a_newer_or_foreign_file_stays_even_beside_a_good_copy() {
    let folder = tempdir().unwrap();
    let (mut game, [_, (previous, _)]) = (game_in(folder.path()), good_saves(1));
    let newer = with_format_version(&previous, 3);
    for (bytes, kind) in [
        (&newer[..], ErrorKind::NewerVersion),
        (&newer[..50], ErrorKind::NewerVersion),
        (b"{ \"level\": 3 }", ErrorKind::Mismatch),
        ("########\n# Zoë's notes: 狐狐狐狐狐狐狐狐".as_bytes(), ErrorKind::Mismatch),
        (include_bytes!("../../data/format-1.replay"), ErrorKind::Mismatch),
    ] {
        put(folder.path(), bytes, &previous);
        assert_eq!(game.load_save::<u8>("slot").unwrap_err().kind(), kind);
        assert_eq!(game.revert_save("slot").unwrap_err().kind(), kind);
        assert_refused(game.save("slot", &1), "move it away");
        assert_eq!(fs::read(folder.path().join("slot.save")).unwrap(), bytes);

        fs::rename(folder.path().join("slot.save"), folder.path().join("moved")).unwrap();
        game.revert_save("slot").unwrap();
        assert_eq!(game.load_save("slot").unwrap(), Some(contents(1)));
    }
}

#[test]
fn an_unknown_file_where_no_save_has_been_is_foreign() {
    let folder = tempdir().unwrap();
    let (mut game, path) = (game_in(folder.path()), folder.path().join("slot.save"));
    let bytes = include_bytes!("../../data/tone.ogg");
    fs::write(&path, bytes).unwrap();
    assert_eq!(game.load_save::<u8>("slot").unwrap_err().kind(), ErrorKind::Mismatch);
    assert_refused(game.save("slot", &1), "not a Quadrille save");
    assert_eq!(fs::read(&path).unwrap(), bytes);
}
