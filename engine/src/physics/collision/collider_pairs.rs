//! Listing the pairs of colliders whose bounds touch, for a game that asks for them.

use super::broadphase::Broadphase;
use crate::base::cloning::clone_in_place;
use crate::base::collections::PairSorter;
use crate::base::pool::WorkerPool;
use crate::quadtree::{Lane, PairSearch};
use crate::world::{ColliderId, World};

/// Fewer pairs are not worth handing to another thread.
const MIN_SHARED_PAIRS: usize = 8192;

#[derive(Default)]
pub(in crate::physics) struct ColliderPairs {
    /// The pairs of resting shapes, cached between calls.
    resting: Vec<[u32; 2]>,
    /// Scratch space for pairs of keys.
    keys: Vec<[u32; 2]>,
    sorter: PairSorter,
    search: PairSearch,
}

clone_in_place!(ColliderPairs { resting } scratch { keys, sorter, search });

impl ColliderPairs {
    /// Every pair of colliders of different objects whose bounds touch, the older object first.
    /// They come in key order, which does not depend on the tree's shape.
    pub(in crate::physics) fn find<'a>(
        &'a mut self,
        world: &'a mut World,
        broadphase: Broadphase,
        pool: &WorkerPool,
        has_awake_bodies: bool,
    ) -> impl Iterator<Item = [ColliderId; 2]> {
        self.update_resting(world, broadphase, pool);
        self.keys.clone_from(&self.resting);
        broadphase.moving_pairs(world, None, (&mut self.search, pool), &mut self.keys);
        let (world, shapes) = (&*world, &world.shapes);
        // An awake body's entry also covers where it is going.
        let is_led = |key| shapes.lane(key) == Some(Lane::Bodies);
        if has_awake_bodies {
            self.keys.retain(|&[a, b]| {
                !(is_led(a) || is_led(b))
                    || world.present_bounds(a).touches(world.present_bounds(b))
            });
        }
        // A collider of several shapes can be found more than once.
        let run_len = pool.run_len(self.keys.len(), MIN_SHARED_PAIRS);
        pool.for_each(self.keys.chunks_mut(run_len), |run| {
            run.iter_mut().flatten().for_each(|key| *key = shapes.primary_key(*key));
        });
        self.sorter.sort_shared(&mut self.keys, shapes.key_count(), pool);
        self.keys.dedup();
        self.keys.iter().filter_map(|&[a, b]| {
            let (a, b) = (shapes.id(a), shapes.id(b));
            (a.object != b.object).then_some(if a.object < b.object { [a, b] } else { [b, a] })
        })
    }

    fn update_resting(&mut self, world: &mut World, broadphase: Broadphase, pool: &WorkerPool) {
        let Some(mut changed) = world.shapes.resting_changes.replace(Vec::new()) else {
            self.resting.clear();
            return broadphase.resting_pairs(world, (&mut self.search, pool), &mut self.resting);
        };
        if !changed.is_empty() {
            changed.sort_unstable();
            changed.dedup();
            let is_changed = |key| changed.binary_search(&key).is_ok();
            self.resting.retain(|pair| !pair.iter().copied().any(is_changed));
            broadphase.resting_pairs_of(world, &changed, is_changed, &mut self.resting);
            changed.clear();
        }
        world.shapes.resting_changes = Some(changed);
    }
}
