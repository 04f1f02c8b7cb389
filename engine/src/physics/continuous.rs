//! Keeping fast bodies from passing through things.

use super::bodies::{Bodies, Record};
use super::contacts::{ONE_WAY_TOP, may_touch};
use super::queries::first_impact;
use crate::base::math::{Convex, Vec2};
use crate::quadtree::Lane;
use crate::world::{Role, World};

/// How deep, in pixels, a fast body is let into what it hits, so that the next step has a contact
/// to work with. It also lets a body that rests on a floor glide over the joins in it.
const BITE: f32 = 0.25;

/// Whether a body's motion in one step could take it through something.
#[inline]
pub(super) fn is_fast(record: &Record, shift: Vec2) -> bool {
    let safe = 0.5 * record.mass.thinnest;
    record.is_dynamic() && shift.length_squared() > safe * safe
}

/// The share of `shift` that a body can make before it hits something. It keeps its rotation for
/// the sweep, and the rest of the step is lost.
pub(super) fn free_share(world: &World, bodies: &Bodies, record: &Record, shift: Vec2) -> f32 {
    let lanes: &[_] =
        if record.body.bullet { &Lane::COLLIDERS } else { &[Lane::Moving, Lane::Resting] };
    let role = |key| world.parts.part(key).traits.role;
    let solid = world.parts.keys_of(record.id.slot()).filter(|&key| role(key) != Role::Sensor);
    let impacts = solid.filter_map(|key| {
        let (own, mut shrunk) = (world.placed_part(key), None);
        first_impact(world, lanes, own.bounds(), shift, |other| {
            if role(other) == Role::Sensor || !may_touch(world, bodies, key, other) {
                return None;
            }
            let (target, radius) = (world.placed_part(other), own.shape.inner_radius());
            let hit = |shape: &Convex| target.hit_by(&shape.at(own.position, own.facing), shift);
            let mut impact =
                hit(shrunk.get_or_insert_with(|| own.shape.shrunk(BITE.min(radius * 0.25))))?;
            if impact.fraction == 0.0 && role(other) != Role::OneWay {
                // It is in contact already, which the solver deals with. Only its core must not cross.
                impact = hit(&Convex::circle(radius * 0.25))?;
            }
            (impact.fraction > 0.0
                && (role(other) != Role::OneWay || impact.normal.y <= ONE_WAY_TOP))
                .then_some(impact)
        })
    });
    impacts.map(|(_, impact)| impact.fraction).fold(1.0, f32::min)
}
