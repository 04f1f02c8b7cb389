//! Stranded objects, which are dormant wherever the activators are, because their ground is missing.

use super::UpdateState;
use crate::world::{ObjectId, World};

impl World {
    /// Makes an active object dormant until it is released or moved. An activator never is.
    pub(crate) fn strand(&mut self, id: ObjectId) {
        if self.is_active(id) && self.activator(id).is_none() {
            let sleepy = self.is_sleepy(id);
            self.activation.stranded.insert(id.slot(), sleepy);
            self.set_update_state(id.slot(), UpdateState::Dormant);
        }
    }

    pub(crate) fn is_stranded(&self, id: ObjectId) -> bool {
        self.slot_of(id).is_some_and(|slot| self.activation.stranded.get(slot).is_some())
    }

    pub(crate) fn has_stranded(&self) -> bool {
        !self.activation.stranded.slots().is_empty()
    }

    /// Lets the object in a slot go on, if it is stranded.
    pub(crate) fn release_stranded(&mut self, slot: u32) {
        if let Some(sleepy) = self.activation.stranded.remove(slot) {
            self.reset_update_state(slot, sleepy);
        }
    }

    pub(crate) fn release_all_stranded(&mut self) {
        while let Some(&slot) = self.activation.stranded.slots().last() {
            self.release_stranded(slot);
        }
    }

    /// Call this after a dormant object has moved.
    pub(in crate::world) fn on_dormant_moved(&mut self, slot: u32) {
        self.release_stranded(slot);
        self.index_dormant(slot);
    }
}
