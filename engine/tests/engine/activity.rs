//! Sleepy objects and activators.

use std::mem::replace;

use proptest::prelude::*;
use quadrille::prelude::*;
use quadrille::{Activity, Culling};

use crate::support::{assert_within, block, run, seeded, warnings};

/// Counts its updates and adds up their time, as a behaviour or as a component.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clock(pub(crate) u32, pub(crate) f32);

impl Behaviour for Clock {
    fn update(&mut self, _: ObjectId, game: &mut GameManager) {
        *self = Self(self.0 + 1, self.1 + game.dt());
    }
}

fn sleeper(x: f32) -> Object {
    Object::at(Vec2::X * x).sleepy().behaviour(Clock::default()).with(Clock::default())
}

pub(crate) fn with_hero() -> (GameManager, ObjectId) {
    let mut game = GameManager::new();
    let hero = game.spawn(Object::new().activator(Activator::new(100.0, 200.0).interval(4)));
    (game, hero)
}

fn play(game: &mut GameManager, steps: u32) {
    let mut rules = |game: &mut GameManager| {
        game.for_each_due(<Clock as Behaviour>::update);
        Ok(())
    };
    (0..steps).for_each(|_| game.step_with(&mut rules, &Input::default()).unwrap());
}

#[track_caller]
fn clock(game: &GameManager, id: ObjectId) -> Clock {
    assert_eq!(game.behaviour::<Clock>(id), game.get(id));
    *game.get(id).unwrap()
}

#[test]
fn near_objects_update_always_far_ones_now_and_then_and_the_rest_never() {
    let (mut game, hero) = with_hero();
    let glide = Tween::rotate_by(60.0, 60.0);
    let ids = [100.0, 150.0, 201.0].map(|x| game.spawn(sleeper(x).tween(glide.clone())));
    let plain =
        game.spawn(Object::at(Vec2::X * 1e6).behaviour(Clock::default()).with(Clock::default()));
    play(&mut game, 40);
    assert_eq!(
        ids.map(|id| game.activity(id).unwrap()),
        [Activity::Near, Activity::Far, Activity::Dormant]
    );
    assert_eq!((ids.map(|id| clock(&game, id).0), clock(&game, plain).0), ([40, 10, 0], 40));

    game.teleport(hero, Vec2::X * 150.0);
    play(&mut game, 1);
    assert_eq!(ids.map(|id| clock(&game, id).0), [41, 11, 1]);
    for (id, steps) in ids.into_iter().zip([41.0, 41.0, 1.0]) {
        assert_within(clock(&game, id).1, steps / 60.0, 1e-5);
        assert_within(game.rotation(id).unwrap(), steps / 60.0, 1e-5);
    }
}

#[test]
fn far_objects_take_turns_evenly() {
    let (mut game, _) = with_hero();
    let ids: Vec<_> = (0..400).map(|_| game.spawn(sleeper(150.0).child(Object::new()))).collect();
    for step in 1..9 {
        play(&mut game, 1);
        assert_eq!(ids.iter().map(|&id| clock(&game, id).0).sum::<u32>(), 100 * step);
    }
}

#[test]
fn waking_is_at_once_and_going_dormant_is_spread_over_steps() {
    let (mut game, hero) = with_hero();
    (0..1000).for_each(|_| _ = game.spawn(sleeper(5000.0)));
    let mut awake_after = |x, steps| {
        game.teleport(hero, Vec2::X * x);
        run(&mut game, steps);
        game.active_count()
    };
    assert_eq!(
        [(0.0, 1), (5000.0, 1), (0.0, 1), (0.0, 2), (0.0, 1)]
            .map(|(x, steps)| awake_after(x, steps)),
        [0, 1000, 744, 232, 0]
    );
    assert_eq!(
        [(5000.0, 1), (0.0, 1), (5000.0, 9)].map(|(x, steps)| awake_after(x, steps)),
        [1000, 744, 1000]
    );
}

