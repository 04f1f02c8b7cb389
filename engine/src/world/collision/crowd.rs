//! A compact copy of the crowd shapes, so that thousands can be read in every step.

use super::collider::ShapeRole;
use crate::base::cloning::clone_in_place;
use crate::base::collections::Column;
use crate::base::math::{Layers, Vec2};
use crate::world::World;
use crate::world::core::flags::ObjectFlags;

/// The properties of a crowd member that seldom change.
#[derive(Clone, Copy)]
struct CrowdCircle {
    slot: u32,
    /// The centre, relative to the object's position.
    offset: Vec2,
    radius: f32,
    layers: Layers,
    mask: Layers,
}

/// The crowd shapes, by shape key.
#[derive(Default)]
pub(crate) struct CrowdCircles {
    circles: Column<Option<CrowdCircle>>,
    pub(crate) count: usize,
}

clone_in_place!(CrowdCircles { circles, count });

/// A crowd member at its present position.
#[derive(Clone, Copy)]
pub(crate) struct CrowdMember {
    pub(crate) slot: u32,
    pub(crate) center: Vec2,
    pub(crate) radius: f32,
    pub(crate) layers: Layers,
    pub(crate) mask: Layers,
    /// Whether it has no body, parent or child, so that only masks filter its collisions with
    /// another independent member.
    pub(crate) independent: bool,
}

impl CrowdCircles {
    pub(in crate::world) fn remove(&mut self, key: u32) {
        self.count -=
            usize::from(self.circles.get_mut(key as usize).and_then(Option::take).is_some());
    }
}

impl World {
    /// Call it when a shape is added, and when its object's rotation or scale changes.
    pub(in crate::world) fn update_crowd_circle(&mut self, key: u32) {
        let (slot, shape) = (self.shapes.id(key).object.slot(), self.shapes.shape(key));
        if shape.def.role == ShapeRole::Crowd {
            let circle = CrowdCircle {
                slot,
                offset: shape.convex.at(Vec2::ZERO, self.axes(slot).facing).position,
                radius: shape.convex.shape.inner_radius(),
                layers: shape.def.layers,
                mask: shape.def.mask,
            };
            let crowd = &mut self.shapes.crowd;
            crowd.count += usize::from(
                crowd.circles.get_or_grow(key as usize, None).replace(circle).is_none(),
            );
        }
    }

    /// The shape with this key, if it is a crowd member.
    #[inline]
    pub(crate) fn crowd_member(&self, key: u32) -> Option<CrowdMember> {
        let CrowdCircle { slot, offset, radius, layers, mask } =
            (*self.shapes.crowd.circles.get(key as usize)?)?;
        let object = &self.slots[slot];
        Some(CrowdMember {
            slot,
            center: object.position + offset,
            radius,
            layers,
            mask,
            independent: !object.flags.intersects(ObjectFlags::BODY | ObjectFlags::HIERARCHY),
        })
    }

    /// Moves the object in `slot` by `offset`.
    #[inline]
    pub(crate) fn move_slot_by(&mut self, slot: u32, offset: Vec2) {
        let object = &self.slots[slot];
        if let Some(id) = object.id {
            self.set_position(id, object.position + offset);
        }
    }
}
