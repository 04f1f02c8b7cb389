//! The regions that a query can test or cast.

use serde::{Deserialize, Serialize};

use crate::base::math::{
    Circle, Convex, OffsetConvex, Rect, Vec2, WorldConvex, direction, is_in_range, vec_in_range,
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

/// An area as a save holds it. Unlike a collider's shape, it may be a point or have no width.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredArea {
    /// `None` for an area that matches nothing.
    shape: Option<StoredAreaShape>,
    center: Vec2,
    /// The direction of its x axis.
    facing: Vec2,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredAreaShape {
    Box { size: Vec2 },
    Capsule { end: Vec2, radius: f32 },
}

impl From<&Area> for StoredArea {
    fn from(Area { convex, facing }: &Area) -> Self {
        let capsule = |end, radius| StoredAreaShape::Capsule { end, radius };
        let shape = convex.as_ref().map(|convex| match &convex.shape {
            Convex::Circle(ball) => capsule(Vec2::ZERO, ball.radius),
            Convex::Capsule(own) => capsule(own.segment.b, own.radius),
            Convex::Segment(segment) => capsule(segment.b, 0.0),
            Convex::Box(cuboid) => StoredAreaShape::Box { size: cuboid.half_extents * 2.0 },
            Convex::Polygon(_) => unreachable!("no area is made from a polygon"),
        });
        let center = convex.as_ref().map_or(Vec2::ZERO, |convex| convex.center);
        Self { facing: if shape.is_some() { *facing } else { Vec2::X }, shape, center }
    }
}

impl StoredArea {
    /// It is `None` if no area has these numbers.
    pub(crate) fn restore(self) -> Option<Area> {
        let Self { shape, center, facing } = self;
        let (shape, is_valid) = match shape {
            None => return Some(Area { convex: None, facing: Vec2::X }),
            Some(StoredAreaShape::Box { size }) => {
                (Convex::rect(size), vec_in_range(size * 0.5) && size.min_element() >= 0.0)
            }
            Some(StoredAreaShape::Capsule { end, radius }) => (
                Convex::capsule(end, radius),
                vec_in_range(end) && is_in_range(radius) && radius >= 0.0,
            ),
        };
        (is_valid && vec_in_range(center) && (0.5..2.0).contains(&facing.length()))
            .then_some(Area { convex: Some(OffsetConvex { shape, center }), facing })
    }
}
