//! Finding the entries in an area.

use super::block::{BLOCK_LEN, RectProbe, SimdRect};
use super::{Lane, Quadtree};
use crate::base::collections::set_bits;
use crate::base::math::Rect;

impl Quadtree {
    /// Visits, once each and in no set order, the keys whose rectangles touch the finite `area`.
    /// Returns how many rectangles it had to test.
    #[inline]
    pub(crate) fn query(&self, lane: Lane, area: Rect, mut visit: impl FnMut(u32)) -> usize {
        let root = self.pool.root;
        match self.lanes[lane as usize].bucket(root).bounds.touches(area) {
            true => self.query_subtree(lane, root, area, &mut visit),
            false => 0,
        }
    }

    /// Adds the keys whose rectangles touch the finite `area`, and some that do not.
    /// Returns how many rectangles it tested. It does not branch on the entries, so it is faster
    /// than [`Self::query`] over a large area.
    #[cfg(any(test, feature = "app"))]
    pub(crate) fn query_coarse(&self, lane: Lane, area: Rect, keys: &mut Vec<u32>) -> usize {
        // Most of a lane is quicker to list whole, and then comes in order.
        let entries = &self.lanes[lane as usize];
        let total @ 1.. = self.len(lane) else { return 0 };
        let inside = self.count_inside(lane, self.pool.root, area);
        if inside > total - total / 4 && inside as usize > entries.key_count() / 4 {
            entries.list_keys(keys);
            return 0;
        }
        self.query_coarse_below(lane, self.pool.root, area, keys)
    }

    /// How many entries of a subtree are in cells that lie wholly within `area`.
    #[cfg(any(test, feature = "app"))]
    fn count_inside(&self, lane: Lane, node: u32, area: Rect) -> u32 {
        let (bucket, cell) = (self.lanes[lane as usize].bucket(node), self.pool.node(node).cell());
        match (area.encloses(cell), area.touches(cell)) {
            (true, _) => bucket.total,
            (_, true) => {
                self.children(lane, node).map(|child| self.count_inside(lane, child, area)).sum()
            }
            _ => 0,
        }
    }

    #[cfg(any(test, feature = "app"))]
    fn query_coarse_below(&self, lane: Lane, node: u32, area: Rect, keys: &mut Vec<u32>) -> usize {
        let entries = &self.lanes[lane as usize];
        let bucket = entries.bucket(node);
        if !bucket.bounds.touches(area) {
            return 0;
        }
        let whole = area.encloses(self.pool.node(node).cell());
        let (probe, mut end, mut len) = (RectProbe::new(area), keys.len(), bucket.head_len());
        keys.resize(end + bucket.len as usize + BLOCK_LEN, 0);
        for block in entries.chain(bucket) {
            if whole {
                keys[end..end + BLOCK_LEN].copy_from_slice(&entries.keys[block]);
                end += std::mem::replace(&mut len, BLOCK_LEN);
                continue;
            }
            let hits = entries.blocks[block].touching(&probe);
            for (i, &key) in entries.keys[block].iter().enumerate() {
                keys[end] = key;
                end += (hits >> i & 1) as usize;
            }
        }
        keys.truncate(end);
        let below =
            self.children(lane, node).map(|child| self.query_coarse_below(lane, child, area, keys));
        below.sum::<usize>() + if whole { 0 } else { bucket.len as usize }
    }

    /// Visits the cells of the lane's leaves that touch `area` and hold something.
    #[cfg(feature = "app")]
    pub(crate) fn cells(&self, lane: Lane, area: Rect, mut visit: impl FnMut(Rect)) {
        self.cells_below(lane, self.pool.root, area, &mut visit);
    }

    #[inline]
    fn query_subtree(
        &self,
        lane: Lane,
        node: u32,
        area: Rect,
        visit: &mut impl FnMut(u32),
    ) -> usize {
        if area.encloses(self.lanes[lane as usize].bucket(node).bounds) {
            self.visit_subtree(lane, node, visit);
            0
        } else {
            self.test_subtree(lane, node, area, visit)
        }
    }

    #[inline]
    pub(super) fn test_subtree(
        &self,
        lane: Lane,
        node: u32,
        area: Rect,
        visit: &mut impl FnMut(u32),
    ) -> usize {
        let entries = &self.lanes[lane as usize];
        let bucket = entries.bucket(node);
        entries.for_each_touching(bucket, area, |block, i| visit(entries.keys[block][i]));
        let (children, probe) = (self.children(lane, node), RectProbe::new(area));
        // One branch for each child that is entered, in place of one for each child.
        let reached = children.clone().rev().fold(0, |bits, child| {
            bits << 1 | u64::from(SimdRect::of(entries.bucket(child).bounds).touches(probe))
        });
        let below = set_bits(reached)
            .map(|bit| self.query_subtree(lane, children.start + bit as u32, area, visit));
        bucket.len as usize + below.sum::<usize>()
    }

    fn visit_subtree(&self, lane: Lane, node: u32, visit: &mut impl FnMut(u32)) {
        let entries = &self.lanes[lane as usize];
        let bucket = entries.bucket(node);
        let mut len = bucket.head_len();
        for block in entries.chain(bucket) {
            entries.keys[block][..len].iter().for_each(|&key| visit(key));
            len = BLOCK_LEN;
        }
        for child in self.children(lane, node) {
            self.visit_subtree(lane, child, visit);
        }
    }

    #[cfg(feature = "app")]
    fn cells_below(&self, lane: Lane, node: u32, area: Rect, visit: &mut impl FnMut(Rect)) {
        let bucket = self.lanes[lane as usize].bucket(node);
        if !bucket.bounds.touches(area) {
            return;
        }
        if !bucket.split {
            visit(self.pool.node(node).cell());
        }
        for child in self.children(lane, node) {
            self.cells_below(lane, child, area, visit);
        }
    }
}

impl Quadtree {
    /// How many entries a lane has.
    pub(crate) fn len(&self, lane: Lane) -> u32 {
        self.lanes[lane as usize].bucket(self.pool.root).total
    }

    /// A key's rectangle.
    pub(crate) fn entry(&self, lane: Lane, key: u32) -> Option<Rect> {
        let entries = &self.lanes[lane as usize];
        let (block, i) = entries.locate(key)?.block_and_index();
        Some(entries.blocks[block].get(i))
    }
}
