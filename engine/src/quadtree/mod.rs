//! A loose quadtree of keyed rectangles. Several lanes, one for each kind of entry, share its
//! nodes.
//!
//! An entry lives in one node. It is placed in the smallest cell that holds its centre and is at
//! least twice its size, and stays there while it lies within that node's bounds, so most moves
//! are one store. Each [`Lane`] has its own entries, bounds and splits, so a query pays nothing
//! for the other kinds.

mod block;
mod bucket;
mod cast;
mod edit;
mod flat_rects;
mod nodes;
mod pairs_between;
mod pairs_within;
mod query;
mod strip_index;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod validate;

use crate::base::cloning::clone_in_place;
use bucket::LaneBuckets;
pub(crate) use cast::RectCast;
pub(crate) use flat_rects::FlatRects;
use nodes::NodePool;
pub(crate) use pairs_within::{PairFilter, PairSearch};

/// The index that stands for no node or no block.
const NONE: u32 = u32::MAX;

/// A kind of entry. Each lane numbers its keys for itself, and they should be small and dense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    Sprites,
    /// Sprites on parallax layers, which are queried with a different area.
    Parallax,
    /// Objects that are nothing but a position.
    Bare,
    /// The chunks of tilemaps.
    Tiles,
    /// The shapes of awake dynamic bodies.
    Bodies,
    /// Other collider shapes that have moved recently.
    Moving,
    /// Collider shapes that stand still or sleep.
    Resting,
    /// The positions of dormant objects.
    Dormant,
    /// The areas of activators.
    Activators,
    /// The areas that lights can reach.
    Lights,
    /// The areas that particles can reach.
    Emitters,
}

impl Lane {
    pub(crate) const ALL: [Self; 11] = [
        Self::Sprites,
        Self::Parallax,
        Self::Bare,
        Self::Tiles,
        Self::Bodies,
        Self::Moving,
        Self::Resting,
        Self::Dormant,
        Self::Activators,
        Self::Lights,
        Self::Emitters,
    ];
    pub(crate) const COLLIDERS: [Self; 3] = [Self::Bodies, Self::Moving, Self::Resting];
}

#[derive(Default)]
pub(crate) struct Quadtree {
    pool: NodePool,
    lanes: [LaneBuckets; Lane::ALL.len()],
}

clone_in_place!(Quadtree { pool, lanes });
