//! Chunks of an endless world, made on other threads around the activators and dropped behind them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem::take;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Object;
use crate::api::GameManager;
use crate::base::error::{Error, Result};
use crate::base::jobs::Job;
use crate::base::macros::opaque_debug;
use crate::base::math::{IVec2, Rect, Rng, Vec2, hash_cell, is_in_range, ivec2};
use crate::world::ObjectId;

/// The steps between requesting a chunk and spawning it. The game waits for one that is late, so the
/// threads' speed changes nothing.
const GENERATION_STEPS: u64 = 15;
const MAX_CHUNKS: usize = 4096;
/// The plan is made afresh when an activator has gone this fraction of a chunk.
const REPLAN_FRACTION: f32 = 1.0 / 8.0;

/// One square of a [`Stream`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    /// Its column and row.
    pub cell: IVec2,
    /// What it covers of the world.
    pub bounds: Rect,
}

impl Chunk {
    /// Random numbers that depend only on `seed` and its cell, so that it comes back as it was.
    pub fn rng(&self, seed: u64) -> Rng {
        Rng::new(hash_cell(seed, self.cell.to_array().map(i64::from)))
    }
}

/// An endless world, of which only the chunks around the [`Activator`](crate::Activator)s exist.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// game.spawn(Object::new().activator(Activator::new(400.0, 800.0)));
/// let forest = game.add_stream(Stream::new(vec2(512.0, 512.0), |chunk| {
///     let (mut rng, room) = (chunk.rng(7), Rect::from_corners(Vec2::ZERO, chunk.bounds.size()));
///     (0..20).fold(Object::new(), |all, _| all.child(Object::at(rng.point_in(room))))
/// }))?;
/// assert!(game.chunk(forest, ivec2(-1, 0)).is_some());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Stream {
    generate: Arc<dyn Fn(Chunk) -> Object + Send + Sync>,
    size: Vec2,
    reach: f32,
    cap: usize,
    within: Option<Rect>,
}

opaque_debug!(Stream);

impl Stream {
    /// `generate` runs on another thread, and must depend on nothing but its chunk. Its object is put at the
    /// chunk's top left corner, and is destroyed with its descendants when the chunk is dropped.
    pub fn new(
        chunk_size: Vec2,
        generate: impl Fn(Chunk) -> Object + Send + Sync + 'static,
    ) -> Self {
        Self {
            generate: Arc::new(generate),
            size: chunk_size,
            reach: chunk_size.max_element() * 2.0,
            cap: 128,
            within: None,
        }
    }

    /// Sets how near to an activator a chunk is asked for. One within half of that is made at once, even if the
    /// game has to wait. The default is two chunks.
    pub fn reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Sets the most chunks that exist or are on their way, up to 4,096; the nearest are chosen. The default is 128.
    pub fn cap(self, cap: usize) -> Self {
        Self { cap, ..self }
    }

    /// Makes only the chunks whose middles are in `area`: one row of them, say.
    pub fn within(self, area: Rect) -> Self {
        Self { within: Some(area), ..self }
    }

    fn is_valid(&self) -> bool {
        let lengths = [self.size.x - 1.0, self.size.y - 1.0, self.reach];
        lengths.iter().all(|&length| is_in_range(length) && length >= 0.0) && self.cap <= MAX_CHUNKS
    }

    fn chunk(&self, cell: ChunkCell) -> Chunk {
        let min = IVec2::from(cell).as_vec2() * self.size;
        Chunk { cell: cell.into(), bounds: Rect { min, max: min + self.size } }
    }

