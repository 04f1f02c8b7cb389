//! Recording, replaying, and files that are no good.

use std::fs;
use std::path::Path;

use quadrille::ErrorKind;
use quadrille::prelude::*;
use tempfile::tempdir;

use crate::saves::files::{fixture, sealed, with_format_version};
use crate::support::idle;

const STEPS: u32 = 40;

/// Every kind of input, each at its own pace.
fn person(step: u32, input: &mut Input) {
    input.set_held(Key::Down, step % 7 < 2);
    input.set_held(MouseButton::Left, step % 5 == 1);
    input.repeat(Key::Down);
    match step {
        3 | 30 => input.move_cursor(vec2(640.0, 340.0 + step as f32)),
        9 => input.type_text("héllo"),
        11 => input.scroll(-1.5),
        12 => input.pad_mut(Seat::Three).move_stick(Stick::Right, vec2(0.3, -0.9)),
        13 => input.pad_mut(Seat::One).squeeze(PadButton::LeftTrigger, 0.6),
        20 => input.pad_mut(Seat::Three).disconnect(),
        25 => input.set_screen_size(vec2(800.0, 600.0)),
        _ => {}
    }
}

/// Leaves all that it learns in the state hash.
fn rules(game: &mut GameManager) -> Result {
    let (input, noise) = (game.input().clone(), game.rng().unit());
    let pads = input.pad(Seat::Three).stick(Stick::Right)
        + input.pad(Seat::One).strength(PadButton::LeftTrigger);
    let keys =
        vec2(f32::from(input.repeated(Key::Down)), input.typed().len() as f32 + input.wheel());
    let asked =
        if input.pressed(MouseButton::Left) { game.ask_outside(std::process::id)? } else { 0 };
    let more = vec2(asked as f32, game.tweak("gust", 1.0, 0.0..=9.0) * noise);
    for point in [
        input.cursor(),
        input.cursor_motion(),
        input.screen_size(),
        input.arrows(),
        pads,
        keys,
        more,
    ] {
        game.spawn(Object::at(point));
    }
    Ok(())
}

/// Returns the last hash, and each step's input.
fn record(path: &Path, mut rules: impl Game) -> (u64, Vec<Input>) {
    let (mut game, mut input, mut seen) =
        (GameManager::with_seed(77), Input::default(), Vec::new());
    game.record(path, "Test").unwrap();
    for step in 0..STEPS {
        person(step, &mut input);
        game.set_tweak("gust", (15..18).contains(&step).then_some(4.0));
        game.step_with(&mut rules, &input).unwrap();
        seen.push(game.input().clone());
        input.next_step();
    }
    (game.state_hash(), seen)
}

fn replay(path: &Path, mut rules: impl Game) -> Result<(u64, Vec<Input>)> {
    let (mut game, mut seen, mut meddler) = (GameManager::new(), Vec::new(), Input::default());
    meddler.press(Key::Left);
    game.replay(path, "Test")?;
    while !game.is_quitting() {
        game.step_with(&mut rules, &meddler)?;
        seen.push(game.input().clone());
    }
    Ok((game.state_hash(), seen))
}

#[test]
fn a_replay_gives_each_step_what_it_had() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run");
    assert_eq!(record(&path, rules), replay(&path, rules).unwrap());
}

#[test]
fn a_replay_of_format_1_still_plays() {
    let folder = tempdir().unwrap();
    let (_, seen) =
        replay(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1.replay"), rules)
            .unwrap();
    assert_eq!(seen, record(&folder.path().join("run"), rules).1);
}

#[test]
fn a_replay_of_format_2_still_plays() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run");
    let (_, seen) = record(&path, rules);
    assert_eq!(replay(&fixture("format-2.replay", &path), rules).unwrap().1, seen);
}

#[test]
fn a_divergence_under_other_rules_says_that_the_engine_has_changed() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run");
    record(&path, rules);
    let error = replay(&path, idle).unwrap_err();
    assert!(
        error.to_string().contains(
            "step 1, in the random numbers and the objects: the game's code or files differ"
        ),
        "{error}"
    );
    let Error::Diverged { recorded_rules, engine_rules: present, .. } = error else { panic!() };
    assert_eq!(recorded_rules, present);

    let mut body = fs::read(&path).unwrap().split_off(28);
    let place = body.windows(5).position(|key| key == b"rules").unwrap() + 5;
    body[place] += 1;
    fs::write(&path, sealed(b"QDRLPLAY", 2, &body)).unwrap();
    let format_1 = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1.replay");
    let asking = |game: &mut GameManager| game.ask_outside(|| ());
    for (path, recorded) in [(path, present + 1), (format_1, 1)] {
        replay(&path, rules).unwrap();
        let cause = format!(
            "the engine has changed: it was recorded under version {recorded} of the simulation rules, \
             and this engine has version {present}"
        );
        for error in [replay(&path, idle).unwrap_err(), replay(&path, asking).unwrap_err()] {
            assert!(error.to_string().contains(&cause), "{error}");
            assert_eq!(error.kind(), ErrorKind::Diverged);
        }
    }
}

