//! Which body a collider belongs to: that of its own object, or else the nearest above it.

use super::collider::ShapeRole;
use crate::base::math::{Vec2, WorldConvex};
use crate::world::World;
use crate::world::core::flags::ObjectFlags;

impl World {
    /// The slot of the object whose body has the colliders of the object in `slot`.
    #[inline]
    pub(crate) fn owner_of(&self, slot: u32) -> Option<u32> {
        if self.has_body(slot) { Some(slot) } else { self.body_above(slot) }
    }

    /// Visits the keys of the shapes that belong to the body in `slot`, but for those of disabled descendants.
    #[inline]
    pub(crate) fn for_each_owned_shape(&self, slot: u32, mut visit: impl FnMut(u32)) {
        let mut next = Some(slot);
        while let Some(part) = next {
            if part == slot || !self.slots[part].flags.contains(ObjectFlags::DISABLED) {
                self.shapes.keys_of(part).for_each(&mut visit);
            }
            next = self.next_part(slot, part);
        }
    }

    /// Visits the object in `slot`, and those of its descendants that have no body of their own or in between.
    #[inline]
    pub(in crate::world) fn for_each_part(
        &mut self,
        slot: u32,
        mut visit: impl FnMut(&mut Self, u32),
    ) {
        let mut next = Some(slot);
        while let Some(part) = next {
            visit(self, part);
            next = self.next_part(slot, part);
        }
    }

    /// A shape, with its position measured from `origin`. Far from the world's own origin, that keeps the
    /// precision which [`Self::world_shape`] rounds away.
    #[inline]
    pub(crate) fn shape_from(&self, key: u32, origin: Vec2) -> WorldConvex<'_> {
        let slot = self.shapes.id(key).object.slot();
        let position = match self.owner_of(slot).filter(|&owner| owner != slot) {
            Some(owner) => {
                self.slots[owner].position - origin + self.offset_from_ancestor(slot, owner)
            }
            None => self.slots[slot].position - origin,
        };
        self.shapes.shape(key).convex.at(position, self.axes(slot).facing)
    }

    /// Call this once the object in `slot` has another parent, or has gained or lost a body. `old` was its owner.
    pub(in crate::world) fn update_owner(&mut self, slot: u32, old: Option<u32>) {
        let owner = self.owner_of(slot);
        if owner == old {
            return;
        }
        let is_awake =
            owner.is_some_and(|owner| self.slots[owner].flags.contains(ObjectFlags::AWAKE));
        let mut has_colliders = false;
        self.for_each_part(slot, |world, part| {
            world.set_body_above_children(part, owner);
            world.set_flag(part, ObjectFlags::AWAKE, is_awake);
            world.update_shape_lanes(part, true);
            has_colliders |= world.slots[part].flags.contains(ObjectFlags::COLLIDERS);
        });
        let changed =
            [old, owner].into_iter().flatten().filter(|&body| has_colliders && body != slot);
        changed.for_each(|body| self.mark_body_dirty(body));
    }

    /// Call this once an object has gained or lost a collider, or has been enabled or disabled.
    pub(in crate::world) fn mark_owner_dirty(&mut self, slot: u32) {
        self.owner_of(slot).into_iter().for_each(|owner| self.mark_body_dirty(owner));
    }

    /// Call this once the game has moved a child within its parent, which may change the shape of a body.
    pub(in crate::world) fn on_part_moved(&mut self, slot: u32) {
        let Some(owner) = self.owner_of(slot).filter(|&owner| owner != slot) else { return };
        let mut is_solid = false;
        self.for_each_owned_shape(slot, |key| {
            is_solid |= self.shapes.shape(key).def.role != ShapeRole::Sensor
        });
        if is_solid {
            self.mark_body_dirty(owner);
        }
    }

    /// The same for one object's own shapes.
    pub(in crate::world) fn on_shapes_shifted(&mut self, slot: u32) {
        let is_solid = |key| self.shapes.shape(key).def.role != ShapeRole::Sensor;
        if !self.slots[slot].flags.contains(ObjectFlags::DISABLED)
            && self.shapes.keys_of(slot).any(is_solid)
        {
            self.mark_owner_dirty(slot);
        }
    }

    #[inline]
    fn next_part(&self, root: u32, part: u32) -> Option<u32> {
        self.has_relatives(part)
            .then(|| self.next_descendant(root, part, |child| !self.has_body(child)))?
    }
}
