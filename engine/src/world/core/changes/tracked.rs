//! A column that records its changes. It reads like the collection inside, but every way to
//! change it takes the [`ChangeLog`].
//!
//! Whatever decides how an object's sprite is drawn belongs in one of these.

use std::ops::Deref;

use super::{ChangeKind, ChangeLog};
use crate::base::cloning::clone_in_place;
use crate::base::collections::SparseSet;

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
