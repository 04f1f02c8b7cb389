//! Convex shapes in local space.

use std::sync::Arc;

use parry2d::math::{Pose2, Rot2};
use parry2d::query::{
    ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, QueryDispatcher, Ray,
    ShapeCastOptions,
};
use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid, Segment, Shape};
use serde::{Deserialize, Serialize};

use super::boxes::{self, BoxCollision};
use super::manifold::{Manifold, ManifoldPoint};
use super::stored::StoredOffsetConvex;
use super::{Rect, Vec2};

/// A shape with a larger half length, in pixels, is clipped before parry sees it.
const CLIP_HALF_LENGTH: f32 = 512.0;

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
        if super::polygon::signed_area(&corners) < 0.0 {
            corners.reverse();
        }
        ConvexPolygon::from_convex_polyline(corners).map(|polygon| Self::Polygon(Arc::new(polygon)))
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

    /// The shape with its outline moved inwards by about `depth`, which must be under
    /// [`Self::inner_radius`].
    pub(crate) fn shrunk(&self, depth: f32) -> Self {
        match self {
            Self::Circle(ball) => Self::circle(ball.radius - depth),
            Self::Box(cuboid) => Self::rect((cuboid.half_extents - depth) * 2.0),
            Self::Capsule(capsule) => Self::capsule(capsule.segment.b, capsule.radius - depth),
            Self::Polygon(_) => self.scaled(Vec2::splat(1.0 - depth / self.inner_radius())),
            Self::Segment(_) => self.clone(),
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

    fn as_parry(&self) -> &dyn Shape {
        match self {
            Self::Circle(shape) => shape,
            Self::Box(shape) => shape,
            Self::Capsule(shape) => shape,
            Self::Polygon(shape) => shape.as_ref(),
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
}

/// Where a moving shape first hits another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CastHit {
    /// The fraction of the motion completed at the hit. It is 0 if they touch from the start.
    pub(crate) fraction: f32,
    pub(crate) point: Vec2,
    /// It points out of the shape that was hit.
    pub(crate) normal: Vec2,
}

/// A convex shape in world space. Parry is only given one shape's transform relative to another's,
/// so that precision does not depend on their distance from the origin.
#[derive(Clone, Copy)]
pub(crate) struct WorldConvex<'a> {
    pub(crate) shape: &'a Convex,
    pub(crate) position: Vec2,
    pub(crate) facing: Vec2,
}

impl WorldConvex<'_> {
    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        let around = |half: Vec2| Rect { min: -half, max: half };
        let extent = match self.shape {
            Convex::Circle(ball) => around(Vec2::splat(ball.radius)),
            Convex::Box(Cuboid { half_extents: half }) => {
                around(self.facing.abs() * half.x + self.facing.perp().abs() * half.y)
            }
            Convex::Capsule(capsule) => {
                around(self.facing.rotate(capsule.segment.b).abs() + capsule.radius)
            }
            Convex::Segment(segment) => around(self.facing.rotate(segment.b).abs()),
            Convex::Polygon(polygon) => {
                let corners = polygon.points().iter().map(|&corner| self.facing.rotate(corner));
                corners.fold(Rect::EMPTY, |bounds, corner| {
                    bounds.union(Rect { min: corner, max: corner })
                })
            }
        };
        extent.translated(self.position)
    }

    /// Visits the vertices in order, and returns the radius by which the shape is rounded around
    /// them.
    pub(crate) fn for_each_vertex(&self, visit: impl FnMut(Vec2)) -> f32 {
        let (corners, radius): (&[Vec2], _) = match self.shape {
            Convex::Circle(ball) => (&[Vec2::ZERO], ball.radius),
            Convex::Box(cuboid) => {
                (&Rect::from_corners(-cuboid.half_extents, cuboid.half_extents).corners(), 0.0)
            }
            Convex::Capsule(capsule) => (&[capsule.segment.a, capsule.segment.b], capsule.radius),
            Convex::Segment(segment) => (&[segment.a, segment.b], 0.0),
            Convex::Polygon(polygon) => (polygon.points(), 0.0),
        };
        corners.iter().map(|&corner| self.point_to_world(corner)).for_each(visit);
        radius
    }

    /// The face normal, or its opposite, that is nearest to `normal`. A round shape has none.
    pub(crate) fn nearest_face_normal(&self, normal: Vec2) -> Option<Vec2> {
        let sides: &[Vec2] = match self.shape {
            Convex::Box(_) => &[Vec2::X, Vec2::Y],
            Convex::Segment(segment) => &[segment.b.perp().normalize_or_zero()],
            Convex::Polygon(polygon) => polygon.normals(),
            Convex::Circle(_) | Convex::Capsule(_) => &[],
        };
        let sides = sides.iter().map(|&side| self.facing.rotate(side));
        sides
            .map(|side| side * side.dot(normal).signum())
            .max_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)))
    }

    /// Whether the two overlap or touch.
    pub(crate) fn touches(&self, other: &WorldConvex<'_>) -> bool {
        let tested = DefaultQueryDispatcher.intersection_test(
            &self.relative_pose(other),
            self.shape.as_parry(),
            other.shape.as_parry(),
        );
        tested.is_ok_and(|found| found.intersecting)
    }

    /// Whether it overlaps or touches `area`, which may be far larger.
    pub(crate) fn touches_rect(&self, area: Rect) -> bool {
        let bounds = self.bounds();
        let near = Rect { min: area.min.max(bounds.min), max: area.max.min(bounds.max) };
        let fills_bounds = matches!(self.shape, Convex::Box(_)) && self.facing == Vec2::X;
        bounds.touches(area)
            && (fills_bounds
                || area.encloses(bounds)
                || self.touches(&Convex::rect(near.size()).at(near.center(), Vec2::X)))
    }

    /// Its nearest point to `point`, which is `point` itself if that is inside.
    pub(crate) fn closest_point(&self, point: Vec2) -> Vec2 {
        let found = self
            .shape
            .as_parry()
            .project_local_point(self.vector_to_local(point - self.position), true);
        if found.is_inside { point } else { self.point_to_world(found.point) }
    }

    /// The contact manifold, if the shapes are within `margin` of each other. The normal points
    /// towards `other`.
    #[inline(always)]
    pub(crate) fn manifold(&self, other: &WorldConvex<'_>, margin: f32) -> Option<Manifold> {
        match (self.shape, other.shape) {
            // Through parry, a step of a pile of circles takes 1.2 times as long.
            (Convex::Circle(a), Convex::Circle(b)) => {
                let between = other.position - self.position;
                let distance = between.length();
                let separation = distance - a.radius - b.radius;
                (separation <= margin).then(|| {
                    let normal = if distance > 1e-6 { between / distance } else { Vec2::Y };
                    let point = self.position + normal * (a.radius + separation * 0.5);
                    Manifold::new(normal, ManifoldPoint { point, separation, feature_id: 0 }, None)
                })
            }
            (
                &Convex::Box(Cuboid { half_extents: a }),
                &Convex::Box(Cuboid { half_extents: b }),
            ) if a.max(b).cmple(Vec2::splat(CLIP_HALF_LENGTH)).all() => {
                match boxes::collide_boxes((self, a), (other, b), margin) {
                    BoxCollision::Separated => None,
                    BoxCollision::Face(manifold) => Some(manifold),
                    BoxCollision::Corners => self.general_manifold(other, margin),
                }
            }
            _ => self.general_manifold(other, margin),
        }
    }

    fn general_manifold(&self, other: &WorldConvex<'_>, margin: f32) -> Option<Manifold> {
        let (own, others) = (self.clipped_near(other, margin), other.clipped_near(self, margin));
        self.or_clipped(&own).parry_manifold(&other.or_clipped(&others), margin)
    }

    /// For a very long box or segment, the part that is within `reach` of `other`. Parry loses
    /// precision on large shapes.
    fn clipped_near(&self, other: &WorldConvex<'_>, reach: f32) -> Option<OffsetConvex> {
        let window = || {
            let bounds = other.bounds();
            (
                self.vector_to_local(bounds.center() - self.position),
                bounds.size().length() + reach + 16.0,
            )
        };
        match *self.shape {
            Convex::Box(Cuboid { half_extents: half }) if half.max_element() > CLIP_HALF_LENGTH => {
                let (center, reach) = window();
                let center = center.clamp(-half, half);
                let clipped =
                    Rect { min: (center - reach).max(-half), max: (center + reach).min(half) };
                Some(OffsetConvex::rect(clipped))
            }
            Convex::Segment(Segment { b: end, .. })
                if end.abs().max_element() > CLIP_HALF_LENGTH =>
            {
                let ((center, reach), (axis, half)) = (window(), end.normalize_and_length());
                let along = center.dot(axis).clamp(-half, half);
                Some(OffsetConvex::capsule(
                    axis * (along - reach).max(-half),
                    axis * (along + reach).min(half),
                    0.0,
                ))
            }
            _ => None,
        }
    }

    fn or_clipped<'a>(&'a self, clipped: &'a Option<OffsetConvex>) -> WorldConvex<'a> {
        clipped.as_ref().map_or(*self, |clipped| clipped.at(self.position, self.facing))
    }

    fn parry_manifold(&self, other: &WorldConvex<'_>, margin: f32) -> Option<Manifold> {
        let (mut found, a, b) =
            (ContactManifold::<(), ()>::new(), self.shape.as_parry(), other.shape.as_parry());
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(
                &self.relative_pose(other),
                a,
                b,
                None,
                None,
                margin,
                &mut found,
            )
            .ok()?;
        let mut points =
            found.points.iter().filter(|point| point.dist <= margin).map(|point| ManifoldPoint {
                point: self.point_to_world(point.local_p1 + found.local_n1 * point.dist * 0.5),
                separation: point.dist,
                feature_id: point.fid1.0.rotate_left(12) ^ point.fid2.0,
            });
        Some(Manifold::new(
            self.facing.rotate(found.local_n1).try_normalize()?,
            points.next()?,
            points.next(),
        ))
    }

    /// Where `moving` first hits this shape as it moves by `motion`. A circle of radius 0 is cast
    /// as a ray.
    pub(crate) fn shape_cast(&self, moving: &WorldConvex<'_>, motion: Vec2) -> Option<CastHit> {
        self.or_clipped(&self.clipped_near(moving, motion.length()))
            .parry_shape_cast(moving, motion)
    }

    fn parry_shape_cast(&self, moving: &WorldConvex<'_>, motion: Vec2) -> Option<CastHit> {
        let (pose, along) = (self.relative_pose(moving), self.vector_to_local(motion));
        let (fraction, point, normal) = match moving.shape {
            Convex::Circle(Ball { radius: 0.0 }) => {
                let hit = self.shape.as_parry().cast_local_ray_and_get_normal(
                    &Ray::new(pose.translation, along),
                    1.0,
                    true,
                )?;
                (hit.time_of_impact, pose.translation + along * hit.time_of_impact, hit.normal)
            }
            shape => {
                let options = ShapeCastOptions::with_max_time_of_impact(1.0);
                let hit = DefaultQueryDispatcher
                    .cast_shapes(&pose, along, self.shape.as_parry(), shape.as_parry(), options)
                    .ok()??;
                (hit.time_of_impact, hit.witness1, hit.normal1)
            }
        };
        let normal = self
            .facing
            .rotate(normal)
            .try_normalize()
            .unwrap_or((-motion).normalize_or(Vec2::NEG_Y));
        // Where two corners meet, parry may give any direction between their faces.
        let normal = match (self.nearest_face_normal(normal), moving.nearest_face_normal(normal)) {
            (Some(own), Some(other)) => {
                if other.dot(normal) > own.dot(normal) {
                    other
                } else {
                    own
                }
            }
            _ => normal,
        };
        Some(CastHit { fraction, point: self.point_to_world(point), normal })
            .filter(|hit| hit.point.is_finite())
    }

    /// The transform of `other` in this shape's local space.
    fn relative_pose(&self, other: &WorldConvex<'_>) -> Pose2 {
        let facing = self.vector_to_local(other.facing);
        Pose2::from_parts(
            self.vector_to_local(other.position - self.position),
            Rot2::from_cos_sin_unchecked(facing.x, facing.y),
        )
    }

    /// Rotates a world-space vector into this shape's local space.
    fn vector_to_local(&self, direction: Vec2) -> Vec2 {
        Vec2::new(self.facing.dot(direction), self.facing.perp_dot(direction))
    }

    /// Transforms a point from this shape's local space to world space.
    fn point_to_world(&self, point: Vec2) -> Vec2 {
        self.position + self.facing.rotate(point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::Rng;

    #[test]
    fn box_manifolds_agree_with_parry() {
        let (mut rng, mut compared) = (Rng::new(1), 0);
        for _ in 0..20_000 {
            let shapes =
                [(); 2].map(|()| Convex::rect(rng.point_in(Rect::new(2.0, 2.0, 30.0, 30.0))));
            let [a, b] = shapes.each_ref().map(|shape| {
                shape.at(rng.point_in(Rect::new(0.0, 0.0, 40.0, 40.0)), rng.direction())
            });
            let (own, general) = (a.manifold(&b, 0.5), a.general_manifold(&b, 0.5));
            let Some((own, general)) = own.zip(general) else {
                assert!(
                    own.or(general).is_none_or(|only| only.separation() > 0.0),
                    "{own:?}, {general:?}"
                );
                continue;
            };
            // Two sides can be equally good.
            if own.normal.abs_diff_eq(general.normal, 1e-4)
                && own.points().len() == general.points().len()
            {
                assert!(
                    (own.separation() - general.separation()).abs() < 1e-3,
                    "{own:?}, {general:?}"
                );
                assert!(
                    own.midpoint().abs_diff_eq(general.midpoint(), 1e-3),
                    "{own:?}, {general:?}"
                );
                compared += 1;
            } else {
                assert!(
                    (own.separation() - general.separation()).abs() < 0.5,
                    "{own:?}, {general:?}"
                );
            }
        }
        assert!(compared > 8_000, "{compared}");
    }
}
