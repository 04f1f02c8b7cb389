//! Keeping fast bodies from passing through things.

use super::bodies::{BodyRecord, BodySet};
use super::contacts::{ONE_WAY_MAX_NORMAL_Y, should_collide};
use super::queries::first_hit;
use crate::base::math::{Convex, Vec2};
use crate::quadtree::Lane;
use crate::world::{ShapeRole, World};

/// How deep, in pixels, a fast body is let into what it hits, so that the next step has a contact
/// to work with. It also lets a body that rests on a floor glide over the joins in it.
const TARGET_PENETRATION: f32 = 0.25;

/// Whether a body's motion in one step could take it through something.
#[inline]
pub(super) fn is_fast(record: &BodyRecord, shift: Vec2) -> bool {
    let safe = 0.5 * record.mass.min_extent;
    record.is_dynamic() && shift.length_squared() > safe * safe
}

/// The share of `shift` that a body can make before it hits something. It keeps its rotation for
/// the sweep, and the rest of the step is lost.
pub(super) fn time_of_impact(
    world: &World,
    bodies: &BodySet,
    record: &BodyRecord,
    shift: Vec2,
) -> f32 {
    let lanes: &[_] =
        if record.body.bullet { &Lane::COLLIDERS } else { &[Lane::Moving, Lane::Resting] };
    let role = |key| world.shapes.shape(key).def.role;
    let solid =
        world.shapes.keys_of(record.id.slot()).filter(|&key| role(key) != ShapeRole::Sensor);
    let impacts = solid.filter_map(|key| {
        let (own, mut shrunk) = (world.world_shape(key), None);
        first_hit(world, lanes, own.bounds(), shift, |other| {
            if role(other) == ShapeRole::Sensor || !should_collide(world, bodies, key, other) {
                return None;
            }
            let (target, radius) = (world.world_shape(other), own.shape.inner_radius());
            let hit =
                |shape: &Convex| target.shape_cast(&shape.at(own.position, own.facing), shift);
            let mut impact = hit(shrunk
                .get_or_insert_with(|| own.shape.shrunk(TARGET_PENETRATION.min(radius * 0.25))))?;
            if impact.fraction == 0.0 && role(other) != ShapeRole::OneWay {
                // It is in contact already, which the solver deals with. Only its core must not cross.
                impact = hit(&Convex::circle(radius * 0.25))?;
            }
            (impact.fraction > 0.0
                && (role(other) != ShapeRole::OneWay || impact.normal.y <= ONE_WAY_MAX_NORMAL_Y))
                .then_some(impact)
        })
    });
    impacts.map(|(_, impact)| impact.fraction).fold(1.0, f32::min)
}
