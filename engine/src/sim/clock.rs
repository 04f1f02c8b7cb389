//! A scene's clock.

use crate::api::GameManager;
use crate::base::error::InvalidValue;
use crate::world::Turn;

const STEP_SECONDS: f64 = 1.0 / GameManager::STEPS_PER_SECOND as f64;

/// The scale and the pause take effect when a step begins, so that all of a step agrees on them.
#[derive(Clone)]
pub(crate) struct SceneClock {
    /// In steps, so that at the usual scale it is a whole number.
    pub(crate) elapsed: f64,
    pub(crate) scale: f32,
    pub(crate) paused: bool,
    /// Whether the present step began unpaused.
    pub(crate) running: bool,
    /// The seconds that the present step stands for.
    pub(crate) step_dt: f32,
    /// The same, but longer during the update of an object that has skipped some steps.
    pub(crate) dt: f32,
    /// The turn of the update that is running.
    pub(crate) turn: Turn,
}

impl Default for SceneClock {
    fn default() -> Self {
        Self {
            elapsed: 0.0,
            scale: 1.0,
            paused: false,
            running: true,
            step_dt: STEP_SECONDS as f32,
            dt: STEP_SECONDS as f32,
            turn: Turn::default(),
        }
    }
}

impl SceneClock {
    /// Begins a step, and returns the time in seconds at its end.
    pub(crate) fn tick(&mut self) -> f64 {
        let steps = if self.paused { 0.0 } else { f64::from(self.scale) };
        (self.running, self.step_dt) = (!self.paused, (steps * STEP_SECONDS) as f32);
        (self.dt, self.turn) = (self.step_dt, Turn::default());
        self.elapsed += steps;
        self.seconds()
    }

    pub(crate) fn set_scale(&mut self, scale: f32) -> Result<(), InvalidValue> {
        InvalidValue::unless((0.0..=16.0).contains(&scale), "it must be from 0 to 16")?;
        self.scale = if scale < 1e-3 { 0.0 } else { scale };
        Ok(())
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.elapsed * STEP_SECONDS
    }
}
