//! All that moves: creatures and the shadows of clouds.

use std::ops::Range;

use quadrille::prelude::*;

use super::art::{self, Art, CELL};
use super::terrain::{GRASS, SAND, Terrain};

/// Steps for which each of a creature's four frames is shown.
const STEPS_PER_FRAME: u32 = 8;
/// The share of its speed that a thrown creature keeps in each step.
const THROW_KEPT: f32 = 0.96;
/// One mover in this many is a cloud.
const CLOUD_EVERY: u32 = 50;
/// Pixels a second.
const WIND: Vec2 = vec2(9.0, 2.0);

/// Marks a creature that the player spawned.
#[derive(Clone)]
pub(super) struct Visitor;

/// Ambles about, and turns back at the edge of the ground that it likes.
#[derive(Clone)]
struct Wander {
    velocity: Vec2,
    /// What is left of the throw that brought it here.
    throw: Vec2,
    heights: Range<f32>,
    row: u32,
    age: u32,
}

impl Behaviour for Wander {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        let Some(here) = game.position(me) else { return };
        self.age = self.age.wrapping_add(1);
        if self.age.is_multiple_of(STEPS_PER_FRAME) {
            self.steer(here, game);
            let frame = Frame::cell(self.age / STEPS_PER_FRAME % 4, self.row, CELL, CELL);
            game.edit_sprite(me, |sprite| {
                *sprite = sprite.frame(frame).flip_x(self.velocity.x < 0.0)
            });
        }
        self.throw =
            if self.throw.length_squared() > 1.0 { self.throw * THROW_KEPT } else { Vec2::ZERO };
        game.set_position(me, here + (self.velocity + self.throw) * game.dt());
    }
}

impl Wander {
    fn steer(&mut self, here: Vec2, game: &mut GameManager) {
        self.velocity = direction(game.rng().range(-0.35..0.35)).rotate(self.velocity);
        let likes = |point| {
            game.state::<Terrain>()
                .is_some_and(|terrain| self.heights.contains(&terrain.height(point)))
        };
        if likes(here) && !likes(here + self.velocity * 0.3) {
            self.velocity = -self.velocity;
        }
    }
}

/// Drifts with the wind, and comes round again at the far edge.
#[derive(Clone)]
struct Drift(Rect);

impl Behaviour for Drift {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        let Some(here) = game.position(me) else { return };
        match self.0.contains(here) {
            true => game.translate(me, WIND * game.dt()),
            false => game.teleport(me, self.0.min + (here - self.0.min).rem_euclid(self.0.size())),
        }
    }
}

/// Scatters `count` movers over the islands.
pub(super) fn populate(game: &mut GameManager, art: &Art, terrain: &Terrain, count: u32) {
    for index in 1..=count {
        let rng = game.rng();
        let object = if index.is_multiple_of(CLOUD_EVERY) {
            let (sky, scale) = (terrain.bounds().expanded(400.0), Vec2::splat(rng.range(1.5..3.0)));
            Object::at(rng.point_in(sky))
                .scale(scale)
                .sprite(art.cloud_shadow())
                .behaviour(Drift(sky))
        } else {
            // A tiny world may have no land, so the search has an end.
            let spots = std::iter::repeat_with(|| rng.point_in(terrain.bounds())).take(50);
            let spot = spots
                .into_iter()
                .find(|&spot| terrain.height(spot) > SAND + 0.05)
                .unwrap_or_default();
            creature(art, rng, terrain.height(spot) < GRASS && index.is_multiple_of(2), Vec2::ZERO)
                .position(spot)
        };
        game.spawn(object);
    }
}

/// Throws `count` visitors out from a point, across a good part of the view.
pub(super) fn burst(game: &mut GameManager, from: Vec2, count: u32) {
    let Some(&art) = game.state::<Art>() else { return };
    let reach = game.camera_bounds().size().min_element() * 0.6;
    let top_speed = reach * (1.0 - THROW_KEPT) / game.dt();
    for _ in 0..count {
        let rng = game.rng();
        let throw = rng.direction() * rng.unit().sqrt() * top_speed;
        let visitor = creature(&art, rng, false, throw).position(from).with(Visitor);
        game.spawn(visitor);
    }
}

fn creature(art: &Art, rng: &mut Rng, of_the_beach: bool, throw: Vec2) -> Object {
    let (beach, land, anywhere) = (SAND + 0.04..GRASS, SAND + 0.04..f32::MAX, 0.0..f32::MAX);
    let (sheet, row, speed, heights) = match rng.below(8) {
        _ if of_the_beach => (art.crab, 0, 9.0, beach),
        colour @ 0..4 => (art.slimes, colour, 13.0, land),
        4 => (art.chick, 0, 11.0, land),
        5 => (art.bunny, 0, 22.0, land),
        6 => (art.bee, 0, 28.0, anywhere),
        _ => (art.butterfly, 0, 16.0, anywhere),
    };
    let wander = Wander {
        velocity: rng.direction() * speed,
        throw,
        heights,
        row,
        age: rng.below(4 * STEPS_PER_FRAME),
    };
    Object::new().sprite(art::standing(sheet, 0, row)).behaviour(wander)
}
