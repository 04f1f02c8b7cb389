//! Finding the touching pairs between two lanes, by descending both subtrees together.

use super::block::{BLOCK_LEN, RectBlock, RectProbe};
use super::bucket::{Bucket, LaneBuckets, RUN_BLOCKS};
use super::{Lane, Quadtree};
use crate::base::collections::set_bits;

impl Bucket {
    /// Whether it is a leaf that a single [`LaneBuckets::test_run`] covers.
    #[inline]
    fn is_one_run(&self) -> bool {
        !self.split && self.len as usize <= RUN_BLOCKS * BLOCK_LEN
    }

    /// Whether this leaf is so full, relative to the subtree `other`, that descending `other` is
    /// cheaper than one query for each of the leaf's entries.
    #[inline]
    fn should_descend_other(&self, other: &Self) -> bool {
        !self.split && other.split && other.total / 8 < self.total
    }
}

/// One lane's subtree.
#[derive(Clone, Copy)]
struct Subtree {
    lane: Lane,
    node: u32,
}

impl Quadtree {
    /// Visits every key of `a` with every key of `b` whose rectangle touches its own.
    pub(crate) fn pairs_between(&self, a: Lane, b: Lane, mut visit: impl FnMut(u32, u32)) {
        let node = self.pool.root;
        self.pair_subtrees(Subtree { lane: a, node }, Subtree { lane: b, node }, &mut visit);
    }

    #[inline]
    fn pair_subtrees(&self, a: Subtree, b: Subtree, visit: &mut impl FnMut(u32, u32)) {
        if self.contents(a).1.bounds.touches(self.contents(b).1.bounds) {
            self.pair_touching_subtrees(a, b, visit);
        }
    }

    fn pair_touching_subtrees(&self, a: Subtree, b: Subtree, visit: &mut impl FnMut(u32, u32)) {
        let (in_a, in_b) = (self.contents(a).1, self.contents(b).1);
        if in_a.is_one_run() && in_b.is_one_run() {
            return pair_leaves(self.contents(a), self.contents(b), visit);
        }
        if in_a.should_descend_other(in_b) {
            self.pair_bucket_with_subtree(b, a, &mut |of_b, of_a| visit(of_a, of_b));
            return self.child_subtrees(b).for_each(|below| self.pair_subtrees(a, below, visit));
        }
        self.pair_bucket_with_subtree(a, b, visit);
        if in_b.should_descend_other(in_a) {
            return self.child_subtrees(a).for_each(|below| self.pair_subtrees(below, b, visit));
        }
        let reach = in_b.bounds;
        for below_a in
            self.child_subtrees(a).filter(|&subtree| self.contents(subtree).1.bounds.touches(reach))
        {
            self.pair_bucket_with_subtree(b, below_a, &mut |of_b, of_a| visit(of_a, of_b));
            for below_b in self.child_subtrees(b) {
                self.pair_subtrees(below_a, below_b, visit);
            }
        }
    }

    /// Pairs the entries of `own`'s bucket with the whole subtree `other`. Each entry that reaches
    /// `other` makes its own query, which is cheap for a sparse leaf against a deep subtree.
    #[inline(always)]
    fn pair_bucket_with_subtree(
        &self,
        own: Subtree,
        other: Subtree,
        visit: &mut impl FnMut(u32, u32),
    ) {
        let (entries, bucket) = self.contents(own);
        entries.for_each_touching(bucket, self.contents(other).1.bounds, |block, i| {
            let (key, rect) = entries.entry(block, i);
            self.test_subtree(other.lane, other.node, rect, &mut |found| visit(key, found));
        });
    }

    #[inline]
    fn contents(&self, subtree: Subtree) -> (&LaneBuckets, &Bucket) {
        let entries = &self.lanes[subtree.lane as usize];
        (entries, entries.bucket(subtree.node))
    }

    #[inline]
    fn child_subtrees(&self, subtree: Subtree) -> impl Iterator<Item = Subtree> + Clone + use<> {
        self.children(subtree.lane, subtree.node).map(move |node| Subtree { node, ..subtree })
    }
}

/// Pairs two leaves. Only the entries that touch the other leaf's bounds are tested, eight against
/// eight.
fn pair_leaves(
    (entries_a, a): (&LaneBuckets, &Bucket),
    (entries_b, b): (&LaneBuckets, &Bucket),
    visit: &mut impl FnMut(u32, u32),
) {
    let (run_a, near_a) = entries_a.test_run(&mut { a.head }, &RectProbe::new(b.bounds));
    if near_a == 0 {
        return;
    }
    let (run_b, mut near_b) = entries_b.test_run(&mut { b.head }, &RectProbe::new(a.bounds));
    while near_b != 0 {
        let (mut block, mut columns) = (RectBlock::EMPTY, [0; BLOCK_LEN]);
        for (i, bit) in (0..BLOCK_LEN).zip(set_bits(near_b)) {
            let (key, rect) = entries_b.entry(run_b[bit / BLOCK_LEN], bit % BLOCK_LEN);
            block.set(i, rect);
            (columns[i], near_b) = (key, near_b & (near_b - 1));
        }
        let mut rest = near_a;
        while rest != 0 {
            let (mut hits, mut rows) = (0, [0; BLOCK_LEN]);
            for (i, bit) in (0..BLOCK_LEN).zip(set_bits(rest)) {
                let (key, rect) = entries_a.entry(run_a[bit / BLOCK_LEN], bit % BLOCK_LEN);
                hits |= block.touching(&RectProbe::new(rect)) << (i * BLOCK_LEN);
                (rows[i], rest) = (key, rest & (rest - 1));
            }
            set_bits(hits).for_each(|bit| visit(rows[bit / BLOCK_LEN], columns[bit % BLOCK_LEN]));
        }
    }
}
