//! The broadphase's pairs, for a game that asks for them.

use super::Broadphase;
use crate::math::Sorter;
use crate::world::{ColliderId, World};

#[derive(Clone, Default)]
pub(super) struct PairList {
    pairs: Vec<[ColliderId; 2]>,
    /// The pairs among resting parts, kept from one call to the next.
    resting: Vec<[u32; 2]>,
    /// Scratch: pairs of keys as they are found, and room to sort in.
    keys: Vec<[u32; 2]>,
    unsorted: Vec<[ColliderId; 2]>,
    sorter: Sorter,
}

impl PairList {
    /// Every two colliders of different objects whose bounds touch, in order.
    pub(super) fn find(&mut self, world: &mut World, broadphase: Broadphase) -> &[[ColliderId; 2]] {
        self.mend_resting(world, broadphase);
        self.keys.extend_from_slice(&self.resting);
        broadphase.moving_pairs(world, &mut self.keys);
        self.name(world);
        self.sort();
        &self.pairs
    }

    fn mend_resting(&mut self, world: &mut World, broadphase: Broadphase) {
        let Some(mut changed) = world.parts.resting_changes.replace(Vec::new()) else {
            self.resting.clear();
            return broadphase.resting_pairs(world, &mut self.resting);
        };
        if !changed.is_empty() {
            changed.sort_unstable();
            changed.dedup();
            let is_changed = |key| changed.binary_search(&key).is_ok();
            self.resting.retain(|pair| !pair.iter().copied().any(is_changed));
            broadphase.resting_pairs_of(world, &changed, is_changed, &mut self.resting);
            changed.clear();
        }
        world.parts.resting_changes = Some(changed);
    }

    /// Turns keys into ids, older first. In a pass of its own, the cache misses overlap.
    fn name(&mut self, world: &World) {
        self.pairs.clear();
        self.pairs.extend(self.keys.drain(..).map(|keys| {
            let ids = keys.map(|key| world.parts.id(key));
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
        // A collider of several parts can be met more than once.
        self.pairs.dedup();
    }
}
