//! Shortest paths over a grid of cells, by A*. They share a budget of work in each step.

use std::any::type_name_of_val;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Agents;
use super::request_queue::{Question, RequestQueue};
use crate::api::GameManager;
use crate::assets::Tiling;
use crate::base::error::{Error, Result};
use crate::base::macros::opaque_debug;
use crate::base::math::{Circle, IVec2, Transform, Vec2, is_in_range, vec_in_range};
use crate::physics::Filter;
use crate::world::{List, ObjectId};

const MAX_CELLS: u32 = 1 << 22;

type CostFn = Arc<dyn Fn(IVec2, &GameManager) -> Option<f32> + Send + Sync>;

#[derive(Clone, Copy)]
pub(super) enum PathGrid {
    Tilemap(ObjectId),
    Grid(Tiling),
}

/// A way from one point to another, from cell to cell. A cell is closed if a collider is near its middle, so
/// tiles, crates and doors all count.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// game.spawn(Object::at(vec2(40.0, 0.0)).collider(Collider::rect(vec2(16.0, 64.0))));
/// let query = PathQuery::on_grid(Tiling::rectangular(vec2(16.0, 16.0)), vec2(8.0, 8.0), vec2(72.0, 8.0));
/// game.find_path(query, |game, path| game.set_state(path))?;
/// game.step();
/// let path: &Option<quadrille::List<Vec2>> = game.state().unwrap();
/// assert!(path.as_ref().unwrap().contains(&vec2(40.0, 40.0)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct PathQuery {
    pub(super) grid: PathGrid,
    pub(super) ends: [Vec2; 2],
    pub(super) walls: Filter,
    pub(super) radius: Option<f32>,
    pub(super) diagonals: bool,
    /// With the name of its type.
    pub(super) toll: Option<(CostFn, &'static str)>,
    pub(super) limit: u32,
    pub(super) is_transient: bool,
}

opaque_debug!(PathQuery);

impl PathQuery {
    /// Over the cells of an object's tilemap, with or without tiles, as that lies when the path is asked for.
    pub fn on_tilemap(tilemap: ObjectId, from: Vec2, to: Vec2) -> Self {
        Self::new(PathGrid::Tilemap(tilemap), [from, to])
    }

    /// Over cells that start at the world's origin: for a world of many tilemaps, or of none.
    pub fn on_grid(tiling: Tiling, from: Vec2, to: Vec2) -> Self {
        Self::new(PathGrid::Grid(tiling), [from, to])
    }

    /// Chooses the colliders that close a cell. The default is [`Filter::SOLID`], which has the walker's own too.
    pub fn walls(self, walls: Filter) -> Self {
        Self { walls, ..self }
    }

    /// Sets how near to a cell's middle they do so. The default is 0.3 of the cell's shorter side.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Chooses whether it goes from corner to corner, where both cells beside that are open. At first it does.
    pub fn diagonals(self, diagonals: bool) -> Self {
        Self { diagonals, ..self }
    }

    /// Multiplies the length of each step into a cell by what `toll` says, from 1 to 1e6. `None` closes the cell.
    /// It is a closure, so no world can be saved while the path waits, unless that is [transient](Self::transient).
    pub fn toll(
        self,
        toll: impl Fn(IVec2, &GameManager) -> Option<f32> + Send + Sync + 'static,
    ) -> Self {
        let name = type_name_of_val(&toll);
        Self { toll: Some((Arc::new(toll), name)), ..self }
    }

    /// Sets how many cells it goes through before it gives up, up to 4,194,304. The default is 16,384.
    pub fn limit(self, cells: u32) -> Self {
        Self { limit: cells.min(MAX_CELLS), ..self }
    }

    /// Has saved worlds leave it out while it waits. After a load it is never answered, and the tree's leaf or job
    /// that asked for it fails.
    pub fn transient(self) -> Self {
        Self { is_transient: true, ..self }
    }

    fn new(grid: PathGrid, ends: [Vec2; 2]) -> Self {
        Self {
            grid,
            ends,
            walls: Filter::SOLID,
            radius: None,
            diagonals: true,
            toll: None,
            limit: 16_384,
            is_transient: false,
        }
    }
}

/// A handle to a path that the scene has asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PathId(pub(crate) u64);

/// The event that answers [`GameManager::request_path`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathFound {
    /// What the request returned.
    pub id: PathId,
    /// The middles of its cells after the first, or `None` if there is no way within the limit.
    pub path: Option<List<Vec2>>,
}

