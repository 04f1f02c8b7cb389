//! Finding the entries of two lanes that touch, by walking node against node.

use super::block::{Block, Probe, WIDTH};
use super::bucket::{Bucket, Buckets, RUN};
use super::{Lane, Quadtree};
use crate::base::collections::set_bits;

impl Bucket {
    /// Whether it is a leaf that one [`Buckets::test_run`] covers.
    #[inline]
    fn is_one_run(&self) -> bool {
        !self.split && self.len as usize <= RUN * WIDTH
    }

    /// Whether it is a leaf that is too full, beside a subtree, to send each of its entries down that.
    #[inline]
    fn meets_leaf_by_leaf(&self, other: &Self) -> bool {
        !self.split && other.split && other.total / 8 < self.total
    }
}

/// One lane's subtree.
#[derive(Clone, Copy)]
struct Side {
    lane: Lane,
    node: u32,
}

impl Quadtree {
    /// Visits every key of `a` with every key of `b` whose rectangle touches its own.
    pub(crate) fn pairs_between(&self, a: Lane, b: Lane, mut visit: impl FnMut(u32, u32)) {
        let node = self.skeleton.root;
        self.between(Side { lane: a, node }, Side { lane: b, node }, &mut visit);
    }

    #[inline]
    fn between(&self, a: Side, b: Side, visit: &mut impl FnMut(u32, u32)) {
        if self.contents(a).1.bounds.touches(self.contents(b).1.bounds) {
            self.between_touching(a, b, visit);
        }
    }

    fn between_touching(&self, a: Side, b: Side, visit: &mut impl FnMut(u32, u32)) {
        let (in_a, in_b) = (self.contents(a).1, self.contents(b).1);
        if in_a.is_one_run() && in_b.is_one_run() {
            return between_leaves(self.contents(a), self.contents(b), visit);
        }
        if in_a.meets_leaf_by_leaf(in_b) {
            self.bucket_against(b, a, &mut |of_b, of_a| visit(of_a, of_b));
            return self.sides_below(b).for_each(|below| self.between(a, below, visit));
        }
        self.bucket_against(a, b, visit);
        if in_b.meets_leaf_by_leaf(in_a) {
            return self.sides_below(a).for_each(|below| self.between(below, b, visit));
        }
        let reach = in_b.bounds;
        for below_a in
            self.sides_below(a).filter(|&side| self.contents(side).1.bounds.touches(reach))
        {
            self.bucket_against(b, below_a, &mut |of_b, of_a| visit(of_a, of_b));
            for below_b in self.sides_below(b) {
                self.between(below_a, below_b, visit);
            }
        }
    }

    /// Pairs the entries in `own`'s bucket alone with all of the subtree `other`. Each entry that
    /// reaches `other` asks for itself, so a sparse leaf pays little to meet a fine subtree.
    #[inline(always)]
    fn bucket_against(&self, own: Side, other: Side, visit: &mut impl FnMut(u32, u32)) {
        let (entries, bucket) = self.contents(own);
        entries.each_touching(bucket, self.contents(other).1.bounds, |block, i| {
            let (key, rect) = entries.entry(block, i);
            self.test_all(other.lane, other.node, rect, &mut |found| visit(key, found));
        });
    }

    #[inline]
    fn contents(&self, side: Side) -> (&Buckets, &Bucket) {
        let entries = &self.lanes[side.lane as usize];
        (entries, entries.bucket(side.node))
    }

    #[inline]
    fn sides_below(&self, side: Side) -> impl Iterator<Item = Side> + Clone + use<> {
        self.children(side.lane, side.node).map(move |node| Side { node, ..side })
    }
}

/// Pairs two leaves by the few entries of each that reach the other, eight against eight.
fn between_leaves(
    (of_a, a): (&Buckets, &Bucket),
    (of_b, b): (&Buckets, &Bucket),
    visit: &mut impl FnMut(u32, u32),
) {
    let (run_a, near_a) = of_a.test_run(&mut { a.head }, &Probe::new(b.bounds));
    if near_a == 0 {
        return;
    }
    let (run_b, mut near_b) = of_b.test_run(&mut { b.head }, &Probe::new(a.bounds));
    while near_b != 0 {
        let (mut block, mut columns) = (Block::EMPTY, [0; WIDTH]);
        for (i, bit) in (0..WIDTH).zip(set_bits(near_b)) {
            let (key, rect) = of_b.entry(run_b[bit / WIDTH], bit % WIDTH);
            block.set(i, rect);
            (columns[i], near_b) = (key, near_b & (near_b - 1));
        }
        let mut rest = near_a;
        while rest != 0 {
            let (mut hits, mut rows) = (0, [0; WIDTH]);
            for (i, bit) in (0..WIDTH).zip(set_bits(rest)) {
                let (key, rect) = of_a.entry(run_a[bit / WIDTH], bit % WIDTH);
                hits |= block.touching(&Probe::new(rect)) << (i * WIDTH);
                (rows[i], rest) = (key, rest & (rest - 1));
            }
            set_bits(hits).for_each(|bit| visit(rows[bit / WIDTH], columns[bit % WIDTH]));
        }
    }
}
