//! Results that can be worked out on paper.

use quadrille::prelude::*;

use super::{GRAVITY, assert_within, at, crate_at, floor, loose, run, wall, weightless};

#[test]
fn free_fall_follows_gravity_whatever_the_mass() {
    let mut game = GameManager::new();
    let light = crate_at(&mut game, 0.0, 0.0);
    let heavy =
        loose(&mut game, vec2(100.0, 0.0), Collider::circle(20.0).density(50.0), Vec2::ZERO);
    let lunar = game.spawn(Object::new().body(Body::dynamic().gravity_scale(0.5)));
    run(&mut game, 60);
    for (id, pull) in [(light, GRAVITY), (heavy, GRAVITY), (lunar, GRAVITY / 2.0)] {
        assert_within(game.velocity(id).unwrap().y, pull, 0.01);
        assert_within(at(&game, id).y, pull / 2.0, pull * 0.0025);
    }
}

#[test]
fn mass_is_density_times_area() {
    let mut game = weightless();
    let ell = [(0.0, 0.0), (16.0, 0.0), (16.0, 16.0), (32.0, 16.0), (32.0, 32.0), (0.0, 32.0)]
        .map(Vec2::from);
    let disc = std::f32::consts::FRAC_PI_4;
    for (collider, mass) in [
        (Collider::rect(vec2(32.0, 16.0)).density(3.0), 6.0),
        (Collider::circle(8.0), disc),
        (Collider::capsule(vec2(16.0, 32.0)), 1.0 + disc),
        (Collider::polygon(ell), 3.0),
        (Collider::polygon(ell.into_iter().rev()), 3.0),
    ] {
        let id = game.spawn(
            Object::new()
                .collider(collider)
                .collider(Collider::circle(99.0).sensor())
                .body(Body::dynamic()),
        );
        assert_within(game.mass(id).unwrap(), mass, 1e-3);
        game.set_scale(id, vec2(-2.0, 2.0));
        assert_within(game.mass(id).unwrap(), 4.0 * mass, 4e-3);
    }
}

#[test]
fn forces_impulses_and_damping_follow_newton() {
    let mut game = weightless();
    // A mass of 2, and a moment of inertia of 2 (32² + 16²) / 12.
    let id = loose(
        &mut game,
        Vec2::ZERO,
        Collider::rect(vec2(32.0, 16.0)).offset(vec2(50.0, 0.0)),
        Vec2::ZERO,
    );
    game.apply_impulse_at(id, vec2(0.0, 20.0), vec2(66.0, 0.0));
    assert_within(game.velocity(id).unwrap().y, 10.0, 1e-4);
    assert_within(game.body(id).unwrap().spin, 1.5, 1e-4);
    for _ in 0..60 {
        game.apply_force(id, vec2(40.0, 0.0));
        game.apply_torque(id, 640.0 / 3.0);
        game.step();
    }
    run(&mut game, 60);
    assert_within(game.velocity(id).unwrap().x, 20.0, 1e-2);
    assert_within(game.body(id).unwrap().spin, 2.5, 1e-3);
    let center = game.transform(id).unwrap().to_world(vec2(50.0, 0.0));
    assert!(
        center.abs_diff_eq(vec2(80.0, 20.0), 0.1),
        "it turns about its centre of mass: {center}"
    );

    game.edit_body(id, |body| *body = body.damping(1.0).lock_rotation(true));
    let rotation = game.rotation(id);
    run(&mut game, 60);
    assert_within(game.velocity(id).unwrap().x, 20.0 / std::f32::consts::E, 0.05);
    assert_eq!(game.rotation(id), rotation);
}

#[test]
fn an_elastic_collision_keeps_momentum_and_energy() {
    for (density, after) in [(1.0, [0.0, 100.0]), (3.0, [-50.0, 50.0])] {
        let mut game = weightless();
        let ball = Collider::circle(8.0).restitution(1.0);
        let a = loose(&mut game, Vec2::ZERO, ball.clone(), vec2(100.0, 0.0));
        let b = loose(&mut game, vec2(40.7, 0.0), ball.density(density), Vec2::ZERO);
        run(&mut game, 30);
        assert_within(game.velocity(a).unwrap().x, after[0], 0.1);
        assert_within(game.velocity(b).unwrap().x, after[1], 0.1);
    }
}

#[test]
fn a_bounce_reaches_the_square_of_the_restitution_and_dies_away() {
    for shape in [Collider::circle(8.0), Collider::rect(Vec2::splat(16.0))] {
        let mut game = GameManager::new();
        game.spawn(floor());
        let id = loose(&mut game, vec2(0.0, -208.0), shape.restitution(0.5), Vec2::ZERO);
        run(&mut game, 42);
        let highest = (0..40).map(|_| (game.step(), at(&game, id).y).1).fold(0.0, f32::min);
        assert_within(-8.0 - highest, 50.0, 3.0);
        run(&mut game, 240);
        assert_within(game.rotation(id).unwrap(), 0.0, 0.01);
        assert_within(at(&game, id).x, 0.0, 0.5);
        assert!(game.is_asleep(id));
    }
}

