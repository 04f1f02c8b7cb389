//! Objects' materials.

use crate::base::math::is_in_range;
use crate::draw::MaterialInstance;
use crate::world::{ObjectId, World};

impl World {
    #[inline]
    pub(crate) fn material(&self, slot: u32) -> Option<MaterialInstance> {
        self.materials.get(slot).copied()
    }

    pub(crate) fn set_material(&mut self, id: ObjectId, material: Option<MaterialInstance>) {
        let Some(slot) = self.slot_of(id) else { return };
        match material {
            Some(MaterialInstance { values, .. }) if !values.into_iter().all(is_in_range) => {
                self.warn_rejected(id, format_args!("the values {values:?}: they must be finite"))
            }
            Some(material) => self.materials.insert(slot, material, &mut self.changes),
            None => self.materials.remove(slot, &mut self.changes),
        }
    }
}
