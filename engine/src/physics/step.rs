//! One physics step: collide, solve, sweep, move the bodies, sleep, and separate crowds.

use web_time::Instant;

use super::Mover;
use super::character::carry_riders;
use super::collision::{Broadphase, ContactResponse, OwnedShape};
use super::continuous::{Leads, SolvedScene, report_crossed_sensors};
use super::manager::PhysicsManager;
use super::solver::StepContext;
use crate::quadtree::Lane;
use crate::world::World;

/// The number of steps between searches for islands that can sleep, and between looks at the loads of contacts.
const ISLAND_INTERVAL: u64 = 8;

impl PhysicsManager {
    /// Advances the scene by `dt` seconds.
    pub(crate) fn step(&mut self, world: &mut World, broadphase: Broadphase, dt: f32) {
        self.events.missed.keep(world, &self.events.list);
        self.events.index.clear();
        self.events.backlog.push_step(&mut self.events.list, world.backlog_steps());
        if dt == 0.0 {
            return;
        }
        self.sync_dirty_bodies(world);
        self.wall_moves.push_movers(world, &self.bodies);
        self.sustained_forces.apply(world, &mut self.bodies, dt);
        if self.bodies.records.slots().is_empty()
            && world.shapes.sensor_count + world.shapes.crowd.count == 0
            && self.contacts.is_empty()
            && self.events.unconfirmed.is_empty()
        {
            world.shapes.clear_dirty();
            self.crowd.clear();
            return self.move_movers(world);
        }
        puffin::profile_scope!("physics");
        let (start, index_time) = (Instant::now(), world.index.update_time);
        let just_loaded = self.events.unconfirmed.iter().any(|event| !event.sensor);
        self.steps += 1;
        self.predict(world, dt);
        self.collide(world, broadphase, dt);
        self.solve(world, dt);
        self.report_events(world);
        self.leads.retract(world);
        world.shapes.clear_dirty();
        self.write_bodies(world, dt);
        self.break_joints(world);
        if self.steps.is_multiple_of(ISLAND_INTERVAL) {
            let touching = self
                .contacts
                .active
                .iter()
                .filter(|contact| contact.response == ContactResponse::Solve);
            let links =
                touching.map(|contact| contact.solver_indices).chain(self.solver.joint_links());
            self.islands.sleep_resting_islands(world, &mut self.bodies, links);
        }
        if just_loaded {
            self.wake_parted(world);
        }
        world.without_logging(|world| self.crowd.separate(world));
        self.move_movers(world);
        self.time_spent += start.elapsed().saturating_sub(world.index.update_time - index_time);
    }

    /// Makes all that has moved so far not be swept.
    pub(super) fn forget_moves(&self, world: &mut World) {
        world.clear_moves(
            !self.bodies.records.slots().is_empty() || world.count_with::<Mover>() > 0,
        );
    }

    /// Makes the shapes' entries cover their motion in this step, and gathers what the narrowphase and the solver read of each body.
    /// It is one pass, since the records of a large scene do not stay in the cache.
    fn predict(&mut self, world: &mut World, dt: f32) {
        puffin::profile_scope!("predict");
        self.contacts.lone.clear(world);
        self.solver.clear();
        for &slot in &self.bodies.awake {
            let record = &mut self.bodies.records[slot];
            Leads::predict(world, record, dt);
            self.contacts.lone.add(world, record);
            self.solver.add_body(record, self.gravity, dt);
        }
        self.leads.trail_moved(world, &self.bodies);
    }

    fn solve(&mut self, world: &mut World, dt: f32) {
        self.riders.add_weights(world, &self.bodies, &mut self.contacts);
        self.solver.solve(StepContext {
            world,
            bodies: &mut self.bodies,
            contacts: &mut self.contacts.active,
            guests: &self.contacts.guests,
            joints: &self.joints,
            gravity: self.gravity,
            dt,
            precision: self.precision as u8,
            weighs_loads: self.steps % ISLAND_INTERVAL == ISLAND_INTERVAL / 2,
        });
        self.sweeps.run(world, &self.bodies, &self.solver, &self.contacts);
        self.solver.store_joints(&mut self.joints, |index| {
            self.sweeps.displacement(&self.solver, index).rotation
        });
    }

