//! Paths and followers in saves and snapshots.

use quadrille::prelude::*;
use quadrille::{PathEnded, PathFound};
use serde::{Deserialize, Serialize};
use tempfile::tempdir;

use super::following::walker;
use super::{CELL, on_grid, pen};
use crate::agents::saves::{edit_each_part_of_the_agents, started};
use crate::support::run;

const STEPS: u32 = 420;

#[derive(Clone, Serialize, Deserialize)]
struct Walker;

#[derive(Clone, Serialize, Deserialize)]
struct Ground;

fn format() -> SaveFormat {
    SaveFormat::new("Test").component::<Walker>("walker").component::<Ground>("ground")
}

/// A wall of tiles with walkers on its left and a pen on its right, on a budget so small that requests wait.
fn field(game: &mut GameManager) {
    game.set_gravity(Vec2::ZERO);
    game.set_path_budget(150);
    let texture = game.add_texture(Image::from_fn(4, 4, |_, _| Color::RED)).unwrap();
    game.name_asset("tiles", texture);
    let sheet = game.add_sheet(texture, Grid::new(4, 4)).unwrap();
    let mut map =
        Tilemap::new(game.tileset(sheet), Tiling::rectangular(CELL)).solid(Collider::cell());
    map.extend((-4..4).map(|y| (ivec2(5, y), Some(Tile::new(0)))));
    game.spawn(Object::new().tilemap(map).with(Ground));
    game.spawn(pen(vec2(200.0, 100.0), 60.0));
    for kind in 0..5 {
        game.spawn(walker(kind, vec2(0.0, kind as f32 * 14.0), 5.0).with(Walker));
    }
    let roam = Tree::follow_path(200.0, |_, game| {
        Some(on_grid(Vec2::ZERO, vec2(80.0, 0.0) + game.rng().direction() * 90.0))
    });
    game.spawn(walker(0, vec2(-30.0, 0.0), 4.0).with(Walker).tree(roam.optional().repeat()));
}

/// Runs a step of the field, and describes all that can be seen of it.
fn field_step(game: &mut GameManager, step: u32) -> String {
    let (ids, map) = (game.ids::<Walker>(), game.ids::<Ground>()[0]);
    match step {
        0 | 380 => {
            let goal = vec2(if step == 0 { 170.0 } else { -20.0 }, 0.0);
            ids[..5]
                .iter()
                .for_each(|&id| game.follow_path(id, on_grid(goal, goal), 150.0).unwrap());
        }
        9 | 50 => game.set_tile(map, ivec2(5, if step == 9 { 4 } else { -5 }), Tile::new(0)),
        20 => _ = game.request_path(on_grid(Vec2::ZERO, vec2(200.0, 100.0)).or_nearest()),
        21 => _ = game.request_path(on_grid(Vec2::ZERO, vec2(700.0, 9.0)).smooth(false)),
        _ => {}
    }
    game.step();
    let each = |&id: &ObjectId| (game.position(id), game.path_ahead(id), game.path_velocity(id));
    let events = (game.events::<PathFound>(), game.events::<PathEnded>());
    let walkers: Vec<_> = ids.iter().map(each).collect();
    format!("{:?}", (game.state_hash(), game.ai_stats(), walkers, events))
}

#[test]
fn a_game_that_is_saved_or_restored_in_any_step_goes_on_as_it_would_have() {
    let folder = tempdir().unwrap();
    let start = || started(folder.path(), format(), field);
    let (mut plain, mut loaded, mut restored, mut all) = (start(), start(), start(), String::new());
    for step in 0..STEPS {
        loaded.save_world("slot").unwrap();
        loaded = start();
        loaded.load_world("slot").unwrap();
        let snapshot = restored.snapshot().unwrap();
        run(&mut restored, 3);
        restored.restore(&snapshot).unwrap();
        assert_eq!([loaded.state_hash(), restored.state_hash()], [plain.state_hash(); 2]);

        let expected = field_step(&mut plain, step);
        assert_eq!(field_step(&mut loaded, step), expected, "loaded before step {step}");
        assert_eq!(field_step(&mut restored, step), expected, "restored before step {step}");
        all += &expected;
    }
    for sign in ["PathEnded", "outcome: NoWay", "outcome: Reached", "paths_waiting: 5"] {
        assert!(all.contains(sign), "the field never has {sign}");
    }
}

#[test]
fn the_hash_takes_in_a_followers_goal_and_speed() {
    let hash = |x, speed| {
        let mut game = GameManager::new();
        let id = game.spawn(Object::new());
        game.follow_path(id, on_grid(Vec2::ZERO, Vec2::X * x), speed).unwrap();
        game.state_hash()
    };
    assert_eq!(hash(9.0, 1.0), hash(9.0, 1.0));
    assert!(hash(9.0, 1.0) != hash(8.0, 1.0) && hash(9.0, 1.0) != hash(9.0, 2.0));
}

#[test]
fn a_followed_toll_fails_the_save_unless_it_is_transient() {
    let folder = tempdir().unwrap();
    let tolled = || on_grid(Vec2::ZERO, Vec2::X * 999.0).toll(|_, _| Some(1.0));
    let set_up = move |game: &mut GameManager| {
        let leaf = Tree::follow_path(9.0, move |_, _| Some(tolled().transient()));
        let give_up = Tree::act(|me, game| game.insert(me, Ground));
        game.spawn(Object::new().with(Walker).tree(Tree::select([leaf, give_up])));
    };
    let mut game = started(folder.path(), format(), set_up);
    run(&mut game, 3);
    let (id, hash) = (game.ids::<Walker>()[0], game.state_hash());
    game.save_world("slot").and_then(|()| game.load_world("slot")).unwrap();
    assert_eq!((game.state_hash(), game.path_ahead(id)), (hash, None));
    game.step();
    assert_eq!(game.count::<Ground>(), 1);

    game.follow_path(id, tolled(), 9.0).unwrap();
    run(&mut game, 3);
    assert!(game.save_world("slot").unwrap_err().to_string().contains("PathQuery::transient"));
}

#[test]
fn paths_that_were_edited_badly_are_refused_or_run() {
    let folder = tempdir().unwrap();
    for steps in [12, 40] {
        let mut game = started(folder.path(), format(), field);
        (0..steps).for_each(|step| _ = field_step(&mut game, step));
        let [refused, loaded] = edit_each_part_of_the_agents(&mut game, folder.path(), 5);
        assert!(refused > 10 && loaded > 50, "{refused} and {loaded}");
    }
}
