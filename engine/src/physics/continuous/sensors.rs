//! Finding the sensors that are crossed within a step.

use super::shape_path::SolvedScene;
use super::stops::BodySweeps;
use crate::base::math::{Impact, SWEEP_TOLERANCE};
use crate::physics::collision::{ContactEvent, ContactEvents, ContactSet};
use crate::world::CONTACT_MARGIN;

/// A pair is swept if it moves by more than this many inner radii of its thinner shape. Slower shapes are seen to touch between steps.
const FAST: f32 = 0.5;

/// Reports a contact for each pair with a sensor that touches in the course of this step. It ends in the next, unless
/// the two still touch then.
pub(in crate::physics) fn report_crossed_sensors(
    scene: SolvedScene<'_>,
    sweeps: &BodySweeps,
    contacts: &mut ContactSet,
    events: &mut ContactEvents,
) {
    let (world, pairs) = (scene.world, &mut contacts.found.near_sensors);
    if world.shapes.sensor_count == 0 {
        return;
    }
    for record in sweeps.indices().iter().filter_map(|&index| scene.bodies.solved(index)) {
        world.for_each_owned_shape(record.id.slot(), |key| {
            let own = scene.shape(key);
            scene.for_each_near(key, |key| {
                let other = scene.shape(key);
                if (own.is_sensor() || other.is_sensor())
                    && own.may_collide(world, scene.bodies, &other)
                {
                    pairs.push([own.key, key]);
                }
            });
        });
    }
    contacts.sorter.sort(pairs, world.shapes.key_count());
    pairs.dedup();
    for keys in pairs.drain(..) {
        let were_touching =
            || events.touching.contains(world.shapes.id(keys[0]), world.shapes.id(keys[1]));
        if let Some((end, is_over)) = crossing(scene, sweeps, keys, were_touching) {
            events.push_crossing(end, is_over);
        }
    }
}

/// The end event of two shapes, if they are fast and touch on their way. With it comes whether that was over before this step, as
/// it may be in a far object's move.
fn crossing(
    scene: SolvedScene<'_>,
    sweeps: &BodySweeps,
    keys: [u32; 2],
    were_touching: impl Fn() -> bool,
) -> Option<(ContactEvent, bool)> {
    let (world, shapes) = (scene.world, keys.map(|key| scene.shape(key)));
    let origin = world.position_in(shapes[1].root());
    let [a, b] = shapes.map(|shape| sweeps.path(scene, &shape, origin, shape.game_move(world)));
    let radius = shapes[0].inner_radius(world).min(shapes[1].inner_radius(world));
    if a.relative_reach(&b) <= FAST * radius
        && !shapes.iter().any(|shape| sweeps.is_swept(shape.solver_index()))
    {
        return None;
    }
    let overlap_at = |fraction| {
        let separation = a.at(fraction).separation(&b.at(fraction));
        (separation.gap < 0.0).then_some(Impact { fraction, normal: separation.normal })
    };
    let impact = match overlap_at(0.0) {
        // They are parting, or else they stay as they are.
        Some(_) if were_touching() => overlap_at(1.0),
        start => start.or_else(|| a.time_of_impact(&b, 2.0 * SWEEP_TOLERANCE)),
    }?;
    let manifold = a.at(impact.fraction).impact_manifold(
        &b.at(impact.fraction),
        impact.normal,
        CONTACT_MARGIN,
    );
    let steps = shapes.map(|shape| world.steps_of_move(shape.object.slot()) as f32);
    let last_step = 1.0 - steps[0].max(steps[1]).recip();
    let is_over = impact.fraction < last_step && overlap_at(1.0).is_none();
    Some((ContactEvent::of_shapes(world, keys, &manifold.translated(origin), true, true), is_over))
}