    fn report_events(&mut self, world: &mut World) {
        self.contacts.report_begin_events(world, &mut self.events);
        let scene = SolvedScene { world, bodies: &self.bodies, solver: &self.solver };
        report_crossed_sensors(scene, &self.sweeps, &mut self.contacts, &mut self.events);
        self.events.merge_by_collider();
        self.events.missed.notify(world, &self.events.list);
    }

    /// Pushes and carries the movers by this step's moves. That begins the next step's log.
    fn move_movers(&mut self, world: &mut World) {
        self.wall_moves.collect(world);
        self.forget_moves(world);
        world.mark_strides_swept();
        self.wall_moves.push_collected(world, &self.bodies);
        carry_riders(world, &self.bodies);
        self.wall_moves.push_movers(world, &self.bodies);
    }

    /// Wakes the bodies whose contacts have ended in this step, since they may have slept on them.
    fn wake_parted(&mut self, world: &mut World) {
        let ends = self.events.list.iter().filter(|event| !event.began && !event.sensor);
        for id in ends.flat_map(|event| [event.a.object, event.b.object]) {
            if let Some(owner) =
                self.body_of(world, id).filter(|&owner| self.is_asleep(world, owner))
            {
                self.bodies.wake(world, owner.slot());
            }
        }
    }

    /// Runs the broadphase and the narrowphase. It repeats while that wakes an island, whose own
    /// contacts are needed in the same step.
    fn collide(&mut self, world: &mut World, broadphase: Broadphase, dt: f32) {
        self.update_pairs(world, broadphase);
        self.crowd.stop_at_walls(world, &self.bodies, &mut self.leads);
        loop {
            let awake = self.bodies.awake.len();
            {
                puffin::profile_scope!("narrowphase");
                self.contacts.update(world, &self.bodies, &mut self.pairs, &mut self.events, dt);
                self.contacts.to_wake.drain(..).for_each(|slot| _ = self.bodies.wake(world, slot));
            }
            if self.bodies.awake.len() == awake {
                break;
            }
            for woken in self.bodies.awake[awake..].iter().map(|&slot| &self.bodies.records[slot]) {
                self.contacts.lone.add(world, woken);
                self.solver.add_body(woken, self.gravity, dt);
            }
            self.update_pairs(world, broadphase);
        }
        self.contacts.review.finish(&mut self.contacts.active);
        for wall in self.contacts.to_hasten.drain(..) {
            let mut next = Some(wall);
            while let Some(id) = next {
                world.hasten(id);
                next = world.parent(id);
            }
        }
    }

    /// Finds the candidate pairs, passes crowd pairs to the crowd solver, and keeps those that
    /// involve a dynamic body or a sensor.
    fn update_pairs(&mut self, world: &World, broadphase: Broadphase) {
        puffin::profile_scope!("broadphase");
        self.pairs.clear();
        let of_bodies = broadphase.moving_pairs(
            world,
            world.shapes.filters(),
            &mut self.pair_search,
            &mut self.pairs,
        );
        self.pair_count = self.pairs.len();
        broadphase.resting_pairs_of(
            world,
            world.shapes.dirty(),
            |key| !world.shapes.is_unchanged(key),
            &mut self.pairs,
        );
        self.crowd.take_pairs(world, &self.bodies, &mut self.pairs);
        let makes_contacts = |key| {
            let shape = OwnedShape::of(world, &self.bodies, key);
            shape.is_sensor() || shape.is_dynamic()
        };
        // The crowd's pairs have been taken from anywhere in the list.
        let unchecked = if world.shapes.crowd.count == 0 { of_bodies } else { 0 };
        let is_idle = |&mut [a, b]: &mut [u32; 2]| {
            !(world.shapes.lane(a) == Some(Lane::Bodies) || makes_contacts(a) || makes_contacts(b))
        };
        self.pairs.extract_if(unchecked.., is_idle).for_each(drop);
    }
}
