//! What the world and the physics manager tell each other about objects that have bodies.

use crate::base::math::Vec2;
use crate::world::core::slots::Has;
use crate::world::{ObjectId, World};

impl World {
    /// Says whether a living object has a body. Its contacts are looked at afresh.
    pub(crate) fn set_has_body(&mut self, slot: u32, has_body: bool) {
        self.places[slot].has.set(Has::BODY, has_body);
        self.places[slot].has.remove(Has::AWAKE);
        self.rehome_parts(slot, true);
    }

    /// Says whether a dynamic body is awake, which chooses the lane of its parts.
    pub(crate) fn set_awake(&mut self, slot: u32, awake: bool) {
        self.places[slot].has.set(Has::AWAKE, awake);
        self.rehome_parts(slot, awake);
    }

    pub(crate) fn has_body(&self, slot: u32) -> bool {
        self.places[slot].has.contains(Has::BODY)
    }

    /// Moves an object to a sane pose that physics worked out, and so need not hear of. Its parts
    /// will find what lies up to `lead` further on.
    #[inline(always)]
    pub(crate) fn place_body(&mut self, slot: u32, position: Vec2, rotation: f32, lead: Vec2) {
        let old = self.pose(slot);
        let changed = self.shift(slot, position)
            | (rotation != old.rotation && self.turn(slot, rotation, old.scale));
        self.lead_parts(slot, position, lead);
        if changed && self.places[slot].has.contains(Has::LINK) {
            self.relate(slot, old);
        }
    }

    /// The next object with a body that the game has moved, reshaped, disabled or destroyed.
    pub(crate) fn pop_disturbed(&mut self) -> Option<ObjectId> {
        let id = self.disturbed.pop()?;
        if let Some(place) = self.places.get_mut(id) {
            place.has.remove(Has::DISTURBED);
        }
        Some(id)
    }

    /// How far an object went in its last move, if that was in this step or the one before.
    #[inline]
    pub(crate) fn recent_motion(&self, slot: u32) -> Option<Vec2> {
        let place = &self.places[slot];
        (self.step.wrapping_sub(place.moved_at) <= 1)
            .then(|| place.position - place.start_of(place.moved_at))
    }

    #[inline]
    pub(in crate::world) fn disturb(&mut self, slot: u32) {
        let place = &mut self.places[slot];
        if place.has.intersection(Has::BODY | Has::DISTURBED).bits() == Has::BODY.bits() {
            place.has |= Has::DISTURBED;
            self.disturbed.extend(place.id);
        }
    }
}
