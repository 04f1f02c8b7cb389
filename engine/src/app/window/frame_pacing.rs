//! Frame pacing on a display with vsync.

use std::time::Duration;

use web_time::Instant;
use winit::window::Window;

use crate::platform::IS_WEB;

/// Each frame pays back one part in this many of the debt, so that the debt decays to zero.
const REPAY_DIVISOR: u32 = 256;
/// How often the display's rate is asked for. Wayland knows it only once the window is shown, and never says that that has moved.
const RATE_CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// The rate of a display that does not report one, in millihertz.
const UNKNOWN_RATE: u32 = 240_000;

#[derive(Default)]
pub(super) struct FramePacer {
    /// From one refresh to the next. It is zero without vsync.
    pub(super) refresh_period: Duration,
    /// Time that has passed but has not yet been given to a frame.
    debt: Duration,
    /// The display's rate in millihertz, and when it reported that.
    rate: Option<(u32, Instant)>,
}

impl FramePacer {
    /// Brings the refresh period up to date. A browser paces the frames itself.
    pub(super) fn follow_display(&mut self, window: &Window, vsync: bool, now: Instant) {
        if !vsync || IS_WEB {
            return *self = Self::default();
        }
        if self.rate.is_none_or(|(_, asked)| now - asked >= RATE_CHECK_INTERVAL) {
            let rate = window.current_monitor().map(|monitor| monitor.refresh_rate_millihertz());
            self.rate =
                rate.map(|rate| (rate.filter(|&rate| rate > 0).unwrap_or(UNKNOWN_RATE), now));
            self.refresh_period =
                Duration::from_secs(1000) / self.rate.map_or(UNKNOWN_RATE, |(rate, _)| rate);
        }
    }

    /// The least time from one frame's start to the next. Some displays ignore vsync.
    pub(super) fn min_frame_time(&self) -> Duration {
        self.refresh_period * 3 / 4
    }

    /// The time by which a frame should advance the game. While the display has `queued` images to
    /// show, a late frame and the early ones after it are each seen for one refresh, and so must
    /// each advance by one refresh.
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

    fn smoothed(refresh_period: u64, queued: u32, frames: &[u64]) -> Vec<u64> {
        let mut pace = FramePacer {
            refresh_period: Duration::from_millis(refresh_period),
            ..FramePacer::default()
        };
        frames
            .iter()
            .map(|&ms| {
                (pace.smooth(Duration::from_millis(ms), queued).as_secs_f64() * 1e3).round() as u64
            })
            .collect()
    }

    #[test]
    fn a_hitch_that_the_queue_absorbs_does_not_show_in_the_motion() {
        assert_eq!(smoothed(16, 2, &[16, 28, 12, 12, 12, 16]), [16; 6]);
        assert_eq!(smoothed(16, 3, &[60, 12]), [16, 16]);
        assert_eq!(smoothed(16, 2, &[60, 12]), [28, 16]);
    }

    #[test]
    fn no_time_is_lost_or_made_up() {
        assert_eq!(smoothed(16, 2, &[30; 6])[3..], [30; 3]);
        assert_eq!(smoothed(16, 2, &[12; 3]), [12; 3]);
        assert_eq!(smoothed(0, 2, &[5, 60, 5]), [5, 60, 5]);
    }
}
