//! The physics manager: its parts, and the order of its step.

use std::time::Duration;

use web_time::Instant;

use super::bodies::{Bodies, Mass, Record};
use super::contacts::{Contacts, Duty};
use super::continuous::{free_share, is_fast};
use super::crowd::Crowd;
use super::events::{ContactEvent, Events};
use super::islands::{Islands, SLOW};
use super::joints::Joints;
use super::pairs::PairList;
use super::solver::{Outcome, Problem, Solver};
use super::{Broadphase, mover};
use crate::base::cloning::clone_in_place;
use crate::base::hash::StableHasher;
use crate::base::macros::opaque_debug;
use crate::base::math::{Vec2, are_sane, direction, is_sane, vec2, wrapped};
use crate::quadtree::{Lane, PairSearch};
use crate::world::{ColliderId, Role, World};

/// Islands are looked for once in this many steps.
const ISLANDS_EVERY: u64 = 8;

/// Moves the bodies and finds their contacts, through the same quadtree that culls the sprites.
///
/// A game works it through the methods of [`GameManager`](crate::GameManager).
pub struct PhysicsManager {
    pub(super) gravity: Vec2,
    pub(crate) precision: u32,
    pub(super) bodies: Bodies,
    pub(super) joints: Joints,
    contacts: Contacts,
    events: Events,
    solver: Solver,
    islands: Islands,
    crowd: Crowd,
    pair_list: PairList,
    search: PairSearch,
    pairs: Vec<[u32; 2]>,
    pair_count: usize,
    /// Places among the awake bodies of those that are swept after the rest have moved.
    fast: Vec<usize>,
    steps: u64,
    /// Time spent here. It is only ever reported.
    pub(crate) spent: Duration,
}

opaque_debug!(PhysicsManager);

clone_in_place!(PhysicsManager {
    gravity, precision, bodies, joints, contacts, events, solver, crowd, pair_list, pair_count,
    steps
} scratch {
    islands, search, pairs, fast, spent
});

