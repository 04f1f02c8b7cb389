//! The part of the state hash that physics gives.

use super::dynamics::{BodyRecord, SleepState};
use super::joints::{DistanceMode, JointKind, JointRecord};
use super::{Body, PhysicsManager};
use crate::base::collections::Version;
use crate::base::hash::StableHasher;
use crate::base::math::{Vec2, vec2};
use crate::world::{HashKey, World};

impl PhysicsManager {
    /// Hashes gravity, the bodies and whether they sleep, the joints, and which colliders touch. Whatever
    /// involves scenery is left out.
    pub(crate) fn hash_into(&self, world: &World, hasher: &mut StableHasher) {
        hasher.write_vec2(self.gravity);
        hasher.write_u64(self.precision.into());
        let columns = [self.bodies.records.by_slot()];
        hasher.write_u64(world.sum_over_objects(
            HashKey::Bodies,
            &columns,
            Version::default(),
            |id| {
                let record = self.bodies.get(world, id);
                record.map_or(0, |record| StableHasher::hash_of(|hasher| hash_body(record, hasher)))
            },
        ));
        hasher.write_u64(self.sum_of_joints(world));
        hasher.write_u64(self.events.touching.sum(world));
    }

    fn sum_of_joints(&self, world: &World) -> u64 {
        if self.joints.records().is_empty() {
            return 0;
        }
        // A joint is gone with its second object, though nothing has been told so until the next step.
        let has_lost_joints = world.dirty_bodies().iter().any(|&id| {
            let record = self.bodies.records.get(id.slot());
            world.slot_of(id).is_none() && record.is_some_and(|record| !record.joints.is_empty())
        });
        let context = if has_lost_joints { Version::unique() } else { Version::default() };
        world.sum_over_objects(HashKey::Joints, &[self.joints.by_slot()], context, |id| {
            let edges = self.bodies.get(world, id).into_iter().flat_map(|record| &record.joints);
            let records = edges.map(|edge| &self.joints.records()[&edge.id]).filter(|record| {
                let [first, second] = record.objects;
                first == id && world.slot_of(second).is_some() && !world.is_scenery(second)
            });
            let hashes = records.map(|record| StableHasher::hash_of(|own| hash_joint(record, own)));
            hashes.fold(0, u64::wrapping_add)
        })
    }

    /// What replays of format 1 hold: the bodies' velocities.
    pub(crate) fn hash_as_format_1(&self, world: &World, hasher: &mut StableHasher) {
        for record in self.living_bodies(world) {
            hasher.write_vec2(record.body.velocity);
            hasher.write_vec2(vec2(record.body.spin, 0.0));
        }
    }

    pub(super) fn living_bodies(&self, world: &World) -> impl Iterator<Item = &BodyRecord> {
        let records = &self.bodies.records;
        records
            .slots()
            .iter()
            .map(|&slot| &records[slot])
            .filter(|record| world.slot_of(record.id).is_some())
    }
}

fn hash_body(record: &BodyRecord, hasher: &mut StableHasher) {
    let Body {
        kind,
        velocity,
        spin,
        damping,
        angular_damping,
        gravity_scale,
        lock_rotation,
        bullet,
        can_sleep,
    } = record.body;
    let switches =
        [lock_rotation, bullet, can_sleep, matches!(record.state, SleepState::Asleep(_))];
    let switches = switches.into_iter().fold(kind as u64, |bits, bit| bits << 1 | u64::from(bit));
    hasher.write_u64(record.id.serial() << 8 | switches);
    [velocity, vec2(spin, gravity_scale), vec2(damping, angular_damping)]
        .into_iter()
        .for_each(|part| hasher.write_vec2(part));
}

fn hash_joint(record: &JointRecord, hasher: &mut StableHasher) {
    let JointRecord { objects, joint, reference_angle, last_angle, forces: _ } = record;
    let (kind, size) = match joint.kind {
        JointKind::Distance { length, mode } => {
            (u64::from(mode == DistanceMode::Rope), Some(length))
        }
        JointKind::Revolute { .. } => (2, None),
        JointKind::Weld => (3, None),
        JointKind::Slider { .. } => (4, None),
        JointKind::Wheel { .. } => (5, None),
        JointKind::Target { max_force } => (6, max_force),
    };
    hasher.write_u64(kind << 1 | u64::from(joint.collide_connected));
    objects.iter().for_each(|id| hasher.write_u64(id.serial()));
    let pairs = [
        joint.travel_limits().map(Vec2::from),
        joint.drive().map(Vec2::from),
        joint.any_spring().map(|spring| vec2(spring.hertz, spring.damping)),
    ];
    let singles =
        [size, joint.break_force, joint.break_torque].map(|number| number.map(Vec2::splat));
    let always =
        [joint.anchors[0], joint.anchors[1], joint.axis, vec2(*reference_angle, *last_angle)]
            .map(Some);
    for part in pairs.into_iter().chain(singles).chain(always) {
        hasher.write_u64(part.is_some().into());
        hasher.write_vec2(part.unwrap_or_default());
    }
}
