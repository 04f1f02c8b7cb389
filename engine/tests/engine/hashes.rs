//! What the state hash covers, and how a replay names the part that differs.

use std::collections::HashMap;

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::idle;

#[derive(Clone, Serialize, Deserialize)]
struct Value(HashMap<u8, u8>);

impl Behaviour for Value {}

impl Game for Value {
    fn update(&mut self, _: &mut GameManager) -> Result {
        Ok(())
    }
}

fn value(number: u8) -> Value {
    Value((0..20).map(|key| (key, number)).collect())
}

/// Makes one part of a game depend on a number.
type Change = fn(&mut GameManager, u8);

const PARTS: [(&str, Change); 10] = [
    ("component \"v\"", |game, n| _ = game.spawn(Object::new().with(value(n)))),
    ("behaviour \"v\"", |game, n| _ = game.spawn(Object::new().behaviour(value(n)))),
    ("state \"v\"", |game, n| game.set_state(value(n))),
    ("event \"v\"", |game, n| game.send(value(n))),
    ("rules \"v\"", |game, n| game.push_scene(move |_| Ok(value(n)))),
    ("the timers", |game, n| _ = game.after(n.into(), |_| {})),
    ("the timers", |game, n| _ = game.send_after(9.0, value(n))),
    ("the tweens", |game, n| _ = game.spawn(Object::new().tween(Tween::wait(n.into())))),
    ("physics", |game, n| game.set_gravity(Vec2::X * f32::from(n))),
    ("the objects", |game, n| {
        game.push_scene(move |game| {
            game.spawn(Object::at(Vec2::X * f32::from(n)));
            game.push_scene(|_| Ok(idle));
            Ok(idle)
        })
    }),
];

fn play(
    start: impl FnOnce(&mut GameManager) -> Result,
    change: impl Fn(&mut GameManager),
) -> Result<u64> {
    let mut game = GameManager::new();
    let format =
        SaveFormat::new("Test").component::<Value>("v").behaviour::<Value>("v").state::<Value>("v");
    game.set_save_format(format.event::<Value>("v").rules::<Value>("v"));
    start(&mut game)?;
    let mut rules = |game: &mut GameManager| {
        change(game);
        Ok(())
    };
    (0..3).try_for_each(|_| game.step_with(&mut rules, &Input::default()))?;
    Ok(game.state_hash())
}

#[test]
fn each_part_of_the_game_counts_and_a_replay_names_the_one_that_differs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    for (part, change) in PARTS {
        let recorded = play(|game| game.record(&path, "Test"), |game| change(game, 1)).unwrap();
        assert_eq!(
            play(|game| game.replay(&path, "Test"), |game| change(game, 1)).unwrap(),
            recorded
        );
        assert_ne!(play(idle, |game| change(game, 2)).unwrap(), recorded, "{part}");
        let error = play(|game| game.replay(&path, "Test"), |game| change(game, 2)).unwrap_err();
        assert!(error.to_string().contains(&format!(", in {part}: ")), "{error}");
        assert!(matches!(error, Error::Diverged { parts, .. } if parts == [part]));
    }
}
