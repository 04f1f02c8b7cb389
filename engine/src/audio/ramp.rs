//! Volumes that fade.

use serde::{Deserialize, Serialize};

use super::Cue;

/// A volume that moves in a straight line. The names of the fields are stored in saves.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct VolumeRamp {
    from: f32,
    pub(super) to: f32,
    starts: f64,
    pub(super) ends: f64,
}

impl VolumeRamp {
    pub(super) fn steady(level: f32) -> Self {
        Self { from: level, to: level, starts: 0.0, ends: 0.0 }
    }

    pub(super) fn towards(self, to: f32, now: f64, seconds: f32) -> Self {
        Self { from: self.at(now), to, starts: now, ends: now + f64::from(seconds.max(0.0)) }
    }

    /// Whether a voice could have it at the time `now`.
    pub(super) fn is_valid(&self, now: f64) -> bool {
        // Rounding can leave the start of a fade a little out of range.
        (-1.0..=Cue::VOLUMES.end() + 1.0).contains(&self.from)
            && Cue::VOLUMES.contains(&self.to)
            && (0.0..=now).contains(&self.starts)
            && (self.starts..f64::INFINITY).contains(&self.ends)
    }

    pub(super) fn at(&self, now: f64) -> f32 {
        if now >= self.ends {
            self.to
        } else {
            self.from
                + (self.to - self.from) * ((now - self.starts) / (self.ends - self.starts)) as f32
        }
    }
}
