//! Making and destroying objects, and the turn of a step.

use super::id::MAX_OBJECTS;
use super::slots::ObjectFlags;
use super::spatial_index::SpatialIndex;
use super::transforms::Orientation;
use super::warnings::OUT_OF_RANGE;
use crate::base::collections::get_or_grow;
use crate::base::hash::StableHasher;
use crate::base::math::{Rect, Transform, Vec2, vec2};
use crate::draw::CompactSprite;
use crate::world::{Collider, ObjectId, World};

impl World {
    /// Makes an object, or warns and returns `None` if its pose is not sane or there is no room.
    pub(crate) fn spawn(
        &mut self,
        parent: Option<u32>,
        local: Transform,
        sprite: Option<CompactSprite>,
        colliders: &[Collider],
    ) -> Option<ObjectId> {
        if !local.is_in_range() {
            self.warn(format_args!("refused to spawn an object with {local:?}: {OUT_OF_RANGE}"));
            return None;
        }
        let pose = parent.map_or(local, |parent| self.transform(parent).child_to_world(local));
        let Some(id) = self.slots.insert(pose.position, self.step) else {
            self.warn(format_args!(
                "refused to spawn an object: the limit is {MAX_OBJECTS} at once"
            ));
            return None;
        };
        let slot = id.slot();
        get_or_grow(&mut self.fat_bounds, slot as usize, Rect::EMPTY);
        *get_or_grow(&mut self.sprites, slot as usize, CompactSprite::NONE) =
            sprite.unwrap_or(CompactSprite::NONE);
        self.slots[slot].flags |= self.render_settings.flags_for(sprite.as_ref());
        if pose.rotation != 0.0 || pose.scale != Vec2::ONE {
            self.slots[slot].flags |= ObjectFlags::TURN;
            self.orientations.insert(slot, Orientation::new(pose.rotation, pose.scale));
        }
        if let Some(parent) = parent {
            let inherited = self.slots[parent].flags & ObjectFlags::DISABLED;
            self.slots[slot].flags |= inherited;
            self.link(slot, parent, local);
        }
        for collider in colliders {
            self.attach_collider(id, collider);
        }
        match parent {
            Some(_) => self.inherit_previous_transform(slot),
            None => self.reindex(slot),
        }
        Some(id)
    }

    /// Destroys an object and its descendants.
    pub(crate) fn destroy(&mut self, id: ObjectId) {
        let Some(slot) = self.slot_of(id) else { return };
        if self.slots[slot].flags.contains(ObjectFlags::LINK) {
            self.unlink(slot);
            self.for_each_descendant(slot, Self::free_slot);
        }
        self.free_slot(slot);
    }

    /// Goes on numbering objects where `other` has got to, so that no id means one in both.
    pub(crate) fn continue_serials_from(&mut self, other: &Self) {
        self.slots.last_serial = self.slots.last_serial.max(other.slots.last_serial);
    }

    pub(crate) fn clear(&mut self) {
        for slot in 0..self.slot_count() {
            self.slots[slot].id.into_iter().for_each(|id| self.destroy(id));
        }
    }

    fn free_slot(&mut self, slot: u32) {
        self.report_change(slot);
        self.remove_activity(slot);
        let has = self.slots[slot].flags;
        if let Some(lane) = has.lane() {
            self.index.remove(lane, slot);
        }
        if has.contains(ObjectFlags::ATTACHED) {
            self.remove_tilemap(slot);
            self.remove_attachments(slot);
        }
        self.attachments.shadings.remove(slot);
        if has.contains(ObjectFlags::COLLIDERS) {
            self.remove_shapes(slot, |_| true);
        }
        self.shapes.reset_slot(slot);
        self.mark_body_dirty(slot);
        if has.contains(ObjectFlags::COMPONENTS) {
            self.components.remove_all(slot);
        }
        self.orientations.remove(slot);
        self.remove_clip_and_text(slot);
        self.links.remove(slot);
        self.sprites[slot as usize] = CompactSprite::NONE;
        self.slots.remove(slot);
    }

