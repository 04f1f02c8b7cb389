//! The joints of a scene.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::body_set::BodySet;
use super::joint::{Joint, JointId};
use crate::base::math::Vec2;
use crate::world::{ObjectId, World};

/// A joint's impulses in the last sub-step, for warm starting the next.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(in crate::physics) struct JointImpulses {
    /// The impulse at the anchors. A distance joint uses only x, for the impulse along its axis.
    pub(in crate::physics) linear: Vec2,
    pub(in crate::physics) motor: f32,
    /// The impulses of the lower and the upper limit.
    pub(in crate::physics) limits: [f32; 2],
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::physics) struct JointRecord {
    pub(in crate::physics) objects: [ObjectId; 2],
    /// The joint, with each anchor in its own object's local space.
    pub(in crate::physics) joint: Joint,
    /// The second object's rotation minus the first's, when they were joined.
    #[serde(rename = "rest_angle")]
    pub(in crate::physics) reference_angle: f32,
    #[serde(skip)]
    pub(in crate::physics) impulses: JointImpulses,
}

impl JointRecord {
    /// Only a joint from a damaged save can fail this.
    pub(in crate::physics) fn is_valid(&self, id: JointId) -> bool {
        self.objects[0] != self.objects[1]
            && self.joint.validate().is_ok()
            && self.reference_angle.is_finite()
            && id.collide_connected() == self.joint.collide_connected
    }
}

#[derive(Clone, Default)]
pub(in crate::physics) struct JointSet {
    pub(in crate::physics) records: BTreeMap<JointId, JointRecord>,
    pub(in crate::physics) last_serial: u64,
}

impl JointSet {
    /// Adds a joint between two objects that have bodies.
    pub(in crate::physics) fn insert(
        &mut self,
        world: &mut World,
        bodies: &mut BodySet,
        record: JointRecord,
    ) -> JointId {
        self.last_serial += 1;
        let id = JointId::new(self.last_serial, record.joint.collide_connected);
        for object in record.objects {
            bodies.records[object.slot()].joints.push(id);
            bodies.wake(world, object.slot());
        }
        self.records.insert(id, record);
        id
    }

    pub(in crate::physics) fn remove(
        &mut self,
        world: &mut World,
        bodies: &mut BodySet,
        id: JointId,
    ) {
        for object in self.records.remove(&id).into_iter().flat_map(|record| record.objects) {
            if let Some(record) = bodies.records.get_mut(object.slot()) {
                record.joints.retain(|&other| other != id);
            }
            bodies.wake(world, object.slot());
        }
    }

    /// Wakes both ends of each of a body's joints.
    pub(in crate::physics) fn wake_connected(
        &self,
        world: &mut World,
        bodies: &mut BodySet,
        slot: u32,
    ) {
        for index in 0..bodies.records[slot].joints.len() {
            for object in self.records[&bodies.records[slot].joints[index]].objects {
                bodies.wake(world, object.slot());
            }
        }
    }
}
