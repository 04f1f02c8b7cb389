//! One physics step: collide, solve, move the bodies, sleep, and separate crowds.

use web_time::Instant;

use super::character::carry_riders;
use super::collision::{
    Broadphase, ContactResponse, is_fast, report_crossed_sensors, time_of_impact,
};
use super::dynamics::{BodyRecord, SLEEP_THRESHOLD};
use super::manager::PhysicsManager;
use super::solver::{SolvedBody, StepContext};
use crate::base::math::{Vec2, direction, is_in_range, vec_in_range, wrap_angle};
use crate::quadtree::Lane;
use crate::world::{ShapeRole, World};

/// The number of steps between searches for islands that can sleep.
const ISLAND_INTERVAL: u64 = 8;

impl PhysicsManager {
    /// Advances the scene by `dt` seconds.
    pub(crate) fn step(&mut self, world: &mut World, broadphase: Broadphase, dt: f32) {
        self.events.missed.keep(world, &self.events.list);
        self.events.backlog.push_step(&mut self.events.list, world.backlog_steps());
        if dt == 0.0 {
            return;
        }
        self.sync_dirty_bodies(world);
        self.sustained_forces.apply(world, &mut self.bodies, dt);
        let just_loaded = !self.events.unconfirmed.is_empty();
        let any_bodies = !self.bodies.records.slots().is_empty();
        if !any_bodies
            && world.shapes.sensor_count + world.shapes.crowd.count == 0
            && self.contacts.is_empty()
            && !just_loaded
        {
            world.shapes.clear_dirty();
            world.mark_strides_swept();
            self.crowd.clear();
            return carry_riders(world, &self.bodies);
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
        report_crossed_sensors(world, &self.bodies, &mut self.events);
        world.mark_strides_swept();
        self.events.merge_by_collider();
        self.events.missed.notify(world, &self.events.list);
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
        if just_loaded {
            self.wake_parted(world);
        }
        self.crowd.separate(world);
        carry_riders(world, &self.bodies);
        self.time_spent += start.elapsed().saturating_sub(world.index.update_time - index_time);
    }

    /// Wakes the bodies whose contacts have ended in this step, since they may have slept on them.
    fn wake_parted(&mut self, world: &mut World) {
        let ends = self.events.list.iter().filter(|event| !event.began && !event.sensor);
        for id in ends.flat_map(|event| [event.a.object, event.b.object]) {
            if self.is_asleep(world, id) {
                self.bodies.wake(world, id.slot());
            }
        }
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
