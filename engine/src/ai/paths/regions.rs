//! A* over regions. It tells whether there is a way, and which regions that leads through.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::mem::replace;

use serde::{Deserialize, Serialize};

use super::cache::{ChunkView, PathContext};
use super::chunk::{CHUNK_CELLS, CHUNK_WIDTH, cell_in, chunk_of, index_of};
use super::query::PathOutcome;
use crate::base::collections::get_or_grow;
use crate::base::math::{IVec2, Vec2, ivec2};

/// It looks over this many cells for each of the query's limit, and `MIN_AREA` more.
const AREA_PER_LIMIT: u64 = 16;
const MIN_AREA: u64 = 16 * CHUNK_CELLS as u64;
/// The least that a region counts for, so that tiny ones cannot make a search long.
const MIN_REGION_AREA: u64 = 16;
/// The flood from the goal covers one cell for this many that the search from the start does.
const FLOOD_RATIO: u64 = 4;

/// The best way into a region so far.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct RegionEntry {
    /// The cell by which it comes in. Costs are straight lines from one such cell to the next.
    cell: IVec2,
    cost: f32,
    /// The region that it comes from.
    from: Option<u32>,
    closed: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct RegionSearch {
    /// By the view's numbers of regions.
    entries: Vec<Option<RegionEntry>>,
    /// The bits of the estimated total cost, which sort as it does, and a region.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// A flood from the goal runs beside the search, and so finds out soon if the goal is shut in. This has a cell of
    /// each region that it has yet to go on from.
    flood: VecDeque<IVec2>,
    flooded: Vec<bool>,
    /// Whether the flood has met the search, so that there is a way.
    has_met: bool,
    /// How many cells the search and the flood have covered.
    areas: [u64; 2],
    /// Once there is known to be no way: how near the goal a cell that can be reached may be.
    least_gap: Option<f32>,
    /// The cell nearest the goal so far, and how near it is. It is kept only if the query asks for it.
    nearest: Option<(IVec2, f32)>,
}

/// What a [`RegionSearch`] looks for.
pub(super) struct RegionGoal<'a> {
    pub(super) cells: &'a [IVec2],
    /// In the tiling's own space.
    pub(super) point: Vec2,
    pub(super) limit: u32,
    pub(super) or_nearest: bool,
}

impl RegionSearch {
    pub(super) fn new(
        starts: &[IVec2],
        goal: &RegionGoal<'_>,
        view: &mut ChunkView,
        context: &mut PathContext<'_>,
    ) -> Self {
        let mut search = Self::default();
        for &cell in starts {
            let rest = context.grid.straight_cost(context.grid.local_center(cell), goal.point);
            if let Some(region) = view.region(cell, context) {
                search.enter(
                    region,
                    RegionEntry { cell, cost: 0.0, from: None, closed: false },
                    rest,
                );
            }
        }
        goal.cells.iter().for_each(|&cell| search.flood_into(cell, view, context));
        search
    }

    /// Goes through one region. At the end it returns the outcome, and the cell to go to if there is one.
    pub(super) fn advance(
        &mut self,
        goal: &RegionGoal<'_>,
        view: &mut ChunkView,
        context: &mut PathContext<'_>,
    ) -> Option<(PathOutcome, Option<IVec2>)> {
        let max_area = u64::from(goal.limit) * AREA_PER_LIMIT + MIN_AREA;
        let [area, flooded_area] = self.areas;
        let (nearest, gap) = self.nearest.unzip();
        if !self.has_met && self.least_gap.is_none() {
            if self.flood.is_empty() {
                self.least_gap = Some(self.find_least_gap(goal, view, context));
                return None;
            } else if flooded_area < max_area
                && (flooded_area < area / FLOOD_RATIO || area >= max_area)
            {
                self.advance_flood(view, context);
                return None;
            }
        }
        if let Some(least) = self.least_gap
            && (!goal.or_nearest || area >= max_area || gap.is_some_and(|gap| gap <= least))
        {
            return Some((PathOutcome::NoWay, nearest));
        }
        let Some(Reverse((_, region))) = self.open.pop() else {
            return Some((PathOutcome::NoWay, nearest));
        };
        if area >= max_area {
            return Some((PathOutcome::GaveUp, nearest));
        }
        let entry =
            self.entries.get_mut(region as usize)?.as_mut().filter(|entry| !entry.closed)?;
        entry.closed = true;
        let entry = *entry;
        let is_here = |cell: &&IVec2| view.region(**cell, context) == Some(region as usize);
        if let Some(&cell) = goal.cells.iter().find(is_here) {
            return Some((PathOutcome::Reached, Some(cell)));
        }
        self.expand(region, entry, goal, view, context);
        None
    }

    /// The cells by which the way to `end` comes into each region, from the start on.
    pub(super) fn way_to(
        &self,
        end: IVec2,
        view: &mut ChunkView,
        context: &mut PathContext<'_>,
    ) -> Vec<IVec2> {
        let entry = |region: usize| *self.entries.get(region)?;
        let last = view.region(end, context).and_then(entry);
        let back = std::iter::successors(last, |own| entry(own.from? as usize));
        // The links of an edited save may go round in a circle.
        let mut cells: Vec<_> = back.take(self.entries.len()).map(|own| own.cell).collect();
        cells.reverse();
        cells
    }

    fn enter(&mut self, region: usize, entry: RegionEntry, rest: f32) {
        *get_or_grow(&mut self.entries, region, None) = Some(entry);
        self.open.push(Reverse(((entry.cost + rest).to_bits(), region as u32)));
        self.has_met |= self.flooded.get(region) == Some(&true);
    }

