//! Starting and stopping tweens.

use crate::api::GameManager;
use crate::sim::{Scene, Tween, TweenId};
use crate::world::ObjectId;

/// Tweens. One waits while its object is disabled or dormant, and ends with it.
impl GameManager {
    /// Starts a tween on an object. [`TweenEnded`](crate::TweenEnded) tells of its end.
    pub fn tween(&mut self, object: ObjectId, tween: Tween) -> TweenId {
        let id = TweenId(self.sim.new_handle(), object);
        let Scene { world, tweens, .. } = &mut self.sim.scene;
        if let Err(invalid) = tweens.start(id, tween, world) {
            world.warn_rejected(object, format_args!("a tween: {invalid}"));
        }
        id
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
