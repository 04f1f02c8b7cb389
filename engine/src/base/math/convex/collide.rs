//! The contact manifold of any two convex shapes.

use parry2d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use parry2d::shape::Cuboid;

use super::collide_boxes::{BoxCollision, collide_boxes};
use super::manifold::{Manifold, ManifoldPoint};
use super::shape::Convex;
use super::world_convex::{CLIP_HALF_LENGTH, WorldConvex};
use crate::base::math::Vec2;

impl WorldConvex<'_> {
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
                match collide_boxes((self, a), (other, b), margin) {
                    BoxCollision::Separated => None,
                    BoxCollision::Face(manifold) => Some(manifold),
                    BoxCollision::Corners => self.general_manifold(other, margin),
                }
            }
            _ => self.general_manifold(other, margin),
        }
    }

    /// The manifold of two shapes that a sweep has brought together along `normal`. Where corners meet there may be
    /// no common face, and it has one point.
    pub(crate) fn impact_manifold(
        &self,
        other: &WorldConvex<'_>,
        normal: Vec2,
        margin: f32,
    ) -> Manifold {
        self.manifold(other, margin).unwrap_or_else(|| {
            let point = self.closest_point(other.closest_point(self.closest_point(other.position)));
            let separation = self.gap_along(other, normal);
            Manifold::new(normal, ManifoldPoint { point, separation, feature_id: 0 }, None)
        })
    }

    fn general_manifold(&self, other: &WorldConvex<'_>, margin: f32) -> Option<Manifold> {
        let (own, others) = (self.clipped_near(other, margin), other.clipped_near(self, margin));
        self.or_clipped(&own).parry_manifold(&other.or_clipped(&others), margin)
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::{Rect, Rng};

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
