//! A model of a display with vsync, to pace a run that has no window and to tell what a player would have seen.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use quadrille::{FrameStats, PrepareMode};
use serde::Serialize;

/// What the report says of it, leaving out the first tenth of the frames.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Smoothness {
    /// Refreshes that showed the same picture again.
    pub(crate) missed_refreshes: u32,
    /// The mean time from the start of a step to the refresh that first shows it.
    pub(crate) latency_ms: f64,
}

/// Times count from the first frame's end. The display shows one waiting picture at each refresh. As in a window, a frame
/// begins once the display has room for its picture.
pub(crate) struct Display {
    period: Duration,
    mode: PrepareMode,
    origin: Option<Instant>,
    /// When each frame began that has not been drawn, the one that is running included.
    steps: VecDeque<Duration>,
    /// For each picture, the number of the refresh that shows it, and when its step began.
    shown: Vec<(u32, Duration)>,
}

impl Display {
    pub(crate) fn new(hertz: u32, mode: PrepareMode) -> Self {
        Self {
            period: Duration::from_secs(1) / hertz,
            mode,
            origin: None,
            steps: VecDeque::new(),
            shown: Vec::new(),
        }
    }

    /// Takes a frame that has just ended, and sleeps while the display has no room for the next.
    pub(crate) fn present(&mut self, stats: &FrameStats) {
        let now = self.origin.get_or_insert_with(Instant::now).elapsed();
        std::thread::sleep(self.queue(now, stats.frames_behind as usize) - now);
    }

    /// Queues the newest picture that is not among the `frames_behind`. Returns when the next frame can begin.
    fn queue(&mut self, now: Duration, frames_behind: usize) -> Duration {
        let drawn = self.steps.len().saturating_sub(frames_behind);
        if let Some(began) = self.steps.drain(..drawn).next_back() {
            let passed = (now.as_nanos() / self.period.as_nanos()) as u32;
            self.shown
                .push((self.shown.last().map_or(passed, |last| last.0.max(passed)) + 1, began));
        }
        let oldest_queued = self.shown.iter().nth_back(self.mode.frames_queued() - 1);
        let room = oldest_queued.map_or(now, |&(refresh, _)| now.max(self.period * refresh));
        self.steps.push_back(room);
        room
    }

    pub(crate) fn smoothness(&self) -> Smoothness {
        let shown = &self.shown[self.shown.len() / 10..];
        let waited: Duration =
            shown.iter().map(|&(refresh, began)| self.period * refresh - began).sum();
        Smoothness {
            missed_refreshes: shown.windows(2).map(|two| two[1].0 - two[0].0 - 1).sum(),
            latency_ms: waited.as_secs_f64() * 1e3 / shown.len().max(1) as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At 100 Hz, with frames of 1 ms but for one.
    fn with_stall((mode, frames_behind): (PrepareMode, usize), stall_ms: u64) -> Smoothness {
        let mut display = Display::new(100, mode);
        (0..200).fold(Duration::ZERO, |start, frame| {
            let time = Duration::from_millis(if frame == 100 { stall_ms } else { 1 });
            display.queue(start + time, frames_behind)
        });
        display.smoothness()
    }

    #[test]
    fn each_queued_frame_absorbs_one_refresh_and_costs_one() {
        let modes =
            [(PrepareMode::Threaded, 0), (PrepareMode::Threaded, 1), (PrepareMode::Buffered, 1)];
        assert_eq!(modes.map(|mode| with_stall(mode, 1).latency_ms.round()), [20.0, 30.0, 40.0]);
        for (stall, missed) in [(15, [0, 0, 0]), (25, [1, 1, 0]), (55, [4, 4, 3])] {
            assert_eq!(modes.map(|mode| with_stall(mode, stall).missed_refreshes), missed);
        }
    }
}
