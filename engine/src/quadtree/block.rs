//! Eight rectangles, laid out to be tested at once.

use wide::f32x8;

use crate::math::{Rect, vec2};

/// Rectangles in a block.
pub(super) const WIDTH: usize = 8;

/// Unused places hold [`Rect::NOTHING`], so that a test needs no length.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Block {
    min_x: [f32; WIDTH],
    min_y: [f32; WIDTH],
    max_x: [f32; WIDTH],
    max_y: [f32; WIDTH],
}

impl Block {
    pub(super) const EMPTY: Self = Self {
        min_x: [f32::INFINITY; WIDTH],
        min_y: [f32::INFINITY; WIDTH],
        max_x: [f32::NEG_INFINITY; WIDTH],
        max_y: [f32::NEG_INFINITY; WIDTH],
    };

    #[inline]
    pub(super) fn get(&self, i: usize) -> Rect {
        Rect { min: vec2(self.min_x[i], self.min_y[i]), max: vec2(self.max_x[i], self.max_y[i]) }
    }

    #[inline]
    pub(super) fn set(&mut self, i: usize, rect: Rect) {
        self.min_x[i] = rect.min.x;
        self.min_y[i] = rect.min.y;
        self.max_x[i] = rect.max.x;
        self.max_y[i] = rect.max.y;
    }

    /// A bit for each rectangle that touches `area`.
    #[inline]
    pub(super) fn touching(&self, area: &Probe) -> u64 {
        let hits = f32x8::from_array(self.min_x).simd_le(area.max_x)
            & f32x8::from_array(self.min_y).simd_le(area.max_y)
            & area.min_x.simd_le(f32x8::from_array(self.max_x))
            & area.min_y.simd_le(f32x8::from_array(self.max_y));
        hits.to_bitmask().into()
    }

    /// An 8x8 mask, whose byte `i` tells which rectangles of `other` touch this block's rectangle
    /// `i`, for each `i` below `rows`.
    #[inline]
    pub(super) fn touching_each(&self, rows: usize, other: &Self) -> u64 {
        let row = |i| other.touching(&Probe::new(self.get(i))) << (i * WIDTH);
        (0..rows.min(WIDTH)).fold(0, |mask, i| mask | row(i))
    }
}

/// A finite rectangle, spread across a block's width.
pub(super) struct Probe {
    min_x: f32x8,
    min_y: f32x8,
    max_x: f32x8,
    max_y: f32x8,
}

impl Probe {
    #[inline]
    pub(super) fn new(area: Rect) -> Self {
        Self {
            min_x: f32x8::splat(area.min.x),
            min_y: f32x8::splat(area.min.y),
            max_x: f32x8::splat(area.max.x),
            max_y: f32x8::splat(area.max.y),
        }
    }
}
