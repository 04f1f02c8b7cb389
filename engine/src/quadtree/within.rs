//! Finding the entries of one lane that touch each other, in one visit to each node.
//!
//! Nodes are visited from the top left. Each pairs its own entries with each other and with its guests:
//! the entries of the nodes above it, and those of nodes already visited that reach over the border.

use std::ops::Range;

use wide::f32x4;

use super::block::{Probe, WIDTH};
use super::bucket::{Bucket, Buckets, RUN};
use super::sieve::{Item, Sieve};
use super::skeleton::Skeleton;
use super::{Lane, Quadtree};
use crate::base::collections::warm;
use crate::base::math::{Vec2, vec2};

/// Buffers that are kept from one search to the next.
#[derive(Clone, Default)]
pub(crate) struct PairSearch {
    /// A stack, on which each node on the way down has its guests and then its own entries.
    items: Vec<Item>,
    sieve: Sieve,
}

impl Quadtree {
    /// Adds, once each and in no set order, every two keys of `lane` whose rectangles touch.
    pub(crate) fn pairs_within(
        &self,
        lane: Lane,
        search: &mut PairSearch,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let (skeleton, entries) = (&self.skeleton, &self.lanes[lane as usize]);
        Walk { skeleton, entries, search, pairs }.visit(skeleton.root, 0..0, Vec2::INFINITY);
    }
}

struct Walk<'a> {
    skeleton: &'a Skeleton,
    entries: &'a Buckets,
    search: &'a mut PairSearch,
    pairs: &'a mut Vec<[u32; 2]>,
}

impl Walk<'_> {
    /// The entries of all nodes still to come lie right of `border` or below it. Puts those of the subtree
    /// that reach so far in the place of its guests, and returns where they end.
    fn visit(&mut self, node: u32, guests: Range<usize>, border: Vec2) -> usize {
        let (entries, bucket) = (self.entries, self.entries.bucket(node));
        let mut top = self.pair(bucket, guests.clone());
        if bucket.split {
            let children = self.skeleton.node(node).children();
            let below: [_; 4] =
                std::array::from_fn(|quadrant| entries.bucket(children.start + quadrant as u32));
            for bucket in below {
                warm(entries.chain(bucket).map(|block| entries.glance(block)));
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
                    let probe = Probe::new(bucket.bounds);
                    let end = self.copy(guests.start..top, top, |item| item.edges.touches(probe));
                    top = self.visit(child, top..end, border.min(own_border));
                }
            }
        }
        let border = -f32x4::from_array([f32::INFINITY, f32::INFINITY, border.x, border.y]);
        self.copy(guests.end..top, guests.start, |item| item.edges.0.simd_le(border).any())
    }

    /// Stacks a bucket's entries on its guests and pairs them. Returns where they end.
    #[inline]
    fn pair(&mut self, bucket: &Bucket, guests: Range<usize>) -> usize {
        let (mut top, mut sieved, mut len) = (guests.end, guests.end, bucket.head_len());
        let end = top + bucket.len as usize;
        self.make_room(end + WIDTH);
        let PairSearch { items, sieve } = self.search;
        for block in self.entries.chain(bucket) {
            let (edges, keys) = (&self.entries.blocks[block].0, &self.entries.keys[block]);
            for (i, item) in items[top..top + WIDTH].iter_mut().enumerate() {
                *item = Item { edges: edges[i], key: keys[i] };
            }
            (top, len) = (top + len, WIDTH);
            if top == end || top - sieved > (RUN - 1) * WIDTH {
                sieve.pairs(bucket.bounds, &items[guests.start..top], top - sieved, self.pairs);
                sieved = top;
            }
        }
        end
    }

    /// Copies the wanted items of a range to `to` and on, with no branch to guess wrong. Returns where they end.
    #[inline]
    fn copy(&mut self, from: Range<usize>, mut to: usize, wanted: impl Fn(&Item) -> bool) -> usize {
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
            self.search.items.resize(len, Item::default());
        }
    }
}
