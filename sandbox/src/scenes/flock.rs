//! Birds that fly and turn away from their neighbours: moves and queries on the same tree.

use quadrille::prelude::*;

/// Square pixels for each bird, which gives it about five neighbours.
const ROOM: f32 = 200.0;
const SIGHT: Vec2 = vec2(28.0, 28.0);
/// Pixels a second.
const SPEED: f32 = 70.0;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) birds: u32,
    /// Whether each looks about right after its own move, or after all have moved.
    pub(super) interleaved: bool,
}

#[derive(Clone, Copy)]
struct Bird {
    heading: Vec2,
    sky: Rect,
}

impl Plan {
    pub(super) fn build(self, game: &mut GameManager) -> Result<impl Game + use<>> {
        let size = vec2(16.0, 9.0) * (self.birds as f32 * ROOM / 144.0).sqrt();
        let sky = Rect::from_center_size(Vec2::ZERO, size);
        let sprite = Sprite::solid(Color::hex(0xc6f3ec), Vec2::splat(4.0));
        for _ in 0..self.birds {
            let (at, heading) = (game.rng().point_in(sky), game.rng().direction());
            game.spawn(Object::at(at).sprite(sprite).with(Bird { heading, sky }));
        }
        game.set_background(Color::hex(0x2b4687));
        Ok(move |game: &mut GameManager| {
            if self.interleaved {
                game.for_each(|bird: &mut Bird, me, game| {
                    bird.fly(me, game);
                    bird.look(me, game);
                });
            } else {
                game.for_each(Bird::fly);
                game.for_each(Bird::look);
            }
            Ok(())
        })
    }
}

impl Bird {
    fn fly(&mut self, me: ObjectId, game: &mut GameManager) {
        game.translate(me, self.heading * SPEED * game.dt());
    }

    fn look(&mut self, me: ObjectId, game: &mut GameManager) {
        let Some(at) = game.position(me) else { return };
        let mut away = at.clamp(self.sky.min, self.sky.max) - at;
        game.for_each_in_bounds(Rect::from_center_size(at, SIGHT), |other| {
            away += at - game.position(other).unwrap_or(at);
        });
        self.heading = (self.heading + away * 0.005).normalize_or(self.heading);
    }
}
