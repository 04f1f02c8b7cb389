//! The physics manager: its parts, and the order of its step.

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

/// Islands are looked for once in this many steps.
const ISLAND_INTERVAL: u64 = 8;

/// Moves the bodies and finds their contacts, through the same quadtree that culls the sprites.
///
/// A game works it through the methods of [`GameManager`](crate::GameManager).
pub struct PhysicsManager {
    pub(super) gravity: Vec2,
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
    /// Places among the awake bodies of those that are swept after the rest have moved.
    fast_bodies: Vec<usize>,
    steps: u64,
    /// Time spent here. It is only ever reported.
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

    /// How many pairs the broadphase found when it last ran. A step leaves out those that both rest.
    pub fn pair_count(&self) -> usize {
        self.pair_count
    }

    /// How many bodies the last step left awake.
    pub fn awake_count(&self) -> usize {
        self.bodies.awake.len()
    }

    /// How many contacts the last step looked at. Those between sleeping things are not among them.
    pub fn contact_count(&self) -> usize {
        self.contacts.active.len()
    }

    /// Goes on numbering joints where `other` has got to, so that no id means one in both.
    pub(crate) fn continue_ids_from(&mut self, other: &Self) {
        self.joints.last_serial = self.joints.last_serial.max(other.joints.last_serial);
    }

    pub(crate) fn events(&self) -> &[ContactEvent] {
        &self.events.list
    }

    /// Visits every two colliders of different objects whose bounds touch.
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
        let (start, upkeep) = (Instant::now(), world.index.update_time);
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
        self.time_spent += start.elapsed().saturating_sub(world.index.update_time - upkeep);
    }

    /// Lists the points of contact for the debug overlay, or with `shown` false, none.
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

    /// Takes in what the game has done to objects that have bodies.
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

    /// Finds the contacts. An island that this wakes needs its own in the same step, so it repeats.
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

    /// Keeps the pairs that can make a contact, and hands the crowd its own.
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
        let (parts, bodies) = (&world.shapes, &self.bodies);
        let is_sensor = |key| parts.shape(key).def.role == ShapeRole::Sensor;
        let dynamic = |key| {
            bodies.records.get(parts.id(key).object.slot()).is_some_and(BodyRecord::is_dynamic)
        };
        self.pairs.retain(|&[a, b]| {
            parts.lane(a) == Some(Lane::Bodies)
                || [a, b].into_iter().any(|key| is_sensor(key) || dynamic(key))
        });
    }

    /// Writes the solver's results to the world.
    fn finalize_bodies(&mut self, world: &mut World, dt: f32) {
        puffin::profile_scope!("move bodies");
        for place in 0..self.bodies.awake.len() {
            let (record, outcome) = (
                &mut self.bodies.records[self.bodies.awake[place]],
                self.solver.solved_body(place),
            );
            (record.force, record.torque) = (Vec2::ZERO, 0.0);
            let SolvedBody { center, translation: shift, rotation: turn, velocity, spin } = outcome;
            if !(vec_in_range(center + shift)
                && vec_in_range(velocity)
                && is_in_range(turn)
                && is_in_range(spin))
            {
                (record.body.velocity, record.body.spin) = (Vec2::ZERO, 0.0);
                world.warn_rejected(record.id, format_args!("the motion that physics found for it, which is out of range; it was stopped"));
                continue;
            }
            (record.body.velocity, record.body.spin) = (velocity, spin);

            let under = |most: f32, linear: Vec2, angular: f32| {
                linear.length() + angular.abs() * record.mass.max_extent < most
            };
            // Being pushed out of an overlap moves a body without giving it speed.
            let slow = record.body.can_sleep
                && under(SLEEP_THRESHOLD, velocity, spin)
                && under(2.0 * SLEEP_THRESHOLD * dt, shift, turn);
            record.sleep_time = if slow { record.sleep_time + dt } else { 0.0 };
            match is_fast(record, shift) {
                true => self.fast_bodies.push(place),
                false => write_transform(world, record, &outcome, 1.0, dt),
            }
        }
        let record = |place: usize| &self.bodies.records[self.bodies.awake[place]];
        for bullets in [false, true] {
            for &place in
                self.fast_bodies.iter().filter(|&&place| record(place).body.bullet == bullets)
            {
                let outcome = self.solver.solved_body(place);
                let share = time_of_impact(world, &self.bodies, record(place), outcome.translation);
                write_transform(world, record(place), &outcome, share, dt);
            }
        }
        self.fast_bodies.clear();
    }
}

/// Moves a body's object by `share` of what the solver found.
#[inline(always)]
fn write_transform(
    world: &mut World,
    record: &BodyRecord,
    outcome: &SolvedBody,
    share: f32,
    dt: f32,
) {
    let slot = record.id.slot();
    let rotation = match (world.transform(slot).rotation, outcome.rotation) {
        (rotation, 0.0) => rotation,
        (rotation, turn) => wrap_angle(rotation + turn * share),
    };
    let offset = if record.mass.local_center == Vec2::ZERO {
        Vec2::ZERO
    } else {
        direction(rotation).rotate(record.mass.local_center)
    };
    world.set_body_transform(
        slot,
        outcome.center + outcome.translation * share - offset,
        rotation,
        record.speculative_motion(dt),
    );
}
