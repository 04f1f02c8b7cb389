//! The part of the state hash that physics gives.

use super::dynamics::{BodyRecord, SleepState};
use super::joints::{DistanceMode, JointKind, JointRecord};
use super::{Body, PhysicsManager};
use crate::base::hash::StableHasher;
use crate::base::math::{Vec2, vec2};
use crate::world::{ObjectId, World};

impl PhysicsManager {
    /// Hashes gravity, the bodies and whether they sleep, the joints, and which colliders touch. Whatever
    /// involves scenery is left out.
    pub(crate) fn hash_into(&self, world: &World, hasher: &mut StableHasher) {
        hasher.write_vec2(self.gravity);
        hasher.write_u64(self.precision.into());
        let bodies = self.living_bodies(world).filter(|record| !world.is_scenery(record.id));
        hasher.write_u64(unordered_hash(bodies, hash_body));

        let counts = |objects: [ObjectId; 2]| !objects.into_iter().any(|id| world.is_scenery(id));
        let joints = self
            .joints
            .records
            .iter()
            .filter(|&(&id, record)| self.has_joint(world, id) && counts(record.objects));
        hasher.write_u64(unordered_hash(joints.map(|(_, record)| record), hash_joint));

        let touching = self.events.touching.keys().filter(|(a, b)| counts([a.object, b.object]));
        hasher.write_u64(unordered_hash(touching, |&(a, b), hasher| {
            for collider in [a, b] {
                hasher.write_u64(collider.object.serial());
                hasher.write_u64(collider.index.into());
            }
        }));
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

fn unordered_hash<T>(items: impl Iterator<Item = T>, hash: impl Fn(T, &mut StableHasher)) -> u64 {
    items.fold(0, |sum, item| {
        let mut hasher = StableHasher::default();
        hash(item, &mut hasher);
        sum.wrapping_add(hasher.finish())
    })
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
