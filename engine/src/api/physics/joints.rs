//! Joints between bodies.

use crate::api::GameManager;
use crate::base::error::Result;
use crate::physics::{Joint, JointId};
use crate::world::ObjectId;

/// Joints.
impl GameManager {
    /// Joins two objects. One that has no body gets a static one, and so is a fixed anchor.
    ///
    /// # Errors
    ///
    /// If the joint's numbers make no sense, or the objects are the same or either is gone.
    pub fn add_joint(&mut self, a: ObjectId, b: ObjectId, joint: Joint) -> Result<JointId> {
        self.sim.scene.physics.add_joint(&mut self.sim.scene.world, [a, b], joint)
    }

    /// Changes a joint's length, limits or motor: `game.edit_joint(axle, |j| j.motor(8.0, 1e5))`.
    pub fn edit_joint(&mut self, id: JointId, edit: impl FnOnce(Joint) -> Joint) {
        self.sim.scene.physics.edit_joint(&mut self.sim.scene.world, id, edit);
    }

    /// Takes a joint away.
    pub fn remove_joint(&mut self, id: JointId) {
        self.sim.scene.physics.remove_joint(&mut self.sim.scene.world, id);
    }

    /// Whether the joint still exists.
    pub fn has_joint(&self, id: JointId) -> bool {
        self.sim.scene.physics.has_joint(&self.sim.scene.world, id)
    }
}
