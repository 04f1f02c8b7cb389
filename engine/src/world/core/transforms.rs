//! Moving, turning and scaling objects.

use super::slots::Has;
use super::warnings::OUT_OF_RANGE;
use crate::base::math::{Transform, Vec2, are_sane, between, direction};
use crate::world::{ObjectId, Pulse, World};

/// An object's rotation and scale in the world.
#[derive(Clone, Copy)]
pub(in crate::world) struct Turn {
    rotation: f32,
    pub(in crate::world) now: Axes,
    /// How step `turned_at` found it.
    previous: Axes,
    turned_at: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Axes {
    /// The rotation as a unit vector, so that drawing needs no trigonometry.
    pub(crate) facing: Vec2,
    pub(crate) scale: Vec2,
}

impl Turn {
    pub(in crate::world) fn new(rotation: f32, scale: Vec2) -> Self {
        let now = Axes { facing: direction(rotation), scale };
        Self { rotation, now, previous: now, turned_at: 0 }
    }

    /// How it was when the present step, `step`, began.
    #[inline]
    pub(in crate::world) fn start_of(&self, step: u32) -> Axes {
        if self.turned_at == step { self.previous } else { self.now }
    }

    /// How it is drawn, `alpha` of the way through the present step. It turns the short way round,
    /// and a scale that changes its sign flips at once, as a character that faces about should.
    #[inline]
    pub(in crate::world) fn interpolated(&self, step: u32, alpha: f32) -> Axes {
        let (from, to) = (self.start_of(step), self.now);
        if from == to || alpha == 1.0 {
            return to;
        }
        Axes {
            facing: between(from.facing, to.facing, alpha).normalize_or(to.facing),
            scale: between(from.scale.abs(), to.scale.abs(), alpha).copysign(to.scale),
        }
    }
}

impl World {
    #[inline]
    pub(crate) fn position(&self, id: ObjectId) -> Option<Vec2> {
        self.places.get(id).map(|place| place.position)
    }

    /// The world pose in a living slot.
    #[inline]
    pub(crate) fn pose(&self, slot: u32) -> Transform {
        let position = self.places[slot].position;
        self.turns.get(slot).map_or(Transform::at(position), |turn| Transform {
            position,
            rotation: turn.rotation,
            scale: turn.now.scale,
        })
    }

    #[inline]
    pub(crate) fn axes(&self, slot: u32) -> Axes {
        self.turns.get(slot).map_or(Axes { facing: Vec2::X, scale: Vec2::ONE }, |turn| turn.now)
    }

    #[inline(always)]
    pub(crate) fn set_position(&mut self, id: ObjectId, position: Vec2) {
        const MORE: Has = Has::WATCHED
            .union(Has::COLLIDERS)
            .union(Has::BODY)
            .union(Has::LINK)
            .union(Has::DISABLED);
        let Some(place) = self.places.get_mut(id) else { return };
        // What is within the slack is sane.
        if place.has.intersects(MORE) | (place.pulse == Pulse::Dormant)
            || !self.slack[id.slot() as usize].contains(position)
        {
            self.move_all_of(id, position);
        } else if place.position != position {
            place.move_to(position, self.step);
        }
    }

    /// Moves an object with all that hangs on its position.
    #[inline(never)]
    fn move_all_of(&mut self, id: ObjectId, position: Vec2) {
        let place = &self.places[id.slot()];
        let (has, old) = (place.has, place.position);
        if !are_sane(position) {
            return self.refuse_position(id, position);
        }
        if !self.shift(id.slot(), position) {
            return;
        }
        if has.contains(Has::COLLIDERS) {
            self.move_parts(id.slot(), position);
        }
        if has.intersects(Has::BODY | Has::LINK) {
            self.after_shift(id.slot(), old);
        }
    }

    fn after_shift(&mut self, slot: u32, old: Vec2) {
        self.disturb(slot);
        self.relate(slot, Transform { position: old, ..self.pose(slot) });
    }

    #[cold]
    fn refuse_position(&mut self, id: ObjectId, position: Vec2) {
        self.refuse(id, format_args!("the position {position}: {OUT_OF_RANGE}"));
    }

    /// Changes an object's world pose. Its children follow.
    pub(crate) fn edit_pose(&mut self, id: ObjectId, edit: impl FnOnce(&mut Transform)) {
        let Some(slot) = self.slot_of(id) else { return };
        let old = self.pose(slot);
        let mut pose = old;
        edit(&mut pose);
        if !pose.is_sane() {
            return self.refuse(id, format_args!("{pose:?}: {OUT_OF_RANGE}"));
        }
        if self.write_pose(slot, pose) && self.places[slot].has.contains(Has::LINK) {
            self.relate(slot, old);
        }
    }

    /// Makes an object and its descendants be drawn where they are, and not on their way there.
    pub(crate) fn forget_previous_pose(&mut self, id: ObjectId) {
        let Some(slot) = self.slot_of(id) else { return };
        let forget = |world: &mut Self, slot| {
            world.forget_previous(slot);
            world.reindex(slot);
        };
        forget(self, slot);
        self.for_each_descendant(slot, forget);
    }

    pub(in crate::world) fn forget_previous(&mut self, slot: u32) {
        self.places[slot].forget_previous();
        if let Some(turn) = self.turns.get_mut(slot) {
            turn.previous = turn.now;
        }
    }

    /// Gives one object a sane world pose, leaving its family alone. Returns whether it changed.
    pub(in crate::world) fn write_pose(&mut self, slot: u32, pose: Transform) -> bool {
        let changed = self.shift(slot, pose.position) | self.turn(slot, pose.rotation, pose.scale);
        if changed {
            self.move_parts(slot, pose.position);
            self.disturb(slot);
        }
        changed
    }

    #[inline(always)]
    pub(in crate::world) fn shift(&mut self, slot: u32, position: Vec2) -> bool {
        let place = &mut self.places[slot];
        if place.position == position {
            return false;
        }
        place.move_to(position, self.step);
        let has = place.has;
        if place.pulse == Pulse::Dormant {
            self.index_dormant(slot);
        }
        if has.contains(Has::WATCHED) {
            self.report_move(slot);
        }
        if has.lane().is_some() && !self.slack[slot as usize].contains(position) {
            self.reindex_moved(slot);
        }
        true
    }

    #[inline]
    pub(in crate::world) fn turn(&mut self, slot: u32, rotation: f32, scale: Vec2) -> bool {
        let old = self.pose(slot);
        if (old.rotation, old.scale) == (rotation, scale) {
            return false;
        }
        if !self.places[slot].has.contains(Has::TURN) {
            self.turns.insert(slot, Turn::new(0.0, Vec2::ONE));
        }
        let turn = &mut self.turns[slot];
        (turn.previous, turn.turned_at) = (turn.start_of(self.step), self.step);
        (turn.rotation, turn.now) = (rotation, Axes { facing: direction(rotation), scale });
        self.report_change(slot);
        let place = &mut self.places[slot];
        let has = place.has;
        place.has |= Has::TURN | Has::ROUND_ENTRY;
        if !has.contains(Has::ROUND_ENTRY) || has.contains(Has::ATTACHED) || scale != old.scale {
            self.reindex(slot);
        }
        if has.contains(Has::COLLIDERS) {
            // Turning counts as moving, for a collider's rest and for what sleeps on it.
            let place = &mut self.places[slot];
            place.move_to(place.position, self.step);
            self.turn_parts(slot, scale != old.scale);
        }
        true
    }
}
