//! Joints between bodies.

use crate::api::GameManager;
use crate::base::error::Result;
use crate::physics::{Joint, JointId, JointInfo};
use crate::world::{List, ObjectId};

/// Joints.
impl GameManager {
    /// Joins two objects. One that is a part of an ancestor's kinematic or dynamic body stands for that ancestor. Any other that has
    /// no body gets a static one, and so is a fixed anchor.
    ///
    /// # Errors
    ///
    /// If the joint's numbers make no sense, or the objects are parts of one body, or either is gone.
    pub fn add_joint(&mut self, a: ObjectId, b: ObjectId, joint: Joint) -> Result<JointId> {
        self.sim.scene.physics.mark_used();
        self.sim.scene.physics.add_joint(&mut self.sim.scene.world, [a, b], joint)
    }

    /// A joint's settings, and how it is now: its angle, its travel and the force that it bears.
    pub fn joint(&self, id: JointId) -> Option<JointInfo> {
        self.sim.scene.physics.joint(&self.sim.scene.world, id)
    }

    /// The joints of the object's body, oldest first.
    pub fn joints_of(&self, id: ObjectId) -> List<JointId> {
        self.sim.scene.physics.joints_of(&self.sim.scene.world, id)
    }

    /// Changes any of a joint's settings: `game.edit_joint(axle, |j| j.motor(8.0, 1e5))`. Its anchors and its axis stay.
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
