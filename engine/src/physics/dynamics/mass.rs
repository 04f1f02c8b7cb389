//! Computing a body's mass and inertia from its shapes.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::body::BodyKind;
use crate::base::math::{Convex, Vec2, WorldConvex, direction};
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
    /// Whether it has several shapes, which may have joins between them.
    pub(in crate::physics) is_compound: bool,
}

impl MassData {
    /// A body with no solid area has a mass of 1. Its descendants' shapes count only if it is dynamic.
    pub(in crate::physics) fn compute(world: &World, slot: u32, kind: BodyKind) -> Self {
        let shapes = solid_shapes(world, slot, kind);
        let masses = || {
            shapes.iter().map(|(shape, density)| {
                let unit = shape.shape.unit_mass();
                (shape.position + shape.facing.rotate(unit.center), unit, density / UNIT_AREA)
            })
        };
        let (mass, moment) =
            masses().fold((0.0, Vec2::ZERO), |(mass, moment), (at, unit, density)| {
                (mass + unit.area * density, moment + at * (unit.area * density))
            });
        let center = Some(moment / mass).filter(|center| center.is_finite()).unwrap_or_default();
        let inertia = masses().map(|(at, unit, density)| {
            (unit.inertia + unit.area * center.distance_squared(at)) * density
        });
        let corners = shapes.iter().flat_map(|(shape, _)| shape.bounds().corners());
        Self {
            mass: if mass > 1e-12 { mass } else { 1.0 },
            inertia: if mass > 1e-12 { inertia.sum() } else { 0.0 },
            local_center: center,
            min_extent: shapes
                .iter()
                .map(|(shape, _)| shape.shape.inner_radius())
                .fold(f32::MAX, f32::min),
            max_extent: corners.map(|corner| corner.distance(center)).fold(0.0, f32::max),
            is_circle: matches!(shapes[..], [(WorldConvex { shape: Convex::Circle(_), .. }, _)]),
            is_compound: shapes.len() > 1,
        }
    }
}

/// Each with its density, and placed as if the body's object were at the origin with no rotation.
fn solid_shapes(world: &World, slot: u32, kind: BodyKind) -> SmallVec<[(WorldConvex<'_>, f32); 4]> {
    let mut shapes = SmallVec::new();
    let add = |key| {
        let (shape, part) = (world.shapes.shape(key), world.shapes.id(key).object.slot());
        if shape.def.role != ShapeRole::Sensor {
            let (position, rotation) = world.pose_in_ancestor(part, slot);
            shapes.push((shape.convex.at(position, direction(rotation)), shape.def.density));
        }
    };
    match kind {
        BodyKind::Dynamic => world.for_each_owned_shape(slot, add),
        _ => world.shapes.keys_of(slot).for_each(add),
    }
    shapes
}
