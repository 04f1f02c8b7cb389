//! Moving, turning and scaling objects.

use super::slots::ObjectFlags;
use super::warnings::OUT_OF_RANGE;
use crate::base::math::{Transform, Vec2, direction, lerp_exact, vec_in_range};
use crate::world::{ObjectId, UpdateState, World};

/// An object's rotation and scale in the world.
#[derive(Clone, Copy)]
pub(in crate::world) struct Orientation {
    rotation: f32,
    pub(in crate::world) current: Axes,
    /// How step `turned_at` found it.
    previous: Axes,
    changed_at: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Axes {
    /// The rotation as a unit vector, so that drawing needs no trigonometry.
    pub(crate) facing: Vec2,
    pub(crate) scale: Vec2,
}

impl Orientation {
    pub(in crate::world) fn new(rotation: f32, scale: Vec2) -> Self {
        let now = Axes { facing: direction(rotation), scale };
        Self { rotation, current: now, previous: now, changed_at: 0 }
    }

    /// How it was when the present step, `step`, began.
    #[inline]
    pub(in crate::world) fn axes_at_start(&self, step: u32) -> Axes {
        if self.changed_at == step { self.previous } else { self.current }
    }

    /// How it is drawn, `alpha` of the way through the present step. It turns the short way round,
    /// and a scale that changes its sign flips at once, as a character that faces about should.
    #[inline]
    pub(in crate::world) fn interpolated(&self, step: u32, alpha: f32) -> Axes {
        let (from, to) = (self.axes_at_start(step), self.current);
        if from == to || alpha == 1.0 {
            return to;
        }
        Axes {
            facing: lerp_exact(from.facing, to.facing, alpha).normalize_or(to.facing),
            scale: lerp_exact(from.scale.abs(), to.scale.abs(), alpha).copysign(to.scale),
        }
    }
}

impl World {
    #[inline]
    pub(crate) fn position(&self, id: ObjectId) -> Option<Vec2> {
        self.slots.get(id).map(|place| place.position)
    }

    /// The world pose in a living slot.
    #[inline]
    pub(crate) fn transform(&self, slot: u32) -> Transform {
        let position = self.slots[slot].position;
        self.orientations.get(slot).map_or(Transform::at(position), |turn| Transform {
            position,
            rotation: turn.rotation,
            scale: turn.current.scale,
        })
    }

    #[inline]
    pub(crate) fn axes(&self, slot: u32) -> Axes {
        self.orientations
            .get(slot)
            .map_or(Axes { facing: Vec2::X, scale: Vec2::ONE }, |turn| turn.current)
    }

    #[inline(always)]
    pub(crate) fn set_position(&mut self, id: ObjectId, position: Vec2) {
        const MORE: ObjectFlags = ObjectFlags::WATCHED
            .union(ObjectFlags::COLLIDERS)
            .union(ObjectFlags::BODY)
            .union(ObjectFlags::LINK)
            .union(ObjectFlags::DISABLED);
        let Some(place) = self.slots.get_mut(id) else { return };
        // What is within the slack is sane.
        if place.flags.intersects(MORE) | (place.update_state == UpdateState::Dormant)
            || !self.fat_bounds[id.slot() as usize].contains(position)
        {
            self.set_position_slow(id, position);
        } else if place.position != position {
            place.move_to(position, self.step);
        }
    }

    /// Moves an object with all that hangs on its position.
    #[inline(never)]
    fn set_position_slow(&mut self, id: ObjectId, position: Vec2) {
        let place = &self.slots[id.slot()];
        let (has, old) = (place.flags, place.position);
        if !vec_in_range(position) {
            return self.reject_position(id, position);
        }
        if !self.write_position(id.slot(), position) {
            return;
        }
        if has.contains(ObjectFlags::COLLIDERS) {
            self.move_shapes(id.slot(), position);
        }
        if has.intersects(ObjectFlags::BODY | ObjectFlags::LINK) {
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

    /// Changes an object's world pose. Its children follow.
    pub(crate) fn edit_transform(&mut self, id: ObjectId, edit: impl FnOnce(&mut Transform)) {
        let Some(slot) = self.slot_of(id) else { return };
        let old = self.transform(slot);
        let mut pose = old;
        edit(&mut pose);
        if !pose.is_in_range() {
            return self.warn_rejected(id, format_args!("{pose:?}: {OUT_OF_RANGE}"));
        }
        if self.write_transform(slot, pose) && self.slots[slot].flags.contains(ObjectFlags::LINK) {
            self.propagate_transform(slot, old);
        }
    }

    /// Makes an object and its descendants be drawn where they are, and not on their way there.
    pub(crate) fn reset_interpolation(&mut self, id: ObjectId) {
        let Some(slot) = self.slot_of(id) else { return };
        let forget = |world: &mut Self, slot| {
            world.reset_slot_interpolation(slot);
            world.reindex(slot);
        };
        forget(self, slot);
        self.for_each_descendant(slot, forget);
    }

    pub(in crate::world) fn reset_slot_interpolation(&mut self, slot: u32) {
        self.slots[slot].reset_interpolation();
        if let Some(turn) = self.orientations.get_mut(slot) {
            turn.previous = turn.current;
        }
    }

    /// Gives one object a sane world pose, leaving its family alone. Returns whether it changed.
    pub(in crate::world) fn write_transform(&mut self, slot: u32, pose: Transform) -> bool {
        let changed = self.write_position(slot, pose.position)
            | self.write_orientation(slot, pose.rotation, pose.scale);
        if changed {
            self.move_shapes(slot, pose.position);
            self.mark_body_dirty(slot);
        }
        changed
    }

    #[inline(always)]
    pub(in crate::world) fn write_position(&mut self, slot: u32, position: Vec2) -> bool {
        let place = &mut self.slots[slot];
        if place.position == position {
            return false;
        }
        place.move_to(position, self.step);
        let has = place.flags;
        if place.update_state == UpdateState::Dormant {
            self.index_dormant(slot);
        }
        if has.contains(ObjectFlags::WATCHED) {
            self.report_move(slot);
        }
        if has.lane().is_some() && !self.fat_bounds[slot as usize].contains(position) {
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
        if !self.slots[slot].flags.contains(ObjectFlags::TURN) {
            self.orientations.insert(slot, Orientation::new(0.0, Vec2::ONE));
        }
        let turn = &mut self.orientations[slot];
        (turn.previous, turn.changed_at) = (turn.axes_at_start(self.step), self.step);
        (turn.rotation, turn.current) = (rotation, Axes { facing: direction(rotation), scale });
        self.report_change(slot);
        let place = &mut self.slots[slot];
        let has = place.flags;
        place.flags |= ObjectFlags::TURN | ObjectFlags::ROUND_ENTRY;
        if !has.contains(ObjectFlags::ROUND_ENTRY)
            || has.contains(ObjectFlags::ATTACHED)
            || scale != old.scale
        {
            self.reindex(slot);
        }
        if has.contains(ObjectFlags::COLLIDERS) {
            // Turning counts as moving, for a collider's rest and for what sleeps on it.
            let place = &mut self.slots[slot];
            place.move_to(place.position, self.step);
            self.refit_shapes(slot, scale != old.scale);
        }
        true
    }
}
