//! Finding the entries that touch each other, by walking node against node.

use super::block::WIDTH;
use super::bucket::{Bucket, Buckets};
use super::{Lane, Quadtree};
use crate::math::set_bits;

/// One lane's subtree.
#[derive(Clone, Copy)]
struct Side {
    lane: Lane,
    node: u32,
}

impl Quadtree {
    /// Visits, once each and in no set order, every two keys of `lane` whose rectangles touch.
    pub(crate) fn pairs_within(&self, lane: Lane, mut visit: impl FnMut(u32, u32)) {
        self.within(Side { lane, node: self.skeleton.root }, &mut visit);
    }

    /// Visits every key of `a` with every key of `b` whose rectangle touches its own.
    pub(crate) fn pairs_between(&self, a: Lane, b: Lane, mut visit: impl FnMut(u32, u32)) {
        let node = self.skeleton.root;
        self.between(Side { lane: a, node }, Side { lane: b, node }, &mut visit);
    }

    fn within(&self, side: Side, visit: &mut impl FnMut(u32, u32)) {
        let (entries, bucket) = self.contents(side);
        if bucket.total < 2 {
            return;
        }
        within_bucket(entries, bucket, visit);
        let mut children = self.sides_below(side);
        while let Some(child) = children.next() {
            self.bucket_against(side, child, visit);
            self.within(child, visit);
            for sibling in children.clone() {
                self.between(child, sibling, visit);
            }
        }
    }

    #[inline]
    fn between(&self, a: Side, b: Side, visit: &mut impl FnMut(u32, u32)) {
        if self.contents(a).1.bounds.touches(self.contents(b).1.bounds) {
            self.between_touching(a, b, visit);
        }
    }

    fn between_touching(&self, a: Side, b: Side, visit: &mut impl FnMut(u32, u32)) {
        self.bucket_against(a, b, visit);
        let reach = self.contents(b).1.bounds;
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
            let (key, rect) = (entries.keys[block][i], entries.blocks[block].get(i));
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

/// Pairs one bucket's entries with each other, block against block.
fn within_bucket(entries: &Buckets, bucket: &Bucket, visit: &mut impl FnMut(u32, u32)) {
    /// In a block's mask against itself, the bits that name each pair once.
    const ABOVE_DIAGONAL: u64 = 0x0080_C0E0_F0F8_FCFE;

    let (mut chain, mut rows) = (entries.chain(bucket), bucket.head_len());
    while let Some(a) = chain.next() {
        let (block, keys) = (&entries.blocks[a], &entries.keys[a]);
        let mut wanted = ABOVE_DIAGONAL;
        for b in std::iter::once(a).chain(chain.clone()) {
            for bit in set_bits(block.touching_each(rows, &entries.blocks[b]) & wanted) {
                visit(keys[bit / WIDTH], entries.keys[b][bit % WIDTH]);
            }
            wanted = u64::MAX;
        }
        rows = WIDTH;
    }
}
