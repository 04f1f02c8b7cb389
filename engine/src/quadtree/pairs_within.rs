//! Finding the touching pairs within one lane, in one visit to each node.
//!
//! Nodes are visited from the top left. Each pairs its own entries with each other and with its
//! foreign entries. Those are the entries of its ancestors, and the entries of visited nodes that
//! reach into it. Threads share a large lane by parts, each of which starts with the entries of earlier parts that reach into it.

use std::ops::Range;

use wide::f32x4;

use super::block::{BLOCK_LEN, RectProbe, SimdRect};
use super::bucket::{Bucket, LaneBuckets, RUN_BLOCKS};
use super::nodes::NodePool;
use super::strip_index::{KeyedRect, StripIndex};
use super::{Lane, Quadtree};
use crate::base::collections::prefetch;
use crate::base::math::{Layers, Rect, Vec2, vec2};
use crate::base::pool::WorkerPool;

/// The most entries that a [`StripIndex`] takes at once.
const MAX_RUN_LEN: usize = RUN_BLOCKS * BLOCK_LEN;
/// Fewer entries are not worth handing to another thread.
const MIN_SHARED_ENTRIES: usize = if cfg!(test) { 8 } else { 2048 };

/// Two entries make a pair only if each is in a layer of the other's mask.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PairFilter {
    layers: u32,
    mask: u32,
}

impl PairFilter {
    pub(crate) fn new(layers: Layers, mask: Layers) -> Self {
        Self { layers: layers.to_bits(), mask: mask.to_bits() }
    }

    #[inline]
    pub(crate) fn admits(self, other: Self) -> bool {
        (self.layers & other.mask != 0) & (other.layers & self.mask != 0)
    }
}

/// Buffers that are kept from one search to the next.
#[derive(Default)]
pub(crate) struct PairSearch {
    buffers: TraversalBuffers,
    parts: Vec<TreePart>,
    /// For each part, its buffers and its pairs.
    shares: Vec<(TraversalBuffers, Vec<[u32; 2]>)>,
}

#[derive(Default)]
struct TraversalBuffers {
    /// A stack that holds, for each node on the present path, its foreign entries and then its own.
    items: Vec<KeyedRect>,
    strip_index: StripIndex,
}

/// The entries of a node, with those below it or without.
#[derive(Clone, Copy)]
struct TreePart {
    node: u32,
    is_subtree: bool,
}

impl Quadtree {
    /// Adds, once each and in no set order, every two keys of `lane` whose rectangles touch, and whose `filters` admit
    /// each other if there are any. Entries that those keep apart are not even tested.
    pub(crate) fn pairs_within(
        &self,
        lane: Lane,
        filters: Option<&[PairFilter]>,
        search: &mut PairSearch,
        workers: &WorkerPool,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let (pool, entries) = (&self.pool, &self.lanes[lane as usize]);
        let PairSearch { buffers, parts, shares } = search;
        let total = entries.bucket(pool.root).total as usize;
        let part_len = workers.run_len(total, MIN_SHARED_ENTRIES);
        if part_len >= total {
            let mut traversal = PairTraversal { pool, entries, filters, search: buffers, pairs };
            traversal.visit(pool.root, 0..0, Vec2::INFINITY);
            return;
        }
        parts.clear();
        self.cut_into_parts(entries, pool.root, part_len, parts);
        shares.resize_with(shares.len().max(parts.len()), Default::default);
        let shares = &mut shares[..parts.len()];
        workers.for_each(shares.iter_mut().enumerate(), |(index, (search, pairs))| {
            pairs.clear();
            PairTraversal { pool, entries, filters, search, pairs }
                .visit_part(parts[index], &parts[..index]);
        });
        shares.iter().for_each(|(_, found)| pairs.extend(found));
    }

    /// Lists parts that hold each entry of a subtree once. Those that are subtrees have at most `len`, unless they are leaves.
    fn cut_into_parts(
        &self,
        entries: &LaneBuckets,
        node: u32,
        len: usize,
        parts: &mut Vec<TreePart>,
    ) {
        let bucket = entries.bucket(node);
        let is_subtree = !bucket.split || bucket.total as usize <= len;
        let own = if is_subtree { bucket.total } else { bucket.len };
        parts.extend((own > 0).then_some(TreePart { node, is_subtree }));
        if !is_subtree {
            let children = self.pool.node(node).children();
            children.for_each(|child| self.cut_into_parts(entries, child, len, parts));
        }
    }
}

struct PairTraversal<'a> {
    pool: &'a NodePool,
    entries: &'a LaneBuckets,
    filters: Option<&'a [PairFilter]>,
    search: &'a mut TraversalBuffers,
    pairs: &'a mut Vec<[u32; 2]>,
}

