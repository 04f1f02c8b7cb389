//! Rods, ropes, springs and hinges.

use std::f32::consts::TAU;

use quadrille::prelude::*;

use super::{GRAVITY, assert_within, at, loose, run, weightless};

/// The mean time between the moments at which `value` rises through zero, over ten seconds.
fn period(game: &mut GameManager, value: impl Fn(&GameManager) -> f32) -> f32 {
    let mut rises = Vec::new();
    for _ in 0..600 {
        let before = value(game);
        game.step();
        if before < 0.0 && value(game) >= 0.0 {
            rises.push(game.time() - game.dt() * value(game) / (value(game) - before));
        }
    }
    (rises[rises.len() - 1] - rises[0]) / (rises.len() - 1) as f32
}

#[test]
fn a_joint_can_be_the_first_physics_that_a_scene_has() {
    let mut game = GameManager::new();
    let [hook, lamp] = [Vec2::ZERO, vec2(0.0, 50.0)].map(|at| game.spawn(Object::at(at)));
    game.add_joint(hook, lamp, Joint::rod(Vec2::ZERO, vec2(0.0, 50.0))).unwrap();
    (0..3).for_each(|_| game.step());
    assert_eq!((game.joints_of(lamp).len(), game.position(lamp)), (1, Some(vec2(0.0, 50.0))));
}

#[test]
fn a_pendulum_has_the_period_of_its_length() {
    let start = direction(0.15).perp() * 200.0;
    for joint in
        [Joint::rod(Vec2::ZERO, start), Joint::rope(Vec2::ZERO, start), Joint::hinge(Vec2::ZERO)]
    {
        let mut game = GameManager::new();
        let (nail, bob) =
            (game.spawn(Object::new()), loose(&mut game, start, Collider::circle(4.0), Vec2::ZERO));
        game.add_joint(nail, bob, joint).unwrap();
        assert_within(
            period(&mut game, |game| at(game, bob).x),
            TAU * (200.0 / GRAVITY).sqrt(),
            0.015,
        );
        assert_within(at(&game, bob).length(), 200.0, 0.1);
    }
}

#[test]
fn a_spring_swings_at_its_frequency() {
    let mut game = weightless();
    let (a, b) = (
        game.spawn(Object::new()),
        loose(&mut game, vec2(100.0, 0.0), Collider::circle(9.0), Vec2::ZERO),
    );
    game.add_joint(a, b, Joint::spring(Vec2::ZERO, vec2(100.0, 0.0), 1.0, 0.0).length(70.0))
        .unwrap();
    assert_within(period(&mut game, |game| at(game, b).x - 70.0), 1.0, 0.02);
}

#[test]
fn a_rope_is_slack_until_it_is_taut() {
    let mut game = GameManager::new();
    let (nail, bob) = (
        game.spawn(Object::new()),
        loose(&mut game, vec2(0.0, -50.0), Collider::circle(4.0), Vec2::ZERO),
    );
    game.add_joint(nail, bob, Joint::rope(Vec2::ZERO, vec2(0.0, -50.0)).length(100.0)).unwrap();
    run(&mut game, 30);
    assert_within(game.velocity(bob).unwrap().y, GRAVITY / 2.0, 0.01);
    run(&mut game, 90);
    assert_within(at(&game, bob).y, 100.0, 0.1);
    assert!(game.is_asleep(bob));
    game.translate(nail, vec2(0.0, -20.0));
    run(&mut game, 120);
    assert_within(at(&game, bob).y, 80.0, 0.1);
}

#[test]
fn a_hinge_keeps_its_limits_and_its_motor_lifts_only_what_it_can() {
    let mut game = GameManager::new();
    // A mass of 1, 32 px out.
    let (post, arm) = (
        game.spawn(Object::new()),
        loose(&mut game, vec2(32.0, 0.0), Collider::rect(vec2(64.0, 4.0)), Vec2::ZERO),
    );
    let hinge = game.add_joint(post, arm, Joint::hinge(Vec2::ZERO).limits(-0.6..=0.3)).unwrap();
    for (torque, steps, angle) in
        [(0.0, 120, 0.3), (0.9, 60, 0.3), (10.0, 30, -0.2), (10.0, 60, -0.6)]
    {
        game.edit_joint(hinge, |joint| joint.motor(-1.0, torque * 32.0 * GRAVITY));
        run(&mut game, steps);
        assert_within(game.rotation(arm).unwrap(), angle, 0.02);
        assert_within(at(&game, arm).length(), 32.0, 0.1);
    }
}

#[test]
fn joined_bodies_overlap_sleep_together_and_fall_when_their_anchor_goes() {
    let mut game = GameManager::new();
    let mut chain = vec![game.spawn(Object::new())];
    let mut joints = Vec::new();
    for i in 0..5 {
        let link = loose(
            &mut game,
            vec2(0.0, 8.0 + 16.0 * i as f32),
            Collider::capsule(vec2(6.0, 24.0)),
            Vec2::ZERO,
        );
        joints.push(
            game.add_joint(chain[i], link, Joint::hinge(vec2(0.0, 16.0 * i as f32))).unwrap(),
        );
        chain.push(link);
    }
    run(&mut game, 90);
    assert_eq!(game.physics().awake_count(), 0);
    assert_within(at(&game, chain[5]).y, 72.0, 0.3);
    game.destroy(chain[0]);
    game.remove_joint(joints[4]);
    assert_eq!(
        joints.iter().map(|&joint| game.has_joint(joint)).collect::<Vec<_>>(),
        [false, true, true, true, false]
    );
    run(&mut game, 30);
    assert!(chain[1..].iter().all(|&link| at(&game, link).y > 100.0));
}

#[test]
fn a_joint_that_makes_no_sense_is_refused_with_its_cause() {
    let mut game = GameManager::new();
    let [a, b, gone] = [(); 3].map(|()| game.spawn(Object::new()));
    game.destroy(gone);
    let (rod, hinge) = (Joint::rod(Vec2::ZERO, Vec2::X), Joint::hinge(Vec2::ZERO));
    for (other, joint, cause) in [
        (a, rod, "one object"),
        (gone, rod, "destroyed"),
        (b, Joint::hinge(Vec2::NAN), "anchors"),
        (b, rod.length(-1.0), "length"),
        (b, rod.motor(1.0, 1.0), "only a hinge"),
        (b, hinge.limits(1.0..=0.0), "limits"),
        (b, hinge.motor(1.0, f32::NAN), "strength"),
        (b, hinge.limits(f32::INFINITY..=f32::INFINITY), "limits"),
        (b, hinge.break_force(-1.0), "negative"),
        (b, hinge.max_force(1.0), "only a target"),
        (b, Joint::weld(Vec2::ZERO).length(1.0), "only a rod"),
        (b, Joint::slider(Vec2::ZERO, Vec2::ZERO), "axis"),
        (b, Joint::rope(Vec2::ZERO, Vec2::X).stiffness(1.0, 1.0), "a rope has no"),
        (b, Joint::spring(Vec2::ZERO, Vec2::X, 0.0, 1.0), "frequency"),
    ] {
        let error = game.add_joint(a, other, joint).unwrap_err().to_string();
        assert!(error.starts_with("cannot join object #1 and") && error.contains(cause), "{error}");
    }
    assert_eq!(game.body(a), None);
}
