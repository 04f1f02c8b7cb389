//! Spawners, which make objects around the activators and destroy those that are left behind.

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Object;
use crate::api::GameManager;
use crate::base::error::{InvalidValue, Result};
use crate::base::macros::opaque_debug;
use crate::base::math::{Circle, TIME_EPSILON, Vec2, is_in_range};
use crate::world::ObjectId;

/// How many of a spawner's objects are looked at in a step, to see whether they are gone or left behind.
const CHECKED_PER_STEP: usize = 128;

type SpawnFn = Arc<dyn Fn(Vec2, &mut GameManager) -> Option<Object> + Send + Sync>;

/// Makes objects in a ring around each [`Activator`](crate::Activator), and destroys those that are left far behind.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// game.spawn(Object::new().activator(Activator::new(400.0, 800.0)));
/// let wolves = Spawner::new(400.0..600.0, |at, _| Some(Object::at(at).sleepy()));
/// let wolves = game.add_spawner(wolves.every(0.1).cap(20).density(3, 150.0))?;
/// (0..600).for_each(|_| game.step());
/// assert_eq!(game.spawned_count(wolves), 20);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Spawner {
    make: SpawnFn,
    ring: Range<f32>,
    every: f32,
    cap: usize,
    density: Option<(usize, f32)>,
    remove_beyond: f32,
}

opaque_debug!(Spawner);

impl Spawner {
    /// Offers `make` points at a distance within `ring`, and no nearer to any activator. It can turn one down.
    pub fn new(
        ring: Range<f32>,
        make: impl Fn(Vec2, &mut GameManager) -> Option<Object> + Send + Sync + 'static,
    ) -> Self {
        Self {
            make: Arc::new(make),
            remove_beyond: ring.end * 1.5,
            ring,
            every: 1.0,
            cap: 100,
            density: None,
        }
    }

    /// Sets the seconds from one try to the next, at least 0.001. The default is 1.
    pub fn every(self, seconds: f32) -> Self {
        Self { every: seconds, ..self }
    }

    /// Sets the most of its objects that are alive at once. The default is 100.
    pub fn cap(self, cap: usize) -> Self {
        Self { cap, ..self }
    }

    /// Passes over a point that has `most` of its objects within `radius` already.
    pub fn density(self, most: usize, radius: f32) -> Self {
        Self { density: Some((most, radius)), ..self }
    }

    /// Sets how far from every activator its objects are destroyed. It may be infinite. The default is 1.5 times the ring's end.
    pub fn remove_beyond(self, distance: f32) -> Self {
        Self { remove_beyond: distance, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        Err(InvalidValue(match () {
            () if !(is_in_range(self.ring.end)
                && (0.0..=self.ring.end).contains(&self.ring.start)) =>
            {
                "its ring's distances must be finite, in order, and not negative"
            }
            () if !(1e-3..).contains(&self.every) => {
                "its tries must be at least 0.001 seconds apart"
            }
            () if !(self.ring.end..).contains(&self.remove_beyond) => {
                "it would remove its objects within its ring"
            }
            () if self
                .density
                .is_some_and(|(_, radius)| !(is_in_range(radius) && radius >= 0.0)) =>
            {
                "its density's radius must be finite, and not negative"
            }
            () => return Ok(()),
        }))
    }
}

/// A handle to a spawner of the scene that added it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpawnerId(pub(crate) u64);

/// The component of what a spawner has made: how many spawners its scene had added before that one.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct SpawnedBy(usize);

#[derive(Clone)]
struct SpawnerState {
    id: SpawnerId,
    spawner: Spawner,
    /// Some may be gone. It is `None` until those of a saved world have been looked for.
    members: Option<Vec<ObjectId>>,
    cursor: usize,
    /// Seconds since the last try.
    since_last_try: f64,
}

/// One that has been removed leaves a gap, so that the others keep their numbers.
#[derive(Clone, Default)]
pub(crate) struct Spawners(Vec<Option<SpawnerState>>);

impl Spawners {
    pub(crate) fn add(&mut self, id: SpawnerId, spawner: Spawner) {
        self.0.push(Some(SpawnerState {
            id,
            spawner,
            members: None,
            cursor: 0,
            since_last_try: 0.0,
        }));
    }

