//! A sparse set: a column of values that only some slots have.

use std::ops::{Index, IndexMut, Range};

use serde::{Deserialize, Serialize};

use super::{Column, Versioned};
use crate::base::cloning::clone_in_place;

const ABSENT: u32 = u32::MAX;

/// Values by slot, packed together. A slot without one costs four bytes at most.
pub(crate) struct SparseSet<T> {
    /// By slot: the index in `slots` and `values`. A change to a value marks its slot here too.
    rows: Column<u32>,
    slots: Column<u32>,
    values: Column<T>,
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

/// See [`SparseSet::lend`].
pub(crate) struct LentValues<T> {
    values: Column<T>,
    rows: Range<usize>,
    /// The rows that were swapped to bring those together, in order.
    swaps: Vec<[usize; 2]>,
}

impl<T> LentValues<T> {
    pub(crate) fn as_mut_slice(&mut self) -> &mut [T] {
        self.values.range_mut(self.rows.clone())
    }
}

impl<T> Default for SparseSet<T> {
    fn default() -> Self {
        Self {
            rows: Column::default(),
            slots: Column::default(),
            values: Column::default(),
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
        let row = self.row_to_change(slot);
        self.values.get_mut(row)
    }

    /// Both values, if the slots differ and each has one.
    pub(crate) fn get_two_mut(&mut self, a: u32, b: u32) -> Option<[&mut T; 2]> {
        let rows = [self.row_to_change(a), self.row_to_change(b)];
        self.values.get_two_mut(rows)
    }

    pub(crate) fn insert(&mut self, slot: u32, value: T) {
        if let Some(old) = self.get_mut(slot) {
            *old = value;
            return;
        }
        *self.rows.get_or_grow(slot as usize, ABSENT) = self.values.len() as u32;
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
            self.swap_rows(row, boundary);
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
        self.slots.iter().for_each(|&slot| self.rows[slot as usize] = ABSENT);
        self.slots.clear();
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
        self.slots.range_mut(self.inactive_count..self.values.len()).sort_unstable();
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
            self.slots.range_mut(0..slots.len()).copy_from_slice(slots);
            self.move_values_to_slots(0);
            self.unsorted_count = order.unsorted.min(u32::MAX as usize);
        }
        is_same
    }

    /// The slots that have a value, in no set order.
    pub(crate) fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// In the order of [`Self::slots`].
    pub(crate) fn values(&self) -> &[T] {
        &self.values
    }

    /// The slots that have a value and are not inactive.
    pub(crate) fn active_slots(&self) -> &[u32] {
        &self.slots[self.inactive_count..]
    }

    /// Its page of slots changes with each slot's value.
    pub(crate) fn by_slot(&self) -> &dyn Versioned {
        &self.rows
    }

    /// Takes the values out, so that some can be changed while the set's owner is read. Until they are given back, [`Self::get`]
    /// finds none. They are those of `slots`, which must be active and differ, in that order, or else of all the active slots.
    pub(crate) fn lend(
        &mut self,
        slots: Option<&[u32]>,
        mut swaps: Vec<[usize; 2]>,
    ) -> LentValues<T> {
        let start = self.inactive_count;
        for (row, &slot) in (start..).zip(slots.unwrap_or_default()) {
            if self.slots[row] != slot {
                swaps.push([row, self.row(slot)]);
                self.swap_rows(row, self.row(slot));
            }
        }
        let rows = start..slots.map_or(self.slots.len(), |slots| start + slots.len());
        LentValues { values: std::mem::take(&mut self.values), rows, swaps }
    }

    /// Returns the list that [`Self::lend`] was given, emptied.
    pub(crate) fn give_back(&mut self, lent: LentValues<T>) -> Vec<[usize; 2]> {
        let LentValues { values, rows, mut swaps } = lent;
        self.values = values;
        self.rows.mark_all(self.slots[rows].iter().map(|&slot| slot as usize));
        swaps.drain(..).rev().for_each(|[a, b]| self.swap_rows(a, b));
        swaps
    }

    /// It is true of a slot whose value is lent, too.
    #[inline]
    pub(crate) fn contains(&self, slot: u32) -> bool {
        self.row(slot) != ABSENT as usize
    }

    fn swap_rows(&mut self, a: usize, b: usize) {
        self.rows.swap(self.slots[a] as usize, self.slots[b] as usize);
        self.slots.swap(a, b);
        self.values.swap(a, b);
    }

    #[inline]
    fn row_to_change(&mut self, slot: u32) -> usize {
        let row = self.row(slot);
        if row != ABSENT as usize {
            self.rows.mark(slot as usize);
        }
        row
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
        let row = self.row_to_change(slot);
        &mut self.values[row]
    }
}
