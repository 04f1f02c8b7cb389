//! Finding the entries in an area.

use super::block::WIDTH;
use super::{Lane, Quadtree};
use crate::math::Rect;

impl Quadtree {
    /// Visits, once each and in no set order, the keys whose rectangles touch the finite `area`.
    /// Returns how many rectangles it had to test.
    pub(crate) fn query(&self, lane: Lane, area: Rect, mut visit: impl FnMut(u32)) -> usize {
        self.query_below(lane, self.skeleton.root, area, &mut visit)
    }

    /// Visits the cells of the lane's leaves that touch `area` and hold something.
    pub(crate) fn cells(&self, lane: Lane, area: Rect, mut visit: impl FnMut(Rect)) {
        self.cells_below(lane, self.skeleton.root, area, &mut visit);
    }

    #[inline]
    fn query_below(&self, lane: Lane, node: u32, area: Rect, visit: &mut impl FnMut(u32)) -> usize {
        let bounds = self.lanes[lane as usize].bucket(node).bounds;
        if !bounds.touches(area) {
            0
        } else if area.encloses(bounds) {
            self.visit_all(lane, node, visit);
            0
        } else {
            self.test_all(lane, node, area, visit)
        }
    }

    #[inline]
    pub(super) fn test_all(
        &self,
        lane: Lane,
        node: u32,
        area: Rect,
        visit: &mut impl FnMut(u32),
    ) -> usize {
        let entries = &self.lanes[lane as usize];
        let bucket = entries.bucket(node);
        entries.each_touching(bucket, area, |block, i| visit(entries.keys[block][i]));
        let below =
            self.children(lane, node).map(|child| self.query_below(lane, child, area, visit));
        bucket.len as usize + below.sum::<usize>()
    }

    fn visit_all(&self, lane: Lane, node: u32, visit: &mut impl FnMut(u32)) {
        let entries = &self.lanes[lane as usize];
        let bucket = entries.bucket(node);
        let mut len = bucket.head_len();
        for block in entries.chain(bucket) {
            entries.keys[block][..len].iter().for_each(|&key| visit(key));
            len = WIDTH;
        }
        for child in self.children(lane, node) {
            self.visit_all(lane, child, visit);
        }
    }

    fn cells_below(&self, lane: Lane, node: u32, area: Rect, visit: &mut impl FnMut(Rect)) {
        let bucket = self.lanes[lane as usize].bucket(node);
        if !bucket.bounds.touches(area) {
            return;
        }
        if !bucket.split {
            visit(self.skeleton.node(node).cell());
        }
        for child in self.children(lane, node) {
            self.cells_below(lane, child, area, visit);
        }
    }
}
