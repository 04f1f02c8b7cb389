//! One lane's entries: a bucket for each node, as a chain of pooled blocks.

use std::mem::{replace, take};

use super::NONE;
use super::block::{BLOCK_LEN, RectBlock, RectProbe, SimdRect};
use crate::base::cloning::clone_in_place;
use crate::base::collections::{Column, prefetch, set_bits};
use crate::base::math::Rect;

/// Blocks that are tested together.
pub(super) const RUN_BLOCKS: usize = 8;

/// One lane's data at one node.
#[derive(Clone, Copy)]
pub(super) struct Bucket {
    /// Encloses every entry here and below, with room for each to cross its cell.
    pub(super) bounds: Rect,
    /// The number of entries here and below.
    pub(super) total: u32,
    /// The number of entries here.
    pub(super) len: u32,
    /// The first block, which is the only one that may be partly full.
    pub(super) head: u32,
    /// Whether this lane uses the node's children.
    pub(super) split: bool,
}

impl Bucket {
    pub(super) const EMPTY: Self =
        Self { bounds: Rect::EMPTY, total: 0, len: 0, head: NONE, split: false };

    /// The number of entries in the first block.
    #[inline]
    pub(super) fn head_len(&self) -> usize {
        (self.len as usize).wrapping_sub(1) % BLOCK_LEN + 1
    }
}

/// Where an entry is.
#[derive(Clone, Copy)]
pub(super) struct EntryLocation {
    pub(super) node: u32,
    /// The block's index times [`BLOCK_LEN`], plus the index within the block.
    index: u32,
}

impl EntryLocation {
    const ABSENT: Self = Self { node: NONE, index: NONE };

    #[inline]
    pub(super) fn block_and_index(self) -> (usize, usize) {
        (self.index as usize / BLOCK_LEN, self.index as usize % BLOCK_LEN)
    }
}

#[derive(Default)]
pub(super) struct LaneBuckets {
    /// By node. It ends after the last node that this lane has used.
    buckets: Column<Bucket>,
    /// By key.
    locations: Column<EntryLocation>,
    pub(super) blocks: Column<RectBlock>,
    /// Parallel to `blocks`: each rectangle's key, and the next block of the chain.
    pub(super) keys: Column<[u32; BLOCK_LEN]>,
    next: Column<u32>,
    free: Column<u32>,
}

clone_in_place!(LaneBuckets { buckets, locations, blocks, keys, next, free });

impl LaneBuckets {
    #[inline]
    pub(super) fn bucket(&self, node: u32) -> &Bucket {
        self.buckets.get(node as usize).unwrap_or(&Bucket::EMPTY)
    }

    #[inline]
    pub(super) fn bucket_mut(&mut self, node: u32) -> &mut Bucket {
        self.buckets.get_or_grow(node as usize, Bucket::EMPTY)
    }

    #[inline]
    pub(super) fn locate(&self, key: u32) -> Option<EntryLocation> {
        self.locations.get(key as usize).copied().filter(|location| location.node != NONE)
    }

    /// One more than the highest key that it has held.
    #[cfg(any(test, feature = "app"))]
    pub(super) fn key_count(&self) -> usize {
        self.locations.len()
    }

    /// Adds all its keys, in ascending order.
    #[cfg(any(test, feature = "app"))]
    pub(super) fn list_keys(&self, keys: &mut Vec<u32>) {
        let mut end = keys.len();
        keys.resize(end + self.key_count(), 0);
        for (location, key) in self.locations.iter().zip(0..) {
            keys[end] = key;
            end += usize::from(location.node != NONE);
        }
        keys.truncate(end);
    }

    /// The indices of a bucket's blocks.
    #[inline]
    pub(super) fn chain(&self, bucket: &Bucket) -> impl Iterator<Item = usize> + Clone {
        let block = |index: u32| (index != NONE).then_some(index as usize);
        std::iter::successors(block(bucket.head), move |&index| block(self.next[index]))
    }

    /// Visits the block, and the index within it, of each of a bucket's entries that touches
    /// `area`.
    #[inline]
    pub(super) fn for_each_touching(
        &self,
        bucket: &Bucket,
        area: Rect,
        mut visit: impl FnMut(usize, usize),
    ) {
        let (probe, mut block) = (RectProbe::new(area), bucket.head);
        while block != NONE {
            let (run, hits) = self.test_run(&mut block, &probe);
            set_bits(hits).for_each(|bit| visit(run[bit / BLOCK_LEN], bit % BLOCK_LEN));
        }
    }

    /// Tests up to [`RUN_BLOCKS`] blocks of a chain, and advances `block` past them. Returns their
    /// indices, and a byte of hits for each. No branch depends on a result, so their cache misses
    /// overlap.
    #[inline]
    pub(super) fn test_run(
        &self,
        block: &mut u32,
        probe: &RectProbe,
    ) -> ([usize; RUN_BLOCKS], u64) {
        let (mut run, mut hits) = ([0; RUN_BLOCKS], 0);
        for (n, index) in run.iter_mut().enumerate() {
            if *block == NONE {
                break;
            }
            *index = *block as usize;
            hits |= self.blocks[*index].touching(probe) << (n * BLOCK_LEN);
            *block = self.next[*index];
        }
        (run, hits)
    }

