//! Adding, moving and removing entries, and the splits and merges that follow.

use std::ops::Range;

use super::block::SimdRect;
use super::bucket::{Bucket, EntryLocation};
use super::{Lane, NONE, Quadtree};
use crate::base::collections::{PREFETCH_BATCH, prefetch};
use crate::base::math::Rect;

/// Entries that a leaf holds before it splits. Smaller buckets make the tree deeper, and larger
/// ones test more rectangles per leaf.
pub(super) const SPLIT_ABOVE: u32 = 64;
/// A subtree with this many entries or fewer becomes a leaf. The gap to [`SPLIT_ABOVE`] keeps one
/// wandering entry from splitting and merging it over and over.
pub(super) const MERGE_AT: u32 = 32;

/// A lane with fewer entries stays in the cache, and gains nothing from prefetching.
const PREFETCH_MIN_ENTRIES: u32 = 200_000;

impl Quadtree {
    /// Adds `key` with a finite rectangle, or moves it there.
    #[inline(always)]
    pub(crate) fn put(&mut self, lane: Lane, key: u32, rect: Rect) {
        debug_assert!(rect.size().is_finite(), "{lane:?} was given {rect:?}");
        let (entries, packed) = (&mut self.lanes[lane as usize], SimdRect::of(rect));
        if let Some(location) = entries.locate(key)
            && let bucket = entries.bucket(location.node)
            && SimdRect::of(bucket.bounds).encloses(packed) & !bucket.split
        {
            return entries.overwrite(location, packed);
        }
        self.put_slow(lane, key, packed.rect());
    }

    /// The slow path of [`Self::put`], for an entry that is new, is not in a leaf, or has left its
    /// node.
    #[cold]
    fn put_slow(&mut self, lane: Lane, key: u32, rect: Rect) {
        let entries = &mut self.lanes[lane as usize];
        let Some(location) = entries.locate(key) else { return self.insert(lane, key, rect) };
        let bucket = entries.bucket(location.node);
        // An entry that has shrunk must move down, or every query that passes this node would test
        // it.
        if bucket.bounds.encloses(rect) && self.pool.node(location.node).child_for(rect).is_none() {
            entries.overwrite(location, SimdRect::of(rect));
        } else {
            self.relocate(lane, key, location, rect);
        }
    }

    /// Reads all that moving `key` will read. The result is only for [`prefetch`].
    #[inline]
    pub(crate) fn prefetch_word(&self, lane: Lane, key: u32) -> u32 {
        let entries = &self.lanes[lane as usize];
        entries.locate(key).map_or(0, |location| {
            let (block, i) = location.block_and_index();
            entries.blocks[block].get(i).min.x.to_bits()
        })
    }

    /// Brings what inserting these entries will read into the cache. They descend in lockstep, so
    /// that their cache misses overlap.
    pub(crate) fn prefetch_for_insert(&self, lane: Lane, added: impl Iterator<Item = (u32, Rect)>) {
        let entries = &self.lanes[lane as usize];
        if entries.bucket(self.pool.root).total < PREFETCH_MIN_ENTRIES {
            return;
        }
        let (mut paths, mut count) = ([(self.pool.root, Rect::EMPTY); PREFETCH_BATCH], 0);
        for (path, (_, rect)) in
            paths.iter_mut().zip(added.filter(|&(key, _)| entries.locate(key).is_none()))
        {
            (path.1, count) = (rect, count + 1);
        }
        let (paths, mut descending) = (&mut paths[..count], true);
        while std::mem::take(&mut descending) {
            for (node, rect) in &mut *paths {
                let child =
                    self.pool.node(*node).child_for(*rect).filter(|_| entries.bucket(*node).split);
                (*node, descending) = (child.unwrap_or(*node), descending | child.is_some());
            }
        }
        let heads =
            paths.iter().filter_map(|&(node, _)| entries.chain(entries.bucket(node)).next());
        prefetch(heads.map(|block| entries.prefetch_word(block)));
    }

    /// Removes `key`, if the lane has it.
    pub(crate) fn remove(&mut self, lane: Lane, key: u32) {
        let entries = &mut self.lanes[lane as usize];
        let Some(location) = entries.locate(key) else { return };
        entries.take(key, location);
        let mut node = location.node;
        while node != NONE {
            entries.bucket_mut(node).total -= 1;
            node = self.pool.node(node).parent;
        }
        self.merge_upwards(lane, location.node);
    }

    fn insert(&mut self, lane: Lane, key: u32, rect: Rect) {
        if self.pool.nodes.is_empty() {
            self.pool.create_root();
        }
        while !self.pool.node(self.pool.root).fits(rect) && self.pool.can_grow() {
            self.grow_root();
        }
        self.insert_below(lane, self.pool.root, key, rect);
    }

