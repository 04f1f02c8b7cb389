//! A loose quadtree of keyed rectangles, with one skeleton and several lanes.
//!
//! An entry lives in one node. It is placed in the smallest cell that holds its centre and is at
//! least twice its size, and stays there while it lies within that node's bounds, so most moves
//! are one store. Each [`Lane`] has its own entries, bounds and splits, so a query pays nothing
//! for the other kinds.

mod block;
mod bucket;
mod edit;
mod flat;
mod pairs;
mod query;
mod sieve;
mod skeleton;
mod sweep;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod validate;
mod within;

use crate::base::cloning::clone_in_place;
use bucket::LaneBuckets;
pub(crate) use flat::FlatRects;
use skeleton::NodePool;
pub(crate) use sweep::RectCast;
pub(crate) use within::PairSearch;

/// The index that stands for no node or no block.
const NONE: u32 = u32::MAX;

/// A kind of entry. Each lane numbers its keys for itself, and they should be small and dense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    Sprites,
    /// Sprites on layers that scroll at their own pace, and so are looked for somewhere else.
    Parallax,
    /// Objects that are nothing but a position.
    Bare,
    /// The chunks of tilemaps.
    Tiles,
    /// The parts of colliders: those of awake dynamic bodies, others that have moved of late, and
    /// those that stand still or sleep.
    Bodies,
    Moving,
    Resting,
    /// The positions of dormant objects, and what the activators reach.
    Dormant,
    Activators,
    /// What lights and particles can reach.
    Lights,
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
