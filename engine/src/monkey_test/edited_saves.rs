//! Edits saved objects at random. They must be refused, or run.

use ciborium::Value;

use super::twins::{SavedObjects, act, load_objects, new_game};
use super::{Arguments, play_games};

/// Changes one number or switch, or takes an item from a list, or repeats or moves one.
fn edit(value: &mut Value, d: &mut Arguments) {
    match value {
        Value::Map(fields) if !fields.is_empty() => {
            let at = d.below(fields.len() as u32) as usize;
            edit(&mut fields[at].1, d);
        }
        Value::Array(items) if !items.is_empty() => {
            let [at, other] = [(); 2].map(|()| d.below(items.len() as u32) as usize);
            match d.below(12) {
                0 => _ = items.remove(at),
                1 => items.push(items[at].clone()),
                2 => items.swap(at, other),
                _ => edit(&mut items[at], d),
            }
        }
        Value::Integer(number) => {
            let old = u64::try_from(*number).unwrap_or(0);
            let any = d.below(40).into();
            *number = d.pick(&[0, any, old ^ 1, old ^ 1 << 25, u32::MAX.into(), u64::MAX]).into();
        }
        Value::Float(number) => {
            *number = d.pick(&[0.0, -1.0, 1e-40, 1e12, -1e30, 1e300, f64::INFINITY, f64::NAN]);
        }
        Value::Tag(_, inner) => edit(inner, d),
        Value::Bool(switch) => *switch = !*switch,
        _ => {}
    }
}

#[test]
fn edited_objects_are_refused_or_run() {
    let (mut refused, mut ran) = (0, 0);
    play_games(3, |seed| {
        let (mut game, mut args) = new_game(seed);
        for _ in 0..4 {
            (0..150).for_each(|_| act(&mut game, &mut args));
            let (snapshot, mut saved) = (game.snapshot().unwrap(), SavedObjects::of(&game));
            let whole: Value = ciborium::from_reader(&saved.bytes[..]).unwrap();
            for _ in 0..100 {
                let mut edited = whole.clone();
                edit(&mut edited, &mut args);
                saved.bytes.clear();
                ciborium::into_writer(&edited, &mut saved.bytes).unwrap();
                if saved.read().and_then(|objects| load_objects(&mut game, objects)).is_ok() {
                    ran += 1;
                    step_objects(&mut game);
                } else {
                    refused += 1;
                }
                game.restore(&snapshot).unwrap();
            }
        }
    });
    assert!(refused > 10 && ran > 10, "{refused} were refused, and {ran} ran");
}

/// Runs the world, saves it again, and takes it apart.
fn step_objects(game: &mut crate::GameManager) {
    // The rest of the game belongs to the objects as they were before the edit.
    let scene = &mut game.sim.scene;
    let fresh = crate::sim::Scene::new(0, false);
    let (world, physics) = (std::mem::take(&mut scene.world), scene.physics.clone());
    *scene = crate::sim::Scene { world, physics, clock: scene.clock.clone(), ..fresh };
    scene.world.components = Default::default();
    game.set_paused(false);
    game.set_time_scale(1.0);
    SavedObjects::of(game);
    (0..9).for_each(|_| game.step());
    _ = (game.state_hash(), game.collider_pairs(), SavedObjects::of(game));
    game.destroy_all();
    game.step();
}
