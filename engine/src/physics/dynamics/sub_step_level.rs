//! How finely a body asks for its island to be solved.

use serde::{Deserialize, Serialize};

const MAX_LEVEL: u8 = 32;
/// A level that has not been needed for this many steps is halved.
const HOLD_STEPS: u8 = 60;
/// A level is kept while the need is above this fraction of it. It is under a half, so that the level does not flicker.
const KEEP_ABOVE: f32 = 0.35;

/// A power of two that multiplies the number of sub-steps, and the stiffness of contacts and joints.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(in crate::physics) struct SubStepLevel {
    level: u8,
    /// The steps for which it stays as it is.
    hold: u8,
}

impl SubStepLevel {
    pub(in crate::physics) const LOWEST: Self = Self { level: 1, hold: 0 };

    #[inline]
    pub(in crate::physics) fn get(self) -> u8 {
        self.level
    }

    /// Whether a need is too small to raise or keep any level.
    #[inline]
    pub(in crate::physics) fn ignores(need: f32) -> bool {
        need <= 2.0 * KEEP_ABOVE
    }

    /// Raises it to at least `need`.
    pub(in crate::physics) fn require(&mut self, need: f32) {
        let level = (need.ceil() as u8).min(MAX_LEVEL).next_power_of_two().max(self.level);
        if level > 1 && need > KEEP_ABOVE * f32::from(level) {
            *self = Self { level, hold: HOLD_STEPS };
        }
    }

    /// Call this once in each step in which the body is awake.
    #[inline]
    pub(in crate::physics) fn age(&mut self) {
        *self = match *self {
            Self { level: 1, .. } | Self { level: 2, hold: 0 } => Self::LOWEST,
            Self { level, hold: 0 } => Self { level: level / 2, hold: HOLD_STEPS },
            Self { level, hold } => Self { level, hold: hold - 1 },
        }
    }

    pub(super) fn is_valid(self) -> bool {
        self.level.is_power_of_two() && self.level <= MAX_LEVEL
    }
}