    /// The cells around any of `centers`, each with its distance. A chunk is kept for half its size beyond the reach.
    fn cells_around(&self, centers: impl Iterator<Item = Vec2>) -> BTreeMap<ChunkCell, f32> {
        let (kept, mut near) = (self.reach + self.size.min_element() / 2.0, BTreeMap::new());
        let span =
            (kept / self.size).ceil().as_ivec2().min(IVec2::splat(self.cap.isqrt() as i32 + 1));
        for center in centers {
            let middle = (center / self.size).floor().as_ivec2();
            for step in
                (-span.y..=span.y).flat_map(|y| (-span.x..=span.x).map(move |x| ivec2(x, y)))
            {
                let Chunk { cell, bounds } = self.chunk(middle.saturating_add(step).into());
                let distance = center.distance(center.clamp(bounds.min, bounds.max));
                if distance <= kept && self.within.is_none_or(|area| area.contains(bounds.center()))
                {
                    near.entry(cell.into())
                        .and_modify(|known| *known = distance.min(*known))
                        .or_insert(distance);
                }
            }
        }
        near
    }
}

/// A handle to a stream of the scene that added it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StreamId(u64);

/// The event of a chunk being spawned or dropped: the moment to give it back what the player changed in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChunkEvent {
    /// Its stream.
    pub stream: StreamId,
    /// Its column and row.
    pub cell: IVec2,
    /// Its object, which is stale if it was dropped.
    pub object: ObjectId,
    /// Whether it was spawned, and not dropped.
    pub added: bool,
}

type ChunkCell = [i32; 2];

/// The component of a chunk's object.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ChunkOf {
    /// How many streams its scene had added before its own.
    stream: usize,
    cell: ChunkCell,
}

#[derive(Clone)]
struct StreamState {
    id: StreamId,
    number: usize,
    stream: Stream,
    spawned: BTreeMap<ChunkCell, ObjectId>,
    /// The chunks that are being generated, each with the step in which it is due.
    pending: VecDeque<(ChunkCell, u64, Job<Object>)>,
    /// The chunks that have yet to be requested. The nearest is last.
    missing: Vec<ChunkCell>,
    /// Where the activators were when the plan was made, in units of [`REPLAN_FRACTION`] of a chunk. It is
    /// `None` until the chunks of a saved world have been looked for.
    planned_at: Option<Vec<Vec2>>,
    steps: u64,
}

/// One that has been removed leaves a gap, so that the others keep their numbers.
#[derive(Clone, Default)]
pub(crate) struct Streams(Vec<Option<StreamState>>);

impl Streams {
    /// Starts a stream, and spawns its nearest chunks.
    pub(crate) fn add(game: &mut GameManager, stream: Stream) -> Result<StreamId> {
        if !stream.is_valid() {
            return Err(Error::Invalid(format!(
                "cannot add a stream: its chunks must be at least a pixel across, its reach finite, and its cap at most {MAX_CHUNKS}"
            )));
        }
        let (id, number) = (StreamId(game.sim.new_handle()), game.sim.scene.streams.0.len());
        let (spawned, pending, missing, planned_at, steps) = Default::default();
        let mut state =
            StreamState { id, number, stream, spawned, pending, missing, planned_at, steps };
        state.step(game);
        game.sim.scene.streams.0.push(Some(state));
        Ok(id)
    }

    /// Ends a stream, and drops its chunks.
    pub(crate) fn remove(game: &mut GameManager, id: StreamId) {
        let mut all = game.sim.scene.streams.0.iter_mut();
        if let Some(mut state) = all.find_map(|state| state.take_if(|state| state.id == id)) {
            state.drop_chunks(game, |_| true);
        }
    }

    /// The object of a chunk that has been spawned. The game may have destroyed it since.
    pub(crate) fn chunk(&self, id: StreamId, cell: IVec2) -> Option<ObjectId> {
        self.get(id)?.spawned.get(&cell.to_array()).copied()
    }

    pub(crate) fn chunk_count(&self, id: StreamId) -> usize {
        self.get(id).map_or(0, |state| state.spawned.len())
    }

    fn get(&self, id: StreamId) -> Option<&StreamState> {
        self.0.iter().flatten().find(|state| state.id == id)
    }

    pub(crate) fn run(game: &mut GameManager) {
        if game.sim.scene.streams.0.is_empty() {
            return;
        }
        puffin::profile_scope!("streams");
        let mut all = take(&mut game.sim.scene.streams);
        all.0.iter_mut().flatten().for_each(|state| state.step(game));
        game.sim.scene.streams = all;
    }

