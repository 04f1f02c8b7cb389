//! Bodies and joints as a save holds them. Contacts are found afresh, and every body starts awake.

use serde::{Deserialize, Serialize};

use super::dynamics::{Body, JointId, JointRecord};
use super::manager::PhysicsManager;
use crate::base::error::{FileError, Result};
use crate::base::math::Vec2;
use crate::world::{ObjectId, World};

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPhysics {
    gravity: Vec2,
    precision: u32,
    bodies: Vec<(ObjectId, Body)>,
    /// Oldest first.
    joints: Vec<(JointId, JointRecord)>,
    joints_made: u64,
}

impl PhysicsManager {
    pub(crate) fn stored(&self, world: &World) -> StoredPhysics {
        let ids = self.bodies.records.slots().iter().map(|&slot| self.bodies.records[slot].id);
        let joints = self.joints.records.iter().filter(|&(&id, _)| self.has_joint(world, id));
        StoredPhysics {
            gravity: self.gravity,
            precision: self.precision,
            bodies: ids.filter_map(|id| Some((id, self.body(world, id)?))).collect(),
            joints: joints.map(|(&id, record)| (id, record.clone())).collect(),
            joints_made: self.joints.last_serial,
        }
    }

    /// Loads saved bodies and joints into a manager that has never had a body.
    pub(crate) fn restore(
        &mut self,
        world: &mut World,
        stored: StoredPhysics,
    ) -> Result<(), FileError> {
        self.set_gravity(world, stored.gravity);
        self.precision = stored.precision.clamp(1, 8);
        stored.bodies.into_iter().for_each(|(id, body)| self.set_body(world, id, body));
        let last_serial = std::mem::take(&mut self.joints.last_serial).max(stored.joints_made);
        for (id, record) in stored.joints {
            let [a, b] = record.objects;
            let joined = a != b && self.body(world, a).and(self.body(world, b)).is_some();
            let is_valid = record.joint.validate().is_ok() && record.reference_angle.is_finite();
            if !(joined && is_valid && id.serial() > self.joints.last_serial) {
                return Err(FileError::damaged(format_args!(
                    "the joint of {a} and {b} is faulty, or out of order"
                )));
            }
            self.joints.last_serial = id.serial() - 1;
            self.joints.insert(world, &mut self.bodies, record);
        }
        self.joints.last_serial = self.joints.last_serial.max(last_serial);
        Ok(())
    }
}
