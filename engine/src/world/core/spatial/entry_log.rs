//! The latest changes to the sprites' entries, from which culling brings its last result up to date.

use crate::base::collections::get_or_grow;
use crate::base::math::Rect;

/// How many changes are kept. Reading more would take longer than searching a view again.
const CAPACITY: u64 = 8192;

/// A ring of slots with their new entries. An entry that was removed is [`Rect::EMPTY`].
#[derive(Clone, Default)]
pub(super) struct EntryLog {
    ring: Vec<(u32, Rect)>,
    /// How many changes there have been.
    pub(super) count: u64,
}

impl EntryLog {
    #[inline]
    pub(super) fn record(&mut self, slot: u32, entry: Rect) {
        let change = (slot, entry);
        *get_or_grow(&mut self.ring, (self.count % CAPACITY) as usize, change) = change;
        self.count += 1;
    }

    /// Records a change that cannot be told, after which every reader must search again.
    #[inline]
    pub(super) fn invalidate(&mut self) {
        self.count += CAPACITY + 1;
    }

    /// The changes after the first `count`, oldest first, unless some are no longer kept.
    #[cfg(feature = "app")]
    pub(super) fn since(&self, count: u64) -> Option<impl Iterator<Item = (u32, Rect)>> {
        let is_kept = self.count.checked_sub(count)? <= CAPACITY;
        is_kept.then(|| (count..self.count).map(|change| self.ring[(change % CAPACITY) as usize]))
    }
}
