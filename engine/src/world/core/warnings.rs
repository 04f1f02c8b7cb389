//! Warnings about values that the world will not take.

use std::fmt::Arguments;

use super::slots::ObjectFlags;
use crate::world::{ObjectId, World};

/// Warnings given before the rest are dropped, so that a bad spawner cannot flood the log.
const MAX_WARNINGS: u32 = 100;

/// Why a number is refused.
pub(crate) const OUT_OF_RANGE: &str = "numbers must be finite and within ±1e12";

#[derive(Clone, Default)]
pub(in crate::world) struct Warnings {
    count: u32,
    /// The messages that are given only once.
    seen: Vec<String>,
}

impl World {
    /// Warns that a change to an object was refused, once for that object.
    #[cold]
    pub(crate) fn warn_rejected(&mut self, id: ObjectId, what: Arguments<'_>) {
        if let Some(place) =
            self.slots.get_mut(id).filter(|place| !place.flags.contains(ObjectFlags::WARNED))
        {
            place.flags |= ObjectFlags::WARNED;
            self.warn(format_args!("{id}: refused {what}"));
        }
    }

    /// Warns unless the same has been said before: for a call that a game may make in every step.
    #[cold]
    pub(crate) fn warn_once(&mut self, message: Arguments<'_>) {
        let text = message.to_string();
        if self.warnings.count < MAX_WARNINGS && !self.warnings.seen.contains(&text) {
            self.warnings.seen.push(text);
            self.warn(message);
        }
    }

    #[cold]
    pub(crate) fn warn(&mut self, message: Arguments<'_>) {
        if self.warnings.count < MAX_WARNINGS {
            self.warnings.count += 1;
            let last = self.warnings.count == MAX_WARNINGS;
            log::warn!(
                "{message}{}",
                if last { " (no more such warnings will be shown)" } else { "" }
            );
        }
    }
}
