//! The narrowphase: where two shapes touch, or will in this step.

use super::contacts::{Contact, ContactResponse};
use super::owned_shape::OwnedShape;
use crate::base::math::{Manifold, SweptConvex};
use crate::physics::LINEAR_SLOP;
use crate::world::{CONTACT_MARGIN, ShapeRole, World};

/// Shapes that move no more than this many pixels relative to each other in a step are not swept.
pub(super) const SLOW_REACH: f32 = 2.0 * CONTACT_MARGIN;

/// A surface counts as the top of a one-way platform if its normal's y is at most this. Up is -y.
pub(in crate::physics) const ONE_WAY_MAX_NORMAL_Y: f32 = -0.5;

/// The manifold of two solid shapes that are within the contact margin or will collide, and the fraction of their motions at which
/// it is taken. `reach` is their relative reach. Plain bodies are dynamic, and have one shape each.
#[inline(always)]
pub(super) fn swept_manifold(
    a: &SweptConvex<'_>,
    b: &SweptConvex<'_>,
    reach: f32,
    are_plain_bodies: bool,
) -> Option<(Manifold, f32)> {
    let way = a.motion.translation - b.motion.translation;
    let is_near = |manifold: &Manifold| {
        let gap = manifold.separation() - CONTACT_MARGIN;
        gap <= 0.0 || reach <= SLOW_REACH && gap < way.dot(manifold.normal)
    };
    let start = a.start.manifold(&b.start, CONTACT_MARGIN + reach);
    match start.filter(is_near) {
        Some(manifold) => Some((manifold, 0.0)),
        None if reach <= SLOW_REACH => None,
        // The solver treats a contact as an infinite plane, so only a sweep can rule out a near miss.
        None => {
            let Some(impact) = a.time_of_impact(b, 0.0) else {
                // Two that fall just short of each other may yet be knocked together. Unless they are, their contact does nothing.
                let falls_short = |manifold: &Manifold| {
                    (LINEAR_SLOP..SLOW_REACH)
                        .contains(&(manifold.separation() - way.dot(manifold.normal)))
                };
                return Some((
                    start.filter(|manifold| are_plain_bodies && falls_short(manifold))?,
                    0.0,
                ));
            };
            let margin = CONTACT_MARGIN + a.turn_reach() + b.turn_reach();
            Some((
                a.at(impact.fraction).impact_manifold(
                    &b.at(impact.fraction),
                    impact.normal,
                    margin,
                ),
                impact.fraction,
            ))
        }
    }
}

/// Whether a body passes through a one-way platform. The platform holds it only if the contact
/// starts on top, and no deeper than one step's approach can explain.
#[inline]
pub(super) fn passes_through_one_way(
    world: &World,
    a: &OwnedShape<'_>,
    b: &OwnedShape<'_>,
    manifold: &Manifold,
    previous: Option<&Contact>,
) -> bool {
    let (normal, sides) = match (a.def.role, b.def.role) {
        (ShapeRole::OneWay, _) => (manifold.normal, [a, b]),
        (_, ShapeRole::OneWay) => (-manifold.normal, [b, a]),
        _ => return false,
    };
    // A body that slides on from a neighbouring platform touches the side first, yet is on top.
    let sunk = || {
        let [platform, other] = sides.map(|side| world.world_shape(side.key).bounds());
        other.max.y - platform.min.y > CONTACT_MARGIN
    };
    if let Some(previous) = previous.filter(|previous| {
        previous.touching
            || previous.response == ContactResponse::PassThrough
                && manifold.separation() < 0.0
                && sunk()
    }) {
        return previous.response == ContactResponse::PassThrough;
    }
    let motion =
        |side: &OwnedShape<'_>| world.recent_motion(side.object.slot()).unwrap_or_default();
    let approach = (motion(a) - motion(b)).dot(manifold.normal).max(0.0);
    normal.y > ONE_WAY_MAX_NORMAL_Y || manifold.separation() < -approach - CONTACT_MARGIN
}