    /// Drops what it knows of objects, since a saved world has taken their place.
    pub(crate) fn forget_objects(&mut self) {
        self.0.iter_mut().flatten().for_each(|state| state.planned_at = None);
    }
}

impl StreamState {
    fn step(&mut self, game: &mut GameManager) {
        self.steps += 1;
        if self.planned_at.is_none() {
            let chunks = game
                .ids::<ChunkOf>()
                .into_iter()
                .filter_map(|id| Some((*game.get::<ChunkOf>(id)?, id)));
            self.spawned = chunks
                .filter(|(of, _)| of.stream == self.number)
                .map(|(of, id)| (of.cell, id))
                .collect();
            (self.pending, self.missing) = Default::default();
        }
        let (planned, stride) =
            (self.planned_at.get_or_insert_default(), self.stream.size * REPLAN_FRACTION);
        let strides = || game.sim.scene.world.activator_positions().map(|at| (at / stride).floor());
        // With no activator, as when the player has died, the world stays.
        if !strides().eq(planned.iter().copied()) && strides().next().is_some() {
            planned.clear();
            planned.extend(strides());
            self.plan(game);
        }
        self.missing
            .pop()
            .into_iter()
            .for_each(|cell| self.request(cell, self.steps + GENERATION_STEPS, game));
        while let Some((cell, _, task)) =
            self.pending.pop_front_if(|(_, due, _)| *due <= self.steps)
        {
            let object = task.wait_shared().expect("a stream's generator panicked");
            let object = object
                .position(self.stream.chunk(cell).bounds.min)
                .with(ChunkOf { stream: self.number, cell });
            let object = game.spawn(object);
            self.spawned.insert(cell, object);
            game.send(ChunkEvent { stream: self.id, cell: cell.into(), object, added: true });
        }
    }

    fn plan(&mut self, game: &mut GameManager) {
        self.spawned.retain(|_, &mut id| game.is_alive(id));
        let begun: BTreeSet<_> = self
            .spawned
            .keys()
            .copied()
            .chain(self.pending.iter().map(|pending| pending.0))
            .collect();
        let mut wanted: Vec<_> = self
            .stream
            .cells_around(game.sim.scene.world.activator_positions())
            .into_iter()
            .collect();
        wanted.retain(|(cell, distance)| *distance <= self.stream.reach || begun.contains(cell));
        // Among equally near chunks, those that exist win. Otherwise chunks that hold activators would spread for ever.
        wanted.sort_by_key(|(cell, distance)| (distance.to_bits(), !begun.contains(cell)));
        wanted.truncate(self.stream.cap);
        let distances: BTreeMap<_, _> = wanted.iter().copied().collect();
        self.drop_chunks(game, |cell| !distances.contains_key(cell));

        let urgent_within = self.stream.reach / 2.0;
        self.missing.clear();
        for (cell, distance) in wanted.into_iter().filter(|(cell, _)| !begun.contains(cell)) {
            if distance <= urgent_within {
                self.request(cell, 0, game)
            } else {
                self.missing.push(cell)
            }
        }
        self.missing.reverse();
        self.pending
            .iter_mut()
            .filter(|(cell, ..)| distances[cell] <= urgent_within)
            .for_each(|(_, due, _)| *due = 0);
        self.pending.make_contiguous().sort_by_key(|(_, due, _)| *due);
    }

    fn request(&mut self, cell: ChunkCell, due: u64, game: &mut GameManager) {
        let (generate, chunk) = (Arc::clone(&self.stream.generate), self.stream.chunk(cell));
        let task = Job::new(move || Ok(generate(chunk)));
        game.assets.server.jobs.submit(&task, due == 0);
        self.pending.push_back((cell, due, task));
    }

    fn drop_chunks(&mut self, game: &mut GameManager, is_dropped: impl Fn(&ChunkCell) -> bool) {
        self.pending.retain(|(cell, ..)| !is_dropped(cell));
        for (cell, object) in self.spawned.extract_if(.., |cell, _| is_dropped(cell)) {
            game.destroy(object);
            game.send(ChunkEvent { stream: self.id, cell: cell.into(), object, added: false });
        }
    }
}
