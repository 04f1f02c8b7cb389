//! Timers and lifetimes.

use crate::api::GameManager;
use crate::sim::{TimerId, destroy_after, start_timer};
use crate::world::ObjectId;

/// Timers. They keep their scene's time.
impl GameManager {
    /// Calls `action` once, in the first later step by whose end `seconds` have passed.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let mut game = GameManager::new();
    /// let door = game.spawn(Object::new());
    /// game.after(0.5, move |game| game.destroy(door));
    /// (0..30).for_each(|_| game.step());
    /// assert!(!game.is_alive(door));
    /// ```
    pub fn after(
        &mut self,
        seconds: f32,
        action: impl FnMut(&mut Self) + Clone + Send + Sync + 'static,
    ) -> TimerId {
        start_timer(self, seconds, None, Box::new(action))
    }

    /// Calls `action` every so many seconds, at least 0.001, with no drift: several times in a step, if need be.
    pub fn every(
        &mut self,
        seconds: f32,
        action: impl FnMut(&mut Self) + Clone + Send + Sync + 'static,
    ) -> TimerId {
        start_timer(self, seconds, Some(f64::from(seconds.max(1e-3))), Box::new(action))
    }

    /// Stops a timer, also from its own action.
    pub fn cancel_timer(&mut self, id: TimerId) {
        self.sim.scene.timers.cancel(id);
    }

    /// Whether a timer has yet to call its action, or to call it again.
    pub fn has_timer(&self, id: TimerId) -> bool {
        self.sim.scene.timers.contains(id)
    }

    /// Destroys the object once `seconds` have passed.
    pub fn destroy_after(&mut self, id: ObjectId, seconds: f32) {
        destroy_after(self, id, seconds);
    }
}