impl PhysicsManager {
    pub(crate) fn new() -> Self {
        Self {
            gravity: vec2(0.0, 980.0),
            precision: 1,
            bodies: Bodies::default(),
            joints: Joints::default(),
            contacts: Contacts::default(),
            events: Events::default(),
            solver: Solver::default(),
            islands: Islands::default(),
            crowd: Crowd::default(),
            pair_list: PairList::default(),
            search: PairSearch::default(),
            pairs: Vec::new(),
            pair_count: 0,
            fast: Vec::new(),
            steps: 0,
            spent: Duration::ZERO,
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
    pub(crate) fn follow_on_from(&mut self, other: &Self) {
        self.joints.made = self.joints.made.max(other.joints.made);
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
            self.pair_list.find(world, broadphase)
        };
        self.spent += start.elapsed();
        self.pair_count = pairs.inspect(|&[a, b]| visit(a, b)).count();
    }

    pub(crate) fn step(&mut self, world: &mut World, broadphase: Broadphase, dt: f32) {
        self.events.list.clear();
        if dt == 0.0 {
            return;
        }
        self.catch_up(world);
        let any_bodies = !self.bodies.records.slots().is_empty();
        if !any_bodies
            && world.parts.sensors + world.parts.discs.count == 0
            && self.contacts.is_empty()
        {
            world.parts.acknowledge();
            self.crowd.forget();
            return mover::carry_riders(world, &self.bodies);
        }
        puffin::profile_scope!("physics");
        let (start, upkeep) = (Instant::now(), world.index.upkeep);
        self.steps += 1;
        self.collide(world, broadphase, dt);
        let (bodies, contacts, joints) =
            (&self.bodies, &mut self.contacts.active[..], &mut self.joints);
        self.solver.solve(Problem {
            world,
            bodies,
            contacts,
            joints,
            gravity: self.gravity,
            dt,
            precision: self.precision,
        });
        self.contacts.report_beginnings(world, &mut self.events);
        self.events.finish();
        world.parts.acknowledge();
        self.move_bodies(world, dt);
        if self.steps.is_multiple_of(ISLANDS_EVERY) {
            let touching =
                self.contacts.active.iter().filter(|contact| contact.duty == Duty::Solve);
            self.islands.sleep(
                world,
                &mut self.bodies,
                touching.map(|contact| contact.bodies).chain(self.solver.joined()),
            );
        }
        self.crowd.separate(world);
        mover::carry_riders(world, &self.bodies);
        self.spent += start.elapsed().saturating_sub(world.index.upkeep - upkeep);
    }

    /// Lists the points of contact for the debug overlay, or with `shown` false, none.
    pub(crate) fn mark_contacts(&self, world: &mut World, shown: bool) {
        world.contact_marks.clear();
        for manifold in self
            .contacts
            .active
            .iter()
            .take_while(|_| shown)
            .filter(|contact| contact.duty == Duty::Solve)
            .map(|contact| &contact.manifold)
        {
            world
                .contact_marks
                .extend(manifold.points().iter().map(|at| [at.point, manifold.normal]));
        }
    }

    pub(crate) fn hash_into(&self, world: &World, hasher: &mut StableHasher) {
        self.bodies.hash_into(world, hasher);
    }

    /// Takes in what the game has done to objects that have bodies.
    pub(super) fn catch_up(&mut self, world: &mut World) {
        while let Some(id) = world.pop_disturbed() {
            let slot = id.slot();
            if self.bodies.records.get(slot).is_none_or(|record| record.id != id) {
                continue;
            }
            self.joints.wake_partners(world, &mut self.bodies, slot);
            if world.slot_of(id).is_none() {
                self.forget(world, slot);
                continue;
            }
            self.bodies.records[slot].mass = Mass::of(world, slot);
            if world.is_lively(id) {
                self.bodies.wake(world, slot);
            } else {
                self.bodies.stop(world, slot);
                world.set_awake(slot, false);
            }
        }
    }

    /// Drops a body and its joints.
    pub(super) fn forget(&mut self, world: &mut World, slot: u32) {
        for joint in std::mem::take(&mut self.bodies.records[slot].joints) {
            self.joints.remove(world, &mut self.bodies, joint);
        }
        self.bodies.stop(world, slot);
        self.bodies.records.remove(slot);
    }

    /// Finds the contacts. An island that this wakes needs its own in the same step, so it repeats.
    fn collide(&mut self, world: &mut World, broadphase: Broadphase, dt: f32) {
        loop {
            self.find_candidates(world, broadphase);
            puffin::profile_scope!("narrowphase");
            self.contacts.update(world, &self.bodies, &mut self.pairs, &mut self.events, dt);
            let woken = self
                .contacts
                .to_wake
                .drain(..)
                .filter(|&slot| self.bodies.wake(world, slot))
                .count();
            if woken == 0 {
                return self.contacts.skip_seams();
            }
        }
    }

    /// Keeps the pairs that can make a contact, and hands the crowd its own.
    fn find_candidates(&mut self, world: &World, broadphase: Broadphase) {
        puffin::profile_scope!("broadphase");
        self.pairs.clear();
        broadphase.moving_pairs(world, &mut self.search, &mut self.pairs);
        self.pair_count = self.pairs.len();
        broadphase.resting_pairs_of(
            world,
            world.parts.stirred(),
            |key| !world.parts.is_settled(key),
            &mut self.pairs,
        );
        self.crowd.take_pairs(world, &self.bodies, &mut self.pairs);
        let (parts, bodies) = (&world.parts, &self.bodies);
        let is_sensor = |key| parts.part(key).traits.role == Role::Sensor;
        let dynamic =
            |key| bodies.records.get(parts.id(key).object.slot()).is_some_and(Record::is_dynamic);
        self.pairs.retain(|&[a, b]| {
            parts.lane(a) == Some(Lane::Bodies)
                || [a, b].into_iter().any(|key| is_sensor(key) || dynamic(key))
        });
    }

    /// Writes the solver's results to the world.
    fn move_bodies(&mut self, world: &mut World, dt: f32) {
        puffin::profile_scope!("move bodies");
        for place in 0..self.bodies.awake.len() {
            let (record, outcome) =
                (&mut self.bodies.records[self.bodies.awake[place]], self.solver.outcome(place));
            (record.force, record.torque) = (Vec2::ZERO, 0.0);
            let Outcome { center, shift, turn, velocity, spin } = outcome;
            if !(are_sane(center + shift) && are_sane(velocity) && is_sane(turn) && is_sane(spin)) {
                (record.body.velocity, record.body.spin) = (Vec2::ZERO, 0.0);
                world.refuse(record.id, format_args!("the motion that physics found for it, which is out of range; it was stopped"));
                continue;
            }
            (record.body.velocity, record.body.spin) = (velocity, spin);

            let under = |most: f32, linear: Vec2, angular: f32| {
                linear.length() + angular.abs() * record.mass.reach < most
            };
            // Being pushed out of an overlap moves a body without giving it speed.
            let slow = record.body.can_sleep
                && under(SLOW, velocity, spin)
                && under(2.0 * SLOW * dt, shift, turn);
            record.slow_for = if slow { record.slow_for + dt } else { 0.0 };
            match is_fast(record, shift) {
                true => self.fast.push(place),
                false => put(world, record, &outcome, 1.0, dt),
            }
        }
        let record = |place: usize| &self.bodies.records[self.bodies.awake[place]];
        for bullets in [false, true] {
            for &place in self.fast.iter().filter(|&&place| record(place).body.bullet == bullets) {
                let outcome = self.solver.outcome(place);
                let share = free_share(world, &self.bodies, record(place), outcome.shift);
                put(world, record(place), &outcome, share, dt);
            }
        }
        self.fast.clear();
    }
}

/// Moves a body's object by `share` of what the solver found.
#[inline(always)]
fn put(world: &mut World, record: &Record, outcome: &Outcome, share: f32, dt: f32) {
    let slot = record.id.slot();
    let rotation = match (world.pose(slot).rotation, outcome.turn) {
        (rotation, 0.0) => rotation,
        (rotation, turn) => wrapped(rotation + turn * share),
    };
    let offset = if record.mass.center == Vec2::ZERO {
        Vec2::ZERO
    } else {
        direction(rotation).rotate(record.mass.center)
    };
    world.place_body(
        slot,
        outcome.center + outcome.shift * share - offset,
        rotation,
        record.lead(dt),
    );
}