    /// Reads each cache line of a block and its keys. The result is only for [`prefetch`].
    #[inline]
    pub(super) fn prefetch_word(&self, block: usize) -> u32 {
        let edge = |i| self.blocks[block].get(i).min.x.to_bits();
        edge(0) ^ edge(BLOCK_LEN - 1) ^ self.keys[block][0]
    }

    /// Brings what moving all of a bucket's entries will touch into the cache.
    pub(super) fn prefetch(&self, bucket: &Bucket) {
        prefetch(self.chain(bucket).map(|block| self.prefetch_word(block)));
        let keys = self.chain(bucket).flat_map(|block| self.keys[block]);
        prefetch(keys.filter_map(|key| Some(self.locations.get(key as usize)?.node)));
    }

    #[inline]
    pub(super) fn entry(&self, block: usize, i: usize) -> (u32, Rect) {
        (self.keys[block][i], self.blocks[block].get(i))
    }

    #[inline]
    pub(super) fn overwrite(&mut self, location: EntryLocation, rect: SimdRect) {
        let (block, i) = location.block_and_index();
        self.blocks[block].0[i] = rect;
    }

    /// Adds an entry to a node's bucket. The caller must update the totals and the bounds.
    pub(super) fn push(&mut self, node: u32, key: u32, rect: Rect) {
        let Bucket { len, mut head, .. } = *self.bucket_mut(node);
        let i = len as usize % BLOCK_LEN;
        if i == 0 {
            head = self.new_block(head);
        }
        let bucket = &mut self.buckets[node as usize];
        (bucket.len, bucket.head) = (len + 1, head);
        self.store(EntryLocation { node, index: head * BLOCK_LEN as u32 + i as u32 }, key, rect);
    }

    /// Takes the newest entry out of a node's bucket.
    pub(super) fn pop(&mut self, node: u32) -> Option<(u32, Rect)> {
        let bucket = self.buckets.get_mut(node as usize).filter(|bucket| bucket.len > 0)?;
        let (block, i) = (bucket.head as usize, bucket.head_len() - 1);
        bucket.len -= 1;
        if i == 0 {
            self.free.push(bucket.head);
            bucket.head = self.next[block];
        }
        let entry = self.entry(block, i);
        self.blocks[block].set(i, Rect::EMPTY);
        Some(entry)
    }

    /// Takes an entry out of its bucket, and fills the gap with the newest one.
    pub(super) fn take(&mut self, key: u32, location: EntryLocation) {
        if let Some((newest, rect)) = self.pop(location.node).filter(|(newest, _)| *newest != key) {
            self.store(location, newest, rect);
        }
        self.locations[key as usize] = EntryLocation::ABSENT;
    }

    /// Puts the blocks in the order of `nodes`, which must list every node that has entries. It does so in place, since
    /// a second copy would be a game's peak of memory.
    pub(super) fn compact(&mut self, nodes: &[u32]) {
        let (mut places, old_next) = (vec![NONE; self.blocks.len()], take(&mut self.next));
        for &node in nodes {
            let bucket = &mut self.buckets[node as usize];
            let mut len = bucket.head_len();
            let mut old = replace(&mut bucket.head, self.next.len() as u32);
            while old != NONE {
                let (from, to) = (old as usize, self.next.len() as u32);
                for (&key, i) in self.keys[from][..len].iter().zip(0..) {
                    self.locations[key as usize].index = to * BLOCK_LEN as u32 + i;
                }
                (places[from], old, len) = (to, old_next[from], BLOCK_LEN);
                self.next.push(if old == NONE { NONE } else { to + 1 });
            }
        }
        for from in 0..places.len() {
            while places[from] != NONE && places[from] as usize != from {
                let to = places[from] as usize;
                self.blocks.swap(from, to);
                self.keys.swap(from, to);
                places.swap(from, to);
            }
        }
        self.blocks.resize(self.next.len(), RectBlock::EMPTY);
        self.keys.resize(self.next.len(), [NONE; BLOCK_LEN]);
        self.free.clear();
    }

    fn store(&mut self, location: EntryLocation, key: u32, rect: Rect) {
        let (block, i) = location.block_and_index();
        self.blocks[block].set(i, rect);
        self.keys[block][i] = key;
        *self.locations.get_or_grow(key as usize, EntryLocation::ABSENT) = location;
    }

    fn new_block(&mut self, next: u32) -> u32 {
        if let Some(index) = self.free.pop() {
            self.next[index as usize] = next;
            return index;
        }
        self.blocks.push(RectBlock::EMPTY);
        self.keys.push([NONE; BLOCK_LEN]);
        self.next.push(next);
        self.blocks.len() as u32 - 1
    }
}
