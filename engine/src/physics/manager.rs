//! The physics state of one scene.

use std::time::Duration;

use web_time::Instant;

use super::bodies::{BodyRecord, BodySet, MassData};
use super::contacts::{ContactResponse, ContactSet};
use super::continuous::{is_fast, time_of_impact};
use super::crowd::CrowdSolver;
use super::events::{ContactEvent, ContactEvents};
use super::islands::{IslandBuilder, SLEEP_THRESHOLD};
use super::joints::JointSet;
use super::pairs::ColliderPairs;
use super::solver::{SolvedBody, Solver, StepContext};
use super::{Broadphase, mover};
use crate::base::cloning::clone_in_place;
use crate::base::hash::StableHasher;
use crate::base::macros::opaque_debug;
use crate::base::math::{Vec2, direction, is_in_range, vec_in_range, vec2, wrap_angle};
use crate::quadtree::{Lane, PairSearch};
use crate::world::{ColliderId, ShapeRole, World};

/// The number of steps between searches for islands that can sleep.
const ISLAND_INTERVAL: u64 = 8;

/// Moves the bodies and finds their contacts, through the same quadtree that culls the sprites.
///
/// A game controls it through the methods of [`GameManager`](crate::GameManager).
pub struct PhysicsManager {
    pub(super) gravity: Vec2,
    /// Multiplies the number of sub-steps.
    pub(crate) precision: u32,
    pub(super) bodies: BodySet,
    pub(super) joints: JointSet,
    contacts: ContactSet,
    events: ContactEvents,
    solver: Solver,
    islands: IslandBuilder,
    crowd: CrowdSolver,
    collider_pairs: ColliderPairs,
    pair_search: PairSearch,
    pairs: Vec<[u32; 2]>,
    pair_count: usize,
    /// The indices, among the awake bodies, of those that need continuous collision in this step.
    fast_bodies: Vec<usize>,
    steps: u64,
    /// Wall time spent in physics. It is only reported, and never affects the simulation.
    pub(crate) time_spent: Duration,
}

opaque_debug!(PhysicsManager);

clone_in_place!(PhysicsManager {
    gravity, precision, bodies, joints, contacts, events, solver, crowd, collider_pairs, pair_count,
    steps
} scratch {
    islands, pair_search, pairs, fast_bodies, time_spent
});

impl PhysicsManager {
    pub(crate) fn new() -> Self {
        Self {
            gravity: vec2(0.0, 980.0),
            precision: 1,
            bodies: BodySet::default(),
            joints: JointSet::default(),
            contacts: ContactSet::default(),
            events: ContactEvents::default(),
            solver: Solver::default(),
            islands: IslandBuilder::default(),
            crowd: CrowdSolver::default(),
            collider_pairs: ColliderPairs::default(),
            pair_search: PairSearch::default(),
            pairs: Vec::new(),
            pair_count: 0,
            fast_bodies: Vec::new(),
            steps: 0,
            time_spent: Duration::ZERO,
        }
    }

    /// How many pairs the broadphase found when it last ran. A step leaves out pairs in which both
    /// colliders rest.
    pub fn pair_count(&self) -> usize {
        self.pair_count
    }

    /// How many bodies the last step left awake.
    pub fn awake_count(&self) -> usize {
        self.bodies.awake.len()
    }

    /// How many contacts the last step processed, not counting sleeping ones.
    pub fn contact_count(&self) -> usize {
        self.contacts.active.len()
    }

    /// Continues joint ids after those of `other`, so that no id is valid in both.
    pub(crate) fn continue_ids_from(&mut self, other: &Self) {
        self.joints.last_serial = self.joints.last_serial.max(other.joints.last_serial);
    }

    pub(crate) fn events(&self) -> &[ContactEvent] {
        &self.events.list
    }

    /// Visits every pair of colliders of different objects whose bounds touch.
    pub(crate) fn visit_pairs(
        &mut self,
        world: &mut World,
        broadphase: Broadphase,
        mut visit: impl FnMut(ColliderId, ColliderId),
    ) {
        let start = Instant::now();
        let pairs = {
            puffin::profile_scope!("broadphase");
            self.collider_pairs.find(world, broadphase)
        };
        self.time_spent += start.elapsed();
        self.pair_count = pairs.inspect(|&[a, b]| visit(a, b)).count();
    }

