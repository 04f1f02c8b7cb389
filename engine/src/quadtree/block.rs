//! Rectangles, laid out so that SIMD tests eight at once.

use std::array::from_fn;

use bytemuck::cast;
use wide::{f32x4, i8x16, i16x8, i16x16, i32x4};

use crate::base::math::{Rect, vec2};

/// Rectangles in a block.
pub(super) const BLOCK_LEN: usize = 8;

/// XOR with this negates the last two of four lanes.
const NEGATE_MAX: f32x4 = f32x4::from_array([0.0, 0.0, -0.0, -0.0]);

/// A rectangle's left and top, and then its right and bottom negated. One comparison then tests all
/// four, and one store moves it.
#[derive(Clone, Copy, Default)]
pub(super) struct SimdRect(pub(super) f32x4);

impl SimdRect {
    #[inline]
    pub(super) fn of(Rect { min, max }: Rect) -> Self {
        Self(f32x4::from_array([min.x, min.y, max.x, max.y]) ^ NEGATE_MAX)
    }

    #[inline]
    pub(super) fn rect(self) -> Rect {
        let [left, top, right, bottom] = (self.0 ^ NEGATE_MAX).to_array();
        Rect { min: vec2(left, top), max: vec2(right, bottom) }
    }

    #[inline]
    pub(super) fn encloses(self, other: Self) -> bool {
        self.0.simd_le(other.0).all()
    }

    #[inline]
    pub(super) fn touches(self, probe: RectProbe) -> bool {
        self.0.simd_le(probe.0).all()
    }

    #[inline]
    pub(super) fn probe(self) -> RectProbe {
        let [left, top, right, bottom] = (-self.0).to_array();
        RectProbe(f32x4::from_array([right, bottom, left, top]))
    }
}

/// A finite query area, in the form that a [`SimdRect`] touches if none of its lanes is greater.
#[derive(Clone, Copy)]
pub(super) struct RectProbe(f32x4);

impl RectProbe {
    #[inline]
    pub(super) fn new(area: Rect) -> Self {
        SimdRect::of(area).probe()
    }
}

/// Unused entries hold [`Rect::EMPTY`], so that a test needs no length.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct RectBlock(pub(super) [SimdRect; BLOCK_LEN]);

impl RectBlock {
    pub(super) const EMPTY: Self = Self([SimdRect(f32x4::INFINITY); BLOCK_LEN]);

    #[inline]
    pub(super) fn get(&self, i: usize) -> Rect {
        self.0[i].rect()
    }

    #[inline]
    pub(super) fn set(&mut self, i: usize, rect: Rect) {
        self.0[i] = SimdRect::of(rect);
    }

    /// A bit for each rectangle that touches the probe's area.
    #[inline]
    pub(super) fn touching(&self, probe: &RectProbe) -> u64 {
        // Each rectangle's four comparisons are narrowed to bytes, which must all be set.
        let two = |i: usize| {
            i16x8::from_i32x8_saturate(cast(from_fn::<_, 2, _>(|n| {
                self.0[i + n].0.simd_le(probe.0)
            })))
        };
        let four = |i| {
            cast::<_, i32x4>(i8x16::from_i16x16_saturate(cast::<_, i16x16>([two(i), two(i + 2)])))
                .simd_eq(i32x4::splat(-1))
                .to_bitmask()
        };
        (four(0) | four(4) << 4).into()
    }
}
