//! Starting and stopping tweens.

use crate::api::GameManager;
use crate::sim::{Tween, TweenId, Tweens};
use crate::world::ObjectId;

/// Tweens. One waits while its object is disabled or dormant, and ends with it.
impl GameManager {
    /// Starts a tween on an object. [`TweenEnded`](crate::TweenEnded) tells of its end.
    pub fn tween(&mut self, object: ObjectId, tween: Tween) -> TweenId {
        Tweens::start(self, object, tween)
    }

    /// Stops a tween where it is, with no event.
    pub fn cancel_tween(&mut self, id: TweenId) {
        self.sim.scene.tweens.cancel(id);
    }

    /// Stops all of an object's tweens.
    pub fn cancel_tweens(&mut self, object: ObjectId) {
        self.sim.scene.tweens.cancel_all_of(object);
    }

    /// Whether a tween is still running.
    pub fn has_tween(&self, id: TweenId) -> bool {
        self.is_alive(id.1) && self.sim.scene.tweens.is_running(id)
    }
}
