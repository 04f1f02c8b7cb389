//! The regions that a query can test or cast.

use crate::base::math::{
    Circle, OffsetConvex, Rect, Vec2, WorldConvex, direction, is_in_range, vec_in_range,
};

/// A convex region of the world to query. A point, a [`Rect`] and a [`Circle`] convert to one. An
/// area with a negative size, or a number that is not finite, matches nothing.
#[derive(Clone, Debug)]
pub struct Area {
    convex: Option<OffsetConvex>,
    facing: Vec2,
}

impl Area {
    /// A capsule: every point within `radius` of the segment between two points.
    pub fn capsule(from: Vec2, to: Vec2, radius: f32) -> Self {
        let is_valid =
            vec_in_range(from) && vec_in_range(to) && is_in_range(radius) && radius >= 0.0;
        Self { convex: is_valid.then(|| OffsetConvex::capsule(from, to, radius)), facing: Vec2::X }
    }

    /// The area rotated clockwise about its own centre, by `angle` radians.
    #[must_use]
    pub fn rotated(self, angle: f32) -> Self {
        Self {
            convex: self.convex.filter(|_| is_in_range(angle)),
            facing: direction(angle).rotate(self.facing),
        }
    }

    /// Its shape in world space, or `None` if it is invalid.
    #[inline]
    pub(super) fn world_shape(&self) -> Option<WorldConvex<'_>> {
        self.convex.as_ref().map(|convex| convex.shape.at(convex.center, self.facing))
    }
}

impl From<Vec2> for Area {
    fn from(point: Vec2) -> Self {
        Self::capsule(point, point, 0.0)
    }
}

impl From<Circle> for Area {
    fn from(circle: Circle) -> Self {
        Self::capsule(circle.center, circle.center, circle.radius)
    }
}

impl From<Rect> for Area {
    fn from(rect: Rect) -> Self {
        let is_valid =
            vec_in_range(rect.min) && vec_in_range(rect.max) && rect.min.cmple(rect.max).all();
        Self { convex: is_valid.then(|| OffsetConvex::rect(rect)), facing: Vec2::X }
    }
}
