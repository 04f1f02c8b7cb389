//! The drawing order.

/// A sprite's place in the drawing order.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SortKey {
    /// The view, above the layer, above the depth.
    pub(super) level: u64,
    pub(super) serial: u64,
}

impl SortKey {
    /// Before all else in the first view.
    pub(super) const FIRST: Self = Self { level: 0, serial: 0 };

    /// In the first view.
    #[inline]
    pub(super) fn new(layer: i16, depth: f32, serial: u64) -> Self {
        Self { level: u64::from(layer.cast_unsigned() ^ 1 << 15) << 32, serial }.at_depth(depth)
    }

    #[inline]
    pub(super) fn at_depth(self, depth: f32) -> Self {
        // Adding zero makes -0 into 0. Flipping a negative float's bits makes it sort as an integer.
        let bits = (depth + 0.0).to_bits();
        let depth = bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31);
        Self { level: self.level >> 32 << 32 | u64::from(depth), ..self }
    }

    #[inline]
    pub(super) fn layer(self) -> i16 {
        ((self.level >> 32) as u16 ^ 1 << 15).cast_signed()
    }

    #[inline]
    pub(super) fn view(self) -> usize {
        (self.level >> 48) as usize
    }

    #[inline]
    pub(super) fn in_view(self, view: usize) -> Self {
        Self { level: self.level | (view as u64) << 48, ..self }
    }
}
