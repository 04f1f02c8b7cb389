//! A column that only some objects have.

use std::ops::{Index, IndexMut};

use super::grown;
use crate::base::cloning::clone_in_place;

const ABSENT: u32 = u32::MAX;

/// Values by slot, packed together. A slot without one costs four bytes at most.
pub(crate) struct SparseSet<T> {
    /// By slot: the index in `slots` and `values`.
    rows: Vec<u32>,
    slots: Vec<u32>,
    values: Vec<T>,
    /// How many rows at the front have been set aside.
    aside: usize,
    /// Values that have been put out of order since it was last tidied.
    changes: usize,
}

clone_in_place!(SparseSet<T> { rows, slots, values, aside, changes });

impl<T> Default for SparseSet<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), slots: Vec::new(), values: Vec::new(), aside: 0, changes: 0 }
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
        *grown(&mut self.rows, slot as usize, ABSENT) = self.values.len() as u32;
        self.changes += usize::from(self.slots.last().is_some_and(|&last| last > slot));
        self.slots.push(slot);
        self.values.push(value);
    }

    /// Takes a slot's value out of [`Self::slots_in_play`], or brings it back.
    pub(crate) fn set_aside(&mut self, slot: u32, aside: bool) {
        let row = self.row(slot);
        if row < self.slots.len() && (row < self.aside) != aside {
            let border = if aside { self.aside } else { self.aside - 1 };
            self.aside = border + usize::from(aside);
            self.rows.swap(slot as usize, self.slots[border] as usize);
            self.slots.swap(row, border);
            self.values.swap(row, border);
            self.changes += 1;
        }
    }

    pub(crate) fn remove(&mut self, slot: u32) -> Option<T> {
        if self.aside > 0 {
            self.set_aside(slot, false);
        }
        let row = self.row(slot);
        self.slots.get(row)?;
        self.rows[*self.slots.last()? as usize] = row as u32;
        self.rows[slot as usize] = ABSENT;
        self.changes += 1;
        self.slots.swap_remove(row);
        Some(self.values.swap_remove(row))
    }

    /// Puts the values back in the order of their slots once many have strayed, so that reading through
    /// them goes through the other columns in order too.
    pub(crate) fn tidy(&mut self) {
        if self.changes <= 64 + self.slots_in_play().len() / 8 {
            return;
        }
        self.changes = 0;
        self.slots[self.aside..].sort_unstable();
        // `rows` now says where each row's value is, and the values go round in cycles.
        for first in self.aside..self.slots.len() {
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

    /// The slots that have a value, in no set order.
    pub(crate) fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// Those of them that have not been set aside.
    pub(crate) fn slots_in_play(&self) -> &[u32] {
        &self.slots[self.aside..]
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
