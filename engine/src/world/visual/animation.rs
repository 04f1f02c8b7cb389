//! Objects that play clips. Only the start time is stored, and the frame is computed on demand, so
//! playing costs nothing in a step.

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
    /// The time for which the latest check for its end was scheduled.
    #[serde(default, rename = "check_at")]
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
        let playback = self.animations.get(self.slot_of(id)?)?;
        let (clip_data, seconds) = (sheets.clip_data(playback.clip)?, playback.seconds(self.time));
        let finished = !clip_data.loops && seconds + TIME_EPSILON >= clip_data.duration;
        Some(AnimationState {
            clip: playback.clip,
            frame: clip_data.frame_at(seconds).frame,
            finished,
            speed: playback.speed,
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
        let playback = sprite
            .flags
            .contains(SpriteFlags::ANIMATED)
            .then(|| self.animations.get(slot))
            .flatten();
        playback
            .and_then(|playback| {
                Some(sheets.clip_data(playback.clip)?.frame_at(playback.seconds(self.time)).texture)
            })
            .unwrap_or(sprite.texture)
    }

    /// Starts a clip on `sprite`, which must show one of its frames. The object keeps its playback
    /// speed.
    pub(crate) fn start_clip(&mut self, id: ObjectId, clip: Clip, mut sprite: CompactSprite) {
        let Some(slot) = self.slot_of(id) else { return };
        let speed = self.animations.get(slot).map_or(1.0, |playback| playback.speed);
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
            &mut self.changes,
        );
    }

    pub(crate) fn clip_playback(&self, id: ObjectId) -> Option<ClipPlayback> {
        self.animations.get(self.slot_of(id)?).copied()
    }

    /// Restores the saved playback of an object whose clip has been started. An invalid one is
    /// ignored.
    pub(crate) fn resume_clip(&mut self, id: ObjectId, saved: ClipPlayback) {
        let is_valid =
            (0.0..=1e3).contains(&saved.speed) && (0.0..1e15).contains(&saved.seconds(self.time));
        if let Some(playback) = self
            .slot_of(id)
            .and_then(|slot| self.animations.get_mut(slot, &mut self.changes))
            .filter(|_| is_valid)
        {
            *playback = saved;
        }
    }

    /// Jumps to `seconds` into the clip in `slot`.
    pub(crate) fn seek_clip(&mut self, slot: u32, seconds: f64) {
        if let Some(playback) = self.animations.get_mut(slot, &mut self.changes) {
            *playback = ClipPlayback {
                since: self.time,
                offset: seconds,
                end_reported: false,
                ..*playback
            };
        }
    }

    /// Returns whether that changed anything.
    pub(crate) fn set_clip_speed(&mut self, id: ObjectId, speed: f32) -> bool {
        // Games set the same speed in every step, which must not fill the change log.
        let differs = self.clip_playback(id).is_some_and(|playback| playback.speed != speed);
        let Some(playback) =
            differs.then(|| self.animations.get_mut(id.slot(), &mut self.changes)).flatten()
        else {
            return false;
        };
        *playback = ClipPlayback {
            since: self.time,
            offset: playback.seconds(self.time),
            speed,
            ..*playback
        };
        true
    }

    /// The world's time at which the object's clip will end, unless it loops, is paused or has
    /// ended.
    pub(crate) fn clip_end(&self, id: ObjectId, sheets: &Sheets) -> Option<f64> {
        let playback = self
            .animations
            .get(self.slot_of(id)?)
            .filter(|playback| !playback.end_reported && playback.speed > 0.0)?;
        let clip_data = sheets.clip_data(playback.clip).filter(|clip_data| !clip_data.loops)?;
        Some(playback.since + (clip_data.duration - playback.offset) / f64::from(playback.speed))
    }

    /// Returns [`Self::clip_end`], and remembers it as the time of the next check.
    pub(crate) fn schedule_clip_end(&mut self, id: ObjectId, sheets: &Sheets) -> Option<f64> {
        let end = self.clip_end(id, sheets)?.max(TIME_EPSILON);
        self.animations.get_mut(id.slot(), &mut self.changes)?.end_check_at = end;
        Some(end)
    }

    pub(crate) fn is_clip_end_scheduled(&self, id: ObjectId, at: f64) -> bool {
        self.slot_of(id)
            .and_then(|slot| self.animations.get(slot))
            .is_some_and(|playback| playback.end_check_at == at)
    }

    /// The object's clip, if it has ended since the last call.
    pub(crate) fn take_clip_end(&mut self, id: ObjectId, sheets: &Sheets) -> Option<Clip> {
        self.clip_end(id, sheets).filter(|&end| end <= self.time + TIME_EPSILON)?;
        let playback = self.animations.get_mut(id.slot(), &mut self.changes)?;
        let duration = sheets.clip_data(playback.clip)?.duration;
        *playback =
            ClipPlayback { since: self.time, offset: duration, end_reported: true, ..*playback };
        Some(playback.clip)
    }
}
