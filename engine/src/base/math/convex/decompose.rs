//! Validating a polygon, and decomposing it into convex pieces.

use parry2d::shape::TriMesh;
use parry2d::transformation::hertel_mehlhorn;

use super::shape::{Convex, OffsetConvex};
use crate::base::error::InvalidValue;
use crate::base::math::Vec2;

/// The most corners that a polygon may have. Validation and decomposition take quadratic time.
const MAX_VERTICES: usize = 1024;
/// Corners nearer than this many pixels are merged.
const WELD_DISTANCE: f32 = 0.01;

/// Positive if the corners run clockwise on the screen.
pub(super) fn signed_area(corners: &[Vec2]) -> f32 {
    let from_first = |i: usize| corners[i] - corners[0];
    (2..corners.len()).map(|i| from_first(i - 1).perp_dot(from_first(i))).sum::<f32>() * 0.5
}

/// The points of a path without those that repeat the one before.
pub(crate) fn weld_points(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.dedup_by(|next, kept| next.distance(*kept) < WELD_DISTANCE);
    points
}

/// Splits a polygon into convex pieces. Its corners must be finite, and may wind either way.
pub(crate) fn convex_decomposition(corners: Vec<Vec2>) -> Result<Vec<OffsetConvex>, InvalidValue> {
    const FLAT: &str = "its corners enclose no area";

    let mut corners = weld_points(corners);
    if corners.len() > 1 && corners[0].distance(corners[corners.len() - 1]) < WELD_DISTANCE {
        corners.pop();
    }
    if corners.len() > MAX_VERTICES {
        return Err(InvalidValue("it has more than 1,024 corners"));
    }
    if self_intersects(&corners) {
        return Err(InvalidValue("its outline crosses itself"));
    }
    let area = signed_area(&corners);
    if area.abs() < WELD_DISTANCE {
        return Err(InvalidValue(FLAT));
    }
    if area < 0.0 {
        corners.reverse();
    }
    let corners = without_straight_corners(&corners);
    if corners.len() < 3 {
        return Err(InvalidValue(FLAT));
    }
    let outlines = if (0..corners.len()).all(|i| turn(&corners, i) > 0.0) {
        vec![corners]
    } else {
        let mesh =
            TriMesh::from_polygon(corners).ok_or(InvalidValue("its outline touches itself"))?;
        hertel_mehlhorn(mesh.vertices(), mesh.indices())
    };
    let pieces: Vec<_> = outlines.into_iter().filter_map(centered_polygon).collect();
    if pieces.is_empty() { Err(InvalidValue(FLAT)) } else { Ok(pieces) }
}

/// A corner in the middle of a straight side would give a triangle with no area, and a face that is cut in two.
pub(super) fn without_straight_corners(corners: &[Vec2]) -> Vec<Vec2> {
    let is_repeated = |i: usize| corners[i] == corners[(i + 1) % corners.len()];
    let corners: Vec<_> =
        (0..corners.len()).filter(|&i| !is_repeated(i)).map(|i| corners[i]).collect();
    (0..corners.len()).filter(|&i| turn(&corners, i).abs() > 1e-5).map(|i| corners[i]).collect()
}

/// The sine of the angle by which an outline turns at a corner.
fn turn(corners: &[Vec2], index: usize) -> f32 {
    let at = |offset: usize| corners[(index + offset) % corners.len()];
    (at(0) - at(corners.len() - 1))
        .normalize_or_zero()
        .perp_dot((at(1) - at(0)).normalize_or_zero())
}

pub(super) fn centered_polygon(outline: Vec<Vec2>) -> Option<OffsetConvex> {
    let center = outline.iter().sum::<Vec2>() / outline.len() as f32;
    Some(OffsetConvex {
        shape: Convex::polygon(outline.into_iter().map(|corner| corner - center).collect())?,
        center,
    })
}

fn self_intersects(corners: &[Vec2]) -> bool {
    let side = |i: usize| (corners[i], corners[(i + 1) % corners.len()]);
    let straddles = |(from, to): (Vec2, Vec2), (a, b): (Vec2, Vec2)| {
        (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) < 0.0
    };
    (0..corners.len())
        .any(|i| (0..i).any(|j| straddles(side(i), side(j)) && straddles(side(j), side(i))))
}
