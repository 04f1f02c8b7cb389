//! Contact manifolds: the points at which two convex shapes touch.

use serde::{Deserialize, Serialize};

use crate::base::math::Vec2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ManifoldPoint {
    /// Midway between the two surfaces.
    pub(crate) point: Vec2,
    /// Negative where they overlap.
    pub(crate) separation: f32,
    /// Identifies the vertices and faces that touch, so that the point can be matched between
    /// steps.
    pub(crate) feature_id: u32,
}

/// One or two points, and the normal from the first shape to the second.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "StoredManifold", into = "StoredManifold")]
pub(crate) struct Manifold {
    pub(crate) normal: Vec2,
    /// A single point is stored twice.
    points: [ManifoldPoint; 2],
    count: PointCount,
}

/// It is a whole word, since a copy of a manifold stalls on a byte that has just been written.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
enum PointCount {
    One = 1,
    Two = 2,
}

impl Manifold {
    #[inline]
    pub(super) fn new(normal: Vec2, first: ManifoldPoint, second: Option<ManifoldPoint>) -> Self {
        let count = if second.is_some() { PointCount::Two } else { PointCount::One };
        Self { normal, points: [first, second.unwrap_or(first)], count }
    }

    #[inline]
    pub(crate) fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.count as usize]
    }

    /// The least separation.
    #[inline]
    pub(crate) fn separation(&self) -> f32 {
        self.points[0].separation.min(self.points[1].separation)
    }

    pub(crate) fn midpoint(&self) -> Vec2 {
        self.points[0].point.midpoint(self.points[1].point)
    }

    /// The same manifold, with the shapes swapped.
    pub(crate) fn flipped(&self) -> Self {
        Self { normal: -self.normal, ..*self }
    }

    pub(crate) fn translated(&self, offset: Vec2) -> Self {
        Self {
            points: self.points.map(|at| ManifoldPoint { point: at.point + offset, ..at }),
            ..*self
        }
    }

    /// The same manifold, with the shapes just touching.
    pub(crate) fn closed(&self) -> Self {
        let close = |at: ManifoldPoint| ManifoldPoint {
            separation: at.separation - self.separation(),
            ..at
        };
        Self { points: self.points.map(close), ..*self }
    }

    /// The points on the first shape's own surface.
    pub(crate) fn surface_points(&self) -> [Vec2; 2] {
        self.points.map(|at| at.point - self.normal * at.separation * 0.5)
    }
}

/// The normal, and each point with its separation and feature.
type StoredManifold = (Vec2, (Vec2, f32, u32), Option<(Vec2, f32, u32)>);

impl From<Manifold> for StoredManifold {
    fn from(Manifold { normal, points, count }: Manifold) -> Self {
        let [first, second] = points.map(|at| (at.point, at.separation, at.feature_id));
        (normal, first, (count == PointCount::Two).then_some(second))
    }
}

impl From<StoredManifold> for Manifold {
    fn from((normal, first, second): StoredManifold) -> Self {
        let point =
            |(point, separation, feature_id)| ManifoldPoint { point, separation, feature_id };
        Self::new(normal, point(first), second.map(point))
    }
}
