//! Casting one convex shape, or a ray, against another.

use parry2d::query::{DefaultQueryDispatcher, QueryDispatcher, Ray, ShapeCastOptions};
use parry2d::shape::Ball;

use super::shape::Convex;
use super::world_convex::WorldConvex;
use crate::base::math::Vec2;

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
}
