//! The bodies' velocities, as several threads change them at once.
//!
//! Atomic words would need no `unsafe`, but a vector cannot be loaded from them or stored in one instruction, and that is most of
//! what the solver does. With a second thread, a pile of 5,000 bodies steps about 1.3 times as fast.
#![expect(unsafe_code, reason = "see above")]

use std::marker::PhantomData;

use wide::f32x4;

/// Rows that many threads may read, and each may write those that no other reads or writes meanwhile.
#[derive(Clone, Copy)]
pub(super) struct SharedVelocities<'a> {
    first: *mut f32x4,
    len: usize,
    rows: PhantomData<&'a mut [f32x4]>,
}

// SAFETY: The rows are plain numbers, and both ways to them are unsafe, with a contract that rules out races.
unsafe impl Sync for SharedVelocities<'_> {}

impl<'a> SharedVelocities<'a> {
    pub(super) fn new(rows: &'a mut [f32x4]) -> Self {
        Self { first: rows.as_mut_ptr(), len: rows.len(), rows: PhantomData }
    }

    /// # Safety
    ///
    /// No other thread may be writing this row.
    #[inline(always)]
    pub(super) unsafe fn get(self, index: u32) -> f32x4 {
        assert!((index as usize) < self.len);
        // SAFETY: The row is within the slice, which is borrowed for `'a`, and the caller rules out a race.
        unsafe { *self.first.add(index as usize) }
    }

    /// # Safety
    ///
    /// No other thread may be reading or writing this row.
    #[inline(always)]
    pub(super) unsafe fn set(self, index: u32, row: f32x4) {
        assert!((index as usize) < self.len);
        // SAFETY: As for `get`.
        unsafe { *self.first.add(index as usize) = row }
    }
}
