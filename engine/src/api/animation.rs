//! Objects that play clips.

use super::GameManager;
use crate::assets::Clip;
use crate::base::error::InvalidValue;
use crate::base::math::Vec2;
use crate::draw::{CompactSprite, Sprite};
use crate::sim::timers::TimerAction;
use crate::world::{AnimationState, ObjectId};

/// The event of a clip that plays once reaching its end, in view or not. A clip that repeats has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationEnded {
    /// The object that played it.
    pub object: ObjectId,
    /// The clip.
    pub clip: Clip,
}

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
        let first = self
            .art
            .sheets
            .clip_data(clip)
            .map(|reel| reel.frame_at(0.0).texture)
            .ok_or(InvalidValue("it was unloaded, or belongs to another game"));
        // The last clip's pivot goes with that clip.
        let pivot = self
            .art
            .sheets
            .clip_data(clip)
            .and_then(|reel| reel.pivot)
            .or(self.clip_pivot(id).map(|_| Vec2::splat(0.5)));
        let sprite = |texture| {
            let own = self.sprite(id).unwrap_or(Sprite::new(texture));
            Sprite { texture, frame: None, pivot: pivot.unwrap_or(own.pivot), ..own }
        };
        match first.and_then(|texture| CompactSprite::new(&sprite(texture), &self.art.textures)) {
            Ok(sprite) => self.world.start_clip(id, clip, sprite),
            Err(fault) => self.world.warn_rejected(id, format_args!("a clip: {fault}")),
        }
        self.await_clip_end(id);
    }

    /// Makes the object's clip play `speed` times as fast, from 0 to 1,000. It must have one. The speed holds
    /// from clip to clip, until the animation stops.
    pub fn set_animation_speed(&mut self, id: ObjectId, speed: f32) {
        if !(0.0..=1e3).contains(&speed) {
            self.world.warn_rejected(
                id,
                format_args!("the animation speed {speed}: it must be from 0 to 1,000"),
            );
        } else if self.world.set_clip_speed(id, speed) {
            self.await_clip_end(id);
        }
    }

    /// Makes the object's clip, or its tilemap's animated tiles, be `seconds` in, from 0 to 1e9.
    pub fn seek_animation(&mut self, id: ObjectId, seconds: f32) {
        if !(0.0..=1e9).contains(&seconds) {
            self.world.warn_rejected(
                id,
                format_args!("to seek to {seconds} seconds: it must be from 0 to 1e9"),
            );
        } else if let Some(slot) = self.world.slot_of(id) {
            self.world.seek_clip(slot, seconds.into());
            self.world.seek_tile_animations(slot, seconds.into());
            self.await_clip_end(id);
        }
    }

    /// Ends the object's clip, and leaves it showing the present frame.
    pub fn stop_animation(&mut self, id: ObjectId) {
        self.sprite(id).into_iter().for_each(|sprite| self.set_sprite(id, sprite));
    }

    /// How far the object has got with its clip, if it has one.
    pub fn animation(&self, id: ObjectId) -> Option<AnimationState> {
        self.world.animation(id, &self.art.sheets)
    }

    /// Runs at `due`, when the object's clip was to end. It may have changed since.
    pub(crate) fn check_clip(&mut self, object: ObjectId, due: f64) {
        match self.world.take_clip_end(object, &self.art.sheets) {
            Some(clip) => self.send(AnimationEnded { object, clip }),
            None if self.world.is_clip_end_scheduled(object, due) => self.await_clip_end(object),
            None => {}
        }
    }

    /// The pivot that the object's clip has from its file.
    pub(crate) fn clip_pivot(&self, id: ObjectId) -> Option<Vec2> {
        self.art.sheets.clip_data(self.animation(id)?.clip)?.pivot
    }

    pub(crate) fn await_clip_end(&mut self, id: ObjectId) {
        if let Some(end) = self.world.schedule_clip_end(id, &self.art.sheets) {
            self.scene.timers.schedule(end, TimerAction::CheckClipEnd(id));
        }
    }
}
