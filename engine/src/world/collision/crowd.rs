//! The parts that are in crowds, in few enough bytes to read thousands in every step.

use super::collider::ShapeRole;
use crate::base::cloning::clone_in_place;
use crate::base::collections::get_or_grow;
use crate::base::math::{Layers, Vec2};
use crate::world::World;
use crate::world::core::slots::ObjectFlags;

/// All that seldom changes about a member.
#[derive(Clone, Copy)]
struct CrowdCircle {
    slot: u32,
    /// From its object's position.
    offset: Vec2,
    radius: f32,
    layers: Layers,
    mask: Layers,
}

/// By key.
#[derive(Default)]
pub(crate) struct CrowdCircles {
    circles: Vec<Option<CrowdCircle>>,
    pub(crate) count: usize,
}

clone_in_place!(CrowdCircles { circles, count });

/// A member as it stands now.
#[derive(Clone, Copy)]
pub(crate) struct CrowdMember {
    pub(crate) slot: u32,
    pub(crate) center: Vec2,
    pub(crate) radius: f32,
    pub(crate) layers: Layers,
    pub(crate) mask: Layers,
    /// Whether it has no body and no family, so that only masks can keep it from another such.
    pub(crate) independent: bool,
}

impl CrowdCircles {
    pub(in crate::world) fn remove(&mut self, key: u32) {
        self.count -=
            usize::from(self.circles.get_mut(key as usize).and_then(Option::take).is_some());
    }
}

impl World {
    /// Follows a part's making, or a change of its object's rotation or scale.
    pub(in crate::world) fn update_crowd_circle(&mut self, key: u32) {
        let (slot, part) = (self.shapes.id(key).object.slot(), self.shapes.shape(key));
        if part.def.role == ShapeRole::Crowd {
            let disc = CrowdCircle {
                slot,
                offset: part.convex.at(Vec2::ZERO, self.axes(slot).facing).position,
                radius: part.convex.shape.inner_radius(),
                layers: part.def.layers,
                mask: part.def.mask,
            };
            let all = &mut self.shapes.crowd;
            all.count += usize::from(
                get_or_grow(&mut all.circles, key as usize, None).replace(disc).is_none(),
            );
        }
    }

    /// The part under a key, if it is in a crowd.
    #[inline]
    pub(crate) fn crowd_member(&self, key: u32) -> Option<CrowdMember> {
        let CrowdCircle { slot, offset, radius, layers, mask } =
            (*self.shapes.crowd.circles.get(key as usize)?)?;
        let place = &self.slots[slot];
        Some(CrowdMember {
            slot,
            center: place.position + offset,
            radius,
            layers,
            mask,
            independent: !place.flags.intersects(ObjectFlags::BODY | ObjectFlags::LINK),
        })
    }

    /// Moves the object in a slot that is in use.
    #[inline]
    pub(crate) fn move_slot_by(&mut self, slot: u32, offset: Vec2) {
        let place = &self.slots[slot];
        if let Some(id) = place.id {
            self.set_position(id, place.position + offset);
        }
    }
}
