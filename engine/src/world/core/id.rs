//! Object handles.

use std::fmt;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

const SLOT_BITS: u32 = 25;
/// The most objects alive at once: 33,554,432.
pub(in crate::world) const MAX_OBJECTS: usize = 1 << SLOT_BITS;

/// Every serial number is below this.
pub(in crate::world) const SERIAL_LIMIT: u64 = 1 << (u64::BITS - SLOT_BITS);

/// A handle to an object. Once the object is destroyed, reads through it give `None` and writes do
/// nothing; it never comes to mean another object. Ids are given out again only after going back to
/// a snapshot or a save.
///
/// Ids compare in the order in which their objects were made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectId(NonZeroU64);

impl ObjectId {
    /// An id that no object ever has.
    pub(crate) const NONE: Self = Self(NonZeroU64::MIN);

    /// The serial number is the generation too. Its 39 bits last 100 days at 60,000 spawns a second.
    pub(in crate::world) fn new(serial: u64, slot: u32) -> Self {
        NonZeroU64::new(serial << SLOT_BITS | u64::from(slot)).map_or(Self::NONE, Self)
    }

    /// How many objects had been made when this one was, itself included.
    #[inline]
    pub(crate) fn serial(self) -> u64 {
        self.0.get() >> SLOT_BITS
    }

    #[inline]
    pub(crate) fn slot(self) -> u32 {
        self.0.get() as u32 % MAX_OBJECTS as u32
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "object #{}", self.serial())
    }
}

impl fmt::Debug for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.serial())
    }
}
