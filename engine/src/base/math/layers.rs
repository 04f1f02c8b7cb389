//! Collision layers.

use std::ops::{BitOr, Not};

use serde::{Deserialize, Serialize};

/// A set of the 32 collision layers, which have nothing to do with the layers that sprites draw in.
///
/// ```
/// # use quadrille::prelude::*;
/// const PLAYER: Layers = Layers::only(1);
/// const GHOST: Layers = Layers::only(2);
///
/// // It passes through walls, which are in the default layer, and meets the player.
/// let ghost = Collider::circle(8.0).layers(GHOST).mask(PLAYER | GHOST);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layers(u32);

impl Layers {
    pub(crate) fn to_bits(self) -> u32 {
        self.0
    }

    /// No layer.
    pub const NONE: Self = Self(0);
    /// Layer 0, in which colliders start.
    pub const DEFAULT: Self = Self::only(0);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);

    /// One layer, from 0 to 31. Any other number gives none.
    pub const fn only(layer: u32) -> Self {
        Self(1_u32.unbounded_shl(layer))
    }

    /// The layers in either set: `|`, for constants.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the two have a layer in common.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