fn diverged(replayed: Result<(u64, Vec<Input>)>) -> std::ops::RangeInclusive<u64> {
    match replayed {
        Err(Error::Diverged { steps, .. }) => steps,
        other => panic!("{:?}", other.err()),
    }
}

#[test]
fn a_divergence_names_its_first_step() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run");
    record(&path, rules);
    let faults: [fn(&mut GameManager); 2] =
        [|game| _ = game.rng().bits(), |game| _ = game.ask_outside(|| 1)];
    for fault in faults {
        let other = |game: &mut GameManager| {
            (game.steps() == 23).then(|| fault(game));
            rules(game)
        };
        assert_eq!(diverged(replay(&path, other)), 23..=23);
    }

    let crowded = |from| {
        move |game: &mut GameManager| {
            let count = if game.steps() == 1 { 50_000 } else { u32::from(game.steps() >= from) };
            (0..count).for_each(|_| _ = game.spawn(Object::new()));
            Ok(())
        }
    };
    record(&path, crowded(30));
    assert_eq!(diverged(replay(&path, crowded(23))), 21..=24);
}

#[test]
fn a_recording_leads_up_to_a_crash() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run");
    let crash = |game: &mut GameManager| {
        if game.input().wheel() != 0.0 {
            // It unwinds without a message.
            std::panic::resume_unwind(Box::new(game.steps()));
        }
        rules(game)
    };
    let step = |crashed: std::thread::Result<()>| *crashed.unwrap_err().downcast::<u64>().unwrap();
    assert_eq!(step(std::panic::catch_unwind(|| _ = record(&path, crash))), 12);
    let torn = [&fs::read(&path).unwrap()[..], b"\xa1dst"].concat();
    fs::write(&path, torn).unwrap();
    assert_eq!(step(std::panic::catch_unwind(|| _ = replay(&path, crash))), 12);
}

#[test]
fn a_loading_screen_lasts_as_long_as_it_did() {
    let folder = tempdir().unwrap();
    let (path, mut start) = (folder.path().join("run"), true);
    let screen = move |game: &mut GameManager| {
        if std::mem::take(&mut start) {
            game.set_asset_source(embed_assets!("$CARGO_MANIFEST_DIR/assets"));
            game.preload(["slime.png", "island.tmx", "lost.png", "chirp.ogg", "coin.png"]);
        }
        let done = game.loading().map_or(-1.0, |progress| progress.share());
        game.spawn(Object::at(Vec2::X * done));
        Ok(())
    };
    let slowly = {
        let mut screen = screen;
        move |game: &mut GameManager| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            screen(game)
        }
    };
    assert_eq!(record(&path, slowly).0, replay(&path, screen).unwrap().0);
}

#[test]
fn a_file_that_is_no_good_is_refused_with_its_cause_and_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run");
    record(&path, idle);
    let good = fs::read(&path).unwrap();
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    let cut = (0..good.len()).step_by(7).map(|length| (good[..length].to_vec(), "truncated"));
    let others = [
        (changed(100), "checksum"),
        (changed(8), "checksum"),
        (with_format_version(&good, 3), "newer engine: its format version is 3"),
        (changed(19), "checksum"),
        // It could be anything, and a recording would keep no copy of it.
        ([&[0; 512], &good[..]].concat(), "its header has been overwritten"),
        (b"\x89PNG\r\n".to_vec(), "not a Quadrille replay"),
        (include_bytes!("../data/format-1.save").to_vec(), "it is a save"),
    ];
    for (bytes, cause) in cut.chain(others) {
        fs::write(&path, &bytes).unwrap();
        let error = replay(&path, idle).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        if !["truncated", "checksum"].contains(&cause) {
            assert!(
                GameManager::new().record(&path, "Test").unwrap_err().to_string().contains(cause)
            );
        }
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
    fs::write(&path, good).unwrap();
    assert!(
        GameManager::new().replay(&path, "Other").unwrap_err().to_string().contains("of \"Test\"")
    );
}

#[test]
fn a_replay_gives_a_failed_save_the_kind_that_it_had() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run.replay");
    let rules = |game: &mut GameManager| {
        game.set_save_place(SavePlace::Memory);
        assert_eq!(game.revert_save("slot").unwrap_err().kind(), ErrorKind::NotFound);
        game.spawn(Object::new());
        Ok(())
    };
    assert_eq!(record(&path, rules).0, replay(&path, rules).unwrap().0);
    assert_eq!(GameManager::new().replay(&path, "Other").unwrap_err().kind(), ErrorKind::OtherGame);
    assert_eq!(replay(&folder.path().join("none"), rules).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn a_question_that_the_recording_never_asked_has_diverged() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run.replay");
    record(&path, idle);
    let asking = |game: &mut GameManager| {
        assert_eq!(game.ask_outside(|| 1).unwrap_err().kind(), ErrorKind::Diverged);
        Ok(())
    };
    assert_eq!(replay(&path, asking).unwrap_err().kind(), ErrorKind::Diverged);
}
