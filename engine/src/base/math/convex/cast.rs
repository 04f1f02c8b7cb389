//! Casting one convex shape, or a ray, against another.

use parry2d::query::{DefaultQueryDispatcher, QueryDispatcher, Ray, ShapeCastOptions};
use parry2d::shape::Ball;

use super::shape::Convex;
use super::world_convex::WorldConvex;
use crate::base::math::Vec2;

/// A cast from further than this many pixels is first moved up to the shape. From afar, rounding would swamp a small one.
const FAR: f32 = 256.0;

/// Where a moving shape first hits another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CastHit {
    /// The fraction of the motion completed at the hit. It is 0 if they touch from the start.
    pub(crate) fraction: f32,
    pub(crate) point: Vec2,
    /// It points out of the shape that was hit.
    pub(crate) normal: Vec2,
}

impl WorldConvex<'_> {
    /// Where `moving` first hits this shape as it moves by `motion`. A circle of radius 0 is cast
    /// as a ray.
    pub(crate) fn shape_cast(&self, moving: &WorldConvex<'_>, motion: Vec2) -> Option<CastHit> {
        self.or_clipped(&self.clipped_near(moving, motion.length()))
            .parry_shape_cast(moving, motion)
    }

    fn parry_shape_cast(&self, moving: &WorldConvex<'_>, motion: Vec2) -> Option<CastHit> {
        let (mut pose, along) = (self.relative_pose(moving), self.vector_to_local(motion));
        let skipped = fraction_out_of_reach([self.shape, moving.shape], pose.translation, along);
        pose.translation += along * skipped;
        let (fraction, point, normal) = match moving.shape {
            Convex::Circle(Ball { radius: 0.0 }) => {
                let hit = self.shape.as_parry().cast_local_ray_and_get_normal(
                    &Ray::new(pose.translation, along),
                    1.0 - skipped,
                    true,
                )?;
                (hit.time_of_impact, pose.translation + along * hit.time_of_impact, hit.normal)
            }
            shape => {
                let options = ShapeCastOptions::with_max_time_of_impact(1.0 - skipped);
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
        let fraction = (skipped + fraction).min(1.0);
        Some(CastHit { fraction, point: self.point_to_world(point), normal })
            .filter(|hit| hit.point.is_finite())
    }
}

/// A fraction of `motion` before which two shapes cannot touch, if the one that moves starts `offset` from the other.
#[inline]
fn fraction_out_of_reach(shapes: [&Convex; 2], offset: Vec2, motion: Vec2) -> f32 {
    if offset.length_squared() <= FAR * FAR {
        return 0.0;
    }
    let reach = |shape: &Convex| {
        let circle = shape.as_parry().compute_local_bounding_sphere();
        circle.center.length() + circle.radius
    };
    let margin = reach(shapes[0]) + reach(shapes[1]) + 1.0 + 1e-6 * offset.length();
    let way = -offset.dot(motion.normalize_or_zero()) - margin;
    if way > 0.0 { (way / motion.length()).min(1.0) } else { 0.0 }
}
