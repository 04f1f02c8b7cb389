//! Movers among things that move: walls that push or crush them, and bodies that bear their weight.

use quadrille::prelude::*;

use super::{any_scale, assert_within, at, crate_at, each_seed, loose, wall, weightless};

const DT: f32 = 1.0 / 60.0;
const SIZE: Vec2 = vec2(10.0, 16.0);

fn any_hero(rng: &mut Rng, feet: Vec2) -> Object {
    let shape = if rng.chance(0.5) { Collider::rect(SIZE) } else { Collider::capsule(SIZE) };
    Object::at(feet - vec2(0.0, 8.1)).collider(shape)
}

fn ground() -> Object {
    wall(Rect::new(-20_000.0, 0.0, 40_000.0, 16.0))
}

fn walk(game: &mut GameManager, id: ObjectId, last: Motion, speed: f32) -> Motion {
    game.move_and_slide(id, vec2(speed, last.velocity.y) + game.gravity() * game.dt())
}

#[test]
fn a_wall_of_any_speed_pushes_a_mover_and_then_crushes_it() {
    each_seed(200, |rng| {
        let (mut game, speed, thickness) =
            (GameManager::new(), any_scale(rng, 30.0, 19_000.0), any_scale(rng, 0.5, 40.0));
        let (kind, pace, end) =
            (rng.below(3), rng.range(-1.0..1.0) * speed.min(200.0) * 0.9, 40.0 + speed * 0.3);
        game.spawn(ground());
        game.spawn(wall(Rect::new(end, -99.0, 1.0, 99.0)));
        let hero = game.spawn(any_hero(rng, Vec2::ZERO));
        let block = |y: f32| wall(Rect::new(-thickness, y, thickness, 10.0));
        let pusher = game.spawn(
            Object::at(vec2(-rng.range(6.0..30.0), 0.0)).child(block(-10.5)).child(block(-20.5)),
        );
        if kind == 0 {
            game.set_body(pusher, Body::kinematic().velocity(vec2(speed, 0.0)));
        }
        let shove = |game: &mut GameManager| {
            game.set_position(pusher, at(game, pusher) + vec2(speed * DT, 0.0))
        };
        let (mut motion, mut steps_past) = (Motion::default(), 0);
        while motion.crushed_by.is_none() {
            (kind == 1).then(|| shove(&mut game));
            motion = walk(&mut game, hero, motion, pace);
            (kind == 2).then(|| shove(&mut game));
            let is_tight = at(&game, pusher).x > end - SIZE.x - 0.3;
            assert!(
                motion.crushed_by.is_none() || is_tight,
                "kind {kind} at {speed}: crushed in the open"
            );
            game.step();
            let (front, x) = (at(&game, pusher).x, at(&game, hero).x);
            let is_ahead = x > (front + 4.8).min(end - 5.2) || motion.crushed_by.is_some();
            assert!(x < end - 4.9 && is_ahead, "kind {kind} at {speed}: {x} before {front}");
            steps_past += u32::from(front > end - SIZE.x + 0.7);
            assert!(steps_past <= 2, "kind {kind} at {speed}: not crushed");
        }
        assert_eq!(game.parent(motion.crushed_by.unwrap().object), Some(pusher));
    });
}

#[test]
fn seen_from_above_a_wall_pushes_from_any_side_and_a_door_swings_it_aside() {
    each_seed(200, |rng| {
        let (mut game, heading, is_door) = (weightless(), rng.direction(), rng.chance(0.5));
        let hero = game.spawn(
            any_hero(rng, heading * 25.0 + heading.perp() * 60.0 + Vec2::Y * 8.1)
                .with(Mover::default().top_down(true)),
        );
        let body = match is_door {
            true => Body::kinematic().spin(-rng.range(3.0..45.0)),
            false => Body::kinematic().velocity(heading * any_scale(rng, 100.0, 19_000.0)),
        };
        let slab = game.spawn(
            Object::new()
                .rotation(angle_of(heading))
                .collider(Collider::rect(vec2(2.0, 400.0)))
                .body(body),
        );
        for _ in 0..12 {
            assert_eq!(game.move_and_slide(hero, Vec2::ZERO).crushed_by, None);
            game.step();
            let local = game.transform(slab).unwrap().to_local(at(&game, hero)).unwrap();
            assert!(local.x > 4.0 || local.y.abs() > 190.0, "{local}, {body:?}");
            if local.y.abs() > 190.0 {
                break;
            }
        }
    });
}

