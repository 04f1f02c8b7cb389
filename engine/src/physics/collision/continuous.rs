//! Continuous collision detection, which keeps fast bodies from tunnelling.

use super::narrowphase::{ONE_WAY_MAX_NORMAL_Y, should_collide};
use crate::base::math::{Convex, Vec2};
use crate::physics::dynamics::{BodyRecord, BodySet};
use crate::physics::query::first_hit;
use crate::quadtree::Lane;
use crate::world::{ShapeRole, World};

/// How far, in pixels, a fast body penetrates what it hits, so that the next step finds a contact.
/// It also lets a body slide over the seams of the floor that it rests on.
const TARGET_PENETRATION: f32 = 0.25;

/// Whether a body's motion in one step could take it through something.
#[inline]
pub(in crate::physics) fn is_fast(record: &BodyRecord, translation: Vec2) -> bool {
    let safe = 0.5 * record.mass.min_extent;
    record.is_dynamic() && translation.length_squared() > safe * safe
}

/// The fraction of `translation` that a body can move before it hits something. The cast ignores
/// rotation, and the rest of the step's motion is dropped.
pub(in crate::physics) fn time_of_impact(
    world: &World,
    bodies: &BodySet,
    record: &BodyRecord,
    translation: Vec2,
) -> f32 {
    let lanes: &[_] =
        if record.body.bullet { &Lane::COLLIDERS } else { &[Lane::Moving, Lane::Resting] };
    let role = |key| world.shapes.shape(key).def.role;
    let solid =
        world.shapes.keys_of(record.id.slot()).filter(|&key| role(key) != ShapeRole::Sensor);
    let hits = solid.filter_map(|key| {
        let (own, mut shrunk) = (world.world_shape(key), None);
        first_hit(world, lanes, own.bounds(), translation, |other| {
            if role(other) == ShapeRole::Sensor || !should_collide(world, bodies, key, other) {
                return None;
            }
            let (target, radius) = (world.world_shape(other), own.shape.inner_radius());
            let cast = |shape: &Convex| {
                target.shape_cast(&shape.at(own.position, own.facing), translation)
            };
            let mut hit =
                cast(shrunk.get_or_insert_with(|| {
                    own.shape.shrunk(TARGET_PENETRATION.min(radius * 0.25))
                }))?;
            if hit.fraction == 0.0 && role(other) != ShapeRole::OneWay {
                // The shapes already touch, which is the solver's job. Only the body's core must
                // not cross.
                hit = cast(&Convex::circle(radius * 0.25))?;
            }
            (hit.fraction > 0.0
                && (role(other) != ShapeRole::OneWay || hit.normal.y <= ONE_WAY_MAX_NORMAL_Y))
                .then_some(hit)
        })
    });
    hits.map(|(_, hit)| hit.fraction).fold(1.0, f32::min)
}
