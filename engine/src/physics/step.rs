//! One physics step: collide, solve, sweep, move the bodies, sleep, and separate crowds.

use std::mem::take;

use web_time::Instant;

use super::Mover;
use super::character::carry_riders;
use super::collision::{Broadphase, ContactResponse, ContactSet, OwnedShape};
use super::continuous::{MotionBoundsUpdater, SolvedScene, report_crossed_sensors};
use super::dynamics::BodySet;
use super::manager::PhysicsManager;
use super::solver::StepContext;
use crate::base::pool::WorkerPool;
use crate::quadtree::Lane;
use crate::world::World;

/// The number of steps between searches for islands that can sleep, and between looks at the loads of contacts.
const ISLAND_INTERVAL: u64 = 8;
/// With fewer awake bodies, or events, a part of the step is not worth handing to another thread.
const MIN_SHARED_BODIES: usize = 1024;
const MIN_SHARED_EVENTS: usize = 256;
/// A step is about a hundred short stages, and the threads pass the bodies between their caches after each. Two threads gain on
/// 5,000 bodies, and sixteen were slower than one on 10,000. So there are two, or one for each this many moving shapes.
const SHAPES_PER_THREAD: usize = 4096;

/// The part of a step that only a scene with colliders or bodies needs.
pub(super) type Advance = fn(&mut PhysicsManager, &mut World, Broadphase, &WorkerPool, f32);

impl PhysicsManager {
    /// Call this whenever the scene is given a collider, a tilemap, a body or a joint. A step reaches the solver only through the pointer
    /// that this sets, so the linker leaves it out of a game that has none, and the game's download is smaller.
    pub(crate) fn mark_used(&mut self) {
        self.advance = Some(Self::advance);
    }

    /// Advances the scene by `dt` seconds.
    pub(crate) fn step(
        &mut self,
        world: &mut World,
        broadphase: Broadphase,
        pool: &WorkerPool,
        dt: f32,
    ) {
        self.events.missed.keep(world, &self.events.list);
        self.events.index.clear();
        self.events.backlog.push_step(&mut self.events.list, world.backlog_steps());
        if dt == 0.0 {
            return;
        }
        if let Some(advance) = self.advance {
            return advance(self, world, broadphase, pool, dt);
        }
        debug_assert!(world.shapes.key_count() == 0 && self.bodies.records.slots().is_empty());
        self.forget_moves(world);
        world.mark_strides_swept();
    }

