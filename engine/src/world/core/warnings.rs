//! Warnings about rejected values, limited so that they cannot flood the log.

use std::fmt::Arguments;

use crate::world::{ObjectId, World};

/// Warnings after this many are dropped.
const MAX_WARNINGS: u32 = 100;

/// Why a number is rejected.
pub(crate) const OUT_OF_RANGE: &str = "numbers must be finite and within ±1e12";

/// Remembers what has been logged. Each world has one, and rendering has its own.
#[derive(Clone, Default)]
pub(crate) struct Warnings {
    count: u32,
    /// The messages that [`Self::warn_once`] has logged.
    seen: Vec<String>,
    /// The objects that have had their one warning.
    objects: Vec<ObjectId>,
}

impl Warnings {
    /// Warns unless the same message has been logged before.
    #[cold]
    pub(crate) fn warn_once(&mut self, message: Arguments<'_>) {
        let text = message.to_string();
        if self.count < MAX_WARNINGS && !self.seen.contains(&text) {
            self.seen.push(text);
            self.warn(message);
        }
    }

    fn warn(&mut self, message: Arguments<'_>) {
        if self.count < MAX_WARNINGS {
            self.count += 1;
            let last = self.count == MAX_WARNINGS;
            log::warn!(
                "{message}{}",
                if last { " (no more such warnings will be shown)" } else { "" }
            );
        }
    }
}

impl World {
    /// Warns that a change to a living object was rejected, once for each object.
    #[cold]
    pub(crate) fn warn_rejected(&mut self, id: ObjectId, what: Arguments<'_>) {
        let warnings = &mut self.warnings;
        if warnings.count < MAX_WARNINGS
            && self.slots.get(id).is_some()
            && !warnings.objects.contains(&id)
        {
            warnings.objects.push(id);
            warnings.warn(format_args!("{id}: refused {what}"));
        }
    }

    /// Warns unless the same message has been logged before. Use it for a call that a game may make
    /// in every step.
    #[cold]
    pub(crate) fn warn_once(&mut self, message: Arguments<'_>) {
        self.warnings.warn_once(message);
    }

    #[cold]
    pub(crate) fn warn(&mut self, message: Arguments<'_>) {
        self.warnings.warn(message);
    }
}
