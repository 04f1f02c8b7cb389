//! The toybox's small behaviours: a character, a lift, a cord and a lamp.

use quadrille::prelude::*;

use super::Room;

const WALK: f32 = 110.0;
const JUMP: f32 = 340.0;

/// Walks, jumps and drops by the arrow keys, while the playroom is shown.
#[derive(Clone, Default)]
pub(super) struct Hero(Motion);

impl Behaviour for Hero {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        let input = game.input();
        let is_shown = game.state() == Some(&Room::Playroom);
        let any = |keys: &[Key]| is_shown && keys.iter().any(|&key| input.pressed(key));
        let (way, jump, drop) = (
            if is_shown { input.arrows().x.round() } else { 0.0 },
            any(&[Key::Up, Key::W, Key::Space]),
            any(&[Key::Down, Key::S]),
        );
        let rise = if jump && self.0.on_floor() { -JUMP } else { self.0.velocity.y };
        if drop {
            game.drop_through(me);
        }
        self.0 = game.move_and_slide(me, vec2(way * WALK, rise) + game.gravity() * game.dt());
        if way != 0.0 {
            game.edit_sprite(me, |sprite| sprite.flip_x = way < 0.0);
        }
    }
}

/// Takes a kinematic body up and down between two heights.
#[derive(Clone)]
pub(super) struct Lift {
    pub(super) top: f32,
    pub(super) bottom: f32,
}

impl Behaviour for Lift {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        match game.position(me) {
            Some(at) if at.y <= self.top => game.set_velocity(me, vec2(0.0, 45.0)),
            Some(at) if at.y >= self.bottom => game.set_velocity(me, vec2(0.0, -45.0)),
            _ => {}
        }
    }
}

/// Stretches a sprite one pixel long from its own position to another object.
#[derive(Clone)]
pub(super) struct Cord(pub(super) ObjectId);

impl Behaviour for Cord {
    fn update(&mut self, _: ObjectId, _: &mut GameManager) {}

    fn late_update(&mut self, me: ObjectId, game: &mut GameManager) {
        let (Some(position), Some(end)) = (game.position(me), game.position(self.0)) else {
            return;
        };
        game.set_transform(
            me,
            Transform {
                position,
                rotation: angle_of(end - position),
                scale: vec2(end.distance(position), 1.0),
            },
        );
    }
}

/// Glows while anything is inside its sensor.
#[derive(Clone, Default)]
pub(super) struct Lamp(u32);

impl Behaviour for Lamp {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        for event in game.contact_events_of(me) {
            self.0 = if event.began { self.0 + 1 } else { self.0 - 1 };
        }
        game.edit_sprite(me, |sprite| {
            sprite.tint = sprite.tint.with_alpha(if self.0 > 0 { 0.9 } else { 0.3 })
        });
    }
}
