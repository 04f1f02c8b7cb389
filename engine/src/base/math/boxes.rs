//! Where two boxes meet side on. Through parry, a step of stacked boxes takes far longer.

use std::array::from_fn;

use wide::f32x4;

use super::manifold::{Manifold, ManifoldPoint};
use super::{Vec2, WorldConvex};

/// The first box's side is the measure unless the other's is better by this many pixels. Rounding then
/// cannot make a stack swap between them.
const REFERENCE_FACE_BIAS: f32 = 0.002;

/// What the sides of two boxes tell of them.
pub(super) enum BoxCollision {
    Separated,
    Face(Manifold),
    /// Their corners are nearest, which the sides cannot tell of.
    Corners,
}

/// The side of a box that faces most nearly along a normal, in heights along that and places across it.
struct BoxFace {
    height: f32,
    offset: f32,
    half_width: f32,
    slope: f32,
}

impl BoxFace {
    /// From the box's own middle.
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
    fn height_at(&self, place: f32) -> f32 {
        self.height + (place - self.offset) * self.slope
    }
}

/// Each box comes with its half size. The normal points from `a` to `b`.
#[inline(always)]
pub(super) fn collide_boxes(
    (a, of_a): (&WorldConvex<'_>, Vec2),
    (b, of_b): (&WorldConvex<'_>, Vec2),
    margin: f32,
) -> BoxCollision {
    let (axes, between) =
        ([a.facing, a.facing.perp(), b.facing, b.facing.perp()], b.position - a.position);
    let four = f32x4::from_array;
    let distances =
        four(from_fn(|i| axes[i].x)) * between.x + four(from_fn(|i| axes[i].y)) * between.y;
    let reaches = four([of_a.x, of_a.y, of_b.x, of_b.y])
        + four([of_b.x, of_b.y, of_a.x, of_a.y]) * a.facing.dot(b.facing).abs()
        + four([of_b.y, of_b.x, of_a.y, of_a.x]) * a.facing.perp_dot(b.facing).abs();
    let gaps = distances.abs() - reaches;
    if gaps.simd_gt(f32x4::splat(margin)).any() {
        return BoxCollision::Separated;
    }
    let gaps = gaps.to_array();
    let (first, second) = (usize::from(gaps[1] > gaps[0]), 2 + usize::from(gaps[3] > gaps[2]));
    let best = if gaps[second] > gaps[first] + REFERENCE_FACE_BIAS { second } else { first };
    let normal = axes[best] * 1_f32.copysign(distances.to_array()[best]);

    let (near, far) = (BoxFace::of(a.facing, of_a, normal), BoxFace::of(b.facing, of_b, normal));
    let far = BoxFace {
        height: normal.dot(between) - far.height,
        offset: normal.perp_dot(between) - far.offset,
        ..far
    };
    let from = (near.offset - near.half_width).max(far.offset - far.half_width);
    let to = (near.offset + near.half_width).min(far.offset + far.half_width);
    if gaps[best ^ 1] >= 0.0 || from > to {
        return BoxCollision::Corners;
    }
    let point = |place: f32, feature| {
        let (low, high) = (near.height_at(place), far.height_at(place));
        ManifoldPoint {
            point: a.position + normal.rotate(Vec2::new((low + high) * 0.5, place)),
            separation: high - low,
            feature_id: feature,
        }
    };
    let (first, second) = (point(from, 0), point(to, 1));
    match (first.separation <= margin, second.separation <= margin) {
        (true, both) => BoxCollision::Face(Manifold::new(normal, first, both.then_some(second))),
        (false, true) => BoxCollision::Face(Manifold::new(normal, second, None)),
        (false, false) => BoxCollision::Separated,
    }
}
