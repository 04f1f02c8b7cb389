//! Columns that record their changes. They read like the collection inside, but every way to
//! change one takes the [`ChangeLog`].
//!
//! Whatever decides how an object's sprite is drawn belongs in one of these.

use std::ops::Deref;

use super::{ChangeKind, ChangeLog};
use crate::base::cloning::clone_in_place;
use crate::base::collections::{Column, SparseSet};

/// A value for every slot.
pub(in crate::world) struct TrackedVec<T> {
    values: Column<T>,
}

clone_in_place!(TrackedVec<T> { values });

impl<T: Copy> TrackedVec<T> {
    /// Sets a slot's value, growing to reach it, and returns the old one. Slots that are passed
    /// over get `vacant`.
    #[inline]
    pub(in crate::world) fn replace(
        &mut self,
        slot: u32,
        value: T,
        vacant: T,
        log: &mut ChangeLog,
    ) -> T {
        log.record(slot, ChangeKind::Appearance);
        std::mem::replace(self.values.get_or_grow(slot as usize, vacant), value)
    }
}

impl<T> Default for TrackedVec<T> {
    fn default() -> Self {
        Self { values: Column::default() }
    }
}

impl<T> Deref for TrackedVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values
    }
}

/// A value for some slots.
pub(in crate::world) struct TrackedSet<T> {
    values: SparseSet<T>,
}

clone_in_place!(TrackedSet<T> { values });

impl<T> TrackedSet<T> {
    #[inline]
    pub(in crate::world) fn insert(&mut self, slot: u32, value: T, log: &mut ChangeLog) {
        log.record(slot, ChangeKind::Appearance);
        self.values.insert(slot, value);
    }

    #[inline]
    pub(in crate::world) fn remove(&mut self, slot: u32, log: &mut ChangeLog) {
        if self.values.remove(slot).is_some() {
            log.record(slot, ChangeKind::Appearance);
        }
    }

    #[inline]
    pub(in crate::world) fn get_mut(&mut self, slot: u32, log: &mut ChangeLog) -> Option<&mut T> {
        self.values.get_mut(slot).inspect(|_| log.record(slot, ChangeKind::Appearance))
    }

    /// Reorders the values in memory, which changes none of them.
    pub(in crate::world) fn defragment(&mut self) {
        self.values.defragment();
    }
}

impl<T> Default for TrackedSet<T> {
    fn default() -> Self {
        Self { values: SparseSet::default() }
    }
}

impl<T> Deref for TrackedSet<T> {
    type Target = SparseSet<T>;

    #[inline]
    fn deref(&self) -> &SparseSet<T> {
        &self.values
    }
}