    /// Moves an entry through the nearest ancestor that it fits, which is seldom far up.
    fn relocate(&mut self, lane: Lane, key: u32, from: EntryLocation, rect: Rect) {
        if !self.pool.node(self.pool.root).fits(rect) {
            self.remove(lane, key);
            return self.insert(lane, key, rect);
        }
        let entries = &mut self.lanes[lane as usize];
        entries.take(key, from);
        let mut node = from.node;
        loop {
            entries.bucket_mut(node).total -= 1;
            if self.pool.node(node).fits(rect) {
                break;
            }
            node = self.pool.node(node).parent;
        }
        self.insert_below(lane, node, key, rect);
        self.merge_upwards(lane, from.node);
    }

    /// Inserts an entry in the deepest node below `node` that it fits, and adds it to the totals
    /// from `node` down.
    fn insert_below(&mut self, lane: Lane, mut node: u32, key: u32, rect: Rect) {
        let entries = &mut self.lanes[lane as usize];
        loop {
            let bucket = entries.bucket_mut(node);
            bucket.total += 1;
            match bucket.split.then(|| self.pool.node(node).child_for(rect)).flatten() {
                Some(child) => node = child,
                None => break,
            }
        }
        entries.push(node, key, rect);

        let loose_bounds = self.pool.node(node).loose_bounds_for(rect);
        let mut above = node;
        while above != NONE && !entries.bucket(above).bounds.encloses(loose_bounds) {
            let bucket = entries.bucket_mut(above);
            bucket.bounds = bucket.bounds.union(loose_bounds);
            above = self.pool.node(above).parent;
        }

        let bucket = entries.bucket(node);
        if !bucket.split && bucket.len > SPLIT_ABOVE && self.pool.node(node).can_split() {
            self.split(lane, node);
        }
    }

    fn split(&mut self, lane: Lane, node: u32) {
        self.pool.subdivide(node);
        let entries = &mut self.lanes[lane as usize];
        entries.prefetch(entries.bucket(node));
        let taken: [_; SPLIT_ABOVE as usize + 1] = std::array::from_fn(|_| entries.pop(node));
        *entries.bucket_mut(node) = Bucket { split: true, ..Bucket::EMPTY };
        for (key, rect) in taken.into_iter().flatten() {
            self.insert_below(lane, node, key, rect);
        }
    }

    /// Collapses the largest subtree around `node` that has no more than [`MERGE_AT`] entries into
    /// a leaf.
    fn merge_upwards(&mut self, lane: Lane, mut node: u32) {
        while node != NONE && self.lanes[lane as usize].bucket(node).total <= MERGE_AT {
            self.collapse_into(lane, node, node);
            let bucket = self.lanes[lane as usize].bucket_mut(node);
            if bucket.total == 0 {
                *bucket = Bucket::EMPTY;
            }
            node = self.pool.node(node).parent;
        }
    }

    /// Moves every entry below `node` into `target`, and frees the nodes that no lane needs.
    fn collapse_into(&mut self, lane: Lane, node: u32, target: u32) {
        let children = self.children(lane, node);
        if children.is_empty() {
            return;
        }
        for child in children {
            self.collapse_into(lane, child, target);
            let entries = &mut self.lanes[lane as usize];
            while let Some((key, rect)) = entries.pop(child) {
                entries.push(target, key, rect);
            }
            *entries.bucket_mut(child) = Bucket::EMPTY;
        }
        self.lanes[lane as usize].bucket_mut(node).split = false;
        self.prune_if_unused(node);
    }

    fn grow_root(&mut self) {
        let old = self.pool.root;
        self.pool.grow_root();
        let root = self.pool.root;
        for entries in &mut self.lanes {
            let Bucket { bounds, total, .. } = *entries.bucket(old);
            let bucket = entries.bucket_mut(root);
            (bucket.bounds, bucket.total, bucket.split) = (bounds, total, total > 0);
        }
        self.prune_if_unused(root);
        for lane in Lane::ALL {
            self.merge_upwards(lane, root);
        }
    }

    fn prune_if_unused(&mut self, node: u32) {
        if self.lanes.iter().all(|entries| !entries.bucket(node).split) {
            self.pool.prune(node);
        }
    }

    /// The children of `node` that `lane` uses: all four or none.
    #[inline]
    pub(super) fn children(&self, lane: Lane, node: u32) -> Range<u32> {
        match self.lanes[lane as usize].bucket(node).split {
            true => self.pool.node(node).children(),
            false => 0..0,
        }
    }

    /// Reorders memory so that entries that are near in the world are near in memory. Otherwise, a
    /// large world that was filled in random order has every block of a view on a different page.
    pub(crate) fn compact(&mut self) {
        for lane in Lane::ALL {
            let (mut stack, mut filled) = (vec![self.pool.root], Vec::new());
            while let Some(node) = stack.pop() {
                filled.extend((self.lanes[lane as usize].bucket(node).len > 0).then_some(node));
                stack.extend(self.children(lane, node).rev());
            }
            self.lanes[lane as usize].compact(&filled);
        }
    }
}
