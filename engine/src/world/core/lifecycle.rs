//! Making and destroying objects, and the turn of a step.

use super::id::MAX_OBJECTS;
use super::slots::Has;
use super::spatial_index::Index;
use super::transforms::Turn;
use super::warnings::OUT_OF_RANGE;
use crate::base::collections::grown;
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
        if !local.is_sane() {
            self.warn(format_args!("refused to spawn an object with {local:?}: {OUT_OF_RANGE}"));
            return None;
        }
        let pose = parent.map_or(local, |parent| self.pose(parent).of_child(local));
        let Some(id) = self.places.insert(pose.position, self.step) else {
            self.warn(format_args!(
                "refused to spawn an object: the limit is {MAX_OBJECTS} at once"
            ));
            return None;
        };
        let slot = id.slot();
        grown(&mut self.slack, slot as usize, Rect::NOTHING);
        *grown(&mut self.sprites, slot as usize, CompactSprite::NONE) =
            sprite.unwrap_or(CompactSprite::NONE);
        self.places[slot].has |= self.stage.flags_for(sprite.as_ref());
        if pose.rotation != 0.0 || pose.scale != Vec2::ONE {
            self.places[slot].has |= Has::TURN;
            self.turns.insert(slot, Turn::new(pose.rotation, pose.scale));
        }
        if let Some(parent) = parent {
            let inherited = self.places[parent].has & Has::DISABLED;
            self.places[slot].has |= inherited;
            self.link(slot, parent, local);
        }
        for collider in colliders {
            self.attach_collider(id, collider);
        }
        match parent {
            Some(_) => self.inherit_previous(slot),
            None => self.reindex(slot),
        }
        Some(id)
    }

    /// Destroys an object and its descendants.
    pub(crate) fn destroy(&mut self, id: ObjectId) {
        let Some(slot) = self.slot_of(id) else { return };
        if self.places[slot].has.contains(Has::LINK) {
            self.unlink(slot);
            self.for_each_descendant(slot, Self::free);
        }
        self.free(slot);
    }

    /// Goes on numbering objects where `other` has got to, so that no id means one in both.
    pub(crate) fn follow_on_from(&mut self, other: &Self) {
        self.places.made = self.places.made.max(other.places.made);
    }

    pub(crate) fn clear(&mut self) {
        for slot in 0..self.slot_count() {
            self.places[slot].id.into_iter().for_each(|id| self.destroy(id));
        }
    }

    fn free(&mut self, slot: u32) {
        self.report_change(slot);
        self.drop_activity(slot);
        let has = self.places[slot].has;
        if let Some(lane) = has.lane() {
            self.index.remove(lane, slot);
        }
        if has.contains(Has::ATTACHED) {
            self.lift_tilemap(slot);
            self.drop_attachments(slot);
        }
        self.attachments.shadings.remove(slot);
        if has.contains(Has::COLLIDERS) {
            self.drop_parts(slot, |_| true);
        }
        self.parts.forget(slot);
        self.disturb(slot);
        if has.contains(Has::COMPONENTS) {
            self.components.drop_slot(slot);
        }
        self.turns.remove(slot);
        self.drop_extras(slot);
        self.links.remove(slot);
        self.sprites[slot as usize] = CompactSprite::NONE;
        self.places.remove(slot);
    }

    /// Takes an object and its descendants out of play, or brings them back.
    pub(crate) fn set_enabled(&mut self, id: ObjectId, enabled: bool) {
        let Some(slot) = self.slot_of(id) else { return };
        let switch = |world: &mut Self, slot| {
            let place = &mut world.places[slot];
            if place.has.contains(Has::DISABLED) == enabled {
                let old_lane = place.has.lane();
                place.has.toggle(Has::DISABLED);
                world.forget_previous(slot);
                world.change_lane(slot, old_lane);
                world.rehome_parts(slot, true);
                world.report_change(slot);
                world.after_switching(slot);
            }
        };
        switch(self, slot);
        self.for_each_descendant(slot, switch);
    }

    /// Whether an object is alive and in play.
    #[inline]
    pub(crate) fn is_enabled(&self, id: ObjectId) -> bool {
        self.places.get(id).is_some_and(|place| !place.has.contains(Has::DISABLED))
    }

    /// Leaves a living object out of the state hash.
    pub(crate) fn mark_as_scenery(&mut self, slot: u32) {
        self.places[slot].has |= Has::SCENERY;
    }

    /// The slot of a living object.
    #[inline]
    pub(crate) fn slot_of(&self, id: ObjectId) -> Option<u32> {
        self.places.get(id).map(|_| id.slot())
    }

    /// The object that lives in a slot.
    pub(crate) fn id_in(&self, slot: u32) -> Option<ObjectId> {
        self.places[slot].id
    }

    /// The serial number of the newest object.
    pub(crate) fn objects_made(&self) -> u64 {
        self.places.made
    }

    pub(crate) fn object_count(&self) -> usize {
        self.places.len()
    }

    /// One more than the highest slot ever used.
    pub(crate) fn slot_count(&self) -> u32 {
        self.places.slot_count()
    }

    /// Makes every present pose the previous one, without visiting the objects.
    pub(crate) fn begin_step(&mut self) {
        self.step = self.step.wrapping_add(1);
        self.earlier_time = self.time;
        self.stage.forget_previous();
        while let Some(id) = self.stretched.pop() {
            if let Some(slot) = self.slot_of(id) {
                self.reindex(slot);
            }
        }
        self.rest_still_parts();
        self.playing.tidy();
    }

    /// The time `alpha` of the way through the present step.
    pub(crate) fn time_at(&self, alpha: f32) -> f64 {
        self.time + (self.earlier_time - self.time) * f64::from(1.0 - alpha)
    }

    /// Chooses whether sprites are kept in the tree or in a flat list.
    pub(crate) fn keep_sprites_in_tree(&mut self, in_tree: bool) {
        if self.index.has_sprites_in_tree() != in_tree {
            self.rebuild_index(in_tree);
        }
    }

    pub(crate) fn repopulate(&mut self) {
        self.rebuild_index(self.index.has_sprites_in_tree());
    }

    fn rebuild_index(&mut self, sprites_in_tree: bool) {
        let upkeep = self.index.upkeep;
        self.index = Index::new(sprites_in_tree);
        self.index.upkeep = upkeep;
        for slot in 0..self.slot_count() {
            if self.places[slot].id.is_some() {
                self.reindex(slot);
                self.index_dormant(slot);
            }
        }
        self.index_activators();
        (0..self.parts.key_count()).for_each(|key| self.index_part(key));
        self.index.settle();
    }

    /// What [`Self::hash_into`] costs, in objects. A chunk of tiles counts as a quarter full.
    pub(crate) fn hashing_cost(&self) -> u64 {
        u64::from(self.slot_count()) + 256 * self.chunk_count() as u64
    }

    /// Folds in which objects exist, their poses and their tiles.
    pub(crate) fn hash_into(&self, hasher: &mut StableHasher) {
        for id in self.places.ids().filter(|id| !self.places[id.slot()].has.contains(Has::SCENERY))
        {
            let pose = self.pose(id.slot());
            hasher.word(id.serial() << 1 | u64::from(self.is_enabled(id)));
            [pose.position, pose.scale, vec2(pose.rotation, 0.0)]
                .into_iter()
                .for_each(|part| hasher.vector(part));
            self.hash_tiles(id.slot(), hasher);
        }
    }
}