    pub(crate) fn step(&mut self, world: &mut World, broadphase: Broadphase, dt: f32) {
        self.events.list.clear();
        if dt == 0.0 {
            return;
        }
        self.sync_dirty_bodies(world);
        let any_bodies = !self.bodies.records.slots().is_empty();
        if !any_bodies
            && world.shapes.sensor_count + world.shapes.crowd.count == 0
            && self.contacts.is_empty()
        {
            world.shapes.clear_dirty();
            self.crowd.clear();
            return mover::carry_riders(world, &self.bodies);
        }
        puffin::profile_scope!("physics");
        let (start, index_time) = (Instant::now(), world.index.update_time);
        self.steps += 1;
        self.collide(world, broadphase, dt);
        let (bodies, contacts, joints) =
            (&self.bodies, &mut self.contacts.active[..], &mut self.joints);
        self.solver.solve(StepContext {
            world,
            bodies,
            contacts,
            joints,
            gravity: self.gravity,
            dt,
            precision: self.precision,
        });
        self.contacts.report_begin_events(world, &mut self.events);
        self.events.merge_by_collider();
        world.shapes.clear_dirty();
        self.finalize_bodies(world, dt);
        if self.steps.is_multiple_of(ISLAND_INTERVAL) {
            let touching = self
                .contacts
                .active
                .iter()
                .filter(|contact| contact.response == ContactResponse::Solve);
            self.islands.sleep_resting_islands(
                world,
                &mut self.bodies,
                touching.map(|contact| contact.solver_indices).chain(self.solver.joint_links()),
            );
        }
        self.crowd.separate(world);
        mover::carry_riders(world, &self.bodies);
        self.time_spent += start.elapsed().saturating_sub(world.index.update_time - index_time);
    }

    /// Replaces the contact points that the debug overlay draws. Unless `shown`, it only clears
    /// them.
    pub(crate) fn write_debug_contacts(&self, world: &mut World, shown: bool) {
        world.debug_contacts.clear();
        for manifold in self
            .contacts
            .active
            .iter()
            .take_while(|_| shown)
            .filter(|contact| contact.response == ContactResponse::Solve)
            .map(|contact| &contact.manifold)
        {
            world
                .debug_contacts
                .extend(manifold.points().iter().map(|at| [at.point, manifold.normal]));
        }
    }

    pub(crate) fn hash_into(&self, world: &World, hasher: &mut StableHasher) {
        self.bodies.hash_into(world, hasher);
    }

    /// Updates the bodies whose objects the game has moved, reshaped, disabled or destroyed.
    pub(super) fn sync_dirty_bodies(&mut self, world: &mut World) {
        while let Some(id) = world.pop_dirty_body() {
            let slot = id.slot();
            if self.bodies.records.get(slot).is_none_or(|record| record.id != id) {
                continue;
            }
            self.joints.wake_connected(world, &mut self.bodies, slot);
            if world.slot_of(id).is_none() {
                self.destroy_body(world, slot);
                continue;
            }
            self.bodies.records[slot].mass = MassData::compute(world, slot);
            if world.is_active(id) {
                self.bodies.wake(world, slot);
            } else {
                self.bodies.make_idle(world, slot);
                world.set_awake(slot, false);
            }
        }
    }

    /// Drops a body and its joints.
    pub(super) fn destroy_body(&mut self, world: &mut World, slot: u32) {
        for joint in std::mem::take(&mut self.bodies.records[slot].joints) {
            self.joints.remove(world, &mut self.bodies, joint);
        }
        self.bodies.make_idle(world, slot);
        self.bodies.records.remove(slot);
    }

    /// Runs the broadphase and the narrowphase. It repeats while that wakes an island, whose own
    /// contacts are needed in the same step.
    fn collide(&mut self, world: &mut World, broadphase: Broadphase, dt: f32) {
        loop {
            self.update_pairs(world, broadphase);
            puffin::profile_scope!("narrowphase");
            self.contacts.update(world, &self.bodies, &mut self.pairs, &mut self.events, dt);
            let woken = self
                .contacts
                .to_wake
                .drain(..)
                .filter(|&slot| self.bodies.wake(world, slot))
                .count();
            if woken == 0 {
                return self.contacts.skip_ghost_contacts();
            }
        }
    }

