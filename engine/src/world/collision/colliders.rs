//! Giving objects colliders, and taking them away.

use crate::base::math::Piece;
use crate::quadtree::Lane;
use crate::world::core::slots::Has;
use crate::world::{Collider, ColliderId, List, ObjectId, World};

impl Has {
    /// The lane in which the object's parts start. Moving takes a resting one out of it.
    pub(in crate::world) fn part_lane(self) -> Option<Lane> {
        let lane = if self.contains(Self::AWAKE) { Lane::Bodies } else { Lane::Resting };
        (!self.contains(Self::DISABLED)).then_some(lane)
    }
}

impl World {
    pub(crate) fn add_collider(&mut self, id: ObjectId, collider: &Collider) -> Option<ColliderId> {
        let old_lane = self.places.get(id)?.has.lane();
        let added = self.attach_collider(id, collider)?;
        self.after_reshaping(id.slot(), old_lane);
        Some(added)
    }

    /// Gives a living object a collider, leaving the object's own entry to the caller.
    pub(in crate::world) fn attach_collider(
        &mut self,
        object: ObjectId,
        collider: &Collider,
    ) -> Option<ColliderId> {
        let pieces = self.checked(object, collider)?;
        let id = ColliderId { object, index: self.parts.issue(object.slot()) };
        self.add_pieces(id, collider, pieces);
        Some(id)
    }

    /// Puts `collider` in the place of one that exists, or with `None`, takes that one away.
    pub(crate) fn replace_collider(&mut self, id: ColliderId, collider: Option<&Collider>) {
        let Some(old_lane) = self.places.get(id.object).map(|place| place.has.lane()) else {
            return;
        };
        let new = match collider.map(|collider| (collider, self.checked(id.object, collider))) {
            Some((_, None)) => return,
            Some((collider, Some(pieces))) => Some((collider, pieces)),
            None => None,
        };
        let slot = id.object.slot();
        if self.parts.keys_of(slot).any(|key| self.parts.id(key) == id && self.is_tile_part(key)) {
            return self
                .refuse(id.object, format_args!("to change a tile's collider; change the tile"));
        }
        if self.drop_parts(slot, |other| other == id) {
            let any_left = self.parts.keys_of(slot).next().is_some();
            self.places[slot].has.set(Has::COLLIDERS, any_left);
            if let Some((collider, pieces)) = new {
                self.add_pieces(id, collider, pieces);
            }
            self.after_reshaping(slot, old_lane);
        }
    }

    pub(crate) fn colliders_of(&self, id: ObjectId) -> List<ColliderId> {
        let keys = self.slot_of(id).into_iter().flat_map(|slot| self.parts.keys_of(slot));
        List::sorted(keys.map(|key| self.parts.id(key)).collect())
    }

    fn checked<'a>(&mut self, object: ObjectId, collider: &'a Collider) -> Option<&'a [Piece]> {
        collider
            .pieces()
            .map_err(|fault| self.refuse(object, format_args!("a collider: {fault}")))
            .ok()
    }

    fn add_pieces(&mut self, id: ColliderId, collider: &Collider, pieces: &[Piece]) {
        self.places[id.object.slot()].has |= Has::COLLIDERS;
        for Piece { shape, center } in pieces {
            self.add_part(
                id,
                Piece { shape: shape.clone(), center: center + collider.offset },
                collider.traits,
            );
        }
    }

    fn after_reshaping(&mut self, slot: u32, old_lane: Option<Lane>) {
        self.disturb(slot);
        if old_lane != self.places[slot].has.lane() {
            self.change_lane(slot, old_lane);
        }
    }
}