impl PairTraversal<'_> {
    /// Pairs the entries of a part with each other, and with those of the `earlier` parts.
    fn visit_part(&mut self, part: TreePart, earlier: &[TreePart]) {
        let bucket = self.entries.bucket(part.node);
        let probe = RectProbe::new(bucket.bounds);
        let foreign = earlier.iter().fold(0, |top, &other| self.push_touching(other, probe, top));
        match part.is_subtree {
            true => self.visit(part.node, 0..foreign, Vec2::INFINITY),
            false => self.pair_bucket(bucket, 0..foreign),
        };
    }

    /// Pushes the entries of a part that touch `probe`, from `top` on. Returns their end.
    fn push_touching(&mut self, part: TreePart, probe: RectProbe, mut top: usize) -> usize {
        let (entries, bucket) = (self.entries, self.entries.bucket(part.node));
        if bucket.total == 0 || !SimdRect::of(bucket.bounds).touches(probe) {
            return top;
        }
        self.make_room(top + bucket.len as usize);
        let mut len = bucket.head_len();
        for block in entries.chain(bucket) {
            for (&rect, &key) in entries.blocks[block].0[..len].iter().zip(&entries.keys[block]) {
                if rect.touches(probe) {
                    let filter = self.filters.map(|all| all[key as usize]).unwrap_or_default();
                    self.search.items[top] = KeyedRect { rect, key, filter };
                    top += 1;
                }
            }
            len = BLOCK_LEN;
        }
        if part.is_subtree && bucket.split {
            for node in self.pool.node(part.node).children() {
                top = self.push_touching(TreePart { node, ..part }, probe, top);
            }
        }
        top
    }

    /// Pairs a subtree. The entries of all nodes still to be visited lie right of `border` or below
    /// it. The subtree's entries that reach that far replace `foreign` on the stack, and it returns
    /// their end.
    fn visit(&mut self, node: u32, foreign: Range<usize>, border: Vec2) -> usize {
        let (entries, bucket) = (self.entries, self.entries.bucket(node));
        let mut top = self.pair_bucket(bucket, foreign.clone());
        if bucket.split {
            let children = self.pool.node(node).children();
            let below: [_; 4] =
                std::array::from_fn(|quadrant| entries.bucket(children.start + quadrant as u32));
            for bucket in below {
                prefetch(entries.chain(bucket).map(|block| entries.prefetch_word(block)));
            }
            let lower = below[2].bounds.min.y.min(below[3].bounds.min.y);
            let borders = [
                vec2(below[1].bounds.min.x, lower),
                vec2(f32::INFINITY, lower),
                vec2(below[3].bounds.min.x, f32::INFINITY),
                Vec2::INFINITY,
            ];
            for (child, (bucket, own_border)) in children.zip(below.into_iter().zip(borders)) {
                if bucket.total > 0 {
                    let probe = RectProbe::new(bucket.bounds);
                    let end =
                        self.copy_if(foreign.start..top, top, |item| item.rect.touches(probe));
                    top = self.visit(child, top..end, border.min(own_border));
                }
            }
        }
        let border = -f32x4::from_array([f32::INFINITY, f32::INFINITY, border.x, border.y]);
        self.copy_if(foreign.end..top, foreign.start, |item| item.rect.0.simd_le(border).any())
    }

    /// Pushes a bucket's entries after `foreign`, and pairs them. Returns their end.
    #[inline]
    fn pair_bucket(&mut self, bucket: &Bucket, foreign: Range<usize>) -> usize {
        let (mut top, mut paired, mut len) = (foreign.end, foreign.end, bucket.head_len());
        let end = top + bucket.len as usize;
        self.make_room(end + BLOCK_LEN);
        let TraversalBuffers { items, strip_index } = self.search;
        for block in self.entries.chain(bucket) {
            let (rects, keys) = (&self.entries.blocks[block].0, &self.entries.keys[block]);
            for (i, item) in items[top..top + BLOCK_LEN].iter_mut().enumerate() {
                (item.rect, item.key) = (rects[i], keys[i]);
            }
            (top, len) = (top + len, BLOCK_LEN);
            if self.filters.is_none() && (top == end || top - paired > MAX_RUN_LEN - BLOCK_LEN) {
                strip_index.pairs(
                    bucket.bounds,
                    &items[foreign.start..top],
                    (top - paired, true),
                    self.pairs,
                );
                paired = top;
            }
        }
        if let Some(filters) = self.filters {
            items[foreign.end..end]
                .iter_mut()
                .for_each(|item| item.filter = filters[item.key as usize]);
            self.pair_by_filter(bucket.bounds, foreign, end);
        }
        end
    }

    /// Pairs the items between `foreign` and `end`. Those that have one filter are taken together, with the earlier items that
    /// it admits.
    fn pair_by_filter(&mut self, bounds: Rect, foreign: Range<usize>, end: usize) {
        self.search.items[foreign.end..end].sort_unstable_by_key(|item| item.filter);
        let mut start = foreign.end;
        while start < end {
            let filter = self.search.items[start].filter;
            let stop =
                start + self.search.items[start..end].partition_point(|item| item.filter == filter);
            let mut top =
                self.copy_if(foreign.start..start, end, |item| filter.admits(item.filter));
            let mutual = filter.admits(filter);
            if mutual || top > end {
                self.make_room(top + stop - start);
                let TraversalBuffers { items, strip_index } = self.search;
                for first in (start..stop).step_by(MAX_RUN_LEN) {
                    let len = MAX_RUN_LEN.min(stop - first);
                    items.copy_within(first..first + len, top);
                    strip_index.pairs(bounds, &items[end..top + len], (len, mutual), self.pairs);
                    top += if mutual { len } else { 0 };
                }
            }
            start = stop;
        }
    }

    /// Copies the wanted items of `from` to the indices from `to` on, without branching. Returns
    /// their end.
    #[inline]
    fn copy_if(
        &mut self,
        from: Range<usize>,
        mut to: usize,
        wanted: impl Fn(&KeyedRect) -> bool,
    ) -> usize {
        self.make_room(to + from.len());
        let items = &mut self.search.items[..];
        for index in from {
            let item = items[index];
            items[to] = item;
            to += usize::from(wanted(&item));
        }
        to
    }

    #[inline]
    fn make_room(&mut self, len: usize) {
        if self.search.items.len() < len {
            self.search.items.resize(len, KeyedRect::default());
        }
    }
}
