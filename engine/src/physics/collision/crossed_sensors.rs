//! The sensor contacts that a far object would have had in the steps that it skipped.

use super::contact_events::ContactEvents;
use super::narrowphase::should_collide;
use crate::base::math::{Rect, Vec2, WorldConvex};
use crate::physics::dynamics::BodySet;
use crate::quadtree::Lane;
use crate::world::{ShapeRole, Stride, World};

/// Tests each far object that has just moved at the places where the steps that it skipped would have left
/// it, and reports a begin and an end for each sensor contact there. Merging the events by collider cancels the
/// two if the contact is also there before or after the move.
pub(in crate::physics) fn report_crossed_sensors(
    world: &World,
    bodies: &BodySet,
    events: &mut ContactEvents,
) {
    if world.shapes.sensor_count == 0 {
        return;
    }
    let is_sensor = |key| world.shapes.shape(key).def.role == ShapeRole::Sensor;
    for (slot, stride) in world.unswept_strides() {
        for own in world.shapes.keys_of(slot).filter(|&key| world.shapes.lane(key).is_some()) {
            let shape = shape_after(world, own, &stride);
            let area = shape.bounds().swept(Rect::from_corners(-stride.translation, Vec2::ZERO));
            let mut test = |other| {
                if !(is_sensor(own) || is_sensor(other))
                    || !should_collide(world, bodies, own, other)
                {
                    return;
                }
                // A shape that moves with this one, such as a sibling's, is not crossed.
                let (target, relative) =
                    match world.unswept_stride(world.shapes.id(other).object.slot()) {
                        Some(its) => {
                            (shape_after(world, other, &its), stride.translation - its.translation)
                        }
                        None => (world.world_shape(other), stride.translation),
                    };
                let first_touch = stride.remainders().find_map(|remainder| {
                    let position = shape.position - relative * remainder;
                    WorldConvex { position, ..shape }.manifold(&target, 0.0)
                });
                if let Some(manifold) = first_touch {
                    events.push(world, [own, other], &manifold, true, 0.0);
                    events.push(world, [own, other], &manifold, false, 0.0);
                }
            };
            for lane in Lane::COLLIDERS {
                world.index.candidates(lane, area, &mut test);
            }
        }
    }
}

/// A shape at the end of its object's stride. Other code may have moved the object since.
fn shape_after<'a>(world: &'a World, key: u32, stride: &Stride) -> WorldConvex<'a> {
    let (shape, slot) = (world.world_shape(key), world.shapes.id(key).object.slot());
    WorldConvex {
        position: shape.position + (stride.end - world.transform(slot).position),
        ..shape
    }
}
