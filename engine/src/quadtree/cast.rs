//! Casting a rectangle through the tree, for ray and shape casts.

use super::{Lane, Quadtree};
use crate::base::math::{Rect, Vec2};

/// A rectangle that moves by `translation`. Hits beyond `max_fraction` of that are ignored.
#[derive(Clone, Copy)]
pub(crate) struct RectCast {
    pub(crate) rect: Rect,
    pub(crate) translation: Vec2,
    pub(crate) max_fraction: f32,
}

impl RectCast {
    fn bounds(&self) -> Rect {
        self.rect.union(self.rect.translated(self.translation * self.max_fraction))
    }

    #[inline]
    pub(crate) fn reaches(&self, target: Rect) -> bool {
        if !self.bounds().touches(target) {
            return false;
        }
        // The only separating axis left is the one perpendicular to the motion.
        let across = self.translation.perp();
        let reach = (self.rect.size() + target.size()).dot(across.abs()) * 0.5;
        across.dot(target.center() - self.rect.center()).abs() <= reach * 1.001
    }
}

impl Quadtree {
    /// Visits the keys whose rectangles the cast reaches, nearer cells first. `visit` returns the
    /// new `max_fraction`, so that the search need not look beyond the best hit so far.
    pub(crate) fn cast(&self, lane: Lane, cast: &mut RectCast, visit: &mut impl FnMut(u32) -> f32) {
        self.cast_below(lane, self.pool.root, cast, visit);
    }

    fn cast_below(
        &self,
        lane: Lane,
        node: u32,
        cast: &mut RectCast,
        visit: &mut impl FnMut(u32) -> f32,
    ) {
        let entries = &self.lanes[lane as usize];
        let bucket = entries.bucket(node);
        if !cast.reaches(bucket.bounds) {
            return;
        }
        entries.for_each_touching(bucket, cast.bounds(), |block, i| {
            if cast.reaches(entries.blocks[block].get(i)) {
                cast.max_fraction = visit(entries.keys[block][i]);
            }
        });
        let nearest = u32::from(cast.translation.x < 0.0) + 2 * u32::from(cast.translation.y < 0.0);
        for child in self.children(lane, node) {
            // Children come in fours, so the low bits of an index are its quadrant.
            self.cast_below(lane, child ^ nearest, cast, visit);
        }
    }
}