#[test]
fn a_dormant_body_stands_as_a_wall_and_then_goes_on() {
    let (mut game, hero) = with_hero();
    game.set_gravity(Vec2::ZERO);
    let ball = Object::new()
        .collider(Collider::circle(5.0))
        .body(Body::dynamic().velocity(Vec2::X * 60.0));
    let first = game.spawn(ball.clone().position(Vec2::X * 150.0).sleepy());
    run(&mut game, 100);
    let frozen = game.position(first).unwrap();
    assert_within(frozen.x, 201.0, 1.5);
    assert_eq!((game.physics().awake_count(), game.physics().contact_count()), (0, 0));

    let second = game.spawn(ball.position(Vec2::X * 150.0));
    for _ in 0..100 {
        game.apply_force(first, Vec2::Y * 1e4);
        game.step();
    }
    assert_within(game.position(second).unwrap().x, frozen.x - 10.0, 0.5);
    assert_eq!(game.position(first), Some(frozen));
    game.teleport(hero, frozen);
    run(&mut game, 30);
    assert!(game.position(first).unwrap().abs_diff_eq(frozen + Vec2::X * 30.0, 0.1));
}

#[test]
fn a_parked_object_is_unseen_and_inert_until_it_is_wanted() {
    let (mut game, _) = with_hero();
    let id = game.spawn(sleeper(10.0).sprite(block(Color::RED, 4.0)));
    play(&mut game, 3);
    game.set_enabled(id, false);
    play(&mut game, 5);
    assert_eq!((game.activity(id), game.active_count()), (Some(Activity::Disabled), 0));
    assert!(game.objects_in_bounds(Rect::new(9.0, -1.0, 2.0, 2.0)).is_empty());
    game.set_enabled(id, true);
    play(&mut game, 2);
    assert_eq!(clock(&game, id).0, 5);
    assert_eq!(warnings(|| game.set_activator(id, Activator::new(9.0, f32::NAN))).len(), 1);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn activity_follows_the_distances_whatever_is_done(edits in prop::collection::vec((0..10_u8, 0..24_usize, -600..600), 200)) {
        let (mut game, mut ids) = (GameManager::new(), Vec::new());
        ids.extend((0..24).map(|_| game.spawn(sleeper(0.0))));
        let (mut snapshot, mut sleepy) = ((game.snapshot().unwrap(), ids.clone(), [true; 24]), [true; 24]);
        let mut had_last = [false; 24];
        for (edit, which, x) in edits {
            let (id, x) = (ids[which], x as f32);
            match edit {
                0 | 1 => game.set_position(id, Vec2::X * x),
                2 if x > 0.0 => game.set_activator(id, Activator::new(50.0, 150.0)),
                2 => game.remove_activator(id),
                3 => game.set_enabled(id, x > -200.0),
                4 => (sleepy[which] = x > -400.0, game.set_sleepy(id, sleepy[which])).1,
                5 => {
                    game.destroy(id);
                    (ids[which], sleepy[which]) = (game.spawn(sleeper(x).collider(Collider::circle(1.0))), true);
                }
                6 => game.edit_settings(|settings| settings.culling = Culling::ALL[which % 3]),
                7 => snapshot = (game.snapshot().unwrap(), ids.clone(), sleepy),
                8 if x > 300.0 => (game.restore(&snapshot.0).unwrap(), (ids, sleepy, had_last) = (snapshot.1.clone(), snapshot.2, [false; 24])).0,
                _ => {}
            }
            if x % 3.0 != 0.0 {
                continue;
            }
            let before: Vec<_> = ids.iter().map(|&id| clock(&game, id).0).collect();
            play(&mut game, 1);
            // One that is left behind may have a last update, and is dormant a step later.
            let is_leaving = |game: &GameManager, id| game.activity(id) == Some(Activity::Far);
            let activators = ids.iter().filter(|&&id| game.activator(id).is_some() && game.is_enabled(id));
            for (which, &id) in ids.iter().enumerate() {
                let distances = activators.clone().map(|&other| game.position(other).unwrap().distance(game.position(id).unwrap()));
                let (expected, updates) = match distances.fold(f32::MAX, f32::min) {
                    _ if !game.is_enabled(id) => (Activity::Disabled, 0..=0),
                    _ if !sleepy[which] => (Activity::Always, 1..=1),
                    ..=50.0 => (Activity::Near, 1..=1),
                    ..=150.0 => (Activity::Far, 0..=1),
                    _ if is_leaving(&game, id) && !replace(&mut had_last[which], true) => (Activity::Far, 1..=1),
                    _ => (Activity::Dormant, 0..=0),
                };
                had_last[which] &= expected == Activity::Far && clock(&game, id).0 > before[which];
                prop_assert_eq!(game.activity(id), Some(expected));
                prop_assert!(updates.contains(&(clock(&game, id).0 - before[which])));
            }
        }
    }
}
