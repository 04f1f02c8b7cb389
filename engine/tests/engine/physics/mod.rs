//! Physics, against results known from mechanics and faults known from other engines.

mod bounces;
mod contacts;
mod joint_kinds;
mod joints;
mod mechanics;
mod mover;
mod moving_walls;
mod parts;
mod queries;
mod rest;
mod robustness;
mod tunnelling;

use std::panic::{AssertUnwindSafe, catch_unwind};

use quadrille::prelude::*;

use crate::support::{assert_within, run};

const GRAVITY: f32 = 980.0;

fn weightless() -> GameManager {
    let mut game = GameManager::new();
    game.set_gravity(Vec2::ZERO);
    game
}

fn wall(area: Rect) -> Object {
    Object::at(area.center()).collider(Collider::rect(area.size()))
}

/// A wide floor whose top is at y 0.
fn floor() -> Object {
    wall(Rect::new(-2000.0, 0.0, 4000.0, 32.0))
}

/// A row of 100 tiles of 16 px, from x 0 on, whose tops are at y 0.
fn tiles(game: &mut GameManager) {
    for i in 0..100 {
        game.spawn(wall(Rect::new(i as f32 * 16.0, 0.0, 16.0, 16.0)));
    }
}

fn loose(game: &mut GameManager, at: Vec2, collider: Collider, velocity: Vec2) -> ObjectId {
    game.spawn(Object::at(at).collider(collider).body(Body::dynamic().velocity(velocity)))
}

fn crate_at(game: &mut GameManager, x: f32, y: f32) -> ObjectId {
    loose(game, vec2(x, y), Collider::rect(Vec2::splat(16.0)), Vec2::ZERO)
}

fn at(game: &GameManager, id: ObjectId) -> Vec2 {
    game.position(id).unwrap()
}

/// Runs a test with each of `count` seeds, and names those that fail.
fn each_seed(count: u64, test: impl Fn(&mut Rng)) {
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| test(&mut Rng::new(seed)))).is_err();
    assert_eq!((0..count).filter(fails).collect::<Vec<_>>(), [0; 0], "these of {count} seeds fail");
}

/// A number in a range, with each factor of ten as likely as the next.
fn any_scale(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low * libm::powf(high / low, rng.unit())
}

/// A circle, a square, a capsule or a triangle that holds a circle of this radius, and fits in one of twice that.
fn any_shape(rng: &mut Rng, radius: f32) -> Collider {
    match rng.below(4) {
        0 => Collider::circle(radius),
        1 => Collider::rect(Vec2::splat(2.0 * radius)),
        2 => Collider::capsule(vec2(2.0, 3.5) * radius),
        _ => Collider::polygon(
            [0.0, 1.0, 2.0]
                .map(|third| direction(third * std::f32::consts::TAU / 3.0) * 2.0 * radius),
        ),
    }
}

/// Whether each contact event of the next steps is a beginning.
fn phases_over(game: &mut GameManager, steps: u32) -> Vec<bool> {
    let step = |_| {
        game.step();
        game.contact_events().into_iter().map(|event| event.began)
    };
    (0..steps).flat_map(step).collect()
}
