//! Giving objects colliders, and taking them away.

use crate::base::math::{OffsetConvex, Rect};
use crate::quadtree::Lane;
use crate::world::core::flags::ObjectFlags;
use crate::world::{Collider, ColliderId, List, ObjectId, World};

impl ObjectFlags {
    /// The quadtree lane for the object's shapes. A resting shape changes lane when it moves.
    pub(in crate::world) fn shape_lane(self) -> Option<Lane> {
        let lane = if self.contains(Self::AWAKE) { Lane::Bodies } else { Lane::Resting };
        (!self.contains(Self::DISABLED)).then_some(lane)
    }
}

impl World {
    pub(crate) fn add_collider(&mut self, id: ObjectId, collider: &Collider) -> Option<ColliderId> {
        let old_lane = self.slots.get(id)?.flags.lane();
        let added = self.attach_collider(id, collider)?;
        self.on_colliders_changed(id.slot(), old_lane);
        Some(added)
    }

    /// Gives a living object a collider. The caller must update the object's own entry in the
    /// index.
    pub(in crate::world) fn attach_collider(
        &mut self,
        object: ObjectId,
        collider: &Collider,
    ) -> Option<ColliderId> {
        let pieces = self.validated_pieces(object, collider)?;
        let id = ColliderId { object, index: self.shapes.take_collider_index(object.slot()) };
        self.add_pieces(id, collider, pieces);
        Some(id)
    }

    /// Replaces an existing collider, or removes it if `collider` is `None`.
    pub(crate) fn replace_collider(&mut self, id: ColliderId, collider: Option<&Collider>) {
        let Some(old_lane) = self.slots.get(id.object).map(|object| object.flags.lane()) else {
            return;
        };
        let new =
            match collider.map(|collider| (collider, self.validated_pieces(id.object, collider))) {
                Some((_, None)) => return,
                Some((collider, Some(pieces))) => Some((collider, pieces)),
                None => None,
            };
        let slot = id.object.slot();
        if self.shapes.keys_of(slot).any(|key| self.shapes.id(key) == id && self.is_tile_shape(key))
        {
            return self.warn_rejected(
                id.object,
                format_args!("to change a tile's collider; change the tile"),
            );
        }
        if self.remove_shapes(slot, |other| other == id) {
            let any_left = self.shapes.keys_of(slot).next().is_some();
            self.set_flag(slot, ObjectFlags::COLLIDERS, any_left);
            if let Some((collider, pieces)) = new {
                self.add_pieces(id, collider, pieces);
            }
            self.on_colliders_changed(slot, old_lane);
            // A stream finds what it has stranded by its colliders.
            self.release_stranded(slot);
        }
    }

    pub(crate) fn collider(&self, id: ColliderId) -> Option<Collider> {
        let mut keys: Vec<_> = self.keys_of_collider(id).collect();
        keys.reverse();
        (!keys.is_empty()).then(|| self.collider_of_shapes(&keys))
    }

    /// The bounds of a collider in the world.
    pub(crate) fn collider_bounds(&self, id: ColliderId) -> Option<Rect> {
        let bounds = self.keys_of_collider(id).map(|key| self.world_shape(key).bounds());
        bounds.reduce(|all, one| all.union(one))
    }

    /// `keys` are those of all its shapes, oldest first.
    pub(in crate::world) fn collider_of_shapes(&self, keys: &[u32]) -> Collider {
        let pieces = keys.iter().map(|&key| self.shapes.shape(key).unscaled.clone()).collect();
        let first = self.shapes.shape(keys[0]);
        Collider::from_pieces(pieces, first.def).offset(first.offset)
    }

    fn keys_of_collider(&self, id: ColliderId) -> impl Iterator<Item = u32> {
        let keys = self.slot_of(id.object).into_iter().flat_map(|slot| self.shapes.keys_of(slot));
        keys.filter(move |&key| self.shapes.id(key) == id)
    }

    pub(crate) fn colliders_of(&self, id: ObjectId) -> List<ColliderId> {
        let keys = self.slot_of(id).into_iter().flat_map(|slot| self.shapes.keys_of(slot));
        List::sorted(keys.map(|key| self.shapes.id(key)).collect())
    }

    fn validated_pieces<'a>(
        &mut self,
        object: ObjectId,
        collider: &'a Collider,
    ) -> Option<&'a [OffsetConvex]> {
        collider
            .pieces()
            .map_err(|reason| self.warn_rejected(object, format_args!("a collider: {reason}")))
            .ok()
    }

    fn add_pieces(&mut self, id: ColliderId, collider: &Collider, pieces: &[OffsetConvex]) {
        self.set_flag(id.object.slot(), ObjectFlags::COLLIDERS, true);
        for piece in pieces {
            self.add_shape(id, piece.clone(), collider.offset, collider.def);
        }
    }

    fn on_colliders_changed(&mut self, slot: u32, old_lane: Option<Lane>) {
        self.mark_owner_dirty(slot);
        if old_lane != self.slots[slot].flags.lane() {
            self.change_lane(slot, old_lane);
        }
    }
}
