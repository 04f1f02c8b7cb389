//! Moving, rotating and scaling objects.

use super::flags::ObjectFlags;
use super::orientations::Axes;
use super::warnings::OUT_OF_RANGE;
use crate::base::math::{Transform, Vec2, vec_in_range};
use crate::world::{ObjectId, World};

impl World {
    #[inline]
    pub(crate) fn position(&self, id: ObjectId) -> Option<Vec2> {
        self.slots.get(id).map(|object| object.position)
    }

    /// The position of the object in a living slot.
    #[inline]
    pub(crate) fn position_in(&self, slot: u32) -> Vec2 {
        self.slots[slot].position
    }

    /// The world transform of the object in a living slot.
    #[inline]
    pub(crate) fn transform(&self, slot: u32) -> Transform {
        let position = self.slots[slot].position;
        self.orientations.get(slot).map_or(Transform::at(position), |orientation| Transform {
            position,
            rotation: orientation.rotation,
            scale: orientation.current.scale,
        })
    }

    #[inline]
    pub(crate) fn axes(&self, slot: u32) -> Axes {
        self.orientations
            .get(slot)
            .map_or(Axes { facing: Vec2::X, scale: Vec2::ONE }, |orientation| orientation.current)
    }

    #[inline(always)]
    pub(crate) fn set_position(&mut self, id: ObjectId, position: Vec2) {
        const NEEDS_SLOW_PATH: ObjectFlags = ObjectFlags::DORMANT
            .union(ObjectFlags::COLLIDERS)
            .union(ObjectFlags::BODY)
            .union(ObjectFlags::HIERARCHY)
            .union(ObjectFlags::DISABLED);
        let Some(object) = self.slots.get(id) else { return };
        // A position inside the fat bounds is in range, and needs no new entry in the index.
        if object.flags.intersects(NEEDS_SLOW_PATH)
            || !self.fat_bounds[id.slot() as usize].contains(position)
        {
            self.set_position_slow(id, position);
        } else if object.position != position {
            self.slots.move_to(id.slot(), position, self.step, &mut self.changes);
        }
    }

    /// Moves an object together with its colliders, body, children and entry in the index.
    #[inline(never)]
    fn set_position_slow(&mut self, id: ObjectId, position: Vec2) {
        let object = &self.slots[id.slot()];
        let (flags, old) = (object.flags, object.position);
        if !vec_in_range(position) {
            return self.reject_position(id, position);
        }
        if position == old {
            return;
        }
        if flags.contains(ObjectFlags::COLLIDERS) {
            self.log_move(id.slot());
            self.write_position(id.slot(), position);
            self.move_shapes(id.slot(), position);
        } else {
            self.write_position(id.slot(), position);
        }
        if flags.intersects(ObjectFlags::BODY | ObjectFlags::HIERARCHY) {
            self.propagate_move(id.slot(), old);
        }
    }

    fn propagate_move(&mut self, slot: u32, old: Vec2) {
        self.mark_body_dirty(slot);
        self.propagate_transform(slot, Transform { position: old, ..self.transform(slot) });
    }

    #[cold]
    fn reject_position(&mut self, id: ObjectId, position: Vec2) {
        self.warn_rejected(id, format_args!("the position {position}: {OUT_OF_RANGE}"));
    }

    /// Changes an object's world transform. Its children follow.
    pub(crate) fn edit_transform(&mut self, id: ObjectId, edit: impl FnOnce(&mut Transform)) {
        let Some(slot) = self.slot_of(id) else { return };
        let old = self.transform(slot);
        let mut transform = old;
        edit(&mut transform);
        if !transform.is_in_range() {
            return self.warn_rejected(id, format_args!("{transform:?}: {OUT_OF_RANGE}"));
        }
        if self.write_transform(slot, transform)
            && self.slots[slot].flags.contains(ObjectFlags::HIERARCHY)
        {
            self.propagate_transform(slot, old);
        }
    }

    /// Makes an object and its descendants be drawn where they are now, with no interpolation from
    /// where they were. Physics does not sweep them from there either.
    pub(crate) fn reset_interpolation(&mut self, id: ObjectId) {
        let Some(slot) = self.slot_of(id) else { return };
        let reset = |world: &mut Self, slot| {
            world.reset_slot_interpolation(slot);
            world.reindex(slot);
        };
        reset(self, slot);
        self.for_each_descendant(slot, reset);
    }

    pub(in crate::world) fn reset_slot_interpolation(&mut self, slot: u32) {
        self.slots.reset_interpolation(slot);
        self.orientations.reset_interpolation(slot);
        self.forget_move(slot);
    }

    /// Writes one object's world transform, which must be in range, and leaves its parent and
    /// children alone. Returns whether it changed.
    pub(in crate::world) fn write_transform(&mut self, slot: u32, transform: Transform) -> bool {
        if self.slots[slot].flags.contains(ObjectFlags::COLLIDERS)
            && transform != self.transform(slot)
        {
            self.log_move(slot);
        }
        let changed = self.write_position(slot, transform.position)
            | self.write_orientation(slot, transform.rotation, transform.scale);
        if changed {
            self.move_shapes(slot, transform.position);
            self.mark_body_dirty(slot);
        }
        changed
    }

    #[inline(always)]
    pub(in crate::world) fn write_position(&mut self, slot: u32, position: Vec2) -> bool {
        let object = &self.slots[slot];
        if object.position == position {
            return false;
        }
        let flags = object.flags;
        self.slots.move_to(slot, position, self.step, &mut self.changes);
        if flags.contains(ObjectFlags::DORMANT) {
            self.on_dormant_moved(slot);
        }
        if flags.lane().is_some() && !self.fat_bounds[slot as usize].contains(position) {
            self.reindex_moved(slot);
        }
        true
    }

    #[inline]
    pub(in crate::world) fn write_orientation(
        &mut self,
        slot: u32,
        rotation: f32,
        scale: Vec2,
    ) -> bool {
        let old = self.transform(slot);
        if (old.rotation, old.scale) == (rotation, scale) {
            return false;
        }
        let flags = self.slots[slot].flags;
        if !flags.contains(ObjectFlags::ORIENTATION) {
            self.orientations.insert(slot, 0.0, Vec2::ONE, self.step, &mut self.changes);
        }
        self.orientations.set(slot, rotation, scale, self.step, &mut self.changes);
        self.set_flag(slot, ObjectFlags::ORIENTATION | ObjectFlags::ROUND_ENTRY, true);
        if !flags.contains(ObjectFlags::ROUND_ENTRY)
            || flags.contains(ObjectFlags::ATTACHED)
            || scale != old.scale
        {
            self.reindex(slot);
        }
        if flags.contains(ObjectFlags::COLLIDERS) {
            // Rotating counts as moving: the colliders must not come to rest, and bodies that sleep
            // on them must wake.
            self.slots.move_to(slot, old.position, self.step, &mut self.changes);
            self.refit_shapes(slot, scale != old.scale);
        }
        true
    }
}
