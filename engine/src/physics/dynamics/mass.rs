//! Computing a body's mass and inertia from its shapes.

use serde::{Deserialize, Serialize};

use crate::base::math::{Convex, Vec2};
use crate::world::{ShapeRole, World};

/// The area, in square pixels, whose mass a density gives.
const UNIT_AREA: f32 = 16.0 * 16.0;

/// A body's mass properties, computed from its solid shapes.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(in crate::physics) struct MassData {
    pub(in crate::physics) mass: f32,
    /// The moment of inertia about the centre of mass. It is 0 for a body with no solid area.
    pub(super) inertia: f32,
    /// The centre of mass, relative to the object's position and before its rotation.
    pub(in crate::physics) local_center: Vec2,
    /// The smallest inner radius of any of its shapes, in pixels.
    pub(in crate::physics) min_extent: f32,
    /// The furthest that any point lies from the centre of mass, in pixels.
    pub(in crate::physics) max_extent: f32,
    /// Whether the body is a single circle, whose outline rotation does not change.
    pub(in crate::physics) is_circle: bool,
}

impl MassData {
    /// A body with no solid area has a mass of 1.
    pub(in crate::physics) fn compute(world: &World, slot: u32) -> Self {
        let shapes = || {
            world
                .shapes
                .keys_of(slot)
                .map(|key| world.shapes.shape(key))
                .filter(|shape| shape.def.role != ShapeRole::Sensor)
        };
        let masses = || {
            shapes().map(|shape| {
                (shape.convex.center, shape.convex.shape.unit_mass(), shape.def.density / UNIT_AREA)
            })
        };
        let (mass, moment) =
            masses().fold((0.0, Vec2::ZERO), |(mass, moment), (offset, unit, density)| {
                (
                    mass + unit.area * density,
                    moment + (offset + unit.center) * (unit.area * density),
                )
            });
        let center = Some(moment / mass).filter(|center| center.is_finite()).unwrap_or_default();
        let inertia = masses().map(|(offset, unit, density)| {
            (unit.inertia + unit.area * center.distance_squared(offset + unit.center)) * density
        });
        let corners =
            shapes().flat_map(|shape| shape.convex.at(-center, Vec2::X).bounds().corners());
        Self {
            mass: if mass > 1e-12 { mass } else { 1.0 },
            inertia: if mass > 1e-12 { inertia.sum() } else { 0.0 },
            local_center: center,
            min_extent: shapes()
                .map(|shape| shape.convex.shape.inner_radius())
                .fold(f32::MAX, f32::min),
            max_extent: corners.map(Vec2::length).fold(0.0, f32::max),
            is_circle: shapes().count() == 1
                && shapes().all(|shape| matches!(shape.convex.shape, Convex::Circle(_))),
        }
    }
}
