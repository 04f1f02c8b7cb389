//! Keeping time with a display that has vsync.

use std::time::Duration;

/// The share of what is owed that each frame pays back unasked, so that no debt lasts.
const REPAY_DIVISOR: u32 = 256;

pub(super) struct FramePacer {
    /// From one refresh to the next. It is zero without vsync.
    refresh_period: Duration,
    /// Time that has passed, and that no frame has stood for yet.
    debt: Duration,
}

impl FramePacer {
    pub(super) fn new(period: Duration) -> Self {
        Self { refresh_period: period, debt: Duration::ZERO }
    }

    /// The least time from one frame's start to the next. Some displays ignore vsync.
    pub(super) fn min_frame_time(&self) -> Duration {
        self.refresh_period * 3 / 4
    }

    /// The time that a frame stands for. While the display has `queued` pictures to show meanwhile, a late
    /// frame and the early ones that follow are all seen for one refresh each, and must move by just that.
    pub(super) fn smooth(&mut self, measured: Duration, queued: u32) -> Duration {
        let passed = self.debt + measured;
        let over = passed.saturating_sub(self.refresh_period);
        self.debt = (over - over / REPAY_DIVISOR).min(self.refresh_period * queued);
        passed - self.debt
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evened(period: u64, queued: u32, frames: &[u64]) -> Vec<u64> {
        let mut pace = FramePacer::new(Duration::from_millis(period));
        frames
            .iter()
            .map(|&ms| {
                (pace.smooth(Duration::from_millis(ms), queued).as_secs_f64() * 1e3).round() as u64
            })
            .collect()
    }

    #[test]
    fn a_hitch_that_the_queue_absorbs_does_not_show_in_the_motion() {
        assert_eq!(evened(16, 2, &[16, 28, 12, 12, 12, 16]), [16; 6]);
        assert_eq!(evened(16, 3, &[60, 12]), [16, 16]);
        assert_eq!(evened(16, 2, &[60, 12]), [28, 16]);
    }

    #[test]
    fn no_time_is_lost_or_made_up() {
        assert_eq!(evened(16, 2, &[30; 6])[3..], [30; 3]);
        assert_eq!(evened(16, 2, &[12; 3]), [12; 3]);
        assert_eq!(evened(0, 2, &[5, 60, 5]), [5, 60, 5]);
    }
}
