//! Adding, editing and removing joints between steps.

use super::body::{Body, BodyKind};
use super::joint::{Joint, JointId};
use super::joint_set::JointRecord;
use crate::base::error::{Error, InvalidValue, Result};
use crate::base::math::vec_in_range;
use crate::physics::PhysicsManager;
use crate::world::{ObjectId, World};

impl PhysicsManager {
    /// Converts the joint's anchors to local space, and gives a static body to an object that has
    /// none.
    pub(crate) fn add_joint(
        &mut self,
        world: &mut World,
        objects: [ObjectId; 2],
        mut joint: Joint,
    ) -> Result<JointId> {
        let [a, b] = objects;
        let error =
            |reason: InvalidValue| Error::Invalid(format!("cannot join {a} and {b}: {reason}"));
        joint.validate().and(InvalidValue::unless(a != b, "they are one object")).map_err(error)?;
        let mut rotations = [0.0; 2];
        for (side, object) in objects.into_iter().enumerate() {
            let slot = world
                .slot_of(object)
                .ok_or_else(|| error(InvalidValue("one has been destroyed")))?;
            let transform = world.transform(slot);
            joint.anchors[side] = transform
                .to_local(joint.anchors[side])
                .filter(|&anchor| vec_in_range(anchor))
                .ok_or_else(|| error(InvalidValue("one has a scale of zero, or too near it")))?;
            rotations[side] = transform.rotation;
        }
        self.sync_dirty_bodies(world);
        for object in objects {
            if self.body(world, object).is_none() {
                self.set_body(world, object, Body::new(BodyKind::Static));
            }
        }
        let record = JointRecord {
            objects,
            joint,
            reference_angle: rotations[1] - rotations[0],
            impulses: Default::default(),
        };
        Ok(self.joints.insert(world, &mut self.bodies, record))
    }

    pub(crate) fn remove_joint(&mut self, world: &mut World, id: JointId) {
        self.sync_dirty_bodies(world);
        self.joints.remove(world, &mut self.bodies, id);
    }

    pub(crate) fn has_joint(&self, world: &World, id: JointId) -> bool {
        self.joints.records.get(&id).is_some_and(|record| {
            record.objects.iter().all(|&object| world.slot_of(object).is_some())
        })
    }

    /// Changes a joint's settings. Its anchors stay.
    pub(crate) fn edit_joint(
        &mut self,
        world: &mut World,
        id: JointId,
        edit: impl FnOnce(Joint) -> Joint,
    ) {
        self.sync_dirty_bodies(world);
        let Some(record) = self.joints.records.get_mut(&id) else { return };
        let (joint, [a, b]) = (edit(record.joint), record.objects);
        if let Err(reason) = joint.validate() {
            world.warn_rejected(b, format_args!("a change to its joint with {a}: {reason}"));
        } else if std::mem::replace(&mut record.joint.kind, joint.kind) != joint.kind {
            self.joints.wake_connected(world, &mut self.bodies, a.slot());
        }
    }
}