    fn expand(
        &mut self,
        region: u32,
        entry: RegionEntry,
        goal: &RegionGoal<'_>,
        view: &mut ChunkView,
        context: &mut PathContext<'_>,
    ) {
        let (grid, slot) = (context.grid, view.slot(entry.cell, context));
        let (chunk, at) = (view.seen[slot].chunk.clone(), chunk_of(entry.cell));
        let Some(own) = chunk.regions.get(chunk.labels[index_of(entry.cell)] as usize) else {
            return;
        };
        self.areas[0] += u64::from(own.cell_count).max(MIN_REGION_AREA);
        context.work.own += 1 + own.exits.len() as u64 / 4;
        let here = grid.local_center(entry.cell);
        // The exits into one region mostly come together, and only the best of them is queued.
        let mut best: Option<(usize, RegionEntry, f32)> = None;
        for &[index, side] in &own.exits {
            let cell = grid.neighbour(cell_in(at, index as usize), side as usize);
            let Some(next) = view.region(cell, context) else { continue };
            if matches!(self.entries.get(next), Some(Some(RegionEntry { closed: true, .. }))) {
                continue;
            }
            let center = grid.local_center(cell);
            let cost = entry.cost + grid.straight_cost(here, center);
            let rest = grid.straight_cost(center, goal.point);
            if let Some(other) = best.take_if(|best| best.0 != next) {
                self.relax(other, goal, context);
            }
            if best.is_none_or(|(_, best, best_rest)| cost + rest < best.cost + best_rest) {
                best = Some((
                    next,
                    RegionEntry { cell, cost, from: Some(region), closed: false },
                    rest,
                ));
            }
        }
        best.into_iter().for_each(|best| self.relax(best, goal, context));
        if goal.or_nearest {
            let limit = self.nearest.map_or(f32::INFINITY, |(_, gap)| gap);
            let is_own = |own| own == region as usize;
            self.nearest =
                nearest_cell(at, goal.point, limit, is_own, view, context).or(self.nearest);
        }
    }

    fn relax(
        &mut self,
        (region, entry, rest): (usize, RegionEntry, f32),
        goal: &RegionGoal<'_>,
        context: &PathContext<'_>,
    ) {
        let grid = context.grid;
        let total = |old: RegionEntry| {
            old.cost + grid.straight_cost(grid.local_center(old.cell), goal.point)
        };
        let old = self.entries.get(region).copied().flatten();
        if old.is_none_or(|old| entry.cost + rest < total(old)) {
            self.enter(region, entry, rest);
        }
    }

    fn advance_flood(&mut self, view: &mut ChunkView, context: &mut PathContext<'_>) {
        let Some(cell) = self.flood.pop_front() else { return };
        let slot = view.slot(cell, context);
        let chunk = view.seen[slot].chunk.clone();
        let Some(own) = chunk.regions.get(chunk.labels[index_of(cell)] as usize) else { return };
        self.areas[1] += u64::from(own.cell_count).max(MIN_REGION_AREA);
        context.work.own += 1 + own.exits.len() as u64 / 8;
        for &[index, side] in &own.exits {
            let next =
                context.grid.neighbour(cell_in(chunk_of(cell), index as usize), side as usize);
            self.flood_into(next, view, context);
        }
    }

    fn flood_into(&mut self, cell: IVec2, view: &mut ChunkView, context: &mut PathContext<'_>) {
        if let Some(region) = view.region(cell, context)
            && !replace(get_or_grow(&mut self.flooded, region, false), true)
        {
            self.flood.push_back(cell);
            self.has_met |= matches!(self.entries.get(region), Some(Some(_)));
        }
    }

    /// No cell that can be reached is nearer the goal than this, since the flooded ones cannot.
    fn find_least_gap(
        &self,
        goal: &RegionGoal<'_>,
        view: &mut ChunkView,
        context: &mut PathContext<'_>,
    ) -> f32 {
        if !goal.or_nearest {
            return 0.0;
        }
        let grid = context.grid;
        let own = chunk_of(grid.tiling.cell_at(goal.point));
        // Any cell beyond the nine chunks is at least this far.
        let shortest_step = grid.costs[..grid.directions].iter().copied().fold(f32::MAX, f32::min);
        let beyond = shortest_step * CHUNK_WIDTH as f32 / 2.0;
        let is_outside = |region| self.flooded.get(region) != Some(&true);
        [4, 0, 1, 2, 3, 5, 6, 7, 8].into_iter().fold(beyond, |least, place| {
            let at = own + ivec2(place % 3, place / 3) - 1;
            nearest_cell(at, goal.point, least, is_outside, view, context)
                .map_or(least, |(_, gap)| gap)
        })
    }
}

/// Of a chunk's cells whose regions pass `test`, the nearest to `point`, if that is nearer than `limit`.
fn nearest_cell(
    at: IVec2,
    point: Vec2,
    limit: f32,
    test: impl Fn(usize) -> bool,
    view: &mut ChunkView,
    context: &mut PathContext<'_>,
) -> Option<(IVec2, f32)> {
    let grid = context.grid;
    let bounds = grid.tiling.range_bounds([cell_in(at, 0), cell_in(at, CHUNK_CELLS - 1)]);
    if grid.straight_cost(point.max(bounds.min).min(bounds.max), point) >= limit {
        return None;
    }
    context.work.own += CHUNK_CELLS as u64 / 16;
    let slot = view.slot(cell_in(at, 0), context);
    let cells = (0..CHUNK_CELLS).filter(|&index| view.region_in(slot, index).is_some_and(&test));
    let gap = |cell| (cell, grid.straight_cost(grid.local_center(cell), point));
    let gaps = cells.map(|index| gap(cell_in(at, index)));
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, gap)| gap < limit)
}
