//! What a game asks of bodies and joints between steps.

use super::bodies::{MassData, SleepState};
use super::joints::JointRecord;
use super::{Body, BodyKind, Joint, JointId, PhysicsManager};
use crate::base::error::{Error, InvalidValue, Result};
use crate::base::math::{Vec2, is_in_range, vec_in_range};
use crate::world::{OUT_OF_RANGE, ObjectId, World};

/// A force or an impulse on a body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodyForce {
    pub(crate) linear: Vec2,
    /// Where `linear` acts, in world space. `None` is the centre of mass.
    pub(crate) point: Option<Vec2>,
    pub(crate) angular: f32,
    /// True for a force, which acts throughout the next step, and false for an impulse.
    pub(crate) continuous: bool,
}

impl PhysicsManager {
    pub(crate) fn gravity(&self) -> Vec2 {
        self.gravity
    }

    pub(crate) fn set_gravity(&mut self, world: &mut World, gravity: Vec2) {
        if !vec_in_range(gravity) {
            return world.warn(format_args!("refused the gravity {gravity}: {OUT_OF_RANGE}"));
        }
        if std::mem::replace(&mut self.gravity, gravity) != gravity {
            self.sync_dirty_bodies(world);
            for index in 0..self.bodies.records.slots().len() {
                self.bodies.wake(world, self.bodies.records.slots()[index]);
            }
        }
    }

    pub(crate) fn body(&self, world: &World, id: ObjectId) -> Option<Body> {
        self.bodies.get(world, id).map(|record| record.body)
    }

    pub(crate) fn is_asleep(&self, world: &World, id: ObjectId) -> bool {
        self.bodies
            .get(world, id)
            .is_some_and(|record| matches!(record.state, SleepState::Asleep(_)))
    }

    pub(crate) fn mass(&self, world: &World, id: ObjectId) -> Option<f32> {
        self.bodies.get(world, id).map(|_| MassData::compute(world, id.slot()).mass)
    }

    /// Gives an object a body, or changes the one that it has. An unchanged body is not woken.
    pub(crate) fn set_body(&mut self, world: &mut World, id: ObjectId, mut body: Body) {
        let Some(slot) = world.slot_of(id) else { return };
        if let Err(reason) = body.validate() {
            return world.warn_rejected(id, format_args!("a body: {reason}"));
        }
        if body.kind == BodyKind::Static {
            (body.velocity, body.spin) = (Vec2::ZERO, 0.0);
        }
        self.sync_dirty_bodies(world);
        let old = self.body(world, id);
        match old {
            Some(old) if old == body => return,
            // A kinematic body leaves the awake list when it halts.
            Some(old) if old.kind != body.kind || old.kind == BodyKind::Kinematic => {
                self.bodies.make_idle(world, slot)
            }
            Some(_) => {}
            None => self.bodies.insert(world, id, body),
        }
        self.bodies.records[slot].body = body;
        if old.is_none_or(|old| old.kind != body.kind) {
            world.set_has_body(slot, true);
        }
        self.bodies.wake(world, slot);
        self.joints.wake_connected(world, &mut self.bodies, slot);
    }

    pub(crate) fn remove_body(&mut self, world: &mut World, id: ObjectId) {
        self.sync_dirty_bodies(world);
        if self.bodies.get(world, id).is_some() {
            self.destroy_body(world, id.slot());
            world.set_has_body(id.slot(), false);
        }
    }

    pub(crate) fn wake(&mut self, world: &mut World, id: ObjectId) {
        self.sync_dirty_bodies(world);
        if self.bodies.get(world, id).is_some() {
            self.bodies.wake(world, id.slot());
        }
    }

    /// Applies a force or an impulse to a dynamic body. A zero one does not wake the body.
    pub(crate) fn apply_force(&mut self, world: &mut World, id: ObjectId, force: BodyForce) {
        if !(vec_in_range(force.linear)
            && is_in_range(force.angular)
            && force.point.is_none_or(vec_in_range))
        {
            return world.warn_rejected(id, format_args!("a force or an impulse: {OUT_OF_RANGE}"));
        }
        let dynamic = self.bodies.get(world, id).is_some_and(|record| record.is_dynamic());
        // A force would add up for as long as the body is dormant.
        let applies = if force.continuous { world.is_active(id) } else { world.is_enabled(id) };
        if !dynamic || !applies || force.linear == Vec2::ZERO && force.angular == 0.0 {
            return;
        }
        self.wake(world, id);
        let record = &mut self.bodies.records[id.slot()];
        let angular = force.angular
            + force
                .point
                .map_or(0.0, |at| (at - record.world_center(world)).perp_dot(force.linear));
        let (inverse_mass, inverse_inertia) = record.inverse_mass();
        let (velocity, spin) = (
            record.body.velocity + force.linear * inverse_mass,
            record.body.spin + angular * inverse_inertia,
        );
        if !(vec_in_range(velocity) && is_in_range(spin)) {
            world.warn_rejected(
                id,
                format_args!("a force or an impulse, as too great for its mass"),
            );
        } else if force.continuous {
            (record.force, record.torque) = (record.force + force.linear, record.torque + angular);
        } else {
            (record.body.velocity, record.body.spin) = (velocity, spin);
        }
    }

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