    /// Finds the candidate pairs, passes crowd pairs to the crowd solver, and keeps those that
    /// involve a dynamic body or a sensor.
    fn update_pairs(&mut self, world: &World, broadphase: Broadphase) {
        puffin::profile_scope!("broadphase");
        self.pairs.clear();
        broadphase.moving_pairs(world, &mut self.pair_search, &mut self.pairs);
        self.pair_count = self.pairs.len();
        broadphase.resting_pairs_of(
            world,
            world.shapes.dirty(),
            |key| !world.shapes.is_unchanged(key),
            &mut self.pairs,
        );
        self.crowd.take_pairs(world, &self.bodies, &mut self.pairs);
        let (shapes, bodies) = (&world.shapes, &self.bodies);
        let is_sensor = |key| shapes.shape(key).def.role == ShapeRole::Sensor;
        let dynamic = |key| {
            bodies.records.get(shapes.id(key).object.slot()).is_some_and(BodyRecord::is_dynamic)
        };
        self.pairs.retain(|&[a, b]| {
            shapes.lane(a) == Some(Lane::Bodies)
                || [a, b].into_iter().any(|key| is_sensor(key) || dynamic(key))
        });
    }

    /// Writes the solver's results to the world. Fast bodies move after the rest, and bullets last,
    /// so that each is cast against final positions.
    fn finalize_bodies(&mut self, world: &mut World, dt: f32) {
        puffin::profile_scope!("move bodies");
        for index in 0..self.bodies.awake.len() {
            let (record, solved) = (
                &mut self.bodies.records[self.bodies.awake[index]],
                self.solver.solved_body(index),
            );
            (record.force, record.torque) = (Vec2::ZERO, 0.0);
            let SolvedBody { center, translation, rotation, velocity, spin } = solved;
            if !(vec_in_range(center + translation)
                && vec_in_range(velocity)
                && is_in_range(rotation)
                && is_in_range(spin))
            {
                (record.body.velocity, record.body.spin) = (Vec2::ZERO, 0.0);
                world.warn_rejected(record.id, format_args!("the motion that physics found for it, which is out of range; it was stopped"));
                continue;
            }
            (record.body.velocity, record.body.spin) = (velocity, spin);

            let is_below = |limit: f32, linear: Vec2, angular: f32| {
                linear.length() + angular.abs() * record.mass.max_extent < limit
            };
            // Being pushed out of an overlap moves a body without giving it speed.
            let slow = record.body.can_sleep
                && is_below(SLEEP_THRESHOLD, velocity, spin)
                && is_below(2.0 * SLEEP_THRESHOLD * dt, translation, rotation);
            record.sleep_time = if slow { record.sleep_time + dt } else { 0.0 };
            match is_fast(record, translation) {
                true => self.fast_bodies.push(index),
                false => write_transform(world, record, &solved, 1.0, dt),
            }
        }
        let record = |index: usize| &self.bodies.records[self.bodies.awake[index]];
        for bullets in [false, true] {
            for &index in
                self.fast_bodies.iter().filter(|&&index| record(index).body.bullet == bullets)
            {
                let solved = self.solver.solved_body(index);
                let fraction =
                    time_of_impact(world, &self.bodies, record(index), solved.translation);
                write_transform(world, record(index), &solved, fraction, dt);
            }
        }
        self.fast_bodies.clear();
    }
}

/// Moves a body's object by `fraction` of the solved motion.
#[inline(always)]
fn write_transform(
    world: &mut World,
    record: &BodyRecord,
    solved: &SolvedBody,
    fraction: f32,
    dt: f32,
) {
    let slot = record.id.slot();
    let rotation = match (world.transform(slot).rotation, solved.rotation) {
        (rotation, 0.0) => rotation,
        (rotation, turn) => wrap_angle(rotation + turn * fraction),
    };
    let offset = if record.mass.local_center == Vec2::ZERO {
        Vec2::ZERO
    } else {
        direction(rotation).rotate(record.mass.local_center)
    };
    world.set_body_transform(
        slot,
        solved.center + solved.translation * fraction - offset,
        rotation,
        record.speculative_motion(dt),
    );
}
