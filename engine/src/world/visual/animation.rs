//! Objects that play clips. Only the moment at which one started is kept, and the frame is worked
//! out when someone looks, so playing costs nothing in a step.

use serde::{Deserialize, Serialize};

use crate::assets::{Clip, Sheets, Texture};
use crate::base::math::TIME_EPSILON;
use crate::draw::{CompactSprite, SpriteFlags};
use crate::world::{ObjectId, World};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ClipPlayback {
    pub(crate) clip: Clip,
    /// The clip was `offset` seconds in at the world's time `since`.
    since: f64,
    offset: f64,
    speed: f32,
    /// Whether its end has been reported.
    #[serde(rename = "reported")]
    end_reported: bool,
    /// The time of the latest check for its end.
    #[serde(skip)]
    end_check_at: f64,
}

impl ClipPlayback {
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
        let playing = self.animations.get(self.slot_of(id)?)?;
        let (reel, seconds) = (sheets.clip_data(playing.clip)?, playing.seconds(self.time));
        let finished = !reel.loops && seconds + TIME_EPSILON >= reel.duration;
        Some(AnimationState {
            clip: playing.clip,
            frame: reel.frame_at(seconds).frame,
            finished,
            speed: playing.speed,
        })
    }

    /// The texture that the sprite in `slot` now shows.
    #[inline]
    pub(crate) fn current_texture(
        &self,
        slot: u32,
        sprite: &CompactSprite,
        sheets: &Sheets,
    ) -> Texture {
        let playing = sprite
            .flags
            .contains(SpriteFlags::ANIMATED)
            .then(|| self.animations.get(slot))
            .flatten();
        playing
            .and_then(|playing| {
                Some(sheets.clip_data(playing.clip)?.frame_at(playing.seconds(self.time)).texture)
            })
            .unwrap_or(sprite.texture)
    }

    /// Starts a clip on `sprite`, which must show one of its frames. The speed stays.
    pub(crate) fn start_clip(&mut self, id: ObjectId, clip: Clip, mut sprite: CompactSprite) {
        let Some(slot) = self.slot_of(id) else { return };
        let speed = self.animations.get(slot).map_or(1.0, |playing| playing.speed);
        sprite.flags |= SpriteFlags::ANIMATED;
        self.set_sprite(id, Some(sprite));
        self.animations.insert(
            slot,
            ClipPlayback {
                clip,
                since: self.time,
                offset: 0.0,
                speed,
                end_reported: false,
                end_check_at: 0.0,
            },
        );
    }

    pub(crate) fn clip_playback(&self, id: ObjectId) -> Option<ClipPlayback> {
        self.animations.get(self.slot_of(id)?).copied()
    }

    /// Takes an object that has started a clip to where a save left that.
    pub(crate) fn resume_clip(&mut self, id: ObjectId, saved: ClipPlayback) {
        let sound =
            (0.0..=1e3).contains(&saved.speed) && (0.0..1e15).contains(&saved.seconds(self.time));
        if let Some(playing) =
            self.slot_of(id).and_then(|slot| self.animations.get_mut(slot)).filter(|_| sound)
        {
            *playing = saved;
        }
    }

    /// Makes the clip in `slot` be `seconds` in.
    pub(crate) fn seek_clip(&mut self, slot: u32, seconds: f64) {
        if let Some(playing) = self.animations.get_mut(slot) {
            *playing =
                ClipPlayback { since: self.time, offset: seconds, end_reported: false, ..*playing };
        }
    }

    /// Returns whether that changed anything.
    pub(crate) fn set_clip_speed(&mut self, id: ObjectId, speed: f32) -> bool {
        let Some(playing) = self
            .slot_of(id)
            .and_then(|slot| self.animations.get_mut(slot))
            .filter(|playing| playing.speed != speed)
        else {
            return false;
        };
        *playing = ClipPlayback {
            since: self.time,
            offset: playing.seconds(self.time),
            speed,
            ..*playing
        };
        true
    }

    /// The world's time at which the object's clip will end, if it is ever to.
    fn clip_end(&self, id: ObjectId, sheets: &Sheets) -> Option<f64> {
        let playing = self
            .animations
            .get(self.slot_of(id)?)
            .filter(|playing| !playing.end_reported && playing.speed > 0.0)?;
        let reel = sheets.clip_data(playing.clip).filter(|reel| !reel.loops)?;
        Some(playing.since + (reel.duration - playing.offset) / f64::from(playing.speed))
    }

    /// The same, noted as the time at which it will be checked.
    pub(crate) fn schedule_clip_end(&mut self, id: ObjectId, sheets: &Sheets) -> Option<f64> {
        let end = self.clip_end(id, sheets)?.max(TIME_EPSILON);
        self.animations[id.slot()].end_check_at = end;
        Some(end)
    }

    pub(crate) fn is_clip_end_scheduled(&self, id: ObjectId, at: f64) -> bool {
        self.slot_of(id)
            .and_then(|slot| self.animations.get(slot))
            .is_some_and(|playing| playing.end_check_at == at)
    }

    /// The object's clip, if it has ended and this has not said so before.
    pub(crate) fn take_clip_end(&mut self, id: ObjectId, sheets: &Sheets) -> Option<Clip> {
        self.clip_end(id, sheets).filter(|&end| end <= self.time + TIME_EPSILON)?;
        let playing = &mut self.animations[id.slot()];
        let length = sheets.clip_data(playing.clip)?.duration;
        *playing =
            ClipPlayback { since: self.time, offset: length, end_reported: true, ..*playing };
        Some(playing.clip)
    }
}
