//! A sparse set: a column of values that only some slots have.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::get_or_grow;
use crate::base::cloning::clone_in_place;

const ABSENT: u32 = u32::MAX;

/// Values by slot, packed together. A slot without one costs four bytes at most.
pub(crate) struct SparseSet<T> {
    /// By slot: the index in `slots` and `values`.
    rows: Vec<u32>,
    slots: Vec<u32>,
    values: Vec<T>,
    /// How many rows at the front are inactive.
    inactive_count: usize,
    /// How many values have been put out of order since the last [`Self::defragment`].
    unsorted_count: usize,
}

clone_in_place!(SparseSet<T> { rows, slots, values, inactive_count, unsorted_count });

/// How a set stands besides the order of its slots. A save holds it, since loops follow that order.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SetOrder {
    inactive: usize,
    unsorted: usize,
}

impl<T> Default for SparseSet<T> {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            slots: Vec::new(),
            values: Vec::new(),
            inactive_count: 0,
            unsorted_count: 0,
        }
    }
}

impl<T> SparseSet<T> {
    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<&T> {
        self.values.get(self.row(slot))
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        let row = self.row(slot);
        self.values.get_mut(row)
    }

    /// Both values, if the slots differ and each has one.
    pub(crate) fn get_two_mut(&mut self, a: u32, b: u32) -> Option<[&mut T; 2]> {
        let rows = [self.row(a), self.row(b)];
        self.values.get_disjoint_mut(rows).ok()
    }

    pub(crate) fn insert(&mut self, slot: u32, value: T) {
        if let Some(old) = self.get_mut(slot) {
            *old = value;
            return;
        }
        *get_or_grow(&mut self.rows, slot as usize, ABSENT) = self.values.len() as u32;
        self.unsorted_count += usize::from(self.slots.last().is_some_and(|&last| last > slot));
        self.slots.push(slot);
        self.values.push(value);
    }

    /// Takes a slot out of [`Self::active_slots`], or puts it back.
    pub(crate) fn set_inactive(&mut self, slot: u32, inactive: bool) {
        let row = self.row(slot);
        if row < self.slots.len() && (row < self.inactive_count) != inactive {
            let boundary = if inactive { self.inactive_count } else { self.inactive_count - 1 };
            self.inactive_count = boundary + usize::from(inactive);
            self.rows.swap(slot as usize, self.slots[boundary] as usize);
            self.slots.swap(row, boundary);
            self.values.swap(row, boundary);
            self.unsorted_count += 1;
        }
    }

    pub(crate) fn remove(&mut self, slot: u32) -> Option<T> {
        if self.inactive_count > 0 {
            self.set_inactive(slot, false);
        }
        let row = self.row(slot);
        self.slots.get(row)?;
        self.rows[*self.slots.last()? as usize] = row as u32;
        self.rows[slot as usize] = ABSENT;
        self.unsorted_count += 1;
        self.slots.swap_remove(row);
        Some(self.values.swap_remove(row))
    }

    /// It takes time in proportion to the values that it has, and not to the highest slot.
    pub(crate) fn clear(&mut self) {
        self.slots.drain(..).for_each(|slot| self.rows[slot as usize] = ABSENT);
        self.values.clear();
        (self.inactive_count, self.unsorted_count) = (0, 0);
    }

    /// Sorts the active values by slot once many are out of order, so that iterating over them also
    /// reads the other columns in order.
    pub(crate) fn defragment(&mut self) {
        if self.unsorted_count <= 64 + self.active_slots().len() / 8 {
            return;
        }
        self.unsorted_count = 0;
        self.slots[self.inactive_count..].sort_unstable();
        self.move_values_to_slots(self.inactive_count);
    }

    /// Makes the values follow `slots`, which have been permuted from the row `start` on. `rows` still says where
    /// each slot's value is, so the permutation is applied cycle by cycle.
    fn move_values_to_slots(&mut self, start: usize) {
        for first in start..self.slots.len() {
            let mut row = first;
            loop {
                let from = std::mem::replace(&mut self.rows[self.slots[row] as usize], row as u32)
                    as usize;
                if from == first {
                    break;
                }
                self.values.swap(row, from);
                row = from;
            }
        }
    }

    pub(crate) fn order(&self) -> SetOrder {
        SetOrder { inactive: self.inactive_count, unsorted: self.unsorted_count }
    }

    /// Puts the values in the order of `slots`, which with `order` is as another set gave it. Unless that set had
    /// the same slots, and the same of them inactive, it changes nothing and returns false.
    pub(crate) fn reorder(&mut self, slots: &[u32], order: SetOrder) -> bool {
        let sorted = |slots: &[u32]| {
            let mut slots = slots.to_vec();
            slots.sort_unstable();
            slots
        };
        let is_same = slots.split_at_checked(order.inactive).is_some_and(|(inactive, active)| {
            sorted(inactive) == sorted(&self.slots[..self.inactive_count])
                && sorted(active) == sorted(self.active_slots())
        });
        if is_same {
            self.slots.copy_from_slice(slots);
            self.move_values_to_slots(0);
            self.unsorted_count = order.unsorted.min(u32::MAX as usize);
        }
        is_same
    }

    /// The slots that have a value, in no set order.
    pub(crate) fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// The slots that have a value and are not inactive.
    pub(crate) fn active_slots(&self) -> &[u32] {
        &self.slots[self.inactive_count..]
    }

    #[inline]
    fn row(&self, slot: u32) -> usize {
        self.rows.get(slot as usize).copied().unwrap_or(ABSENT) as usize
    }
}

impl<T> Index<u32> for SparseSet<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.values[self.row(slot)]
    }
}

impl<T> IndexMut<u32> for SparseSet<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        let row = self.row(slot);
        &mut self.values[row]
    }
}
