//! The record of which objects have changed, for readers that keep a copy of what they have read.
//!
//! The columns write to it themselves: every mutator of `Slots`, `Orientations`, `SpriteColumn` and
//! [`tracked`] that can change a drawn sprite takes the log. A reader keeps a `ChangeCursor` and
//! needs nothing but `&World`, so there can be any number of readers.
//!
//! An object that keeps moving or rotating is logged once, when it starts. A reader must therefore
//! read it in every frame until it [is at rest](is_at_rest).

#[cfg(feature = "app")]
pub(in crate::world) mod reading;
pub(in crate::world) mod tracked;

use std::sync::atomic::{AtomicU64, Ordering};

/// The fewest entries that a log in use has room for.
const MIN_CAPACITY: usize = 1024;

/// Whether something that last changed in step `changed_at` has been left alone in the present
/// step and the one before. If so, its next change will be logged.
#[inline(always)]
pub(super) fn is_at_rest(changed_at: u32, step: u32) -> bool {
    step.wrapping_sub(changed_at) > 1
}

/// What has changed about an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChangeKind {
    /// It has started to move.
    Position,
    /// Anything else that decides how its sprite is drawn, or whether it exists.
    Appearance,
}

/// One entry of the log: a slot and a [`ChangeKind`].
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only drawing reads it"))]
pub(crate) struct ObjectChange(u32);

impl ObjectChange {
    #[inline]
    fn new(slot: u32, kind: ChangeKind) -> Self {
        Self(slot << 1 | u32::from(kind == ChangeKind::Appearance))
    }
}

/// A ring buffer of the latest changes. Old entries are overwritten, read or not, so a world that
/// nothing draws pays no more than one that is drawn.
pub(crate) struct ChangeLog {
    /// Its length is zero or a power of two.
    ring: Vec<ObjectChange>,
    /// How many entries have ever been written.
    written: u64,
    /// Names one unbroken history of one world, so that no cursor can be misread by another scene's
    /// log, or by this one after a snapshot has been restored.
    epoch: u64,
}

impl ChangeLog {
    #[inline]
    pub(in crate::world) fn record(&mut self, slot: u32, kind: ChangeKind) {
        let index = self.written as usize & self.ring.len().wrapping_sub(1);
        if let Some(entry) = self.ring.get_mut(index) {
            *entry = ObjectChange::new(slot, kind);
        }
        self.written += 1;
    }

    /// For hot paths that seldom record, so that they stay small enough to inline.
    #[cold]
    #[inline(never)]
    pub(super) fn record_rare(&mut self, slot: u32, kind: ChangeKind) {
        self.record(slot, kind);
    }

    /// Grows to one entry for every two slots. A reader that falls further behind than that loses
    /// little by reading everything again.
    pub(in crate::world) fn reserve_for(&mut self, slot_count: u32) {
        let capacity = (slot_count as usize / 2).max(MIN_CAPACITY).next_power_of_two();
        if self.ring.len() < capacity {
            self.ring.resize(capacity, ObjectChange(0));
            self.epoch = new_epoch();
        }
    }
}

impl Default for ChangeLog {
    fn default() -> Self {
        Self { ring: Vec::new(), written: 0, epoch: new_epoch() }
    }
}

/// A copy of a world starts a history of its own, and so does a world that is overwritten.
impl Clone for ChangeLog {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.epoch = new_epoch();
    }
}

/// Epochs are only ever compared for equality, so the counter cannot affect the simulation.
fn new_epoch() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
