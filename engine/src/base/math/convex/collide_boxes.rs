//! The contact manifold of two boxes, by the separating axis test. Stacked boxes take far longer
//! through parry.

use std::array::from_fn;

use wide::f32x4;

use super::manifold::{Manifold, ManifoldPoint};
use super::world_convex::WorldConvex;
use crate::base::math::Vec2;

/// The first box gives the reference face unless the second's is better by this many pixels, so
/// that rounding cannot make a stack alternate between them.
const REFERENCE_FACE_BIAS: f32 = 0.002;

/// The result of testing the face axes of two boxes.
pub(super) enum BoxCollision {
    Separated,
    Face(Manifold),
    /// The nearest features are corners, which needs the general algorithm.
    Corners,
}

/// The face of a box that is most nearly aligned with a normal. Heights are along the normal, and
/// offsets across it.
struct BoxFace {
    height: f32,
    offset: f32,
    half_width: f32,
    slope: f32,
}

impl BoxFace {
    /// Relative to the box's centre.
    #[inline(always)]
    fn of(facing: Vec2, half: Vec2, normal: Vec2) -> Self {
        let (along, across) = (normal.dot(facing), normal.perp_dot(facing));
        let (along, across, depth, width) = match along.abs() > across.abs() {
            true => (along, across, half.x, half.y),
            false => (-across, along, half.y, half.x),
        };
        Self {
            height: along.abs() * depth,
            offset: across * depth.copysign(along),
            half_width: along.abs() * width,
            slope: -across / along,
        }
    }

    #[inline(always)]
    fn height_at(&self, offset: f32) -> f32 {
        self.height + (offset - self.offset) * self.slope
    }

    /// The point at `offset` between this face and one that is `far` along the normal. Both are measured from `origin`.
    #[inline(always)]
    fn point_against(
        &self,
        far: &Self,
        offset: f32,
        (origin, normal): (Vec2, Vec2),
        feature_id: u32,
    ) -> ManifoldPoint {
        let (low, high) = (self.height_at(offset), far.height_at(offset));
        let point = origin + normal.rotate(Vec2::new((low + high) * 0.5, offset));
        ManifoldPoint { point, separation: high - low, feature_id }
    }
}

/// Each box comes with its half size. The normal points from `a` to `b`.
#[inline(always)]
pub(super) fn collide_boxes(
    (a, half_a): (&WorldConvex<'_>, Vec2),
    (b, half_b): (&WorldConvex<'_>, Vec2),
    margin: f32,
) -> BoxCollision {
    let (axes, delta) =
        ([a.facing, a.facing.perp(), b.facing, b.facing.perp()], b.position - a.position);
    let wide = f32x4::from_array;
    let distances = wide(from_fn(|i| axes[i].x)) * delta.x + wide(from_fn(|i| axes[i].y)) * delta.y;
    let extents = wide([half_a.x, half_a.y, half_b.x, half_b.y])
        + wide([half_b.x, half_b.y, half_a.x, half_a.y]) * a.facing.dot(b.facing).abs()
        + wide([half_b.y, half_b.x, half_a.y, half_a.x]) * a.facing.perp_dot(b.facing).abs();
    let gaps = distances.abs() - extents;
    if gaps.simd_gt(f32x4::splat(margin)).any() {
        return BoxCollision::Separated;
    }
    let gaps = gaps.to_array();
    let (first, second) = (usize::from(gaps[1] > gaps[0]), 2 + usize::from(gaps[3] > gaps[2]));
    let best = if gaps[second] > gaps[first] + REFERENCE_FACE_BIAS { second } else { first };
    let normal = axes[best] * 1_f32.copysign(distances.to_array()[best]);

    let (near, far) =
        (BoxFace::of(a.facing, half_a, normal), BoxFace::of(b.facing, half_b, normal));
    let far = BoxFace {
        height: normal.dot(delta) - far.height,
        offset: normal.perp_dot(delta) - far.offset,
        ..far
    };
    let from = (near.offset - near.half_width).max(far.offset - far.half_width);
    let to = (near.offset + near.half_width).min(far.offset + far.half_width);
    if gaps[best ^ 1] >= 0.0 || from > to {
        return BoxCollision::Corners;
    }
    let (first, second) = (
        near.point_against(&far, from, (a.position, normal), 0),
        near.point_against(&far, to, (a.position, normal), 1),
    );
    match (first.separation <= margin, second.separation <= margin) {
        (true, both) => BoxCollision::Face(Manifold::new(normal, first, both.then_some(second))),
        (false, true) => BoxCollision::Face(Manifold::new(normal, second, None)),
        (false, false) => BoxCollision::Separated,
    }
}
