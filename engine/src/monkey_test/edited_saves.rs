//! Edits whole saves at random. Each must be refused with the game unharmed, or run.

use std::collections::BTreeMap;

use ciborium::Value;

use super::errands::{Errand, ErrandDone, SLOT};
use super::kit::Style;
use super::player::Player;
use super::save_file::{self, children};
use super::{play_games, scenes};
use crate::prelude::*;

/// For each field of the format, the ways to its values, as the indices of the children to take. Picking a field
/// first gives the one clock as many edits as the hundred positions.
type Places = BTreeMap<String, Vec<Vec<usize>>>;

fn find_places(value: &mut Value, name: &str, way: &mut Vec<usize>, places: &mut Places) {
    if !value.is_tag() && !way.is_empty() {
        places.entry(name.into()).or_default().push(way.clone());
    }
    for (index, (key, child)) in children(value).into_iter().enumerate() {
        way.push(index);
        find_places(child, &format!("{name}/{}", key.unwrap_or_default()), way, places);
        way.pop();
    }
}

/// Changes a number, a switch or a name, drops a field, or takes an item from a list, or repeats or moves one.
fn edit(value: &mut Value, rng: &mut Rng) {
    let mut below = |bound: usize| rng.below(bound as u32) as usize;
    match value {
        Value::Map(fields) if !fields.is_empty() => _ = fields.remove(below(fields.len())),
        Value::Array(items) if !items.is_empty() => {
            let [at, other] = [(); 2].map(|()| below(items.len()));
            match below(4) {
                0 => _ = items.remove(at),
                1 => items.push(items[at].clone()),
                2 => items.swap(at, other),
                _ => items.clear(),
            }
        }
        Value::Integer(number) => {
            let (old, any) = (u64::try_from(*number).unwrap_or(0), below(40) as u64);
            *number = [0, any, old ^ 1, old ^ 1 << 25, u32::MAX.into(), u64::MAX][below(6)].into();
        }
        Value::Float(number) => {
            *number = [0.0, -1.0, 1e-40, 1e12, -1e30, 1e300, f64::INFINITY, f64::NAN][below(8)];
        }
        Value::Bytes(bytes) if !bytes.is_empty() => {
            let at = below(bytes.len());
            bytes[at] ^= 1 << below(8);
        }
        Value::Text(text) => {
            *text = ["", "caller", "cave", "ruin", "tree 1", "rules"][below(6)].into()
        }
        Value::Bool(switch) => *switch = !*switch,
        _ => *value = Value::Null,
    }
}

/// Plays on until a save has been made, between steps or within one.
fn next_save(player: &mut Player) -> Value {
    (0..200).for_each(|_| player.act());
    loop {
        let errand = player.args.pick(&[Errand::SaveInRules, Errand::SaveInTimer]);
        let is_saved =
            player.args.flag() && matches!(player.step_on(errand), Some(ErrandDone::Saved(_)));
        if is_saved || player.game.save_world(SLOT).is_ok() {
            return save_file::open(&save_file::read_bytes(&mut player.game, SLOT));
        }
        player.step();
    }
}

/// Runs the game, saves it again, and takes it apart. Any of that may return an error.
fn run(game: &mut GameManager) {
    let step =
        |game: &mut GameManager| _ = game.step_with(&mut scenes::rules::<0>, &Input::default());
    step(game);
    game.set_paused(false);
    game.set_time_scale(1.0);
    (0..5).for_each(|_| step(game));
    _ = (game.state_hash(), game.collider_pairs(), game.save_world("again"));
    game.destroy_all();
    game.pop_scene();
    (0..2).for_each(|_| step(game));
}

#[test]
fn an_edited_save_is_refused_or_runs() {
    let (mut refused, mut ran) = (0, 0);
    let games = play_games(2, |seed| {
        let (mut player, mut rng) = (Player::new(Style::saveable(seed)), Rng::new(seed));
        for _ in 0..3 {
            let (mut whole, mut places) = (next_save(&mut player), Places::new());
            find_places(&mut whole, "", &mut Vec::new(), &mut places);
            let places: Vec<_> = places.into_iter().collect();
            let game = &mut player.game;
            let (snapshot, hash) = (game.snapshot().unwrap(), game.state_hash());
            for _ in 0..40 {
                let (mut edited, (name, ways)) = (whole.clone(), rng.pick(&places).unwrap());
                let way = rng.pick(ways).unwrap().iter();
                let value = way.fold(&mut edited, |value, &at| children(value).swap_remove(at).1);
                edit(value, &mut rng);
                if std::env::var_os("MONKEY_TRACE").is_some() {
                    eprintln!("{name}: {:.200}", format!("{value:?}"));
                }
                save_file::write_bytes(game, SLOT, save_file::seal(edited));
                if game.load_world(SLOT).is_ok() {
                    ran += 1;
                    run(game);
                    game.restore(&snapshot).unwrap();
                } else {
                    refused += 1;
                    assert_eq!(game.state_hash(), hash, "{name}");
                }
            }
        }
    });
    println!("{refused} were refused, and {ran} ran");
    assert!(refused > 10 * games && ran > 10 * games);
}
