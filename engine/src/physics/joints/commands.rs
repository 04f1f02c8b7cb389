//! Adding, reading, editing and removing joints between steps.

use std::f32::consts::TAU;
use std::mem::discriminant;

use super::description::{Joint, JointId, JointKind};
use super::info::{JointBroken, JointInfo};
use super::set::{JointForces, JointRecord};
use crate::base::error::{Error, InvalidValue, Result};
use crate::base::math::{direction, vec_in_range};
use crate::physics::{Body, BodyKind, PhysicsManager};
use crate::world::{List, ObjectId, World};

impl PhysicsManager {
    /// Converts the joint's anchors to local space, and gives a static body to an object that no body moves.
    pub(crate) fn add_joint(
        &mut self,
        world: &mut World,
        [a, b]: [ObjectId; 2],
        mut joint: Joint,
    ) -> Result<JointId> {
        let error =
            |reason: InvalidValue| Error::Invalid(format!("cannot join {a} and {b}: {reason}"));
        let objects = [a, b].map(|object| self.moved_by(world, object).unwrap_or(object));
        joint
            .validate()
            .and(InvalidValue::unless(a != b, "they are one object"))
            .and(InvalidValue::unless(objects[0] != objects[1], "they are parts of one body"))
            .map_err(error)?;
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
        joint.axis = direction(-rotations[0]).rotate(joint.axis).normalize();
        self.sync_dirty_bodies(world);
        for object in objects {
            if self.body(world, object).is_none() {
                self.set_body(world, object, Body::new(BodyKind::Static));
            }
        }
        let (id, reference_angle) =
            (JointId::new(self.joints.last_serial + 1), rotations[1] - rotations[0]);
        let record = JointRecord {
            objects,
            joint,
            reference_angle,
            last_angle: 0.0,
            forces: JointForces::default(),
        };
        self.joints.insert(world, &mut self.bodies, id, record);
        Ok(id)
    }

    pub(crate) fn remove_joint(&mut self, world: &mut World, id: JointId) {
        self.sync_dirty_bodies(world);
        self.joints.remove(world, &mut self.bodies, id);
    }

    pub(crate) fn has_joint(&self, world: &World, id: JointId) -> bool {
        self.joints.records().get(&id).is_some_and(|record| {
            record.objects.iter().all(|&object| world.slot_of(object).is_some())
        })
    }

    pub(crate) fn joint(&self, world: &World, id: JointId) -> Option<JointInfo> {
        self.has_joint(world, id).then(|| JointInfo::of(world, &self.joints.records()[&id]))
    }

    pub(crate) fn joints_of(&self, world: &World, id: ObjectId) -> List<JointId> {
        let edges = self.bodies.get(world, id).into_iter().flat_map(|record| &record.joints);
        List::from_ordered(
            edges.map(|edge| edge.id).filter(|&id| self.has_joint(world, id)).collect(),
        )
    }

    /// Changes a joint's settings. Its anchors and its axis stay.
    pub(crate) fn edit_joint(
        &mut self,
        world: &mut World,
        id: JointId,
        edit: impl FnOnce(Joint) -> Joint,
    ) {
        self.sync_dirty_bodies(world);
        let Some(record) = self.joints.get_mut(id) else { return };
        let (old, [a, b]) = (record.joint, record.objects);
        let mut joint = edit(old);
        if let Err(reason) = joint.validate() {
            return world
                .warn_rejected(b, format_args!("a change to its joint with {a}: {reason}"));
        }
        (joint.anchors, joint.axis) = (old.anchors, old.axis);
        if joint == old {
            return;
        }
        record.joint = joint;
        if discriminant(&joint.kind) != discriminant(&old.kind) {
            record.forces = JointForces::default();
        }
        if turn_limits(&old).is_none()
            && let Some([low, high]) = turn_limits(&joint)
        {
            // The turns that it made while it was free are not wound back.
            let angle = record.angle(world);
            record.last_angle = angle + TAU * ((angle.clamp(low, high) - angle) / TAU).round();
        }
        for object in [a, b] {
            let edges = self.bodies.records[object.slot()].joints.iter_mut();
            edges
                .filter(|edge| edge.id == id)
                .for_each(|edge| edge.collides = joint.collide_connected);
            self.bodies.wake(world, object.slot());
        }
    }

    /// The events of the joints that have broken since this was last called.
    pub(crate) fn take_broken_joints(&mut self) -> impl Iterator<Item = JointBroken> {
        self.broken_joints.drain(..)
    }

    /// Removes the joints that the solver has broken.
    pub(in crate::physics) fn break_joints(&mut self, world: &mut World) {
        for joint in self.solver.broken_joints() {
            let JointInfo { objects, anchors: [a, b], .. } =
                JointInfo::of(world, &self.joints.records()[&joint]);
            self.broken_joints.push(JointBroken { joint, objects, point: a.midpoint(b) });
            self.joints.remove(world, &mut self.bodies, joint);
        }
    }

    /// The object or its nearest ancestor that has a body, if that is kinematic or dynamic.
    fn moved_by(&self, world: &World, id: ObjectId) -> Option<ObjectId> {
        let record = self.bodies.owner(world, world.slot_of(id)?)?;
        (record.body.kind != BodyKind::Static).then_some(record.id)
    }
}

/// The angles between which a joint holds its second object, if it holds it at all.
fn turn_limits(joint: &Joint) -> Option<[f32; 2]> {
    match joint.kind {
        JointKind::Weld | JointKind::Slider { .. } => Some([0.0; 2]),
        JointKind::Revolute { limits: None, .. } => joint.spring.map(|_| [0.0; 2]),
        JointKind::Revolute { limits, .. } => {
            limits.filter(|limits| limits.iter().any(|limit| limit.is_finite()))
        }
        _ => None,
    }
}
