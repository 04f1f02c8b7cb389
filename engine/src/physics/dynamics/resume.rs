//! What a save holds of the bodies and joints besides their settings, so that the solver goes on exactly.

use std::mem::take;

use serde::{Deserialize, Serialize};

use super::{Body, BodyRecord, BodySet, MassData, SleepState, SubStepLevel};
use crate::base::math::{MAX_MAGNITUDE, Vec2, vec_in_range};
use crate::physics::joints::{JointEdge, JointForces, JointId, JointRecord, JointSet};
use crate::world::{ObjectId, World};

/// The body of a destroyed object stays until physics next looks. It is stored, since the order in which it
/// then wakes others is the solver's order.
#[derive(Serialize, Deserialize)]
pub(in crate::physics) struct BodiesResume {
    /// The bodies of destroyed objects, each after its place among all bodies.
    destroyed: Vec<(usize, ObjectId, Body)>,
    /// The joints that have such a body.
    broken_joints: Vec<(JointId, JointRecord)>,
    /// By slot, in the solver's order, each with the seconds for which it has been slow.
    awake: Vec<(u32, f32)>,
    /// By slot.
    islands: Vec<Vec<u32>>,
    /// By slot, the masses that are not those of the bodies' present shapes.
    masses: Vec<(u32, MassData)>,
    /// By slot, those that are not zero.
    remainders: Vec<(u32, Vec2)>,
    /// By slot, those that are not the lowest.
    levels: Vec<(u32, SubStepLevel)>,
    /// For every joint, oldest first.
    joint_forces: Vec<JointForces>,
}

impl BodiesResume {
    pub(in crate::physics) fn capture(world: &World, bodies: &BodySet, joints: &JointSet) -> Self {
        // The islands are stored without their numbers, on which nothing depends.
        let BodySet { records, awake, islands: _, free_islands: _ } = bodies;
        let (mut destroyed, mut masses, mut remainders, mut levels) =
            <(Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
        for (place, &slot) in records.slots().iter().enumerate() {
            let BodyRecord {
                id,
                body,
                mass,
                remainder,
                level,
                // Each step works this out again, to the same value.
                motion: _,
                // These follow from the lists. A body's time starts again when it wakes.
                state: _,
                sleep_time: _,
                joints: _,
                // These are stored with the body.
                force: _,
                torque: _,
            } = records[slot];
            if world.slot_of(id).is_none() {
                destroyed.push((place, id, body));
            } else if mass != MassData::compute(world, slot, body.kind) {
                masses.push((slot, mass));
            }
            remainders.extend((remainder != Vec2::ZERO).then_some((slot, remainder)));
            levels.extend((level != SubStepLevel::LOWEST).then_some((slot, level)));
        }
        let is_broken =
            |record: &JointRecord| record.objects.iter().any(|&id| world.slot_of(id).is_none());
        let broken = joints.records().iter().filter(|(_, record)| is_broken(record));
        Self {
            destroyed,
            broken_joints: broken.map(|(&id, record)| (id, record.clone())).collect(),
            awake: awake.iter().map(|&slot| (slot, records[slot].sleep_time)).collect(),
            islands: bodies.sorted_islands(),
            masses,
            remainders,
            levels,
            joint_forces: joints.records().values().map(|record| record.forces).collect(),
        }
    }

    /// Call this once the living objects have their bodies and joints. `dirty` are the objects that physics has
    /// yet to look at. Returns `None` if it does not fit them.
    pub(in crate::physics) fn restore(
        self,
        world: &mut World,
        dirty: &[ObjectId],
        bodies: &mut BodySet,
        joints: &mut JointSet,
    ) -> Option<()> {
        let Self {
            destroyed,
            broken_joints,
            awake,
            islands,
            masses,
            remainders,
            levels,
            joint_forces,
        } = self;
        add_destroyed(world, dirty, bodies, destroyed)?;
        add_broken_joints(bodies, joints, broken_joints)?;
        let ids: Vec<_> = joints.records().iter().map(|(&id, _)| id).collect();
        (joint_forces.len() == ids.len()).then_some(())?;
        for (id, forces) in ids.into_iter().zip(joint_forces) {
            joints.get_mut(id)?.forces = forces;
        }
        for (slot, remainder) in remainders {
            bodies.records.get_mut(slot)?.remainder =
                vec_in_range(remainder).then_some(remainder)?;
        }
        for (slot, level) in levels {
            bodies.records.get_mut(slot)?.level = level.is_valid().then_some(level)?;
        }
        for (slot, mass) in masses {
            let is_valid = mass.mass > 0.0
                && mass.local_center.abs().cmple(Vec2::splat(10.0 * MAX_MAGNITUDE)).all();
            bodies.records.get_mut(slot)?.mass = is_valid.then_some(mass)?;
        }

        for (&(slot, sleep_time), index) in awake.iter().zip(0..) {
            let record =
                bodies.records.get_mut(slot).filter(|record| record.state == SleepState::Idle)?;
            (record.state, record.sleep_time) = (SleepState::Awake(index), sleep_time);
            bodies.awake.push(slot);
        }
        for (island, index) in islands.iter().zip(0..) {
            for &slot in island {
                let record = bodies
                    .records
                    .get_mut(slot)
                    .filter(|record| record.state == SleepState::Idle)?;
                record.state = record.is_dynamic().then_some(SleepState::Asleep(index))?;
            }
        }
        bodies.islands = islands.into();
        for record in bodies.records.slots().iter().map(|&slot| &bodies.records[slot]) {
            if let Some(slot) = world.slot_of(record.id) {
                world.set_awake(
                    slot,
                    record.is_dynamic() && matches!(record.state, SleepState::Awake(_)),
                );
            }
        }
        Some(())
    }
}

/// Puts the bodies of destroyed objects in their places among the others, and makes all idle.
fn add_destroyed(
    world: &World,
    dirty: &[ObjectId],
    bodies: &mut BodySet,
    destroyed: Vec<(usize, ObjectId, Body)>,
) -> Option<()> {
    let (old, mut dirty) = (take(bodies).records, dirty.to_vec());
    dirty.sort_unstable();
    let mut living = old
        .slots()
        .iter()
        .map(|&slot| (slot, BodyRecord { state: SleepState::Idle, ..old[slot].clone() }));
    for (place, id, body) in destroyed {
        let before = place.checked_sub(bodies.records.slots().len())?;
        living.by_ref().take(before).for_each(|(slot, record)| bodies.records.insert(slot, record));
        let is_vacant = old.get(id.slot()).or(bodies.records.get(id.slot())).is_none();
        let is_destroyed = id.slot() < world.slot_count() && world.slot_of(id).is_none();
        (is_vacant && is_destroyed && dirty.binary_search(&id).is_ok() && body.validate().is_ok())
            .then_some(())?;
        bodies.insert(world, id, body);
    }
    living.for_each(|(slot, record)| bodies.records.insert(slot, record));
    Some(())
}

fn add_broken_joints(
    bodies: &mut BodySet,
    joints: &mut JointSet,
    broken: Vec<(JointId, JointRecord)>,
) -> Option<()> {
    for (id, joint) in broken {
        (joint.is_valid() && id.serial() <= joints.last_serial).then_some(())?;
        for (object, edge) in joint.edges(id) {
            let own = &mut bodies
                .records
                .get_mut(object.slot())
                .filter(|record| record.id == object)?
                .joints;
            own.insert(own.binary_search_by_key(&id, |edge: &JointEdge| edge.id).err()?, edge);
        }
        (!joints.records().contains_key(&id)).then(|| joints.add_record(id, joint))?;
    }
    Some(())
}
