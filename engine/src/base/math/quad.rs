//! Quads: scaled and rotated rectangles.

use bytemuck::{Pod, Zeroable};

use super::{Rect, Vec2};

/// A parallelogram: a corner, and the two sides that leave it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    pub(crate) origin: Vec2,
    pub(crate) x: Vec2,
    pub(crate) y: Vec2,
}

impl Quad {
    /// The axis-aligned box from `origin` to `origin + size`. A negative size runs left or up.
    #[inline]
    pub(crate) fn axis_aligned(origin: Vec2, size: Vec2) -> Self {
        Self { origin, x: size.with_y(0.0), y: size.with_x(0.0) }
    }

    /// Scaled, and then rotated about zero so that the x axis points along the unit vector
    /// `facing`.
    #[inline]
    pub(crate) fn scaled_and_rotated(&self, facing: Vec2, scale: Vec2) -> Self {
        let transform = |vector: Vec2| facing.rotate(vector * scale);
        Self { origin: transform(self.origin), x: transform(self.x), y: transform(self.y) }
    }

    #[inline]
    pub(crate) fn translated(&self, offset: Vec2) -> Self {
        Self { origin: self.origin + offset, ..*self }
    }

    /// An axis-aligned quad with its origin moved to a whole pixel. A rotated quad is unchanged.
    #[inline]
    pub(crate) fn snapped(&self) -> Self {
        if self.x.y == 0.0 {
            Self { origin: super::snap_to_pixel(self.origin), ..*self }
        } else {
            *self
        }
    }

    /// The coordinates of `point` along the two sides, which are from 0 to 1 inside the quad.
    pub(crate) fn uv_of(&self, point: Vec2) -> Vec2 {
        let offset = point - self.origin;
        Vec2::new(offset.perp_dot(self.y), self.x.perp_dot(offset)) / self.x.perp_dot(self.y)
    }

    /// The inverse of [`Self::uv_of`].
    #[inline]
    pub(crate) fn point_at(&self, uv: Vec2) -> Vec2 {
        self.origin + self.x * uv.x + self.y * uv.y
    }

    /// A part of the quad, given in fractions of its sides.
    #[inline]
    #[cfg(feature = "app")]
    pub(crate) fn sub_quad(&self, corner: Vec2, size: Vec2) -> Self {
        Self { origin: self.point_at(corner), x: self.x * size.x, y: self.y * size.y }
    }

    #[cfg(feature = "app")]
    pub(crate) fn corners(&self) -> [Vec2; 4] {
        [Vec2::ZERO, self.x, self.x + self.y, self.y].map(|offset| self.origin + offset)
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        Rect {
            min: self.origin + (self.x.min(Vec2::ZERO) + self.y.min(Vec2::ZERO)),
            max: self.origin + (self.x.max(Vec2::ZERO) + self.y.max(Vec2::ZERO)),
        }
    }

    /// Whether it overlaps or touches `area`, by the separating axis test.
    pub(crate) fn touches(&self, area: Rect) -> bool {
        let bounds = self.bounds();
        // Clipping the area to the bounds keeps the numbers small, and so precise.
        let near = Rect { min: area.min.max(bounds.min), max: area.max.min(bounds.max) };
        let separates = |side: Vec2, other: Vec2| {
            let far = side.perp_dot(other);
            let corners = near.corners().map(|corner| side.perp_dot(corner - self.origin));
            corners.iter().all(|&at| at < far.min(0.0))
                || corners.iter().all(|&at| at > far.max(0.0))
        };
        let axis_aligned = self.x.y == 0.0 && self.y.x == 0.0;
        bounds.touches(area)
            && (axis_aligned || !(separates(self.x, self.y) || separates(self.y, self.x)))
    }

    /// Whether its sides lie along the axes, either way round.
    #[cfg(feature = "app")]
    #[inline]
    pub(crate) fn is_upright(&self) -> bool {
        (self.x.y == 0.0) & (self.y.x == 0.0) | (self.x.x == 0.0) & (self.y.y == 0.0)
    }
}
