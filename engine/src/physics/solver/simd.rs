//! Vector arithmetic on four contacts at once.

use std::ops::{Add, Mul, Sub};

use wide::f32x4;

/// Four vectors, one in each SIMD lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Vec2Wide {
    pub(super) x: f32x4,
    pub(super) y: f32x4,
}

impl Vec2Wide {
    #[inline]
    pub(super) fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub(super) fn cross(self, other: Self) -> f32x4 {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    pub(super) fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }
}

impl Add for Vec2Wide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vec2Wide {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f32x4> for Vec2Wide {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32x4) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

#[inline(always)]
pub(super) fn map_lanes<T: Copy>([a, b, c, d]: [T; 4], value: impl Fn(T) -> f32) -> f32x4 {
    f32x4::from_array([value(a), value(b), value(c), value(d)])
}

/// Stands in for the array's own `map`, which is not inlined.
#[inline(always)]
pub(super) fn map_pair<T, U>([a, b]: [T; 2], value: impl Fn(T) -> U) -> [U; 2] {
    [value(a), value(b)]
}

/// The lesser and the greater of each pair of lanes. Of two that are equal, such as 0 and -0, it is the second.
///
/// That is what x86 does. `wide`'s own functions give either zero, by processor, and so would give other state hashes.
pub(super) trait LaneOrder {
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
}

impl LaneOrder for f32x4 {
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if cfg!(target_feature = "sse") {
            self.fast_min(other)
        } else {
            self.simd_lt(other).select(self, other)
        }
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if cfg!(target_feature = "sse") {
            self.fast_max(other)
        } else {
            self.simd_gt(other).select(self, other)
        }
    }
}
