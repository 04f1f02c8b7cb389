//! The broadphase: which colliders are near enough to touch.

use std::fmt;
use std::time::Duration;

use web_time::Instant;

use crate::math::Sorter;
use crate::quadtree::{FlatRects, Lane};
use crate::world::{ColliderId, World};

/// Where the physics manager gets its pairs. Both give the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Broadphase {
    /// From the game's quadtree.
    #[default]
    Quadtree,
    /// By testing all against all, for comparison.
    Brute,
}

impl Broadphase {
    /// Every mode.
    pub const ALL: &[Self] = &[Self::Quadtree, Self::Brute];
}

impl fmt::Display for Broadphase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Quadtree => "quadtree",
            Self::Brute => "brute",
        })
    }
}

/// Finds the colliders that may touch, from the same quadtree that culls the sprites.
#[derive(Clone, Default)]
pub struct PhysicsManager {
    /// The last pairs found, as they came.
    pairs: Vec<[ColliderId; 2]>,
    sorter: Sorter,
    /// The pairs among resting colliders, and the revision of that lane for which they hold.
    resting: Vec<[ColliderId; 2]>,
    resting_revision: u64,
    /// Time spent here. It is only ever reported.
    pub(crate) spent: Duration,
}

impl PhysicsManager {
    /// How many pairs the broadphase found when it last ran.
    pub fn pair_count(&self) -> usize {
        self.pairs.len()
    }

    /// Visits, in order, every two colliders of different objects whose bounds touch.
    pub(crate) fn for_each_pair(
        &mut self,
        world: &mut World,
        broadphase: Broadphase,
        mut visit: impl FnMut(ColliderId, ColliderId),
    ) {
        world.index.flush();
        puffin::profile_scope!("broadphase");
        let start = Instant::now();
        self.pairs.clear();
        match broadphase {
            Broadphase::Quadtree => self.ask_tree(world),
            Broadphase::Brute => self.test_all(world),
        }
        self.sort();
        self.spent += start.elapsed();
        match self.sorter.order() {
            Some(order) => order.for_each(|i| visit(self.pairs[i][0], self.pairs[i][1])),
            None => self.pairs.iter().for_each(|&[a, b]| visit(a, b)),
        }
    }

    fn ask_tree(&mut self, world: &World) {
        let tree = world.index.tree();
        if self.resting_revision != world.colliders.resting_revision {
            self.resting_revision = world.colliders.resting_revision;
            self.resting.clear();
            tree.pairs_within(Lane::RestingColliders, collect(world, &mut self.resting));
        }
        self.pairs.extend_from_slice(&self.resting);
        tree.pairs_within(Lane::AwakeColliders, collect(world, &mut self.pairs));
        tree.pairs_between(
            Lane::AwakeColliders,
            Lane::RestingColliders,
            collect(world, &mut self.pairs),
        );
    }

    fn test_all(&mut self, world: &World) {
        let mut flat = FlatRects::default();
        world.collider_bounds().for_each(|(key, bounds)| flat.put(key, bounds));
        flat.pairs(collect(world, &mut self.pairs));
    }

    /// Finds the order of the pairs' ids, which owes nothing to the tree's shape.
    fn sort(&mut self) {
        self.sorter.start(self.pairs.len());
        for side in [1, 0] {
            self.sorter.sort_by(|i| self.pairs[i][side].index.into());
            self.sorter.sort_by(|i| self.pairs[i][side].object.serial());
        }
    }
}

/// A visitor of keys that adds their colliders to `pairs`, older first, unless one object has both.
fn collect(world: &World, pairs: &mut Vec<[ColliderId; 2]>) -> impl FnMut(u32, u32) {
    |a, b| {
        let (a, b) = (world.colliders.id(a), world.colliders.id(b));
        if a.object != b.object {
            pairs.push(if a.object < b.object { [a, b] } else { [b, a] });
        }
    }
}