#[test]
fn a_floor_of_any_speed_lifts_a_mover_that_was_above_it() {
    each_seed(100, |rng| {
        let (mut game, speed) = (GameManager::new(), any_scale(rng, 60.0, 19_000.0));
        let shape = Collider::rect(vec2(60.0, 2.0));
        let shape = if rng.chance(0.5) { shape.one_way() } else { shape };
        let lift = game.spawn(
            Object::at(vec2(0.0, rng.range(5.0..50.0)))
                .collider(shape)
                .body(Body::kinematic().velocity(vec2(0.0, -speed))),
        );
        let (hero, mut motion) = (game.spawn(any_hero(rng, Vec2::ZERO)), Motion::default());
        for _ in 0..40 {
            motion = walk(&mut game, hero, motion, 0.0);
            game.step();
            assert!(
                at(&game, hero).y < at(&game, lift).y - 8.8 && motion.crushed_by.is_none(),
                "at {speed}"
            );
        }
        assert!(motion.on_floor());
    });
}

#[test]
fn the_walls_of_a_fast_ship_leave_its_passenger_alone() {
    for is_child in [false, true] {
        let mut game = GameManager::new();
        let walls = [
            Rect::new(-40.0, 0.0, 80.0, 4.0),
            Rect::new(-12.0, -30.0, 4.0, 30.0),
            Rect::new(8.0, -30.0, 4.0, 30.0),
        ];
        let ship =
            game.spawn(walls.into_iter().fold(Object::new(), |ship, area| ship.child(wall(area))));
        let (hero, mut motion) =
            (game.spawn(any_hero(&mut Rng::new(1), Vec2::ZERO)), Motion::default());
        game.set_parent(hero, is_child.then_some(ship)).unwrap();
        for step in 0..30 {
            motion = walk(&mut game, hero, motion, 0.0);
            game.set_position(ship, at(&game, ship) + vec2(step as f32, 0.0));
            game.step();
            assert!(
                (at(&game, hero) - at(&game, ship)).x.abs() < 0.01 && motion.crushed_by.is_none(),
                "{is_child} in step {step}"
            );
        }
    }
}

#[test]
fn a_seesaw_tips_to_the_heavier_side() {
    each_seed(24, |rng| {
        let (mut game, side, is_hero_heavier) =
            (GameManager::new(), *rng.pick(&[-1.0, 1.0]).unwrap(), rng.chance(0.5));
        let pivot = game.spawn(Object::new());
        let plank = loose(
            &mut game,
            Vec2::ZERO,
            Collider::rect(vec2(160.0, 4.0)).density(any_scale(rng, 0.05, 2.0)),
            Vec2::ZERO,
        );
        game.add_joint(pivot, plank, Joint::hinge(Vec2::ZERO).limits(-0.25..=0.25)).unwrap();
        crate_at(&mut game, -side * 50.0, -10.0);
        // The hero's colliders have about six tenths of the crate's mass.
        let weight = if is_hero_heavier { rng.range(2.5..20.0) } else { rng.range(0.0..1.0) };
        let hero = game
            .spawn(any_hero(rng, vec2(side * 50.0, -2.0)).with(Mover::default().weight(weight)));
        let mut motion = Motion::default();
        for _ in 0..300 {
            motion = walk(&mut game, hero, motion, 0.0);
            game.step();
        }
        assert_within(
            game.rotation(plank).unwrap() * side,
            if is_hero_heavier { 0.25 } else { -0.25 },
            0.01,
        );
        assert!(motion.on_floor() && game.is_asleep(plank), "with a weight of {weight}");
    });
}

#[test]
fn a_scale_shows_a_movers_weight_until_it_is_gone() {
    let mut game = GameManager::new();
    let (hook, pan) = (
        game.spawn(Object::new()),
        loose(&mut game, Vec2::ZERO, Collider::rect(vec2(64.0, 4.0)), Vec2::ZERO),
    );
    let scale =
        game.add_joint(hook, pan, Joint::slider(Vec2::ZERO, Vec2::Y).stiffness(5.0, 1.0)).unwrap();
    let hero = game.spawn(
        Object::at(vec2(9.0, -40.0))
            .collider(Collider::rect(Vec2::splat(16.0)))
            .with(Mover::default().weight(3.0)),
    );
    let mut motion = Motion::default();
    for _ in 0..240 {
        motion = walk(&mut game, hero, motion, 0.0);
        game.step();
    }
    assert_within(game.joint(scale).unwrap().force.y, -4.0 * 980.0, 40.0);
    assert!(game.is_asleep(pan) && (at(&game, hero).x - 9.0).abs() < 0.01);
    game.destroy(hero);
    (0..120).for_each(|_| game.step());
    assert_within(game.joint(scale).unwrap().force.y, -980.0, 20.0);
}
