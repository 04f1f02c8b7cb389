//! A* over cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::cache::{ChunkView, PathContext};
use super::chunk::{CHUNK_CELLS, index_of};
use crate::base::collections::get_or_grow;
use crate::base::math::{IVec2, Rect, Vec2};

/// The cost multiplier of each cell, or `None` for one that is closed.
pub(super) type CellToll<'a> = Option<&'a dyn Fn(IVec2) -> Option<f32>>;

/// Rounding would hide the ties that let a search go straight on over open ground, so estimates are a little high.
const TIE_BREAK: f32 = 1.0001;

/// For each corner of a cell, a bit for each of the two sides that meet there.
const SIDES_OF_CORNER: [u8; 4] = [0b0011, 0b0110, 0b1100, 0b1001];

/// The bits of a cell's mark. The lowest three are the direction back to the cell before it.
const DIRECTION: u8 = 7;
const MET: u8 = 1 << 3;
const SOURCE: u8 = 1 << 4;
const CLOSED: u8 = 1 << 5;

/// What a search knows of one chunk's cells. It is empty until the search gets there.
#[derive(Clone, Default, Serialize, Deserialize)]
struct CellPage {
    costs: Vec<f32>,
    #[serde(with = "serde_bytes")]
    marks: Vec<u8>,
    /// 0 until a cell's toll has been asked for, and infinite if it is closed. A search with a toll is never saved.
    #[serde(skip)]
    tolls: Vec<f32>,
}

/// Where a search heads for. Points are in the tiling's own space.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum CellHeuristic {
    /// The nearest point of a box, by any cells. Each cell is closed at its least cost.
    Area(Rect),
    /// It keeps to some regions. By a region's number, this has where to leave that one, and the cost from there on.
    Corridor(Vec<Option<(Vec2, f32)>>),
}

impl CellHeuristic {
    /// Through the regions of these cells, from each cell to the next, and then to `end`.
    pub(super) fn corridor(
        way: &[IVec2],
        end: IVec2,
        view: &mut ChunkView,
        context: &mut PathContext<'_>,
    ) -> Self {
        let grid = context.grid;
        let (mut exits, mut exit, mut rest) = (Vec::new(), grid.local_center(end), 0.0);
        for &cell in way.iter().rev() {
            if let Some(region) = view.region(cell, context) {
                *get_or_grow(&mut exits, region, None) = Some((exit, rest));
            }
            rest += grid.least_cost(grid.local_center(cell), exit, context.diagonals);
            exit = grid.local_center(cell);
        }
        context.work.own += way.len() as u64;
        Self::Corridor(exits)
    }

