//! Filling the world around the activators, and clearing it behind them.

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Object, Rank, System};
use crate::api::GameManager;
use crate::base::error::{Error, InvalidValue, Result};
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

    fn validate(&self) -> Result<(), InvalidValue> {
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
pub struct SpawnerId(u64);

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
struct Spawners(Vec<Option<SpawnerState>>);

impl System for Spawners {
    const RANK: Rank = Rank::Spawners;

    fn run(game: &mut GameManager) {
        puffin::profile_scope!("spawners");
        for number in 0..game.system_mut::<Self>().0.len() {
            let Some(running) = &mut game.system_mut::<Self>().0[number] else { continue };
            // `make` may change the list, so this works on a copy.
            let mut copy = SpawnerState { members: take(&mut running.members), ..running.clone() };
            copy.step(SpawnedBy(number), game);
            game.system_mut::<Self>().0[number]
                .iter_mut()
                .for_each(|running| std::mem::swap(running, &mut copy));
        }
    }

    fn forget(&mut self) {
        self.0.iter_mut().flatten().for_each(|running| running.members = None);
    }
}

impl SpawnerState {
    fn step(&mut self, mark: SpawnedBy, game: &mut GameManager) {
        let is_own = |&id: &ObjectId| game.get(id) == Some(&mark);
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
                && let Some(object) = find_spawn_point(&self.spawner, mark, game)
                    .and_then(|at| (self.spawner.make)(at, game))
            {
                members.push(game.spawn(object.with(mark)));
            }
        }
    }
}

fn find_spawn_point(
    Spawner { ring, density, .. }: &Spawner,
    mark: SpawnedBy,
    game: &mut GameManager,
) -> Option<Vec2> {
    let chosen = game.rng.below(game.world.activator_positions().count() as u32);
    let around = game.world.activator_positions().nth(chosen as usize)?;
    let distance = game.rng.range(ring.start * ring.start..ring.end * ring.end).sqrt();
    let at = around + game.rng.direction() * distance;
    let is_crowded = |(most, radius)| {
        let mut count = 0;
        game.for_each_in_bounds(Circle::new(at, radius).bounds(), |id| {
            let is_near = game.position(id).is_some_and(|other| other.distance(at) <= radius);
            count += usize::from(is_near && game.get(id) == Some(&mark));
        });
        count >= most
    };
    let in_view = game
        .world
        .activator_positions()
        .any(|other| other != around && other.distance(at) < ring.start);
    (!in_view && !density.is_some_and(is_crowded)).then_some(at)
}

fn nearest_activator(game: &GameManager, at: Vec2) -> Option<f32> {
    game.world.activator_positions().map(|activator| activator.distance(at)).reduce(f32::min)
}

/// Spawners.
impl GameManager {
    /// Starts a spawner.
    ///
    /// # Errors
    ///
    /// If its numbers make no sense.
    pub fn add_spawner(&mut self, spawner: Spawner) -> Result<SpawnerId> {
        if let Err(fault) = spawner.validate() {
            return Err(Error::Invalid(format!("cannot add a spawner: {fault}")));
        }
        let id = SpawnerId(self.new_handle());
        self.system_mut::<Spawners>().0.push(Some(SpawnerState {
            id,
            spawner,
            members: None,
            cursor: 0,
            since_last_try: 0.0,
        }));
        Ok(id)
    }

    /// Ends a spawner. Its objects stay.
    pub fn remove_spawner(&mut self, id: SpawnerId) {
        self.system_mut::<Spawners>()
            .0
            .iter_mut()
            .for_each(|running| _ = running.take_if(|running| running.id == id));
    }

    /// How many of a spawner's objects are alive.
    pub fn spawned_count(&self, id: SpawnerId) -> usize {
        let all =
            self.system::<Spawners>().into_iter().flat_map(|spawners| spawners.0.iter().flatten());
        let members = all
            .filter(|running| running.id == id)
            .flat_map(|running| running.members.iter().flatten());
        members.filter(|&&member| self.is_alive(member)).count()
    }
}
