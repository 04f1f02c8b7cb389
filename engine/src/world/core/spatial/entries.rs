//! Keeping each object's own entry in the index up to date.
//!
//! An entry covers the object's sprite at every position within its fat bounds, so a move inside
//! those leaves the index alone.

use crate::base::math::{Rect, Vec2};
use crate::quadtree::Lane;
use crate::world::World;
use crate::world::core::flags::ObjectFlags;

/// A moving object's fat bounds extend ahead of it, as if it went at most this many pixels per
/// step.
const MAX_LEAD_PER_STEP: f32 = 2.0;
/// The fewest steps that they extend for. Each object adds up to 31 more, so that objects that set
/// off together are not all reindexed in the same step.
const MIN_LEAD_STEPS: u32 = 24;
/// The margin on every side of a moving object, in pixels, for a path that bends.
const FAT_MARGIN: f32 = 4.0;
/// A move of more than this many pixels in one step is a teleport. The long entry that it leaves is
/// shrunk in the next step.
const TELEPORT_DISTANCE: f32 = 128.0;
/// A moving sprite that extends no more pixels than this is indexed as a square.
const SMALL_REACH: u8 = 32;

impl World {
    /// Takes an object's entry out of `old_lane` and puts it where it now belongs.
    pub(in crate::world) fn change_lane(&mut self, slot: u32, old_lane: Option<Lane>) {
        if let Some(lane) = old_lane {
            self.index.remove(lane, slot);
        }
        self.reindex(slot);
    }

    /// Gives an object an entry that covers it wherever it can be drawn in this step, and wherever
    /// it is likely to go soon.
    pub(in crate::world) fn reindex(&mut self, slot: u32) {
        let extent = self.extent(slot);
        self.slots.set_reach(slot, (extent.max.max(-extent.min).max_element() + 1.0) as u8);
        self.index_object(slot, extent);
        if self.slots[slot].flags.contains(ObjectFlags::ATTACHED) {
            self.index_tile_chunks(slot);
            self.index_attachments(slot);
        }
    }

    /// Like [`Self::reindex`], after nothing but a move. Reading the sprite is a cache miss, so a
    /// small one is not read.
    pub(in crate::world) fn reindex_moved(&mut self, slot: u32) {
        let (reach, flags) = (self.slots[slot].reach(), self.slots[slot].flags);
        match reach <= SMALL_REACH && !flags.contains(ObjectFlags::ATTACHED) {
            true => self.index_object(slot, Rect::default().expanded(reach.into())),
            false => self.reindex(slot),
        }
    }

    fn index_object(&mut self, slot: u32, extent: Rect) {
        let object = &self.slots[slot];
        let Some(lane) = object.flags.lane() else { return };
        let (from, to) = (object.position_at_start(self.step), object.position);
        let mut fat_bounds = Rect::from_corners(from, to);
        if from != to {
            let velocity =
                (to - from).clamp(Vec2::splat(-MAX_LEAD_PER_STEP), Vec2::splat(MAX_LEAD_PER_STEP));
            let lead = velocity * (MIN_LEAD_STEPS + slot % 32) as f32;
            fat_bounds = fat_bounds.union(Rect::from_corners(to, to + lead)).expanded(FAT_MARGIN);
            if (to - from).abs().max_element() > TELEPORT_DISTANCE {
                self.overextended.extend(object.id);
            }
        }
        self.fat_bounds[slot as usize] = fat_bounds;
        self.index.put(lane, slot, extent.swept(fat_bounds));
    }

    /// What an object's sprite can cover around its position in this step.
    fn extent(&self, slot: u32) -> Rect {
        if !self.slots[slot].flags.contains(ObjectFlags::ROUND_ENTRY) {
            return self.outline(slot).bounds();
        }
        let (orientation, unrotated) =
            (&self.orientations[slot], self.sprites[slot].quad().bounds());
        let scale =
            orientation.current.scale.abs().max(orientation.axes_at_start(self.step).scale.abs());
        let corner = unrotated.min.abs().max(unrotated.max.abs()) * scale;
        // Slightly more than the radius, to allow for the rounding in a rotation.
        Rect::default().expanded(libm::hypotf(corner.x, corner.y) * 1.001)
    }

    /// Makes culling run again although no entry has changed.
    pub(in crate::world) fn invalidate_culling(&mut self) {
        self.index.revision += 1;
    }

    /// While two of these are equal, the same search for sprites finds the same slots. They differ
    /// between worlds, and after a snapshot is restored.
    #[cfg(feature = "app")]
    pub(crate) fn index_version(&self) -> (u64, u64) {
        (self.changes.epoch(), self.index.revision)
    }

    /// Chooses whether sprites are kept in the tree or in a flat list.
    pub(crate) fn keep_sprites_in_tree(&mut self, in_tree: bool) {
        if self.index.has_sprites_in_tree() != in_tree {
            // What the activators reach until the next step must not depend on the culling.
            let reaches = self.activator_reaches();
            self.rebuild_index(in_tree);
            self.set_activator_reaches(&reaches);
        }
    }

    pub(crate) fn reindex_all(&mut self) {
        self.rebuild_index(self.index.has_sprites_in_tree());
    }

    fn rebuild_index(&mut self, sprites_in_tree: bool) {
        self.index.reset(sprites_in_tree);
        for slot in 0..self.slot_count() {
            if self.slots[slot].id.is_some() {
                self.reindex(slot);
                self.index_dormant(slot);
            }
        }
        self.index_activators();
        (0..self.shapes.key_count()).for_each(|key| self.index_shape(key));
        self.index.optimize();
    }
}
