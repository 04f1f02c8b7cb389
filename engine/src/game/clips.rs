//! Sheets, and objects that play their clips.

use super::GameManager;
use super::time::Duty;
use crate::assets::{Animation, Clip, Grid, Sheet, Texture};
use crate::draw::{CompactSprite, Sprite};
use crate::error::Result;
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

/// Sheets and animation. Playing a clip costs nothing in a step, and nothing in a frame while the object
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
    /// Cuts a texture into frames. The same texture and grid give the same sheet.
    ///
    /// # Errors
    ///
    /// If the texture holds no whole cell, or more than 65,536.
    pub fn add_sheet(&mut self, texture: Texture, grid: Grid) -> Result<Sheet> {
        self.art.sheets.cut(&mut self.art.textures, texture, grid)
    }

    /// A sheet's frames, each as a texture of its own.
    pub fn frames(&self, sheet: Sheet) -> &[Texture] {
        self.art.sheets.frames(sheet)
    }

    /// Gives a sheet a clip. One that it has by that name changes, and keeps its handle.
    ///
    /// # Errors
    ///
    /// If it has no frames, a frame that the sheet lacks, or one that takes no time.
    pub fn add_clip(&mut self, sheet: Sheet, name: &str, animation: Animation) -> Result<Clip> {
        self.art.sheets.add_clip(sheet, name, &animation)
    }

    /// A sheet's clip, by its name.
    ///
    /// # Errors
    ///
    /// If there is none. The message lists the names that there are.
    pub fn clip(&self, sheet: Sheet, name: &str) -> Result<Clip> {
        self.art.sheets.clip(sheet, name)
    }

    /// Makes the object play a clip, unless it is on that one already, finished or not. So it can be
    /// called in every step. The sprite keeps all but its texture and frame; an object with none gets one.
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
            .reel(clip)
            .map(|reel| reel.at(0.0).texture)
            .ok_or("it belongs to another game");
        let sprite =
            |texture| Sprite { texture, frame: None, ..self.sprite(id).unwrap_or(texture.into()) };
        match first.and_then(|texture| CompactSprite::new(&sprite(texture), &self.art.textures)) {
            Ok(sprite) => self.world.start_clip(id, clip, sprite),
            Err(fault) => self.world.refuse(id, format_args!("a clip: {fault}")),
        }
        self.await_clip_end(id);
    }

    /// Makes the object's clip play `speed` times as fast, from 0 to 1,000. It must have one. The speed holds
    /// from clip to clip, until the animation stops.
    pub fn set_animation_speed(&mut self, id: ObjectId, speed: f32) {
        if !(0.0..=1e3).contains(&speed) {
            self.world.refuse(
                id,
                format_args!("the animation speed {speed}: it must be from 0 to 1,000"),
            );
        } else if self.world.set_clip_speed(id, speed) {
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
    pub(super) fn check_clip(&mut self, object: ObjectId, due: f64) {
        match self.world.take_clip_end(object, &self.art.sheets) {
            Some(clip) => self.send(AnimationEnded { object, clip }),
            None if self.world.awaits_clip_end(object, due) => self.await_clip_end(object),
            None => {}
        }
    }

    fn await_clip_end(&mut self, id: ObjectId) {
        if let Some(end) = self.world.await_clip_end(id, &self.art.sheets) {
            self.scene.timers.set(end, Duty::CheckClip(id));
        }
    }
}
