//! The rotation and scale of the objects that have any.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::changes::{ChangeKind, ChangeLog, is_at_rest};
use crate::base::cloning::clone_in_place;
use crate::base::collections::SparseSet;
use crate::base::math::{Vec2, direction, lerp_exact};

/// A rotation and a scale, ready to apply.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axes {
    /// The rotation as a unit vector, so that drawing needs no trigonometry.
    pub(crate) facing: Vec2,
    pub(crate) scale: Vec2,
}

/// An object's rotation and scale in the world.
#[derive(Clone, Copy)]
pub(in crate::world) struct Orientation {
    /// In radians.
    pub(super) rotation: f32,
    pub(in crate::world) current: Axes,
    /// The axes at the start of step `changed_at`.
    previous: Axes,
    changed_at: u32,
}

impl Orientation {
    /// Whether its next change will be recorded in the change log.
    #[inline]
    pub(in crate::world) fn is_at_rest(&self, step: u32) -> bool {
        is_at_rest(self.changed_at, step)
    }

    /// Its axes when the present step, `step`, began.
    #[inline]
    pub(in crate::world) fn axes_at_start(&self, step: u32) -> Axes {
        if self.changed_at == step { self.previous } else { self.current }
    }

    /// Its axes as drawn, `alpha` of the way through the present step. It rotates the short way
    /// round. A scale that changes its sign flips at once, so a character that turns round is not
    /// squashed.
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

/// The column of orientations. It reads like a [`SparseSet`], and records its changes.
#[derive(Default)]
pub(in crate::world) struct Orientations {
    values: SparseSet<Orientation>,
}

clone_in_place!(Orientations { values });

impl Orientations {
    /// Gives an object an orientation, as if it had always had it.
    pub(super) fn insert(
        &mut self,
        slot: u32,
        rotation: f32,
        scale: Vec2,
        step: u32,
        log: &mut ChangeLog,
    ) {
        let axes = Axes { facing: direction(rotation), scale };
        let changed_at = step.wrapping_sub(2);
        self.values
            .insert(slot, Orientation { rotation, current: axes, previous: axes, changed_at });
        log.record(slot, ChangeKind::Appearance);
    }

    #[inline]
    pub(super) fn remove(&mut self, slot: u32, log: &mut ChangeLog) {
        if self.values.remove(slot).is_some() {
            log.record(slot, ChangeKind::Appearance);
        }
    }

    /// Changes an orientation that has been inserted.
    #[inline]
    pub(super) fn set(
        &mut self,
        slot: u32,
        rotation: f32,
        scale: Vec2,
        step: u32,
        log: &mut ChangeLog,
    ) {
        let old = &mut self.values[slot];
        if old.is_at_rest(step) {
            log.record_rare(slot, ChangeKind::Appearance);
        }
        let current = Axes { facing: direction(rotation), scale };
        *old =
            Orientation { rotation, current, previous: old.axes_at_start(step), changed_at: step };
    }

    /// Makes an orientation of a world that has never been drawn have changed in this step, from `previous`.
    pub(super) fn restore_previous(&mut self, slot: u32, previous: Axes, step: u32) {
        let orientation = &mut self.values[slot];
        (orientation.previous, orientation.changed_at) = (previous, step);
    }

    /// This needs no record: it affects only an orientation that has changed in this step.
    pub(super) fn reset_interpolation(&mut self, slot: u32) {
        if let Some(orientation) = self.values.get_mut(slot) {
            orientation.previous = orientation.current;
        }
    }
}

impl Deref for Orientations {
    type Target = SparseSet<Orientation>;

    #[inline]
    fn deref(&self) -> &SparseSet<Orientation> {
        &self.values
    }
}