    /// The estimated cost from a cell on, or `None` if the search keeps out of it.
    #[inline]
    fn rest(&self, cell: IVec2, region: usize, context: &PathContext<'_>) -> Option<f32> {
        let (grid, diagonals) = (context.grid, context.diagonals);
        match self {
            Self::Area(area) => {
                let center = grid.local_center(cell);
                Some(grid.least_cost(center, center.max(area.min).min(area.max), diagonals))
            }
            Self::Corridor(exits) => {
                let (exit, rest) = (*exits.get(region)?)?;
                Some(grid.least_cost(grid.local_center(cell), exit, diagonals) + rest)
            }
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CellSearch {
    heuristic: CellHeuristic,
    /// By the view's slots.
    pages: Vec<CellPage>,
    /// The bits of the estimated total cost above those of the estimated rest, which sort as those do, and a cell.
    open: BinaryHeap<Reverse<(u64, i32, i32)>>,
    /// How many cells it has gone through.
    pub(super) closed: u32,
}

impl CellSearch {
    pub(super) fn new(
        sources: &[IVec2],
        heuristic: CellHeuristic,
        view: &mut ChunkView,
        context: &mut PathContext<'_>,
    ) -> Self {
        let mut search = Self { heuristic, pages: Vec::new(), open: BinaryHeap::new(), closed: 0 };
        for &cell in sources {
            let slot = view.slot(cell, context);
            search.relax(cell, slot, 0.0, MET | SOURCE, view, context);
        }
        search
    }

    /// Goes through one more cell and returns it, unless none is left.
    pub(super) fn advance(
        &mut self,
        toll: CellToll<'_>,
        view: &mut ChunkView,
        context: &mut PathContext<'_>,
    ) -> Option<IVec2> {
        let (cell, slot, cost) = self.close_next(view, context)?;
        let (grid, links) = (context.grid, view.seen[slot].chunk.links[index_of(cell)]);
        let mut passable = 0;
        for direction in 0..if context.diagonals { grid.directions } else { grid.sides } {
            // A diagonal step needs the sides beside it, at both its ends.
            let (beside, behind) = match direction < grid.sides {
                true => (0, 0),
                false => (SIDES_OF_CORNER[direction - 4], SIDES_OF_CORNER[(direction - 4) ^ 2]),
            };
            if links >> direction & 1 == 0 || passable & beside != beside {
                continue;
            }
            let next = grid.neighbour(cell, direction);
            let slot = view.slot(next, context);
            if view.seen[slot].chunk.links[index_of(next)] & behind != behind {
                continue;
            }
            let factor = match toll {
                Some(toll) => self.toll_of(next, slot, toll),
                None => 1.0,
            };
            if factor < f32::INFINITY {
                passable |= 1 << direction;
                let mark = MET | grid.opposite(direction) as u8;
                self.relax(next, slot, cost + grid.costs[direction] * factor, mark, view, context);
            }
        }
        Some(cell)
    }

    pub(super) fn has_closed(&self, cell: IVec2, view: &ChunkView) -> bool {
        view.known_slot(cell).is_some_and(|slot| self.mark(cell, slot) & CLOSED != 0)
    }

    /// The cells from one that it has met back to a source.
    pub(super) fn way_back(
        &self,
        cell: IVec2,
        view: &mut ChunkView,
        context: &mut PathContext<'_>,
    ) -> Vec<IVec2> {
        let before = |&cell: &IVec2| {
            let mark = self.mark(cell, view.slot(cell, context));
            let direction = (mark & DIRECTION) as usize;
            (mark & (MET | SOURCE) == MET).then(|| context.grid.neighbour(cell, direction))
        };
        // The marks of an edited save may go round in a circle.
        let longest = self.pages.len() * CHUNK_CELLS + 1;
        let cells: Vec<_> = std::iter::successors(Some(cell), before).take(longest).collect();
        context.work.own += cells.len() as u64 / 4;
        cells
    }

    fn mark(&self, cell: IVec2, slot: usize) -> u8 {
        self.pages.get(slot).and_then(|page| page.marks.get(index_of(cell))).map_or(0, |&mark| mark)
    }

    #[inline]
    fn page(&mut self, slot: usize) -> &mut CellPage {
        if slot >= self.pages.len() {
            self.pages.resize_with(slot + 1, CellPage::default);
        }
        let page = &mut self.pages[slot];
        if page.costs.len() != CHUNK_CELLS || page.marks.len() != CHUNK_CELLS {
            (page.costs, page.marks) = (vec![0.0; CHUNK_CELLS], vec![0; CHUNK_CELLS]);
        }
        page
    }

    /// Returns the cell with its slot and its cost.
    fn close_next(
        &mut self,
        view: &mut ChunkView,
        context: &mut PathContext<'_>,
    ) -> Option<(IVec2, usize, f32)> {
        loop {
            let Reverse((_, x, y)) = self.open.pop()?;
            let cell = IVec2 { x, y };
            let (slot, index) = (view.slot(cell, context), index_of(cell));
            let page = self.page(slot);
            if page.marks[index] & CLOSED == 0 {
                page.marks[index] |= CLOSED;
                let cost = page.costs[index];
                self.closed = self.closed.saturating_add(1);
                return Some((cell, slot, cost));
            }
        }
    }

    #[inline]
    fn relax(
        &mut self,
        cell: IVec2,
        slot: usize,
        cost: f32,
        mark: u8,
        view: &ChunkView,
        context: &PathContext<'_>,
    ) {
        let index = index_of(cell);
        let page = self.page(slot);
        let old = page.marks[index];
        if old & CLOSED != 0 || old & MET != 0 && page.costs[index] <= cost {
            return;
        }
        let region = view.region_in(slot, index);
        if let Some(rest) = region.and_then(|region| self.heuristic.rest(cell, region, context)) {
            let page = &mut self.pages[slot];
            (page.costs[index], page.marks[index]) = (cost, mark);
            let total = cost + rest * TIE_BREAK;
            let order = u64::from(total.to_bits()) << 32 | u64::from(rest.to_bits());
            self.open.push(Reverse((order, cell.x, cell.y)));
        }
    }

    /// Each cell's toll is asked for once.
    fn toll_of(&mut self, cell: IVec2, slot: usize, toll: &dyn Fn(IVec2) -> Option<f32>) -> f32 {
        let tolls = &mut self.page(slot).tolls;
        tolls.resize(CHUNK_CELLS, 0.0);
        let known = &mut tolls[index_of(cell)];
        if *known == 0.0 {
            *known = toll(cell).unwrap_or(f32::INFINITY);
        }
        *known
    }
}
