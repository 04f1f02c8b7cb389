//! The sensor contacts that a far object would have had in the steps that it skipped.

use super::contact_events::ContactEvents;
use super::narrowphase::should_collide;
use crate::base::math::{Rect, Vec2, WorldConvex};
use crate::physics::dynamics::BodySet;
use crate::quadtree::Lane;
use crate::world::{ShapeRole, World};

/// The most places along one stride at which shapes are tested.
const MAX_SAMPLES: u32 = 256;

/// Tests each far object that has just moved at the places where the steps that it skipped would have left
/// it, and reports a begin and an end for each sensor contact there. Merging the events by collider cancels the
/// two if the contact is also there before or after the move.
pub(in crate::physics) fn report_crossed_sensors(
    world: &mut World,
    bodies: &BodySet,
    events: &mut ContactEvents,
) {
    if world.shapes.sensor_count == 0 || world.backlog_steps() == 0 {
        return;
    }
    world.for_each_stride(|world, slot, stride, steps| {
        let is_sensor = |key| world.shapes.shape(key).def.role == ShapeRole::Sensor;
        let samples = steps.min(MAX_SAMPLES);
        for own in world.shapes.keys_of(slot).filter(|&key| world.shapes.lane(key).is_some()) {
            let shape = world.world_shape(own);
            let area = shape.bounds().swept(Rect::from_corners(-stride, Vec2::ZERO));
            let mut test = |other| {
                if !(is_sensor(own) || is_sensor(other))
                    || !should_collide(world, bodies, own, other)
                {
                    return;
                }
                // A shape that moves with this one, such as a sibling's, is not crossed.
                let target = world.world_shape(other);
                let relative = stride - world.motion_in_step(world.shapes.id(other).object.slot());
                let first_touch = (1..samples).rev().find_map(|back| {
                    let position = shape.position - relative * (back as f32 / samples as f32);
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
    });
}
