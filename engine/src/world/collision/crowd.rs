//! The parts that are in crowds, in few enough bytes to read thousands in every step.

use super::collider::Role;
use crate::base::cloning::clone_in_place;
use crate::base::collections::grown;
use crate::base::math::{Layers, Vec2};
use crate::world::World;
use crate::world::core::slots::Has;

/// All that seldom changes about a member.
#[derive(Clone, Copy)]
struct Disc {
    slot: u32,
    /// From its object's position.
    offset: Vec2,
    radius: f32,
    layers: Layers,
    mask: Layers,
}

/// By key.
#[derive(Default)]
pub(crate) struct Discs {
    discs: Vec<Option<Disc>>,
    pub(crate) count: usize,
}

clone_in_place!(Discs { discs, count });

/// A member as it stands now.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) slot: u32,
    pub(crate) center: Vec2,
    pub(crate) radius: f32,
    pub(crate) layers: Layers,
    pub(crate) mask: Layers,
    /// Whether it has no body and no family, so that only masks can keep it from another such.
    pub(crate) alone: bool,
}

impl Discs {
    pub(in crate::world) fn remove(&mut self, key: u32) {
        self.count -=
            usize::from(self.discs.get_mut(key as usize).and_then(Option::take).is_some());
    }
}

impl World {
    /// Follows a part's making, or a change of its object's rotation or scale.
    pub(in crate::world) fn fit_disc(&mut self, key: u32) {
        let (slot, part) = (self.parts.id(key).object.slot(), self.parts.part(key));
        if part.traits.role == Role::Crowd {
            let disc = Disc {
                slot,
                offset: part.piece.at(Vec2::ZERO, self.axes(slot).facing).position,
                radius: part.piece.shape.inner_radius(),
                layers: part.traits.layers,
                mask: part.traits.mask,
            };
            let all = &mut self.parts.discs;
            all.count +=
                usize::from(grown(&mut all.discs, key as usize, None).replace(disc).is_none());
        }
    }

    /// The part under a key, if it is in a crowd.
    #[inline]
    pub(crate) fn member(&self, key: u32) -> Option<Member> {
        let Disc { slot, offset, radius, layers, mask } =
            (*self.parts.discs.discs.get(key as usize)?)?;
        let place = &self.places[slot];
        Some(Member {
            slot,
            center: place.position + offset,
            radius,
            layers,
            mask,
            alone: !place.has.intersects(Has::BODY | Has::LINK),
        })
    }

    /// Moves the object in a slot that is in use.
    #[inline]
    pub(crate) fn nudge(&mut self, slot: u32, offset: Vec2) {
        let place = &self.places[slot];
        if let Some(id) = place.id {
            self.set_position(id, place.position + offset);
        }
    }
}
