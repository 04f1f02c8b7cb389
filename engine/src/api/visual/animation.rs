//! Objects that play clips.

use crate::api::GameManager;
use crate::assets::Clip;
use crate::sim::{seek_animation, set_animation_speed, start_clip};
use crate::world::{AnimationState, ObjectId};

/// Animation. Playing a clip costs nothing in a step, and nothing in a frame while the object
/// is out of view.
///
/// ```
/// # use quadrille::prelude::*;
/// # let mut game = GameManager::new();
/// # let texture = game.add_texture(Image::from_fn(64, 16, |_, _| Color::WHITE))?;
/// let sheet = game.add_sheet(texture, Grid::new(16, 16))?;
/// let run = game.add_clip(sheet, "run", Animation::new(0..4).fps(12.0))?;
/// let hero = game.spawn(Object::new().animation(run));
/// (0..10).for_each(|_| game.step());
/// assert_eq!(game.animation(hero).map(|state| state.frame), Some(2));
/// # Ok::<(), Error>(())
/// ```
impl GameManager {
    /// Makes the object play a clip, unless it is on that one already, finished or not. So it can be
    /// called in every step. The sprite keeps all but its texture, its frame, and its pivot if the clip's
    /// file gives one other than the middle. An object with no sprite gets one.
    pub fn animate(&mut self, id: ObjectId, clip: Clip) {
        if self.animation(id).is_none_or(|state| state.clip != clip) {
            self.restart_animation(id, clip);
        }
    }

    /// Makes the object play a clip from its start.
    pub fn restart_animation(&mut self, id: ObjectId, clip: Clip) {
        start_clip(self, id, clip);
    }

    /// Makes the object's clip play `speed` times as fast, from 0 to 1,000. It must have one. The speed holds
    /// from clip to clip, until the animation stops.
    pub fn set_animation_speed(&mut self, id: ObjectId, speed: f32) {
        set_animation_speed(self, id, speed);
    }

    /// Makes the object's clip, or its tilemap's animated tiles, be `seconds` in, from 0 to 1e9.
    pub fn seek_animation(&mut self, id: ObjectId, seconds: f32) {
        seek_animation(self, id, seconds);
    }

    /// Ends the object's clip, and leaves it showing the present frame.
    pub fn stop_animation(&mut self, id: ObjectId) {
        self.sprite(id).into_iter().for_each(|sprite| self.set_sprite(id, sprite));
    }

    /// How far the object has got with its clip, if it has one.
    pub fn animation(&self, id: ObjectId) -> Option<AnimationState> {
        self.sim.scene.world.animation(id, &self.assets.render.sheets)
    }
}
