//! The signed distance between two convex shapes, by the separating axis test.

use smallvec::SmallVec;

use super::shape::Convex;
use super::world_convex::WorldConvex;
use crate::base::math::Vec2;

/// The axis along which two shapes are furthest apart, or overlap least.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// The unit vector from the first shape towards the second.
    pub(crate) normal: Vec2,
    /// Negative where they overlap.
    pub(crate) gap: f32,
}

impl WorldConvex<'_> {
    pub(crate) fn separation(&self, other: &WorldConvex<'_>) -> Separation {
        let along = |normal| Separation { normal, gap: self.gap_along(other, normal) };
        if let (Convex::Circle(_), Convex::Circle(_)) = (self.shape, other.shape) {
            return along((other.position - self.position).normalize_or(Vec2::Y));
        }
        let mut best = Separation { normal: Vec2::Y, gap: f32::NEG_INFINITY };
        let mut consider = |normal| {
            let found = along(normal);
            if found.gap > best.gap {
                best = found;
            }
        };
        self.for_each_face_normal(&mut consider);
        other.for_each_face_normal(|normal| consider(-normal));
        between_nearest_vertices(self, other).try_normalize().into_iter().for_each(consider);
        best
    }

    /// The gap from this shape to `other` along a unit vector. It is never more than their distance.
    #[inline]
    pub(super) fn gap_along(&self, other: &WorldConvex<'_>, axis: Vec2) -> f32 {
        (other.position - self.position).dot(axis)
            - self.extent_along(axis)
            - other.extent_along(-axis)
    }

    /// How far it reaches from its origin along a unit vector.
    #[inline]
    fn extent_along(&self, axis: Vec2) -> f32 {
        let axis = self.vector_to_local(axis);
        match self.shape {
            Convex::Circle(ball) => ball.radius,
            Convex::Box(cuboid) => cuboid.half_extents.dot(axis.abs()),
            Convex::Capsule(capsule) => capsule.segment.b.dot(axis).abs() + capsule.radius,
            Convex::Segment(segment) => segment.b.dot(axis).abs(),
            Convex::Polygon(polygon) => {
                polygon.points().iter().map(|corner| corner.dot(axis)).fold(f32::MIN, f32::max)
            }
        }
    }

    fn for_each_face_normal(&self, visit: impl FnMut(Vec2)) {
        let across = |end: Vec2| [end, -end].map(|end| end.perp().normalize_or(Vec2::Y));
        let normals: &[Vec2] = match self.shape {
            Convex::Circle(_) => &[],
            Convex::Box(_) => &[Vec2::NEG_Y, Vec2::Y, Vec2::NEG_X, Vec2::X],
            Convex::Capsule(capsule) => &across(capsule.segment.b),
            Convex::Segment(segment) => &across(segment.b),
            Convex::Polygon(polygon) => polygon.normals(),
        };
        normals.iter().map(|&normal| self.facing.rotate(normal)).for_each(visit);
    }
}

/// The shortest way from a vertex of `a` to one of `b`.
fn between_nearest_vertices(a: &WorldConvex<'_>, b: &WorldConvex<'_>) -> Vec2 {
    let (mut vertices, mut shortest) = (SmallVec::<[Vec2; 8]>::new(), Vec2::MAX);
    a.for_each_vertex(|vertex| vertices.push(vertex));
    b.for_each_vertex(|to| {
        for way in vertices.iter().map(|&from| to - from) {
            if way.length_squared() < shortest.length_squared() {
                shortest = way;
            }
        }
    });
    shortest
}
