//! Every body's state, and which of them are awake.

use super::{Body, BodyKind, JointId};
use crate::base::cloning::clone_in_place;
use crate::base::collections::SparseSet;
use crate::base::hash::StableHasher;
use crate::base::math::{Convex, Vec2, vec2};
use crate::world::{ObjectId, ShapeRole, World};

/// The area, in square pixels, whose mass a density gives.
const UNIT_AREA: f32 = 16.0 * 16.0;

/// A body's mass properties, computed from its solid shapes.
#[derive(Clone, Copy)]
pub(super) struct MassData {
    pub(super) mass: f32,
    /// The moment of inertia about the centre of mass. It is 0 for a body with no solid area.
    inertia: f32,
    /// The centre of mass, relative to the object's position and before its rotation.
    pub(super) local_center: Vec2,
    /// The smallest inner radius of any of its shapes, in pixels.
    pub(super) min_extent: f32,
    /// The furthest that any point lies from the centre of mass, in pixels.
    pub(super) max_extent: f32,
    /// Whether the body is a single circle, whose outline rotation does not change.
    pub(super) is_circle: bool,
}

impl MassData {
    /// A body with no solid area has a mass of 1.
    pub(super) fn compute(world: &World, slot: u32) -> Self {
        let shapes = || {
            world
                .shapes
                .keys_of(slot)
                .map(|key| world.shapes.shape(key))
                .filter(|shape| shape.def.role != ShapeRole::Sensor)
        };
        let masses = || {
            shapes().map(|shape| {
                (shape.convex.center, shape.convex.shape.unit_mass(), shape.def.density / UNIT_AREA)
            })
        };
        let (mass, moment) =
            masses().fold((0.0, Vec2::ZERO), |(mass, moment), (offset, unit, density)| {
                (
                    mass + unit.area * density,
                    moment + (offset + unit.center) * (unit.area * density),
                )
            });
        let center = Some(moment / mass).filter(|center| center.is_finite()).unwrap_or_default();
        let inertia = masses().map(|(offset, unit, density)| {
            (unit.inertia + unit.area * center.distance_squared(offset + unit.center)) * density
        });
        let corners =
            shapes().flat_map(|shape| shape.convex.at(-center, Vec2::X).bounds().corners());
        Self {
            mass: if mass > 1e-12 { mass } else { 1.0 },
            inertia: if mass > 1e-12 { inertia.sum() } else { 0.0 },
            local_center: center,
            min_extent: shapes()
                .map(|shape| shape.convex.shape.inner_radius())
                .fold(f32::MAX, f32::min),
            max_extent: corners.map(Vec2::length).fold(0.0, f32::max),
            is_circle: shapes().count() == 1
                && shapes().all(|shape| matches!(shape.convex.shape, Convex::Circle(_))),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SleepState {
    /// Awake, at this index in [`BodySet::awake`].
    Awake(u32),
    /// Asleep, in the island with this index.
    Asleep(u32),
    /// Not simulated: static, disabled, dormant, or kinematic with no velocity.
    Idle,
}

/// A body's settings and its state in the simulation.
#[derive(Clone)]
pub(super) struct BodyRecord {
    pub(super) id: ObjectId,
    pub(super) body: Body,
    pub(super) mass: MassData,
    pub(super) state: SleepState,
    /// The force and the torque apply to the next step only.
    pub(super) force: Vec2,
    pub(super) torque: f32,
    /// Seconds for which it has been slow enough to sleep.
    pub(super) sleep_time: f32,
    pub(super) joints: Vec<JointId>,
}

impl BodyRecord {
    #[inline]
    pub(super) fn is_dynamic(&self) -> bool {
        self.body.kind == BodyKind::Dynamic
    }

    /// The inverse mass and inverse inertia. Each is 0 where impulses have no effect.
    #[inline]
    pub(super) fn inverse_mass(&self) -> (f32, f32) {
        let can_rotate = !self.body.lock_rotation && self.mass.inertia > 1e-20;
        match self.is_dynamic() {
            true => {
                (self.mass.mass.recip(), if can_rotate { self.mass.inertia.recip() } else { 0.0 })
            }
            false => (0.0, 0.0),
        }
    }

    /// How far ahead to look for speculative contacts, so that the body stops at a surface instead
    /// of inside it. This is one step's motion, capped at the body's thickness. Continuous
    /// collision handles anything faster.
    #[inline]
    pub(super) fn speculative_motion(&self, dt: f32) -> Vec2 {
        (self.body.velocity * dt).clamp_length_max(self.mass.min_extent)
    }

    /// The centre of mass, in world space.
    #[inline]
    pub(super) fn world_center(&self, world: &World) -> Vec2 {
        world.position(self.id).unwrap_or_default()
            + world.axes(self.id.slot()).facing.rotate(self.mass.local_center)
    }
}

#[derive(Default)]
pub(super) struct BodySet {
    /// By slot. A destroyed object's record stays until the dirty bodies are next synchronised.
    pub(super) records: SparseSet<BodyRecord>,
    /// The slots that the solver visits.
    pub(super) awake: Vec<u32>,
    /// The slots in each sleeping island. An island wakes as a whole.
    islands: Vec<Vec<u32>>,
    free_islands: Vec<u32>,
}

clone_in_place!(BodySet { records, awake, islands, free_islands });

impl BodySet {
    /// The record of a living object.
    #[inline]
    pub(super) fn get(&self, world: &World, id: ObjectId) -> Option<&BodyRecord> {
        self.records.get(world.slot_of(id)?).filter(|record| record.id == id)
    }

    pub(super) fn insert(&mut self, world: &World, id: ObjectId, body: Body) {
        let (mass, state, joints) =
            (MassData::compute(world, id.slot()), SleepState::Idle, Vec::new());
        self.records.insert(
            id.slot(),
            BodyRecord {
                id,
                body,
                mass,
                state,
                force: Vec2::ZERO,
                torque: 0.0,
                sleep_time: 0.0,
                joints,
            },
        );
    }

    /// Wakes a body and its island. A body that cannot be simulated becomes idle instead. Returns
    /// whether the body was asleep.
    pub(super) fn wake(&mut self, world: &mut World, slot: u32) -> bool {
        let Some(record) = self.records.get_mut(slot) else { return false };
        record.sleep_time = 0.0;
        match record.state {
            SleepState::Awake(_) => false,
            SleepState::Idle => {
                self.add_to_awake(world, slot);
                false
            }
            SleepState::Asleep(island) => {
                let mut members = std::mem::take(&mut self.islands[island as usize]);
                members.drain(..).for_each(|member| self.add_to_awake(world, member));
                self.islands[island as usize] = members;
                self.free_islands.push(island);
                true
            }
        }
    }

    /// Takes a body off the awake list, waking its island first if it sleeps.
    pub(super) fn make_idle(&mut self, world: &mut World, slot: u32) {
        self.wake(world, slot);
        if let SleepState::Awake(index) =
            std::mem::replace(&mut self.records[slot].state, SleepState::Idle)
        {
            self.awake.swap_remove(index as usize);
            if let Some(&moved) = self.awake.get(index as usize) {
                self.records[moved].state = SleepState::Awake(index);
            }
        }
    }

    /// Puts awake dynamic bodies to sleep as one island.
    pub(super) fn put_to_sleep(&mut self, world: &mut World, slots: impl Iterator<Item = u32>) {
        let island = self.free_islands.pop().unwrap_or(self.islands.len() as u32);
        crate::base::collections::get_or_grow(&mut self.islands, island as usize, Vec::new());
        for slot in slots {
            self.make_idle(world, slot);
            let record = &mut self.records[slot];
            (record.state, record.body.velocity, record.body.spin) =
                (SleepState::Asleep(island), Vec2::ZERO, 0.0);
            self.islands[island as usize].push(slot);
            world.set_awake(slot, false);
        }
    }

    pub(super) fn hash_into(&self, world: &World, hasher: &mut StableHasher) {
        for record in
            self.records.slots().iter().filter_map(|&slot| self.get(world, self.records[slot].id))
        {
            hasher.write_vec2(record.body.velocity);
            hasher.write_vec2(vec2(record.body.spin, 0.0));
        }
    }

    fn add_to_awake(&mut self, world: &mut World, slot: u32) {
        let record = &mut self.records[slot];
        (record.state, record.sleep_time) = (SleepState::Idle, 0.0);
        let is_moving = record.body.velocity != Vec2::ZERO || record.body.spin != 0.0;
        if world.is_active(record.id)
            && (record.is_dynamic() || record.body.kind == BodyKind::Kinematic && is_moving)
        {
            record.state = SleepState::Awake(self.awake.len() as u32);
            self.awake.push(slot);
            if record.is_dynamic() {
                world.set_awake(slot, true);
            }
        }
    }
}
