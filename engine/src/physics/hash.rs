//! The part of the state hash that physics gives.

use super::dynamics::{BodyRecord, DistanceMode, JointKind, JointRecord, SleepState};
use super::{Body, PhysicsManager};
use crate::base::hash::StableHasher;
use crate::base::math::vec2;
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
    let JointRecord { objects, joint, reference_angle, impulses: _ } = record;
    let (kind, numbers) = match joint.kind {
        JointKind::Distance { length, mode: DistanceMode::Rod } => (0, [length, 0.0, 0.0, 0.0]),
        JointKind::Distance { length, mode: DistanceMode::Rope } => (1, [length, 0.0, 0.0, 0.0]),
        JointKind::Distance { length, mode: DistanceMode::Spring { hertz, damping } } => {
            (2, [length, hertz, damping, 0.0])
        }
        JointKind::Revolute { limits: None, speed, max_torque } => {
            (3, [speed, max_torque, 0.0, 0.0])
        }
        JointKind::Revolute { limits: Some([low, high]), speed, max_torque } => {
            (4, [speed, max_torque, low, high])
        }
    };
    hasher.write_u64(kind << 1 | u64::from(joint.collide_connected));
    objects.iter().for_each(|id| hasher.write_u64(id.serial()));
    joint.anchors.into_iter().for_each(|anchor| hasher.write_vec2(anchor));
    numbers
        .into_iter()
        .chain([*reference_angle])
        .for_each(|number| hasher.write_u64(number.to_bits().into()));
}