/// The fact that [`Tree::find_path`](crate::Tree::find_path) sets: the middles of the path's cells after the first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route(pub VecDeque<Vec2>);

#[derive(Clone, Copy)]
pub(super) struct PathNode {
    /// The cell's cost multiplier, or `None` if it is blocked.
    pub(super) toll: Option<f32>,
    /// The cheapest way to it so far, and the cell before it on that.
    pub(super) cost: f32,
    pub(super) from: IVec2,
    pub(super) visited: bool,
}

/// An A* search that is under way.
#[derive(Clone)]
pub(crate) struct PathSearch {
    pub(super) query: PathQuery,
    pub(super) tiling: Tiling,
    pub(super) transform: Transform,
    /// From a cell's middle to its neighbours', round in order.
    pub(super) neighbour_offsets: SmallVec<[Vec2; 6]>,
    pub(super) ends: [IVec2; 2],
    pub(super) nodes: FxHashMap<IVec2, PathNode>,
    /// Ordered by the estimated total cost, then by the remaining cost. The bits of such floats sort as they do.
    pub(super) open: BinaryHeap<Reverse<(u32, u32, [i32; 2])>>,
}

fn invalid(why: &str) -> Error {
    Error::Invalid(format!("cannot look for a path: {why}"))
}

impl PathSearch {
    pub(crate) fn new(query: PathQuery, game: &GameManager) -> Result<Self> {
        let (tiling, transform) = match query.grid {
            PathGrid::Tilemap(id) => game.tilemap(id).map(|map| map.tiling).zip(game.transform(id)),
            PathGrid::Grid(tiling) => Some((tiling, Transform::default())),
        }
        .ok_or_else(|| invalid("its object has no tilemap"))?;
        Self::over(query, tiling, transform)
    }

    /// A search of the cells that `tiling` and `transform` give, whatever the query's grid.
    pub(super) fn over(query: PathQuery, tiling: Tiling, transform: Transform) -> Result<Self> {
        let is_valid = tiling.is_valid()
            && query.radius.is_none_or(|radius| is_in_range(radius) && radius >= 0.0);
        let [Some(from), Some(to)] = query
            .ends
            .map(|end| transform.to_local(end).filter(|&end| is_valid && vec_in_range(end)))
        else {
            return Err(invalid("its ends, its radius and its cells' size must be finite"));
        };
        let corners = tiling.outline();
        let edges = corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(a, b)| a != b);
        let neighbour_offsets = edges.map(|(a, b)| a + b).collect();
        let (ends, (nodes, open)) = ([from, to].map(|end| tiling.cell_at(end)), Default::default());
        Ok(Self { query, tiling, transform, neighbour_offsets, ends, nodes, open })
    }

    /// Expands one cell. Returns the result once the search has one.
    fn advance(&mut self, game: &GameManager) -> Option<Option<List<Vec2>>> {
        let [start, goal] = self.ends;
        if self.nodes.is_empty() {
            // The walker may stand against a wall, and can still leave.
            self.nodes.insert(
                start,
                PathNode { toll: Some(1.0), cost: 0.0, from: start, visited: false },
            );
            let goal_is_open = self.toll_of(goal, game).is_some();
            self.open.extend(goal_is_open.then_some(Reverse((0, 0, start.into()))));
        }
        let Some(Reverse((.., cell))) = self.open.pop().filter(|_| self.query.limit > 0) else {
            return Some(None);
        };
        let cell = IVec2::from(cell);
        let node = self.nodes.get_mut(&cell).filter(|node| !node.visited)?;
        (node.visited, self.query.limit) = (true, self.query.limit - 1);
        if cell == goal {
            return Some(Some(self.path_to(goal)));
        }
        let cost = node.cost;
        let open: SmallVec<[_; 6]> = (0..self.neighbour_offsets.len())
            .map(|side| self.relax(cell, cost, self.neighbour_offsets[side], game))
            .collect();
        for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            if self.query.diagonals && open.len() == 4 && open[a] && open[b] {
                self.relax(cell, cost, self.neighbour_offsets[a] + self.neighbour_offsets[b], game);
            }
        }
        None
    }

    /// Returns whether the cell that lies `offset` away is open.
    fn relax(&mut self, from: IVec2, cost: f32, offset: Vec2, game: &GameManager) -> bool {
        let to = self.tiling.cell_at(self.center_of(from) + offset);
        let Some(toll) = self.toll_of(to, game) else { return false };
        let (cost, rest) = (cost + offset.length() * toll, self.heuristic(to));
        if let Some(node) = self.nodes.get_mut(&to).filter(|node| cost < node.cost && !node.visited)
        {
            (node.cost, node.from) = (cost, from);
            // Rounding would hide the ties that let it go straight on over open ground.
            self.open.push(Reverse(((cost + rest * 1.0001).to_bits(), rest.to_bits(), to.into())));
        }
        true
    }

    /// A cell's toll, which is worked out once.
    fn toll_of(&mut self, cell: IVec2, game: &GameManager) -> Option<f32> {
        let (center, PathQuery { walls, radius, toll, .. }) =
            (self.transform.to_world(self.center_of(cell)), &self.query);
        let node = self.nodes.entry(cell).or_insert_with(|| {
            let usual = 0.3 * (self.tiling.cell_size() * self.transform.scale).abs().min_element();
            let toll = toll
                .as_ref()
                .map_or(Some(1.0), |(toll, _)| toll(cell, game))
                .filter(|toll| !toll.is_nan());
            let toll = toll
                .filter(|_| game.is_clear(Circle::new(center, radius.unwrap_or(usual)), *walls));
            PathNode {
                toll: toll.map(|toll| toll.clamp(1.0, 1e6)),
                cost: f32::INFINITY,
                from: cell,
                visited: false,
            }
        });
        node.toll
    }

    /// The distance from a cell to the goal with nothing in between.
    fn heuristic(&self, from: IVec2) -> f32 {
        let (size, steps) = (self.tiling.cell_size(), (self.ends[1] - from).abs().as_vec2());
        let slanted = if self.query.diagonals { steps.min_element() } else { 0.0 };
        match self.tiling.is_rectangular() {
            true => slanted * size.length() + (steps - slanted).dot(size),
            false => self.center_of(from).distance(self.center_of(self.ends[1])),
        }
    }

    fn center_of(&self, cell: IVec2) -> Vec2 {
        self.tiling.bounds(cell).center()
    }

    /// No way is longer than the cells that were met, though the links of an edited save may go round in a circle.
    fn path_to(&self, goal: IVec2) -> List<Vec2> {
        let back = std::iter::successors(Some(goal), |cell| Some(self.nodes[cell].from))
            .take_while(|&cell| cell != self.ends[0])
            .take(self.nodes.len());
        let mut points: Vec<_> =
            back.map(|cell| self.transform.to_world(self.center_of(cell))).collect();
        points.reverse();
        List::from_ordered(points)
    }
}

