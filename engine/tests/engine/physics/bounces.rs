//! Bounces keep their direction and their energy.

use quadrille::prelude::*;

use super::{any_scale, at, each_seed, floor, loose, run, weightless};

#[test]
fn no_join_turns_a_bounce() {
    each_seed(1500, |rng| {
        let (mut game, tile, kind) = (weightless(), any_scale(rng, 4.0, 32.0), rng.below(4));
        let (angle, edges) = (
            if rng.chance(0.5) { rng.range(-3.0..3.0) } else { 0.0 },
            (-30..30).map(|i| i as f32 * tile),
        );
        let brick = |x: f32| {
            Object::at(vec2(x + tile / 2.0, tile / 2.0)).collider(Collider::rect(Vec2::splat(tile)))
        };
        let ground = Object::new().rotation(angle);
        game.spawn(match kind {
            0 => edges.fold(ground, |ground, x| ground.child(brick(x))),
            1 => ground.collider(Collider::chain(edges.map(|x| vec2(x, 0.0)).collect::<Vec<_>>())),
            2 => edges.fold(
                ground.body(Body::kinematic().velocity(direction(angle) * 40.0)),
                |ground, x| ground.child(brick(x)),
            ),
            _ => {
                let heavy = |x: f32| {
                    Collider::rect(Vec2::splat(tile))
                        .offset(vec2(x, tile) + vec2(tile, -tile) / 2.0)
                        .density(1e5)
                };
                edges.fold(ground.body(Body::dynamic()), |ground, x| ground.collider(heavy(x)))
            }
        });
        let (radius, velocity) = (
            any_scale(rng, 1.0, 12.0),
            direction(rng.range(0.25..2.89)) * any_scale(rng, 60.0, 6000.0),
        );
        let shape = if rng.chance(0.7) {
            Collider::circle(radius)
        } else {
            Collider::rect(Vec2::splat(2.0 * radius))
        };
        let start = vec2(rng.range(-1.0..1.0) * radius.min(tile), -radius)
            - velocity * rng.range(0.02..0.06);
        let turn = direction(angle);
        let ball = Object::at(turn.rotate(start))
            .rotation(angle)
            .collider(shape.friction(0.0).restitution(1.0));
        let ball = game.spawn(ball.body(Body::dynamic().velocity(turn.rotate(velocity))));
        run(&mut game, 10);
        let (found, expected) =
            (game.velocity(ball).unwrap(), turn.rotate(velocity * vec2(1.0, -1.0)));
        assert!(
            found.distance(expected) < 0.01 * velocity.length(),
            "kind {kind}, radius {radius}: {found}, not {expected}"
        );
    });
}

#[test]
fn a_real_corner_still_turns_a_bounce() {
    let mut game = weightless();
    game.spawn(Object::at(vec2(8.0, 8.0)).collider(Collider::rect(Vec2::splat(16.0))));
    let shape = Collider::circle(4.0).friction(0.0).restitution(1.0);
    let ball = loose(&mut game, vec2(-8.0_f32.sqrt(), -50.0), shape, vec2(0.0, 900.0));
    run(&mut game, 10);
    assert!(
        game.velocity(ball).unwrap().abs_diff_eq(vec2(-900.0, 0.0), 5.0),
        "{:?}",
        game.velocity(ball)
    );
}

#[test]
fn a_restitution_of_1_keeps_its_height_for_a_minute() {
    each_seed(24, |rng| {
        let (mut game, gravity, height) =
            (GameManager::new(), any_scale(rng, 160.0, 3000.0), any_scale(rng, 10.0, 900.0));
        let radius = any_scale(rng, 1.0, 16.0);
        let shape = if rng.chance(0.7) {
            Collider::circle(radius)
        } else {
            Collider::rect(Vec2::splat(2.0 * radius))
        };
        game.set_gravity(Vec2::Y * gravity);
        game.spawn(floor());
        let ball = Object::at(vec2(0.0, -height - radius)).collider(shape.restitution(1.0));
        let ball = game.spawn(ball.body(Body::dynamic().lock_rotation(true)));
        run(&mut game, 3600);
        let apex = (0..450).fold(0.0_f32, |apex, _| {
            game.step();
            apex.max(-at(&game, ball).y - radius)
        });
        assert!((apex / height - 1.0).abs() < 0.02, "{apex} of {height} at a gravity of {gravity}");
    });
}

#[test]
fn a_sliding_shape_goes_from_a_floor_up_a_ramp_without_catching() {
    each_seed(60, |rng| {
        let (mut game, slope, speed) =
            (GameManager::new(), rng.range(0.03..0.4), any_scale(rng, 150.0, 900.0));
        let top = direction(-slope) * 900.0;
        let corners = [vec2(-300.0, 0.0), Vec2::ZERO, top, top.with_y(16.0), vec2(-300.0, 16.0)];
        let ground =
            if rng.chance(0.5) { Collider::polygon(corners) } else { Collider::chain(corners) };
        game.spawn(Object::new().collider(ground));
        let shape =
            if rng.chance(0.5) { Collider::circle(4.0) } else { Collider::rect(vec2(16.0, 8.0)) };
        let id = loose(
            &mut game,
            vec2(-rng.range(20.0..60.0), -4.0),
            shape.friction(0.0),
            Vec2::X * speed,
        );
        let mut steps = (0..60).map(|_| {
            game.step();
            at(&game, id).x
        });
        assert!(steps.any(|x| x > 10.0), "at {speed} on a slope of {slope}");
        assert!(
            game.velocity(id).unwrap().x > 0.5 * speed,
            "{:?} of {speed} on a slope of {slope}",
            game.velocity(id)
        );
    });
}
