//! Convex shapes in local space.

use std::sync::Arc;

use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid, Segment, Shape};
use serde::{Deserialize, Serialize};

use super::decompose::{centered_polygon, signed_area, without_straight_corners};
use super::stored::StoredOffsetConvex;
use super::world_convex::WorldConvex;
use crate::base::math::{Rect, Vec2};

/// A convex shape, with its origin near its centre.
#[derive(Clone, Debug)]
pub(crate) enum Convex {
    Circle(Ball),
    Box(Cuboid),
    Capsule(Capsule),
    Polygon(Arc<ConvexPolygon>),
    Segment(Segment),
}

/// A shape's area, its centroid, and its moment of inertia about the centroid at a density of 1.
pub(crate) struct ConvexMass {
    pub(crate) area: f32,
    pub(crate) center: Vec2,
    pub(crate) inertia: f32,
}

impl Convex {
    pub(crate) fn circle(radius: f32) -> Self {
        Self::Circle(Ball::new(radius))
    }

    pub(crate) fn rect(size: Vec2) -> Self {
        Self::Box(Cuboid::new(size * 0.5))
    }

    /// Every point within `radius` of the segment from `-end` to `end`.
    pub(crate) fn capsule(end: Vec2, radius: f32) -> Self {
        match (end == Vec2::ZERO, radius == 0.0) {
            (true, _) => Self::circle(radius),
            (false, true) => Self::Segment(Segment::new(-end, end)),
            (false, false) => Self::Capsule(Capsule::new(-end, end, radius)),
        }
    }

    /// The corners may wind either way. It returns `None` if they enclose no area.
    pub(super) fn polygon(mut corners: Vec<Vec2>) -> Option<Self> {
        if signed_area(&corners) < 0.0 {
            corners.reverse();
        }
        // parry's own pruning drops any corner that turns by under 1.5 degrees, which moves a long side by many pixels.
        let outline =
            ConvexPolygon::from_convex_polyline_unmodified(without_straight_corners(&corners))?;
        Some(Self::Polygon(Arc::new(outline)))
    }

    /// The shape scaled by `scale`. A radius takes the larger factor, and a polygon that becomes
    /// degenerate is replaced by its bounding box.
    pub(crate) fn scaled(&self, scale: Vec2) -> Self {
        let radius_scale = scale.abs().max_element();
        match self {
            _ if scale == Vec2::ONE => self.clone(),
            Self::Circle(ball) => Self::circle(ball.radius * radius_scale),
            Self::Box(cuboid) => Self::rect(cuboid.half_extents * 2.0 * scale.abs()),
            Self::Capsule(capsule) => {
                Self::capsule(capsule.segment.b * scale, capsule.radius * radius_scale)
            }
            Self::Segment(segment) => Self::capsule(segment.b * scale, 0.0),
            Self::Polygon(polygon) => {
                Self::polygon(polygon.points().iter().map(|&corner| corner * scale).collect())
                    .unwrap_or_else(|| {
                        Self::rect(self.at(Vec2::ZERO, Vec2::X).bounds().size() * scale.abs())
                    })
            }
        }
    }

    /// The furthest that a vertex is from its origin. Only the vertices of a rounded shape move when it turns.
    #[inline]
    pub(crate) fn core_radius(&self) -> f32 {
        match self {
            Self::Circle(_) => 0.0,
            Self::Box(cuboid) => cuboid.half_extents.length(),
            Self::Capsule(Capsule { segment, .. }) | Self::Segment(segment) => segment.b.length(),
            Self::Polygon(polygon) => polygon
                .points()
                .iter()
                .map(|corner| corner.length_squared())
                .fold(0.0, f32::max)
                .sqrt(),
        }
    }

    /// The radius of the largest circle around its origin that fits inside it.
    pub(crate) fn inner_radius(&self) -> f32 {
        match self {
            Self::Circle(Ball { radius }) | Self::Capsule(Capsule { radius, .. }) => *radius,
            Self::Box(cuboid) => cuboid.half_extents.min_element(),
            Self::Polygon(polygon) => {
                let sides = polygon.points().iter().zip(polygon.normals());
                sides.map(|(corner, normal)| corner.dot(*normal)).fold(f32::MAX, f32::min)
            }
            Self::Segment(_) => 0.0,
        }
    }

    pub(crate) fn unit_mass(&self) -> ConvexMass {
        let properties = self.as_parry().mass_properties(1.0);
        ConvexMass {
            area: properties.mass(),
            center: properties.local_com,
            inertia: properties.principal_inertia(),
        }
    }

    /// The shape with its origin at `position` and its x axis along the unit vector `facing`.
    #[inline]
    pub(crate) fn at(&self, position: Vec2, facing: Vec2) -> WorldConvex<'_> {
        WorldConvex { shape: self, position, facing }
    }

    pub(super) fn as_parry(&self) -> &dyn Shape {
        match self {
            Self::Circle(shape) => shape,
            Self::Box(shape) => shape,
            Self::Capsule(shape) => shape,
            Self::Polygon(shape) => &**shape,
            Self::Segment(shape) => shape,
        }
    }
}

/// A convex shape and the position of its origin within a collider.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "StoredOffsetConvex", try_from = "StoredOffsetConvex")]
pub(crate) struct OffsetConvex {
    pub(crate) shape: Convex,
    pub(crate) center: Vec2,
}

impl OffsetConvex {
    /// Every point within `radius` of the segment between two points.
    pub(crate) fn capsule(from: Vec2, to: Vec2, radius: f32) -> Self {
        Self { shape: Convex::capsule((to - from) * 0.5, radius), center: from.midpoint(to) }
    }

    /// The shape in world space, for an object at `position` whose x axis is along `facing`.
    #[inline]
    pub(crate) fn at(&self, position: Vec2, facing: Vec2) -> WorldConvex<'_> {
        self.shape.at(position + facing.rotate(self.center), facing)
    }

    /// The shape with its x and y axes mapped to two perpendicular unit vectors, which may mirror
    /// it.
    pub(crate) fn with_axes(&self, [x, y]: [Vec2; 2]) -> Option<Self> {
        let mut corners = Vec::new();
        let radius = self
            .at(Vec2::ZERO, Vec2::X)
            .for_each_vertex(|corner| corners.push(x * corner.x + y * corner.y));
        match (&self.shape, &corners[..]) {
            (_, &[center]) => Some(Self { shape: Convex::circle(radius), center }),
            (_, &[from, to]) => Some(Self::capsule(from, to, radius)),
            (Convex::Box(_), &[first, _, opposite, _]) if x.x * x.y == 0.0 => {
                Some(Self::rect(Rect::from_corners(first, opposite)))
            }
            _ => centered_polygon(corners),
        }
    }

    pub(crate) fn rect(area: Rect) -> Self {
        Self { shape: Convex::rect(area.size()), center: area.center() }
    }

    /// Its rectangle, if it is a box.
    pub(crate) fn as_rect(&self) -> Option<Rect> {
        matches!(self.shape, Convex::Box(_)).then(|| self.at(Vec2::ZERO, Vec2::X).bounds())
    }
}
