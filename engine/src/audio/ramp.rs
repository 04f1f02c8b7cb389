//! Volumes that fade.

/// A volume that moves in a straight line.
#[derive(Clone, Copy)]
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

    pub(super) fn at(&self, now: f64) -> f32 {
        if now >= self.ends {
            self.to
        } else {
            self.from
                + (self.to - self.from) * ((now - self.starts) / (self.ends - self.starts)) as f32
        }
    }
}
