//! Objects that play clips. Only the moment at which one started is kept, and the frame is worked
//! out when someone looks, so playing costs nothing in a step.

use serde::{Deserialize, Serialize};

use crate::assets::{Clip, Sheets, Texture};
use crate::base::math::INSTANT;
use crate::draw::{CompactSprite, Style};
use crate::world::{ObjectId, World};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Playing {
    pub(crate) clip: Clip,
    /// The clip was `offset` seconds in at the world's time `since`.
    since: f64,
    offset: f64,
    speed: f32,
    /// Whether its end has been reported.
    reported: bool,
    /// The time of the latest check for its end.
    #[serde(skip)]
    awaited: f64,
}

impl Playing {
    #[inline]
    fn seconds(&self, time: f64) -> f64 {
        self.offset + (time - self.since) * f64::from(self.speed)
    }
}

/// How far an object has got with its clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationState {
    /// What it plays.
    pub clip: Clip,
    /// The frame of the sheet that it shows.
    pub frame: u32,
    /// Whether a clip that plays once has reached its end.
    pub finished: bool,
    /// How many times as fast as usual it plays.
    pub speed: f32,
}

impl World {
    pub(crate) fn animation(&self, id: ObjectId, sheets: &Sheets) -> Option<AnimationState> {
        let playing = self.playing.get(self.slot_of(id)?)?;
        let (reel, seconds) = (sheets.reel(playing.clip)?, playing.seconds(self.time));
        let finished = !reel.loops && seconds + INSTANT >= reel.length;
        Some(AnimationState {
            clip: playing.clip,
            frame: reel.at(seconds).frame,
            finished,
            speed: playing.speed,
        })
    }

    /// The texture that the sprite in `slot` now shows.
    #[inline]
    pub(crate) fn texture_of(&self, slot: u32, sprite: &CompactSprite, sheets: &Sheets) -> Texture {
        let playing =
            sprite.style.contains(Style::ANIMATED).then(|| self.playing.get(slot)).flatten();
        playing
            .and_then(|playing| {
                Some(sheets.reel(playing.clip)?.at(playing.seconds(self.time)).texture)
            })
            .unwrap_or(sprite.texture)
    }

    /// Starts a clip on `sprite`, which must show one of its frames. The speed stays.
    pub(crate) fn start_clip(&mut self, id: ObjectId, clip: Clip, mut sprite: CompactSprite) {
        let Some(slot) = self.slot_of(id) else { return };
        let speed = self.playing.get(slot).map_or(1.0, |playing| playing.speed);
        sprite.style |= Style::ANIMATED;
        self.set_sprite(id, Some(sprite));
        self.playing.insert(
            slot,
            Playing { clip, since: self.time, offset: 0.0, speed, reported: false, awaited: 0.0 },
        );
    }

    pub(crate) fn playing(&self, id: ObjectId) -> Option<Playing> {
        self.playing.get(self.slot_of(id)?).copied()
    }

    /// Takes an object that has started a clip to where a save left that.
    pub(crate) fn resume_clip(&mut self, id: ObjectId, saved: Playing) {
        let sound =
            (0.0..=1e3).contains(&saved.speed) && (0.0..1e15).contains(&saved.seconds(self.time));
        if let Some(playing) =
            self.slot_of(id).and_then(|slot| self.playing.get_mut(slot)).filter(|_| sound)
        {
            *playing = saved;
        }
    }

    /// Makes the clip in `slot` be `seconds` in.
    pub(crate) fn seek_clip(&mut self, slot: u32, seconds: f64) {
        if let Some(playing) = self.playing.get_mut(slot) {
            *playing = Playing { since: self.time, offset: seconds, reported: false, ..*playing };
        }
    }

    /// Returns whether that changed anything.
    pub(crate) fn set_clip_speed(&mut self, id: ObjectId, speed: f32) -> bool {
        let Some(playing) = self
            .slot_of(id)
            .and_then(|slot| self.playing.get_mut(slot))
            .filter(|playing| playing.speed != speed)
        else {
            return false;
        };
        *playing =
            Playing { since: self.time, offset: playing.seconds(self.time), speed, ..*playing };
        true
    }

    /// The world's time at which the object's clip will end, if it is ever to.
    fn clip_end(&self, id: ObjectId, sheets: &Sheets) -> Option<f64> {
        let playing = self
            .playing
            .get(self.slot_of(id)?)
            .filter(|playing| !playing.reported && playing.speed > 0.0)?;
        let reel = sheets.reel(playing.clip).filter(|reel| !reel.loops)?;
        Some(playing.since + (reel.length - playing.offset) / f64::from(playing.speed))
    }

    /// The same, noted as the time at which it will be checked.
    pub(crate) fn await_clip_end(&mut self, id: ObjectId, sheets: &Sheets) -> Option<f64> {
        let end = self.clip_end(id, sheets)?.max(INSTANT);
        self.playing[id.slot()].awaited = end;
        Some(end)
    }

    pub(crate) fn awaits_clip_end(&self, id: ObjectId, at: f64) -> bool {
        self.slot_of(id)
            .and_then(|slot| self.playing.get(slot))
            .is_some_and(|playing| playing.awaited == at)
    }

    /// The object's clip, if it has ended and this has not said so before.
    pub(crate) fn take_clip_end(&mut self, id: ObjectId, sheets: &Sheets) -> Option<Clip> {
        self.clip_end(id, sheets).filter(|&end| end <= self.time + INSTANT)?;
        let playing = &mut self.playing[id.slot()];
        let length = sheets.reel(playing.clip)?.length;
        *playing = Playing { since: self.time, offset: length, reported: true, ..*playing };
        Some(playing.clip)
    }
}
