//! A scene's clock.

use crate::api::GameManager;

const STEP_SECONDS: f64 = 1.0 / GameManager::STEPS_PER_SECOND as f64;

/// The scale and the pause take effect when a step begins, so that all of a step agrees on them.
#[derive(Clone)]
pub(crate) struct SceneClock {
    /// In steps, so that at the usual scale it is a whole number.
    pub(crate) elapsed: f64,
    scale: f32,
    paused: bool,
    pub(crate) running: bool,
    pub(crate) step_dt: f32,
    /// The same, unless it is the turn of an object that has sat some steps out.
    pub(crate) dt: f32,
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
        }
    }
}

impl SceneClock {
    /// Begins a step, and returns the time in seconds at its end.
    pub(crate) fn tick(&mut self) -> f64 {
        let steps = if self.paused { 0.0 } else { f64::from(self.scale) };
        (self.running, self.step_dt) = (!self.paused, (steps * STEP_SECONDS) as f32);
        self.dt = self.step_dt;
        self.elapsed += steps;
        self.seconds()
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.elapsed * STEP_SECONDS
    }
}

/// Time. Each scene has its own, which stands still while the scene is paused or covered.
impl GameManager {
    /// The seconds that the present step stands for: a sixtieth times the time scale, or 0 in a pause. In the
    /// update of an object that is [far](crate::Activity::Far), it is the time since its last.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.scene.clock.dt
    }

    /// The scene's time in seconds, at the end of the present step. After four hours it is good to a
    /// millisecond; timers, tweens and clips stay exact.
    pub fn time(&self) -> f32 {
        self.world.time as f32
    }

    /// From the next step on, stops or resumes all but [`Game::update`](super::Game::update) and the
    /// sounds that have no place.
    pub fn set_paused(&mut self, paused: bool) {
        self.scene.clock.paused = paused;
    }

    /// Whether the scene has been paused.
    pub fn is_paused(&self) -> bool {
        self.scene.clock.paused
    }

    /// From the next step on, makes time pass `scale` times as fast, from 0 to 16. Steps are as many as
    /// before, and [`Self::dt`] changes; under 0.001 it is 0. Sound keeps its pace.
    pub fn set_time_scale(&mut self, scale: f32) {
        match (0.0..=16.0).contains(&scale) {
            true => self.scene.clock.scale = if scale < 1e-3 { 0.0 } else { scale },
            false => {
                self.world.warn_once(format_args!("refused a time scale: it must be from 0 to 16"))
            }
        }
    }

    /// How many times as fast as usual time passes.
    pub fn time_scale(&self) -> f32 {
        self.scene.clock.scale
    }
}
