//! The world's part of the state hash.

use super::flags::ObjectFlags;
use crate::base::hash::StableHasher;
use crate::base::math::{Vec2, vec2};
use crate::world::{Activator, ObjectId, ShapeDef, World};

impl World {
    /// Leaves a living object out of the state hash.
    pub(crate) fn mark_as_scenery(&mut self, slot: u32) {
        self.set_flag(slot, ObjectFlags::SCENERY, true);
    }

    /// What [`Self::hash_into`] costs, in objects. A chunk of tiles counts as a quarter full.
    pub(crate) fn hashing_cost(&self) -> u64 {
        u64::from(self.slot_count()) + 256 * self.tile_chunk_count() as u64
    }

    /// Whether an object is alive and left out of the state hash.
    pub(crate) fn is_scenery(&self, id: ObjectId) -> bool {
        self.slots.get(id).is_some_and(|object| object.flags.contains(ObjectFlags::SCENERY))
    }

    /// Hashes which objects exist, and their transforms, tiles, parents, activity and colliders.
    pub(crate) fn hash_into(&self, hasher: &mut StableHasher) {
        for id in self.hashed_ids() {
            let (slot, object) = (id.slot(), &self.slots[id.slot()]);
            self.hash_pose_and_tiles(id, hasher);
            let activator = self.activator(id);
            // A plain object costs one word more.
            let summary = [self.is_sleepy(id), self.is_stranded(id), activator.is_some()]
                .into_iter()
                .fold(object.update_state() as u64, |bits, bit| bits << 1 | u64::from(bit));
            hasher.write_u64(self.parent(id).map_or(0, ObjectId::serial) << 8 | summary);
            if let Some(Activator { near, far, interval }) = activator {
                hasher.write_vec2(vec2(near, far));
                hasher.write_u64(interval.into());
            }
            // The tiles stand for their own shapes.
            for key in self.shapes.keys_of(slot).filter(|&key| !self.is_tile_shape(key)) {
                self.hash_shape(key, hasher);
            }
        }
    }

    /// What replays of format 1 hold: which objects exist, whether they are enabled, their transforms and
    /// their tiles.
    pub(crate) fn hash_as_format_1(&self, hasher: &mut StableHasher) {
        self.hashed_ids().for_each(|id| self.hash_pose_and_tiles(id, hasher));
    }

    fn hashed_ids(&self) -> impl Iterator<Item = ObjectId> {
        self.slots.ids().filter(|&id| !self.is_scenery(id))
    }

    fn hash_pose_and_tiles(&self, id: ObjectId, hasher: &mut StableHasher) {
        let transform = self.transform(id.slot());
        hasher.write_u64(id.serial() << 1 | u64::from(self.is_enabled(id)));
        [transform.position, transform.scale, vec2(transform.rotation, 0.0)]
            .into_iter()
            .for_each(|part| hasher.write_vec2(part));
        self.hash_tiles(id.slot(), hasher);
    }

    /// A shape's bounds and inner radius stand for its geometry.
    fn hash_shape(&self, key: u32, hasher: &mut StableHasher) {
        let shape = self.shapes.shape(key);
        let ShapeDef { layers, mask, friction, restitution, density, role } = shape.def;
        let bounds = shape.unscaled.at(shape.offset, Vec2::X).bounds();
        hasher.write_u64(u64::from(self.shapes.id(key).index) << 8 | role as u64);
        hasher.write_u64(u64::from(layers.to_bits()) << 32 | u64::from(mask.to_bits()));
        let radius = shape.unscaled.shape.inner_radius();
        [bounds.min, bounds.max, vec2(friction, restitution), vec2(density, radius)]
            .into_iter()
            .for_each(|part| hasher.write_vec2(part));
    }
}
