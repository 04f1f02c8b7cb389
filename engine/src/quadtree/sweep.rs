//! Finding the entries along a path.

use super::{Lane, Quadtree};
use crate::base::math::{Rect, Vec2};

/// A rectangle on its way by `motion`, which is of interest only up to the share `limit` of that.
pub(crate) struct RectCast {
    pub(crate) rect: Rect,
    pub(crate) translation: Vec2,
    pub(crate) max_fraction: f32,
}

impl RectCast {
    fn bounds(&self) -> Rect {
        self.rect.union(self.rect.translated(self.translation * self.max_fraction))
    }

    fn reaches(&self, target: Rect) -> bool {
        if !self.bounds().touches(target) {
            return false;
        }
        // What is left to part them is the line of the motion itself.
        let across = self.translation.perp();
        let reach = (self.rect.size() + target.size()).dot(across.abs()) * 0.5;
        across.dot(target.center() - self.rect.center()).abs() <= reach * 1.001
    }
}

impl Quadtree {
    /// Visits the keys whose rectangles the sweep reaches, the nearer cells first. `visit` returns
    /// a new limit, so that finding the first hit need not look beyond it.
    pub(crate) fn cast(
        &self,
        lane: Lane,
        sweep: &mut RectCast,
        visit: &mut impl FnMut(u32) -> f32,
    ) {
        self.cast_below(lane, self.pool.root, sweep, visit);
    }

    fn cast_below(
        &self,
        lane: Lane,
        node: u32,
        sweep: &mut RectCast,
        visit: &mut impl FnMut(u32) -> f32,
    ) {
        let entries = &self.lanes[lane as usize];
        let bucket = entries.bucket(node);
        if !sweep.reaches(bucket.bounds) {
            return;
        }
        entries.for_each_touching(bucket, sweep.bounds(), |block, i| {
            if sweep.reaches(entries.blocks[block].get(i)) {
                sweep.max_fraction = visit(entries.keys[block][i]);
            }
        });
        let nearest =
            u32::from(sweep.translation.x < 0.0) + 2 * u32::from(sweep.translation.y < 0.0);
        for child in self.children(lane, node) {
            // Children come in fours, so the low bits of an index are its quadrant.
            self.cast_below(lane, child ^ nearest, sweep, visit);
        }
    }
}
