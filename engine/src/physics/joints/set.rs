//! The joints of a scene.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::description::{Joint, JointId};
use crate::base::cloning::clone_in_place;
use crate::base::collections::{Column, PagedMap, Versioned};
use crate::base::math::{Vec2, is_in_range, wrap_angle};
use crate::physics::dynamics::BodySet;
use crate::world::{ObjectId, World};

/// What a joint bore in the last step. The vectors hold two linear coordinates and an angle.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(in crate::physics) struct JointForces {
    /// The forces of the last sub-step, for warm starting the next.
    pub(in crate::physics) locked: Vec3,
    /// Those of the motor, the spring, and the lower and the upper limit.
    pub(in crate::physics) free: [f32; 4],
    /// The mean force and torque on the second body over the whole step, in world space.
    pub(in crate::physics) reaction: Vec3,
}

/// A joint, as one of its bodies lists it.
#[derive(Clone, Copy)]
pub(in crate::physics) struct JointEdge {
    pub(in crate::physics) id: JointId,
    /// The slot of the other body.
    pub(in crate::physics) other: u32,
    pub(in crate::physics) collides: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::physics) struct JointRecord {
    pub(in crate::physics) objects: [ObjectId; 2],
    /// The joint, with each anchor in its own object's local space, and the axis relative to the first's rotation.
    pub(in crate::physics) joint: Joint,
    /// The second object's rotation minus the first's, when they were joined.
    #[serde(rename = "rest_angle")]
    pub(in crate::physics) reference_angle: f32,
    /// How far the second had turned from there after the last step, whole turns included.
    #[serde(default)]
    pub(in crate::physics) last_angle: f32,
    #[serde(skip)]
    pub(in crate::physics) forces: JointForces,
}

impl JointRecord {
    /// Only a joint from a damaged save can fail this.
    pub(in crate::physics) fn is_valid(&self) -> bool {
        self.objects[0] != self.objects[1]
            && self.joint.validate().is_ok()
            && self.reference_angle.is_finite()
            && is_in_range(self.last_angle)
    }

    /// Each of its objects, with the edge that this object's body lists.
    pub(in crate::physics) fn edges(&self, id: JointId) -> [(ObjectId, JointEdge); 2] {
        let ([a, b], collides) = (self.objects, self.joint.collide_connected);
        [(a, b), (b, a)].map(|(own, other)| (own, JointEdge { id, other: other.slot(), collides }))
    }

    /// How far the second object has turned relative to the first. Their rotations tell that only up to whole turns.
    pub(in crate::physics) fn angle(&self, world: &World) -> f32 {
        let [a, b] = self.objects.map(|object| world.transform(object.slot()).rotation);
        self.last_angle + wrap_angle(b - a - self.reference_angle - self.last_angle)
    }

    /// The way from each object's position to its anchor.
    pub(in crate::physics) fn anchor_offsets(&self, world: &World) -> [Vec2; 2] {
        [0, 1].map(|side| {
            let axes = world.axes(self.objects[side].slot());
            axes.facing.rotate(self.joint.anchors[side] * axes.scale)
        })
    }

    pub(in crate::physics) fn world_axis(&self, world: &World) -> Vec2 {
        world.axes(self.objects[0].slot()).facing.rotate(self.joint.axis)
    }
}

#[derive(Default)]
pub(in crate::physics) struct JointSet {
    records: PagedMap<JointId, JointRecord>,
    /// A change to a joint marks the slot of its first object.
    by_slot: Column<()>,
    pub(in crate::physics) last_serial: u64,
}

clone_in_place!(JointSet { records, by_slot, last_serial });

impl JointSet {
    #[inline]
    pub(in crate::physics) fn records(&self) -> &PagedMap<JointId, JointRecord> {
        &self.records
    }

    pub(in crate::physics) fn get_mut(&mut self, id: JointId) -> Option<&mut JointRecord> {
        let record = self.records.get_mut(&id)?;
        self.by_slot.mark(record.objects[0].slot() as usize);
        Some(record)
    }

    /// Its page of slots changes with the joints of which those are the first objects.
    pub(in crate::physics) fn by_slot(&self) -> &dyn Versioned {
        &self.by_slot
    }

    /// Adds a joint between two objects that have bodies. Its id must be newer than all others.
    pub(in crate::physics) fn insert(
        &mut self,
        world: &mut World,
        bodies: &mut BodySet,
        id: JointId,
        record: JointRecord,
    ) {
        self.last_serial = id.serial();
        for (object, edge) in record.edges(id) {
            bodies.records[object.slot()].joints.push(edge);
            bodies.wake(world, object.slot());
        }
        self.add_record(id, record);
    }

    /// The bodies must list its edges.
    pub(in crate::physics) fn add_record(&mut self, id: JointId, record: JointRecord) {
        self.by_slot.get_or_grow(record.objects[0].slot() as usize, ());
        self.records.insert(id, record);
    }

    pub(in crate::physics) fn remove(
        &mut self,
        world: &mut World,
        bodies: &mut BodySet,
        id: JointId,
    ) {
        for object in self.records.remove(&id).into_iter().flat_map(|record| record.objects) {
            self.by_slot.mark(object.slot() as usize);
            if let Some(record) = bodies.records.get_mut(object.slot()) {
                record.joints.retain(|edge| edge.id != id);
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
            for object in self.records[&bodies.records[slot].joints[index].id].objects {
                bodies.wake(world, object.slot());
            }
        }
    }
}
