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
    /// The last pairs found.
    pairs: Vec<[ColliderId; 2]>,
    /// Scratch: pairs of keys as the tree gives them, and room to sort in.
    keys: Vec<[u32; 2]>,
    unsorted: Vec<[ColliderId; 2]>,
    sorter: Sorter,
    /// The pairs among resting colliders, and the revision of that lane for which they hold.
    resting: Vec<[u32; 2]>,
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
        world: &World,
        broadphase: Broadphase,
        mut visit: impl FnMut(ColliderId, ColliderId),
    ) {
        puffin::profile_scope!("broadphase");
        let start = Instant::now();
        match broadphase {
            Broadphase::Quadtree => self.ask_tree(world),
            Broadphase::Brute => self.test_all(world),
        }
        self.name(world);
        self.sort();
        self.spent += start.elapsed();
        self.pairs.iter().for_each(|&[a, b]| visit(a, b));
    }

    fn ask_tree(&mut self, world: &World) {
        let tree = world.index.tree();
        if self.resting_revision != world.colliders.resting_revision {
            self.resting_revision = world.colliders.resting_revision;
            self.resting.clear();
            tree.pairs_within(Lane::RestingColliders, |a, b| self.resting.push([a, b]));
        }
        self.keys.extend_from_slice(&self.resting);
        let mut found = |a, b| self.keys.push([a, b]);
        tree.pairs_within(Lane::AwakeColliders, &mut found);
        tree.pairs_between(Lane::AwakeColliders, Lane::RestingColliders, &mut found);
    }

    fn test_all(&mut self, world: &World) {
        let mut flat = FlatRects::default();
        world.collider_bounds().for_each(|(key, bounds)| flat.put(key, bounds));
        flat.pairs(|a, b| self.keys.push([a, b]));
    }

    /// Turns keys into ids, older first. In a pass of its own, the cache misses overlap.
    fn name(&mut self, world: &World) {
        self.pairs.clear();
        self.pairs.extend(self.keys.drain(..).map(|keys| {
            let ids = keys.map(|key| world.colliders.id(key));
            let older = usize::from(ids[1].object < ids[0].object);
            [ids[older], ids[1 - older]]
        }));
        self.pairs.retain(|[a, b]| a.object != b.object);
    }

    /// Puts the pairs in the order of their ids, which owes nothing to the tree's shape.
    fn sort(&mut self) {
        self.sorter.start(self.pairs.len());
        self.sorter.sort_by(|i| self.pairs[i][0].object.serial());
        self.sorter.arrange(&mut self.pairs, &mut self.unsorted);
        self.pairs.chunk_by_mut(|a, b| a[0].object == b[0].object).for_each(<[_]>::sort_unstable);
    }
}
