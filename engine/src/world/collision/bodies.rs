//! What the world and the physics manager tell each other about objects that have bodies.

use crate::base::math::Vec2;
use crate::world::core::slots::ObjectFlags;
use crate::world::{ObjectId, World};

impl World {
    /// Says whether a living object has a body. Its contacts are looked at afresh.
    pub(crate) fn set_has_body(&mut self, slot: u32, has_body: bool) {
        self.slots[slot].flags.set(ObjectFlags::BODY, has_body);
        self.slots[slot].flags.remove(ObjectFlags::AWAKE);
        self.update_shape_lanes(slot, true);
    }

    /// Says whether a dynamic body is awake, which chooses the lane of its parts.
    pub(crate) fn set_awake(&mut self, slot: u32, awake: bool) {
        self.slots[slot].flags.set(ObjectFlags::AWAKE, awake);
        self.update_shape_lanes(slot, awake);
    }

    pub(crate) fn has_body(&self, slot: u32) -> bool {
        self.slots[slot].flags.contains(ObjectFlags::BODY)
    }

    /// Moves an object to a sane pose that physics worked out, and so need not hear of. Its parts
    /// will find what lies up to `lead` further on.
    #[inline(always)]
    pub(crate) fn set_body_transform(
        &mut self,
        slot: u32,
        position: Vec2,
        rotation: f32,
        lead: Vec2,
    ) {
        let old = self.transform(slot);
        let changed = self.write_position(slot, position)
            | (rotation != old.rotation && self.write_orientation(slot, rotation, old.scale));
        self.move_body_shapes(slot, position, lead);
        if changed && self.slots[slot].flags.contains(ObjectFlags::LINK) {
            self.propagate_transform(slot, old);
        }
    }

    /// The next object with a body that the game has moved, reshaped, disabled or destroyed.
    pub(crate) fn pop_dirty_body(&mut self) -> Option<ObjectId> {
        let id = self.dirty_bodies.pop()?;
        if let Some(place) = self.slots.get_mut(id) {
            place.flags.remove(ObjectFlags::DISTURBED);
        }
        Some(id)
    }

    /// How far an object went in its last move, if that was in this step or the one before.
    #[inline]
    pub(crate) fn recent_motion(&self, slot: u32) -> Option<Vec2> {
        let place = &self.slots[slot];
        (self.step.wrapping_sub(place.moved_at) <= 1)
            .then(|| place.position - place.position_at_start(place.moved_at))
    }

    #[inline]
    pub(in crate::world) fn mark_body_dirty(&mut self, slot: u32) {
        let place = &mut self.slots[slot];
        if place.flags.intersection(ObjectFlags::BODY | ObjectFlags::DISTURBED).bits()
            == ObjectFlags::BODY.bits()
        {
            place.flags |= ObjectFlags::DISTURBED;
            self.dirty_bodies.extend(place.id);
        }
    }
}
