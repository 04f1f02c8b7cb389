use quadrille::prelude::*;

use super::art::{Art, WALLS};
use super::grounds::{COURT, Jewel, START};
use super::guards::{self, Lead};
use super::thief::{LIVES, Thief};
use super::title;
use crate::games::menus::Outcome;
use crate::games::testing::Table;

fn thief(game: &GameManager) -> (ObjectId, &Thief) {
    game.find().unwrap()
}

/// The branch of its mind that a guard is in.
fn doing(game: &GameManager, guard: ObjectId) -> String {
    let branch = game.tree_nodes(guard).into_iter().find(|node| node.depth == 2 && node.running);
    branch.map_or(String::new(), |node| node.name.to_string())
}

/// A guard in the first court, who looks east.
fn with_guard(offset: f32) -> (Table, ObjectId) {
    let mut table = Table::start(title);
    let art = Art::of(&table.game);
    let guard = table.game.spawn(guards::prefab(&art).position(START + Vec2::X * offset));
    let sight = table.game.sight(guard).unwrap().looks_per_second(60.0);
    table.game.remove_sight(guard);
    table.game.set_sight(guard, sight);
    (table, guard)
}

#[test]
fn a_guard_who_sees_him_gives_chase_until_he_has_no_lives_left() {
    let (mut table, guard) = with_guard(-50.0);
    table.run_until(5, |game| doing(game, guard) == "chase");
    table.run_until(120, |game| thief(game).1.lives == LIVES - 1);
    let mut table = with_guard(-50.0).0;
    table.run_until(6000, |game| game.state() == Some(&Outcome::Lost));
    table.run(60);
    table.tap(PadButton::South);
    assert_eq!((table.outcome(), thief(&table.game).1.lives), (Outcome::Playing, LIVES));
}

#[test]
fn a_guard_searches_where_he_heard_something_and_then_patrols() {
    let (mut table, guard) = with_guard(60.0);
    let (me, noise) = (thief(&table.game).0, START + Vec2::Y * 32.0);
    table.game.remove_collider(table.game.colliders(me)[0]);
    table.game.make_noise(noise, 150.0, None);
    table.run_until(5, |game| doing(game, guard) == "search");
    table.run_until(300, |game| game.position(guard).unwrap().distance(noise) < 3.0);
    table.run_until(1800, |game| {
        doing(game, guard) == "patrol" && game.fact::<Lead>(guard).is_none()
    });
}

#[test]
fn a_firecracker_sends_a_guard_behind_something() {
    let (mut table, guard) = with_guard(40.0);
    table.tap(PadButton::South);
    table.run_until(40, |game| doing(game, guard) == "take cover");
    table
        .run_until(200, |game| game.raycast(START, game.position(guard).unwrap(), WALLS).is_some());
    table.run_until(400, |game| doing(game, guard) != "take cover");
}

#[test]
fn a_jewel_that_is_taken_stays_gone_when_its_court_comes_back() {
    let mut table = Table::start(title);
    let (me, own) = thief(&table.game);
    let plinth = own.goal(&table.game, START).unwrap();
    for at in [plinth, START + Vec2::X * 20.0 * COURT, plinth + Vec2::X] {
        table.game.teleport(me, at);
        table.run(3);
    }
    let taken = &thief(&table.game).1.jewels;
    assert_eq!(taken.len(), 1);
    assert!(table.game.ids::<Jewel>().into_iter().all(|id| table.game.get(id) != Some(&taken[0])));
}

#[test]
fn ten_minutes_of_walking_one_way_leave_the_world_no_larger() {
    let mut table = Table::start(title);
    let me = thief(&table.game).0;
    table.input.press(Key::Right);
    let minutes = (0..10).map(|_| {
        let second = |_| {
            table.game.get_mut::<Thief>(me).unwrap().lives = LIVES;
            table.run(60);
            table.game.object_count()
        };
        (0..60).map(second).max().unwrap()
    });
    let most: Vec<_> = minutes.collect();
    assert!(table.game.position(me).unwrap().x > 43_000.0);
    assert!(most.iter().all(|&objects| objects < most[0] * 4 / 3), "{most:?}");
}