    /// Takes an object and its descendants out of play, or brings them back.
    pub(crate) fn set_enabled(&mut self, id: ObjectId, enabled: bool) {
        let Some(slot) = self.slot_of(id) else { return };
        let switch = |world: &mut Self, slot| {
            let place = &mut world.slots[slot];
            if place.flags.contains(ObjectFlags::DISABLED) == enabled {
                let old_lane = place.flags.lane();
                place.flags.toggle(ObjectFlags::DISABLED);
                world.reset_slot_interpolation(slot);
                world.change_lane(slot, old_lane);
                world.update_shape_lanes(slot, true);
                world.report_change(slot);
                world.on_enabled_changed(slot);
            }
        };
        switch(self, slot);
        self.for_each_descendant(slot, switch);
    }

    /// Whether an object is alive and in play.
    #[inline]
    pub(crate) fn is_enabled(&self, id: ObjectId) -> bool {
        self.slots.get(id).is_some_and(|place| !place.flags.contains(ObjectFlags::DISABLED))
    }

    /// Leaves a living object out of the state hash.
    pub(crate) fn mark_as_scenery(&mut self, slot: u32) {
        self.slots[slot].flags |= ObjectFlags::SCENERY;
    }

    /// The slot of a living object.
    #[inline]
    pub(crate) fn slot_of(&self, id: ObjectId) -> Option<u32> {
        self.slots.get(id).map(|_| id.slot())
    }

    /// The object that lives in a slot.
    pub(crate) fn id_in(&self, slot: u32) -> Option<ObjectId> {
        self.slots[slot].id
    }

    /// The serial number of the newest object.
    pub(crate) fn last_serial(&self) -> u64 {
        self.slots.last_serial
    }

    pub(crate) fn object_count(&self) -> usize {
        self.slots.len()
    }

    /// One more than the highest slot ever used.
    pub(crate) fn slot_count(&self) -> u32 {
        self.slots.slot_count()
    }

    /// Makes every present pose the previous one, without visiting the objects.
    pub(crate) fn begin_step(&mut self) {
        self.step = self.step.wrapping_add(1);
        self.previous_time = self.time;
        self.render_settings.store_previous_cameras();
        while let Some(id) = self.overextended.pop() {
            if let Some(slot) = self.slot_of(id) {
                self.reindex(slot);
            }
        }
        self.rest_still_shapes();
        self.animations.defragment();
    }

    /// The time `alpha` of the way through the present step.
    pub(crate) fn time_at(&self, alpha: f32) -> f64 {
        self.time + (self.previous_time - self.time) * f64::from(1.0 - alpha)
    }

    /// Chooses whether sprites are kept in the tree or in a flat list.
    pub(crate) fn keep_sprites_in_tree(&mut self, in_tree: bool) {
        if self.index.has_sprites_in_tree() != in_tree {
            self.rebuild_index(in_tree);
        }
    }

    pub(crate) fn reindex_all(&mut self) {
        self.rebuild_index(self.index.has_sprites_in_tree());
    }

    fn rebuild_index(&mut self, sprites_in_tree: bool) {
        let upkeep = self.index.update_time;
        self.index = SpatialIndex::new(sprites_in_tree);
        self.index.update_time = upkeep;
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

    /// What [`Self::hash_into`] costs, in objects. A chunk of tiles counts as a quarter full.
    pub(crate) fn hashing_cost(&self) -> u64 {
        u64::from(self.slot_count()) + 256 * self.tile_chunk_count() as u64
    }

    /// Folds in which objects exist, their poses and their tiles.
    pub(crate) fn hash_into(&self, hasher: &mut StableHasher) {
        for id in self
            .slots
            .ids()
            .filter(|id| !self.slots[id.slot()].flags.contains(ObjectFlags::SCENERY))
        {
            let pose = self.transform(id.slot());
            hasher.write_u64(id.serial() << 1 | u64::from(self.is_enabled(id)));
            [pose.position, pose.scale, vec2(pose.rotation, 0.0)]
                .into_iter()
                .for_each(|part| hasher.write_vec2(part));
            self.hash_tiles(id.slot(), hasher);
        }
    }
}