/// How far a shape goes down a slope of `angle` in a second.
fn slid(shape: Collider, angle: f32) -> f32 {
    let mut game = GameManager::new();
    let up = -direction(angle).perp();
    game.spawn(
        Object::at(-16.0 * up)
            .rotation(angle)
            .collider(Collider::rect(vec2(4000.0, 32.0)).friction(0.5)),
    );
    let id = game.spawn(
        Object::at(8.0 * up).rotation(angle).collider(shape.friction(0.5)).body(Body::dynamic()),
    );
    run(&mut game, 60);
    at(&game, id).dot(direction(angle))
}

#[test]
fn a_box_on_a_slope_holds_up_to_the_friction_limit_and_slides_beyond() {
    let (limit, shape) = (angle_of(vec2(1.0, 0.5)), Collider::rect(vec2(32.0, 16.0)));
    assert_within(slid(shape.clone(), limit - 0.01), 0.0, 0.1);
    for beyond in [0.02, 0.3] {
        let slope = direction(limit + beyond);
        let expected = GRAVITY * (slope.y - 0.5 * slope.x) / 2.0;
        assert_within(slid(shape.clone(), limit + beyond), expected, expected * 0.05);
    }
}

#[test]
fn a_disc_rolls_down_a_slope_at_two_thirds_of_the_pull() {
    assert_within(slid(Collider::circle(8.0), 0.4), GRAVITY * direction(0.4).y / 3.0, 1.5);
}

#[test]
fn every_shape_comes_to_rest_on_every_ground() {
    let star =
        (0..10).map(|i| direction(i as f32 * 0.628_318_5) * if i % 2 == 0 { 14.0 } else { 6.0 });
    let shapes = [
        Collider::circle(7.0),
        Collider::rect(vec2(20.0, 9.0)),
        Collider::capsule(vec2(24.0, 8.0)),
        Collider::polygon(star),
    ];
    let bowl = [vec2(-120.0, -60.0), vec2(-30.0, 0.0), vec2(30.0, 0.0), vec2(120.0, -60.0)];
    let solid = bowl.into_iter().chain([vec2(120.0, 30.0), vec2(-120.0, 30.0)]);
    for ground in [Collider::chain(bowl), Collider::polygon(solid)] {
        let mut game = GameManager::new();
        game.spawn(Object::new().collider(ground));
        for x in [-128.0, 120.0] {
            game.spawn(wall(Rect::new(x, -500.0, 8.0, 440.0)));
        }
        let drop = |i: usize| {
            Object::at(vec2(i as f32 * 9.0 - 50.0, -60.0 - 32.0 * i as f32))
                .rotation(i as f32)
                .collider(shapes[i % 4].clone())
        };
        let ids: Vec<_> = (0..12)
            .map(|i| game.spawn(drop(i).body(Body::dynamic().angular_damping(1.0))))
            .collect();
        run(&mut game, 900);
        assert_eq!(game.physics().awake_count(), 0);
        assert!(
            ids.iter().all(|&id| Rect::new(-100.0, -60.0, 200.0, 57.0).contains(at(&game, id)))
        );
    }
}

#[test]
fn a_kinematic_platform_keeps_its_course_and_carries_a_crate() {
    let mut game = GameManager::new();
    let lift = game.spawn(wall(Rect::new(-100.0, 0.0, 200.0, 8.0)).body(Body::kinematic()));
    let rider = crate_at(&mut game, 0.0, -8.0);
    run(&mut game, 60);
    assert!(game.is_asleep(rider));
    game.set_velocity(lift, vec2(30.0, -30.0));
    run(&mut game, 120);
    assert!(at(&game, lift).abs_diff_eq(vec2(60.0, -56.0), 0.01));
    assert!(at(&game, rider).abs_diff_eq(vec2(60.0, -68.0), 1.5), "{}", at(&game, rider));
    game.set_velocity(lift, Vec2::ZERO);
    run(&mut game, 90);
    assert_eq!(game.physics().awake_count(), 0);
}

#[test]
fn a_tower_of_crates_stands_at_any_time_scale() {
    for (crates, scale, precision) in
        [(10, 1.0, 1), (10, 0.3, 1), (10, 2.0, 1), (10, 4.0, 1), (15, 1.0, 3)]
    {
        let mut game = GameManager::new();
        game.spawn(floor());
        let tower: Vec<_> = (0..crates)
            .map(|row| super::crate_at(&mut game, 0.0, -8.0 - 16.0 * row as f32))
            .collect();
        game.set_time_scale(scale);
        game.set_physics_precision(precision);
        run(&mut game, (400.0 / scale) as u32);
        let top = tower[crates - 1];
        assert!(
            game.is_asleep(top) && at(&game, top).x.abs() < 3.0,
            "{crates} at {scale}: {}",
            at(&game, top)
        );
    }
}

#[test]
fn a_force_is_not_saved_up_in_a_pause() {
    let mut game = weightless();
    let id = super::crate_at(&mut game, 0.0, 0.0);
    game.set_paused(true);
    for _ in 0..60 {
        game.step();
        game.apply_force(id, vec2(600.0, 0.0));
    }
    game.set_paused(false);
    run(&mut game, 2);
    assert_eq!(game.velocity(id), Some(Vec2::ZERO));
}
