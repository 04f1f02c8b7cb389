//! The scene's time, pausing, and the time scale.

use crate::api::GameManager;

/// Time. Each scene has its own, which stands still while the scene is paused or covered.
impl GameManager {
    /// The seconds that the present step stands for: a sixtieth times the time scale, or 0 in a pause. In the
    /// update of an object that is [far](crate::Activity::Far), it is the time since its last.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.sim.scene.clock.dt
    }

    /// The scene's time in seconds, at the end of the present step. After four hours it is good to a
    /// millisecond; timers, tweens and clips stay exact.
    pub fn time(&self) -> f32 {
        self.sim.scene.world.time as f32
    }

    /// From the next step on, stops or resumes all but [`Game::update`](crate::Game::update) and the
    /// sounds that have no place.
    pub fn set_paused(&mut self, paused: bool) {
        self.sim.scene.clock.paused = paused;
    }

    /// Whether the scene has been paused.
    pub fn is_paused(&self) -> bool {
        self.sim.scene.clock.paused
    }

    /// From the next step on, makes time pass `scale` times as fast, from 0 to 16. Steps are as many as
    /// before, and [`Self::dt`] changes; under 0.001 it is 0. Sound keeps its pace.
    pub fn set_time_scale(&mut self, scale: f32) {
        if let Err(invalid) = self.sim.scene.clock.set_scale(scale) {
            self.sim.scene.world.warn_once(format_args!("refused a time scale: {invalid}"));
        }
    }

    /// How many times as fast as usual time passes.
    pub fn time_scale(&self) -> f32 {
        self.sim.scene.clock.scale
    }
}
