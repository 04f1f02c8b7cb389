//! Listing the pairs of colliders whose bounds touch, for a game that asks for them.

use super::broadphase::Broadphase;
use crate::base::cloning::clone_in_place;
use crate::base::collections::sort_pairs;
use crate::quadtree::{Lane, PairSearch};
use crate::world::{ColliderId, World};

#[derive(Default)]
pub(in crate::physics) struct ColliderPairs {
    /// The pairs of resting shapes, cached between calls.
    resting: Vec<[u32; 2]>,
    /// Scratch space for pairs of keys.
    keys: Vec<[u32; 2]>,
    sort_scratch: Vec<[u32; 2]>,
    search: PairSearch,
}

clone_in_place!(ColliderPairs { resting } scratch { keys, sort_scratch, search });

impl ColliderPairs {
    /// Every pair of colliders of different objects whose bounds touch, the older object first.
    /// They come in key order, which does not depend on the tree's shape.
    pub(in crate::physics) fn find<'a>(
        &'a mut self,
        world: &'a mut World,
        broadphase: Broadphase,
        has_awake_bodies: bool,
    ) -> impl Iterator<Item = [ColliderId; 2]> {
        self.update_resting(world, broadphase);
        self.keys.clone_from(&self.resting);
        broadphase.moving_pairs(world, None, &mut self.search, &mut self.keys);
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
        self.keys.iter_mut().flatten().for_each(|key| *key = shapes.primary_key(*key));
        sort_pairs(&mut self.keys, &mut self.sort_scratch, shapes.key_count());
        self.keys.dedup();
        self.keys.iter().filter_map(|&[a, b]| {
            let (a, b) = (shapes.id(a), shapes.id(b));
            (a.object != b.object).then_some(if a.object < b.object { [a, b] } else { [b, a] })
        })
    }

    fn update_resting(&mut self, world: &mut World, broadphase: Broadphase) {
        let Some(mut changed) = world.shapes.resting_changes.replace(Vec::new()) else {
            self.resting.clear();
            return broadphase.resting_pairs(world, &mut self.search, &mut self.resting);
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
