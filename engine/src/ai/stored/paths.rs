//! A path that is waiting or half found, as a save holds it.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::requests::StoredQuestion;
use crate::ai::pathfinding::{PathNode, PathQuery, PathSearch};
use crate::assets::Tiling;
use crate::base::hash::StableHasher;
use crate::base::math::{IVec2, Transform, Vec2};
use crate::physics::Filter;

/// No cell of a tiling is further than this from the origin along an axis.
const FURTHEST_CELL: u32 = 1 << 25;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPath {
    tiling: Tiling,
    transform: Transform,
    from: Vec2,
    to: Vec2,
    walls: Filter,
    radius: Option<f32>,
    diagonals: bool,
    /// How many more cells it may go through.
    limit: u32,
    /// Each cell that it has met, with its toll, the cost of the best way to it, the cell before it on that way, and
    /// whether it has been gone through.
    cells: Vec<(IVec2, Option<f32>, f32, IVec2, bool)>,
    /// The cells to go through, each after its estimated total cost and its estimated remaining cost.
    open: Vec<(f32, f32, IVec2)>,
}

impl StoredQuestion for StoredPath {
    type Live = PathSearch;

    fn capture(search: &PathSearch) -> Option<Self> {
        // The offsets and the ends' cells follow from the tiling and the transform.
        let PathSearch { query, tiling, transform, nodes, open, neighbour_offsets: _, ends: _ } =
            search;
        // The tiling and the transform stand for the grid, and a transient path is not stored.
        let &PathQuery {
            ends: [from, to],
            walls,
            radius,
            diagonals,
            limit,
            toll: None,
            grid: _,
            is_transient: _,
        } = query
        else {
            return None;
        };
        let mut cells: Vec<_> = nodes
            .iter()
            .map(|(&cell, &PathNode { toll, cost, from, visited })| {
                (cell, toll, cost, from, visited)
            })
            .collect();
        cells.sort_unstable_by_key(|(cell, ..)| cell.to_array());
        let open = open.clone().into_sorted_vec().into_iter().rev();
        let open = open
            .map(|Reverse((total, rest, cell))| {
                (f32::from_bits(total), f32::from_bits(rest), cell.into())
            })
            .collect();
        let (tiling, transform) = (*tiling, *transform);
        Some(Self { tiling, transform, from, to, walls, radius, diagonals, limit, cells, open })
    }

    fn restore(self) -> Option<PathSearch> {
        let Self { tiling, transform, from, to, walls, radius, diagonals, limit, cells, open } =
            self;
        let query =
            PathQuery::on_grid(tiling, from, to).walls(walls).diagonals(diagonals).limit(limit);
        let mut search = PathSearch::over(PathQuery { radius, ..query }, tiling, transform).ok()?;
        for (cell, toll, cost, from, visited) in cells {
            search.nodes.insert(cell, PathNode { toll, cost, from, visited });
        }
        for (total, rest, cell) in open {
            search.open.push(Reverse((total.to_bits(), rest.to_bits(), cell.into())));
        }
        let is_sound = |(cell, node): (&IVec2, &PathNode)| {
            cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= FURTHEST_CELL
                && search.nodes.contains_key(&node.from)
        };
        search.nodes.iter().all(is_sound).then_some(search)
    }

    fn hash(search: &PathSearch, hasher: &mut StableHasher) {
        search.query.ends.into_iter().for_each(|end| hasher.write_vec2(end));
        for count in [search.query.limit as usize, search.nodes.len(), search.open.len()] {
            hasher.write_u64(count as u64);
        }
    }
}
