//! The world's part of the state hash.

use super::flags::ObjectFlags;
use crate::base::hash::StableHasher;
use crate::base::math::vec2;
use crate::world::World;

impl World {
    /// Leaves a living object out of the state hash.
    pub(crate) fn mark_as_scenery(&mut self, slot: u32) {
        self.set_flag(slot, ObjectFlags::SCENERY, true);
    }

    /// What [`Self::hash_into`] costs, in objects. A chunk of tiles counts as a quarter full.
    pub(crate) fn hashing_cost(&self) -> u64 {
        u64::from(self.slot_count()) + 256 * self.tile_chunk_count() as u64
    }

    /// Hashes which objects exist, whether they are enabled, their transforms and their tiles.
    pub(crate) fn hash_into(&self, hasher: &mut StableHasher) {
        for id in self
            .slots
            .ids()
            .filter(|id| !self.slots[id.slot()].flags.contains(ObjectFlags::SCENERY))
        {
            let transform = self.transform(id.slot());
            hasher.write_u64(id.serial() << 1 | u64::from(self.is_enabled(id)));
            [transform.position, transform.scale, vec2(transform.rotation, 0.0)]
                .into_iter()
                .for_each(|part| hasher.write_vec2(part));
            self.hash_tiles(id.slot(), hasher);
        }
    }
}