impl Question for PathSearch {
    type Answer = Option<List<Vec2>>;
    const NOUN: &'static str = "the waiting path";
    const CURE: &'static str = "ask with request_path or Tree::find_path and with no toll, or mark it with PathQuery::transient";

    fn queue(agents: &mut Agents) -> &mut Paths {
        &mut agents.paths
    }

    fn closure_name(&self) -> Option<&'static str> {
        self.query.toll.as_ref().map(|&(_, name)| name)
    }

    fn is_transient(&self) -> bool {
        self.query.is_transient
    }

    fn send_event(game: &mut GameManager, number: u64, path: Self::Answer) {
        game.send(PathFound { id: PathId(number), path });
    }

    fn set_fact(game: &mut GameManager, agent: ObjectId, path: Option<Self::Answer>) -> bool {
        let Some(path) = path.flatten() else {
            game.remove_fact::<Route>(agent);
            return false;
        };
        game.set_fact(agent, Route(path.into_iter().collect()));
        true
    }
}

pub(crate) type Paths = RequestQueue<PathSearch>;

impl Default for Paths {
    fn default() -> Self {
        Self::new(1000)
    }
}

impl Paths {
    pub(crate) fn run(game: &mut GameManager) {
        if game.sim.scene.agents.paths.waiting.is_empty() {
            game.sim.scene.agents.paths.spent = 0;
            return;
        }
        puffin::profile_scope!("paths");
        let (mut spent, budget) = (0, u64::from(game.sim.scene.agents.paths.budget));
        while let Some(mut request) = Self::pop(game) {
            let search = &mut request.question;
            let found = (spent..budget).inspect(|_| spent += 1).find_map(|_| search.advance(game));
            let Some(path) = found else {
                game.sim.scene.agents.paths.waiting.push_front(request);
                break;
            };
            request.answer(game, path);
        }
        game.sim.scene.agents.paths.spent = spent;
    }
}
