//! The fixed timestep: turning the time between frames into whole steps.

use std::time::Duration;

use crate::api::GameManager;

/// The most steps in one frame. Time beyond them is dropped, so a slow game slows down and does not
/// fall further and further behind.
const MAX_STEPS_PER_FRAME: u32 = 5;
/// A fraction of a step that is forgiven, so that a frame of 1/60 s, rounded down, still runs one
/// step.
const TOLERANCE: f64 = 1e-4;

/// What one frame does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FrameSteps {
    pub(super) steps: u32,
    /// How far through the last step to draw, from 0 to 1.
    pub(super) alpha: f32,
}

impl FrameSteps {
    /// Exactly one step, drawn as it ends.
    pub(super) const LOCKSTEP: Self = Self { steps: 1, alpha: 1.0 };
}

#[derive(Default)]
pub(super) struct FixedTimestep {
    /// Time not yet simulated, in steps.
    accumulator: f64,
}

impl FixedTimestep {
    pub(super) fn advance(&mut self, elapsed: Duration) -> FrameSteps {
        self.accumulator += elapsed.as_secs_f64() * f64::from(GameManager::STEPS_PER_SECOND);
        let due = (self.accumulator + TOLERANCE).floor();
        self.accumulator = (self.accumulator - due).max(0.0);
        FrameSteps { steps: (due as u32).min(MAX_STEPS_PER_FRAME), alpha: self.accumulator as f32 }
    }
}
