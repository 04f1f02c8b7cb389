//! Geometry, colour and randomness. Nothing here knows of the rest of the engine.

mod circle;
mod color;
mod convex;
mod ease;
mod layers;
mod noise;
mod polyline;
mod quad;
mod rect;
pub(super) mod rng;
mod transform;

pub use circle::Circle;
pub use color::Color;
pub(crate) use convex::{
    CastHit, Convex, Displacement, Impact, Manifold, OffsetConvex, SWEEP_TOLERANCE, SweptConvex,
    WorldConvex, convex_decomposition, weld_points,
};
pub use ease::{Curve, Ease, Repeat};
pub use glam::{IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
pub use layers::Layers;
pub use noise::Noise;
pub(crate) use noise::hash_cell;
pub use polyline::Polyline;
pub(crate) use quad::Quad;
pub use rect::Rect;
pub use rng::Rng;
pub use transform::Transform;

/// The largest magnitude accepted for a coordinate, size, scale or angle. The product of any
/// three such numbers is still finite.
pub(crate) const MAX_MAGNITUDE: f32 = 1e12;

/// The tolerance, in seconds, for comparing times. A tenth of a second in an `f32` is not quite six
/// steps.
pub(crate) const TIME_EPSILON: f64 = 2e-5;

/// Whether a number is finite and within [`MAX_MAGNITUDE`].
#[inline]
pub(crate) fn is_in_range(value: f32) -> bool {
    value.abs() <= MAX_MAGNITUDE
}

/// Whether both components are finite and within [`MAX_MAGNITUDE`].
#[inline]
pub(crate) fn vec_in_range(value: Vec2) -> bool {
    is_in_range(value.x) & is_in_range(value.y)
}

/// Clamps both components to [`MAX_MAGNITUDE`].
#[inline]
pub(crate) fn clamp_to_range(value: Vec2) -> Vec2 {
    value.clamp(Vec2::splat(-MAX_MAGNITUDE), Vec2::splat(MAX_MAGNITUDE))
}

/// The unit vector at `angle` radians clockwise from the x axis.
///
/// Unlike `f32::sin` and `f32::cos`, it gives the same bits on every platform, so a simulation
/// that uses it repeats exactly.
#[inline]
pub fn direction(angle: f32) -> Vec2 {
    if angle == 0.0 {
        return Vec2::X;
    }
    let (sin, cos) = libm::sincosf(angle);
    vec2(cos, sin)
}

/// The angle of a vector, from -π to π: the inverse of [`direction`], and as portable.
pub fn angle_of(vector: Vec2) -> f32 {
    libm::atan2f(vector.y, vector.x)
}

/// The same angle, from -π to π.
#[inline]
pub(crate) fn wrap_angle(angle: f32) -> f32 {
    use std::f32::consts::{PI, TAU};
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}

/// Linear interpolation that gives exactly `to` at a `t` of 1, and when the two points are equal.
#[inline]
pub(crate) fn lerp_exact(from: Vec2, to: Vec2, t: f32) -> Vec2 {
    to + (from - to) * (1.0 - t)
}

/// Rounds to whole pixels. Halves always round up, even those that are slightly short through
/// rounding error, so that moving by a whole pixel moves the result by exactly one.
#[inline]
pub(crate) fn snap_to_pixel(point: Vec2) -> Vec2 {
    (point + (0.5 + 1.0 / 256.0)).floor()
}