    pub(crate) fn remove(&mut self, id: SpawnerId) {
        self.0.iter_mut().for_each(|state| _ = state.take_if(|state| state.id == id));
    }

    /// The objects that a spawner has made. Some may be gone.
    pub(crate) fn members(&self, id: SpawnerId) -> impl Iterator<Item = ObjectId> {
        let own = self.0.iter().flatten().filter(move |state| state.id == id);
        own.flat_map(|state| state.members.iter().flatten().copied())
    }

    pub(crate) fn run(game: &mut GameManager) {
        if game.sim.scene.spawners.0.is_empty() {
            return;
        }
        puffin::profile_scope!("spawners");
        for number in 0..game.sim.scene.spawners.0.len() {
            let Some(state) = &mut game.sim.scene.spawners.0[number] else { continue };
            // `make` may change the list, so this works on a copy.
            let mut copy = SpawnerState { members: take(&mut state.members), ..state.clone() };
            copy.step(SpawnedBy(number), game);
            game.sim.scene.spawners.0[number]
                .iter_mut()
                .for_each(|state| std::mem::swap(state, &mut copy));
        }
    }

    /// Drops what it knows of objects, since a saved world has taken their place.
    pub(crate) fn forget_objects(&mut self) {
        self.0.iter_mut().flatten().for_each(|state| state.members = None);
    }
}

impl SpawnerState {
    fn step(&mut self, tag: SpawnedBy, game: &mut GameManager) {
        let is_own = |&id: &ObjectId| game.get(id) == Some(&tag);
        let members = self
            .members
            .get_or_insert_with(|| game.ids::<SpawnedBy>().into_iter().filter(is_own).collect());
        for _ in 0..members.len().min(CHECKED_PER_STEP) {
            self.cursor =
                self.cursor.min(members.len()).checked_sub(1).unwrap_or(members.len() - 1);
            let is_behind = |at| {
                nearest_activator(game, at).is_some_and(|far| far > self.spawner.remove_beyond)
            };
            if game.position(members[self.cursor]).is_none_or(is_behind) {
                game.destroy(members.swap_remove(self.cursor));
            }
        }
        self.since_last_try += f64::from(game.dt());
        while self.since_last_try + TIME_EPSILON >= f64::from(self.spawner.every) {
            self.since_last_try -= f64::from(self.spawner.every);
            if members.len() < self.spawner.cap
                && let Some(object) = find_spawn_point(&self.spawner, tag, game)
                    .and_then(|at| (self.spawner.make)(at, game))
            {
                members.push(game.spawn(object.with(tag)));
            }
        }
    }
}

fn find_spawn_point(
    Spawner { ring, density, .. }: &Spawner,
    tag: SpawnedBy,
    game: &mut GameManager,
) -> Option<Vec2> {
    let chosen = game.sim.rng.below(game.sim.scene.world.activator_positions().count() as u32);
    let around = game.sim.scene.world.activator_positions().nth(chosen as usize)?;
    let distance = game.sim.rng.range(ring.start * ring.start..ring.end * ring.end).sqrt();
    let at = around + game.sim.rng.direction() * distance;
    let is_crowded = |(most, radius)| {
        let mut count = 0;
        game.for_each_in_bounds(Circle::new(at, radius).bounds(), |id| {
            let is_near = game.position(id).is_some_and(|other| other.distance(at) <= radius);
            count += usize::from(is_near && game.get(id) == Some(&tag));
        });
        count >= most
    };
    let too_near_another_activator = game
        .sim
        .scene
        .world
        .activator_positions()
        .any(|other| other != around && other.distance(at) < ring.start);
    (!too_near_another_activator && !density.is_some_and(is_crowded)).then_some(at)
}

fn nearest_activator(game: &GameManager, at: Vec2) -> Option<f32> {
    game.sim
        .scene
        .world
        .activator_positions()
        .map(|activator| activator.distance(at))
        .reduce(f32::min)
}
