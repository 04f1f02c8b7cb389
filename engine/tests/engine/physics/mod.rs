//! Physics, against results known from mechanics and faults known from other engines.

mod contacts;
mod joints;
mod mechanics;
mod mover;
mod queries;
mod robustness;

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
