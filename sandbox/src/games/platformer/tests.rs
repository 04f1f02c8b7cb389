use quadrille::prelude::*;

use super::fox::Fox;
use super::things::{Home, Thing, Walker};
use super::{LIVES, title};
use crate::games::menus::Outcome;
use crate::games::testing::Table;

/// In the first level: the top of its ground, the edge of its first pit, and a flag before that.
const GROUND: f32 = 160.0;
const EDGE: f32 = 736.0;
const FLAG: f32 = 648.0;

fn at(game: &GameManager) -> Vec2 {
    game.position(game.find::<Fox>().unwrap().0).unwrap()
}

fn grounded(game: &GameManager) -> bool {
    game.find::<Fox>().unwrap().1.motion.on_floor()
}

fn put(table: &mut Table, at: Vec2) {
    let fox = table.game.find::<Fox>().unwrap().0;
    table.game.teleport(fox, at);
    table.run(2);
}

fn things(game: &GameManager, kind: &Thing) -> Vec<Vec2> {
    let ids = game.ids::<Thing>().into_iter().filter(|&id| game.get(id) == Some(kind));
    ids.map(|id| game.position(id).unwrap()).collect()
}

/// Whether a press of jump, now, sends it up within `steps`.
fn jumps(table: &mut Table, steps: u32) -> bool {
    table.input.press(Key::Space);
    table.run(steps);
    table.game.find::<Fox>().unwrap().1.motion.velocity.y < -100.0
}

#[test]
fn a_jump_is_as_high_as_the_button_is_held() {
    let [tap, half, full] = [1, 8, 40].map(|held| {
        let mut table = Table::start(title);
        let heights = (0..40).map(|step| {
            table.input.set_held(PadButton::South, step < held);
            table.run(1);
            GROUND - at(&table.game).y
        });
        heights.fold(0.0, f32::max)
    });
    assert!(
        tap < 24.0 && (32.0..48.0).contains(&half) && (52.0..62.0).contains(&full),
        "{tap} {half} {full}"
    );
}

#[test]
fn a_jump_just_past_an_edge_still_works() {
    let late = [4, 8].map(|steps| {
        let mut table = Table::start(title);
        put(&mut table, vec2(EDGE - 20.0, GROUND));
        table.input.press(Key::Right);
        table.run_until(60, |game| !grounded(game));
        table.run(steps);
        jumps(&mut table, 1)
    });
    assert_eq!(late, [true, false]);
}

#[test]
fn a_jump_just_before_landing_is_made_on_landing() {
    let early = [20.0, 70.0].map(|height| {
        let mut table = Table::start(title);
        put(&mut table, vec2(60.0, 20.0));
        table.run_until(90, |game| at(game).y > GROUND - height);
        table.input.press(Key::Space);
        table.run_until(60, grounded);
        jumps(&mut table, 1)
    });
    assert_eq!(early, [true, false]);
}

#[test]
fn planks_are_jumped_through_and_dropped_through() {
    let mut table = Table::start(title);
    table.game.ids::<Walker>().iter().for_each(|&id| table.game.destroy(id));
    put(&mut table, vec2(456.0, 130.0));
    table.input.press(Key::Space);
    table.run(50);
    assert!((at(&table.game).y - 96.0).abs() < 0.5, "{}", at(&table.game));
    table.input.press(Key::Down);
    table.run(50);
    assert!((at(&table.game).y - GROUND).abs() < 0.5);
}

#[test]
fn a_slime_is_popped_from_above_and_hurts_from_the_side() {
    let left = [vec2(0.0, -30.0), vec2(-12.0, 0.0)].map(|offset| {
        let mut table = Table::start(title);
        let enemies = things(&table.game, &Thing::Enemy);
        put(&mut table, enemies[0] + offset);
        table.run(90);
        (enemies.len() - things(&table.game, &Thing::Enemy).len(), at(&table.game).x < 100.0)
    });
    assert_eq!(left, [(1, false), (0, true)]);
}

#[test]
fn falls_lead_back_to_the_last_flag_until_the_lives_run_out_and_then_to_a_new_game() {
    let mut table = Table::start(title);
    let (start, coins) = (at(&table.game), things(&table.game, &Thing::Coin));
    put(&mut table, coins[0]);
    assert_eq!(things(&table.game, &Thing::Coin).len(), coins.len() - 1);
    put(&mut table, vec2(FLAG, GROUND));
    for life in (0..LIVES).rev() {
        assert_eq!((at(&table.game).x, table.outcome()), (FLAG, Outcome::Playing), "{life}");
        put(&mut table, vec2(EDGE + 16.0, GROUND));
        table.run(120);
    }
    assert_eq!(table.outcome(), Outcome::Lost);
    table.run(60);
    table.tap(PadButton::South);
    assert_eq!((table.outcome(), table.game.scene_count()), (Outcome::Playing, 1));
    assert_eq!((at(&table.game).x, things(&table.game, &Thing::Coin)), (start.x, coins));
}

#[test]
fn a_crate_that_falls_into_a_pit_comes_back() {
    let mut table = Table::start(title);
    let (id, home) = (table.game.find::<Home>().unwrap().0, things(&table.game, &Thing::Crate)[0]);
    table.game.teleport(id, vec2(EDGE + 16.0, GROUND));
    table.run(200);
    assert!(table.game.position(id).unwrap().distance(home) < 1.0);
}

#[test]
fn spikes_in_the_second_level_hurt() {
    let mut table = Table::start(title);
    let goal = things(&table.game, &Thing::Goal)[0];
    put(&mut table, goal);
    table.run(150);
    let start = at(&table.game);
    put(&mut table, vec2(192.0, 180.0));
    table.run(100);
    assert!(start.x < 100.0 && at(&table.game).distance(start) < 0.5, "{}", at(&table.game));

    // A restart is of this level, and not of the first.
    for button in [PadButton::Start, PadButton::Down, PadButton::Down, PadButton::South] {
        table.tap(button);
    }
    assert!(table.game.time() < 0.6 && at(&table.game).distance(start) < 0.5);
}

#[test]
fn the_gamepad_pauses_resumes_and_restarts() {
    let mut table = Table::start(title);
    let start = at(&table.game).x;
    table.input.pad_mut(Seat::One).move_stick(Stick::Left, Vec2::X);
    table.run(30);
    table.input.release_all();
    table.run(30);
    let (there, time) = (at(&table.game), table.game.time());
    table.tap(PadButton::Start);
    table.run(200);
    table.tap(PadButton::South);
    assert!(there.x > start + 40.0 && table.game.time() < time + 0.2);
    assert_eq!(at(&table.game), there, "the button that resumes must not jump");
    for button in [PadButton::Start, PadButton::Down, PadButton::Down, PadButton::South] {
        table.tap(button);
    }
    assert_eq!((at(&table.game).x, table.game.scene_count()), (start, 1));
}