    fn advance(&mut self, world: &mut World, broadphase: Broadphase, pool: &WorkerPool, dt: f32) {
        self.sync_dirty_bodies(world);
        self.wall_moves.push_movers(world, &self.bodies);
        self.grounds.mark_shapes_dirty(world, world.shapes.dirty());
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
        let pool = &pool.limited_to((world.shapes.moving_keys().len() / SHAPES_PER_THREAD).max(2));
        self.predict(world, dt);
        self.collide(world, broadphase, pool, dt);
        self.solve(world, pool, dt);
        self.find_events(world);
        self.motion_bounds.reset_game_moves(world);
        world.shapes.clear_dirty();
        let mut events = take(&mut self.events);
        let is_shared = events.list.len() >= MIN_SHARED_EVENTS;
        pool.join(is_shared, || self.write_bodies(world, dt), || events.merge_by_collider());
        self.events = events;
        self.events.missed.notify(world, &self.events.list);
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

    /// Makes the shapes' entries cover their motion in this step.
    fn predict(&mut self, world: &mut World, dt: f32) {
        puffin::profile_scope!("predict");
        for &slot in &self.bodies.awake {
            MotionBoundsUpdater::predict(world, &mut self.bodies.records[slot], dt);
        }
        self.motion_bounds.extend_for_game_moves(world, &self.bodies);
    }

    fn solve(&mut self, world: &mut World, pool: &WorkerPool, dt: f32) {
        self.riders.add_weights(world, &self.bodies, &mut self.grounds, &mut self.contacts);
        self.solver.solve(StepContext {
            world,
            bodies: &mut self.bodies,
            contacts: &mut self.contacts.active,
            virtual_bodies: &self.contacts.found.virtual_bodies,
            joints: &self.joints,
            pool,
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

    fn find_events(&mut self, world: &mut World) {
        self.contacts.report_begin_events(world, &mut self.events);
        let scene = SolvedScene { world, bodies: &self.bodies, solver: &self.solver };
        report_crossed_sensors(scene, &self.sweeps, &mut self.contacts, &mut self.events);
    }

    /// Pushes and carries the movers by this step's moves. That begins the next step's log.
    fn move_movers(&mut self, world: &mut World) {
        self.wall_moves.collect(world);
        self.forget_moves(world);
        world.mark_strides_swept();
        self.wall_moves.push_collected(world, &self.bodies);
        carry_riders(world, &self.bodies, &mut self.grounds);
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
    fn collide(&mut self, world: &mut World, broadphase: Broadphase, pool: &WorkerPool, dt: f32) {
        self.contacts.lone.clear(world);
        self.solver.clear();
        self.gather_and_pair(world, 0, broadphase, pool, dt);
        self.crowd.stop_at_walls(world, &self.bodies, &mut self.motion_bounds);
        loop {
            let awake = self.bodies.awake.len();
            {
                puffin::profile_scope!("narrowphase");
                self.contacts.update(
                    (world, &self.bodies, pool),
                    &self.pairs,
                    &mut self.events,
                    dt,
                );
                self.contacts
                    .found
                    .to_wake
                    .drain(..)
                    .for_each(|slot| _ = self.bodies.wake(world, slot));
            }
            if self.bodies.awake.len() == awake {
                break;
            }
            self.gather_and_pair(world, awake, broadphase, pool, dt);
        }
        self.contacts.found.review.finish(&mut self.contacts.active);
        for wall in self.contacts.found.to_update.drain(..) {
            let mut next = Some(wall);
            while let Some(id) = next {
                world.request_update(id);
                next = world.parent(id);
            }
        }
    }

    /// Gathers what the narrowphase and the solver read of each awake body from `first` on, and meanwhile finds the pairs.
    fn gather_and_pair(
        &mut self,
        world: &World,
        first: usize,
        broadphase: Broadphase,
        pool: &WorkerPool,
        dt: f32,
    ) {
        let Self {
            bodies, contacts, solver, pairs, pair_search, pair_count, crowd, gravity, ..
        } = self;
        let (bodies, ContactSet { lone, sorter, .. }) = (&*bodies, contacts);
        let gather = || {
            puffin::profile_scope!("gather");
            for record in bodies.awake[first..].iter().map(|&slot| &bodies.records[slot]) {
                lone.add(world, record);
                solver.add_body(record, *gravity, dt);
            }
        };
        let find_pairs = || {
            puffin::profile_scope!("broadphase");
            pairs.clear();
            let of_bodies =
                broadphase.moving_pairs(world, world.shapes.filters(), (pair_search, pool), pairs);
            *pair_count = pairs.len();
            let is_changed = |key| !world.shapes.is_unchanged(key);
            broadphase.resting_pairs_of(world, world.shapes.dirty(), is_changed, pairs);
            crowd.take_pairs(world, bodies, pool, pairs);
            // The crowd's pairs have been taken from anywhere in the list.
            drop_idle_pairs(
                world,
                bodies,
                pairs,
                if world.shapes.crowd.count == 0 { of_bodies } else { 0 },
            );
            sorter.sort_shared(pairs, world.shapes.key_count(), pool);
        };
        // With more than two threads, it is quicker to have all of them find pairs.
        let is_shared = bodies.awake.len() - first >= MIN_SHARED_BODIES && pool.workers() == 2;
        pool.join(is_shared, gather, find_pairs);
    }
}

/// Of the pairs from `first` on, keeps those that involve a dynamic body or a sensor.
fn drop_idle_pairs(world: &World, bodies: &BodySet, pairs: &mut Vec<[u32; 2]>, first: usize) {
    let makes_contacts = |key| {
        let shape = OwnedShape::of(world, bodies, key);
        shape.is_sensor() || shape.is_dynamic()
    };
    let is_idle = |&mut [a, b]: &mut [u32; 2]| {
        !(world.shapes.lane(a) == Some(Lane::Bodies) || makes_contacts(a) || makes_contacts(b))
    };
    pairs.extract_if(first.., is_idle).for_each(drop);
}
