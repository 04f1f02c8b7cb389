//! The quadtree, behind a short queue of changes.

use std::time::Duration;

use web_time::Instant;

use crate::base::cloning::clone_in_place;
use crate::base::collections::PREFETCH_BATCH;
use crate::base::math::Rect;
use crate::quadtree::{FlatRects, Lane, Quadtree};

/// Changes to objects' own entries that wait before the tree takes them. A batch can be timed for
/// two readings of the clock; every query in between has to read through it. Colliders move too
/// often and too cheaply for that, and go straight in.
const MAX_PENDING: usize = PREFETCH_BATCH;

#[derive(Clone, Copy)]
struct PendingEntry {
    lane: Lane,
    key: u32,
    /// [`Rect::NOTHING`] removes the entry.
    rect: Rect,
}

#[derive(Default)]
pub(crate) struct SpatialIndex {
    tree: Quadtree,
    pending: Vec<PendingEntry>,
    /// A bit for each lane that has any of those.
    pending_lanes: u32,
    /// Holds the sprites in place of the tree while culling does without it, so that the other
    /// culling modes pay nothing for its upkeep.
    flat_sprites: Option<FlatRects>,
    /// Whether no object's own entry has changed since culling last set this.
    pub(crate) as_culled: bool,
    /// Time spent changing the tree. It is only ever reported.
    pub(crate) update_time: Duration,
}

clone_in_place!(SpatialIndex { tree, pending, pending_lanes, flat_sprites } scratch { as_culled, update_time });

impl SpatialIndex {
    pub(in crate::world) fn new(sprites_in_tree: bool) -> Self {
        Self { flat_sprites: (!sprites_in_tree).then(FlatRects::default), ..Self::default() }
    }

    pub(in crate::world) fn has_sprites_in_tree(&self) -> bool {
        self.flat_sprites.is_none()
    }

    #[inline(always)]
    pub(in crate::world) fn put(&mut self, lane: Lane, key: u32, rect: Rect) {
        if is_queued(lane) {
            self.enqueue(PendingEntry { lane, key, rect })
        } else {
            self.tree.put(lane, key, rect)
        }
    }

    pub(in crate::world) fn remove(&mut self, lane: Lane, key: u32) {
        if is_queued(lane) {
            self.enqueue(PendingEntry { lane, key, rect: Rect::EMPTY })
        } else {
            self.tree.remove(lane, key)
        }
    }

    fn enqueue(&mut self, change: PendingEntry) {
        self.as_culled = false;
        if let (Lane::Sprites, Some(flat)) = (change.lane, &mut self.flat_sprites) {
            return flat.put(change.key, change.rect);
        }
        self.pending.push(change);
        self.pending_lanes |= 1 << change.lane as u32;
        if self.pending.len() == MAX_PENDING {
            self.flush();
        }
    }

    /// Brings the tree up to date.
    pub(crate) fn flush(&mut self) {
        if !self.pending.is_empty() {
            let start = Instant::now();
            let sprites = self.pending.iter().filter(|change| change.lane == Lane::Sprites);
            self.tree.prefetch_for_insert(
                Lane::Sprites,
                sprites.map(|change| (change.key, change.rect)),
            );
            for PendingEntry { lane, key, rect } in self.pending.drain(..) {
                match rect.min.x == Rect::EMPTY.min.x {
                    true => self.tree.remove(lane, key),
                    false => self.tree.put(lane, key, rect),
                }
            }
            self.pending_lanes = 0;
            self.update_time += start.elapsed();
        }
    }

    /// Brings the tree up to date and into the order in which it is quickest to read, after a bulk of changes.
    pub(crate) fn optimize(&mut self) {
        self.flush();
        self.tree.compact();
    }

    /// The tree itself, in which the lanes of objects' own entries and of tiles are true only after a flush.
    pub(crate) fn tree(&self) -> &Quadtree {
        &self.tree
    }

    /// Visits every key whose entry touches the finite `area`, and returns how many it tested.
    /// Unless just flushed, it may also visit a key twice, or one that has left or is gone.
    pub(crate) fn candidates(&self, lane: Lane, area: Rect, mut visit: impl FnMut(u32)) -> usize {
        let area = with_rounding_margin(area);
        if let (Lane::Sprites, Some(flat)) = (lane, &self.flat_sprites) {
            return flat.query(area, visit);
        }
        let waiting =
            if self.pending_lanes >> lane as u32 & 1 == 0 { &[] } else { &self.pending[..] };
        for change in waiting {
            if (change.lane == lane) & change.rect.touches(area) {
                visit(change.key);
            }
        }
        waiting.len() + self.tree.query(lane, area, visit)
    }

    /// Adds the same keys of the sprites' lane to `slots`, for an area as large as a view. Where the sprites are
    /// not in the tree, they come in order.
    pub(crate) fn sprites_in(&self, area: Rect, slots: &mut Vec<u32>) -> usize {
        match self.flat_sprites.is_some() || !self.pending.is_empty() {
            true => self.candidates(Lane::Sprites, area, |slot| slots.push(slot)),
            false => self.tree.query_coarse(Lane::Sprites, with_rounding_margin(area), slots),
        }
    }
}

/// The caller's exact test rounds differently from an entry's bounds, and must have the last word.
#[inline]
fn with_rounding_margin(area: Rect) -> Rect {
    area.expanded(area.min.abs().max(area.max.abs()).max_element() * (8.0 * f32::EPSILON))
}

/// Whether a lane's changes go through the queue.
#[inline(always)]
fn is_queued(lane: Lane) -> bool {
    matches!(lane, Lane::Sprites | Lane::Parallax | Lane::Bare | Lane::Tiles)
}
