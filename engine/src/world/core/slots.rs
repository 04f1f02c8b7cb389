//! The column that every object has: its id, position and flags.

use std::collections::VecDeque;
use std::ops::Index;

use super::activity::UpdateState;
use super::changes::{ChangeKind, ChangeLog, is_at_rest};
use super::flags::ObjectFlags;
use super::id::{MAX_OBJECTS, ObjectId};
use crate::base::cloning::clone_in_place;
use crate::base::collections::{Column, Versioned};
use crate::base::math::{Rect, Vec2, lerp_exact};
use crate::world::World;

/// Everything that moving a plain object touches, in half a cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(in crate::world) struct Slot {
    /// `None` in a free slot.
    pub(in crate::world) id: Option<ObjectId>,
    /// In world coordinates, even for a child.
    pub(in crate::world) position: Vec2,
    /// The position at the start of step `moved_at`. It is ignored in later steps, so nothing has
    /// to reset it when the object stops.
    previous: Vec2,
    /// The last step in which it moved.
    pub(in crate::world) moved_at: u32,
    pub(in crate::world) flags: ObjectFlags,
}

const _: () = assert!(size_of::<Slot>() <= 32);

impl Slot {
    const VACANT: Self = Self {
        id: None,
        position: Vec2::ZERO,
        previous: Vec2::ZERO,
        moved_at: 0,
        flags: ObjectFlags::REACH,
    };

    /// How many pixels its sprite extends from its position along either axis. `u8::MAX` means
    /// that many or more.
    #[inline]
    pub(super) fn reach(&self) -> u8 {
        self.flags.field(ObjectFlags::REACH)
    }

    /// Whether its sprite might touch `area`. This avoids the cache miss of reading the sprite.
    #[inline]
    pub(super) fn may_reach(&self, area: Rect) -> bool {
        let reach = self.reach();
        (reach == u8::MAX)
            | Rect::default().expanded(reach.into()).translated(self.position).touches(area)
    }

    #[inline]
    pub(super) fn update_state(&self) -> UpdateState {
        match self.flags.field(ObjectFlags::UPDATE_STATE) {
            0 => UpdateState::Always,
            1 => UpdateState::Near,
            2 => UpdateState::FarDue,
            3 => UpdateState::FarWaiting,
            _ => UpdateState::Dormant,
        }
    }

    /// Whether it is enabled and not dormant.
    #[inline]
    pub(super) fn is_active(&self) -> bool {
        !self.flags.intersects(ObjectFlags::DORMANT.union(ObjectFlags::DISABLED))
    }

    /// Whether its next move will be recorded in the change log.
    #[inline(always)]
    pub(in crate::world) fn is_at_rest(&self, step: u32) -> bool {
        is_at_rest(self.moved_at, step)
    }

    /// Where it was when the present step, `step`, began.
    #[inline]
    pub(in crate::world) fn position_at_start(&self, step: u32) -> Vec2 {
        if self.moved_at == step { self.previous } else { self.position }
    }

    /// Where it is drawn, `alpha` of the way through the present step.
    #[inline]
    pub(in crate::world) fn interpolated(&self, step: u32, alpha: f32) -> Vec2 {
        lerp_exact(self.position_at_start(step), self.position, alpha)
    }
}

/// Every object's [`Slot`]. It never hands out `&mut Slot`, so no change can bypass the log.
#[derive(Default)]
pub(in crate::world) struct Slots {
    slots: Column<Slot>,
    /// A slot is marked here only when an object comes or goes, or becomes scenery.
    identities: Column<()>,
    /// Reused oldest first, so that objects made together stay together in memory.
    free: VecDeque<u32>,
    /// The serial number of the newest object.
    pub(super) last_serial: u64,
}

clone_in_place!(Slots { slots, identities, free, last_serial });

impl Slots {
    #[inline]
    pub(in crate::world) fn get(&self, id: ObjectId) -> Option<&Slot> {
        self.slots.get(id.slot() as usize).filter(|object| object.id == Some(id))
    }

    /// How many objects are alive.
    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// One more than the highest slot ever used.
    pub(super) fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// The living objects, in slot order.
    pub(super) fn ids(&self) -> impl Iterator<Item = ObjectId> {
        self.slots.iter().filter_map(|object| object.id)
    }

    /// Returns the new object's id, or `None` if there are too many objects.
    pub(super) fn insert(
        &mut self,
        position: Vec2,
        step: u32,
        log: &mut ChangeLog,
    ) -> Option<ObjectId> {
        let slot = self.free.pop_front().map_or(self.slots.len(), |slot| slot as usize);
        if slot == MAX_OBJECTS {
            return None;
        }
        self.last_serial += 1;
        let id = Some(ObjectId::new(self.last_serial, slot as u32));
        let object = Slot { id, position, previous: position, moved_at: step, ..Slot::VACANT };
        *self.slots.get_or_grow(slot, object) = object;
        self.mark_identity(slot as u32);
        log.record(slot as u32, ChangeKind::Appearance);
        id
    }

    pub(super) fn remove(&mut self, slot: u32, log: &mut ChangeLog) {
        let object = &mut self.slots[slot as usize];
        (object.id, object.flags) = (None, Slot::VACANT.flags);
        self.free.push_back(slot);
        self.mark_identity(slot);
        log.record(slot, ChangeKind::Appearance);
    }

    #[inline]
    pub(super) fn mark_identity(&mut self, slot: u32) {
        self.identities.get_or_grow(slot as usize, ());
    }

    /// Its pages change with which objects they hold.
    pub(super) fn identities(&self) -> &dyn Versioned {
        &self.identities
    }

    /// Its pages change with their objects' positions and flags.
    pub(super) fn by_slot(&self) -> &dyn Versioned {
        &self.slots
    }

    /// Makes the next insertion give `id`. Returns false if its slot is taken or a later id has
    /// been given. Call [`Self::rebuild_free_list`] after the last such insertion.
    pub(super) fn reserve(&mut self, id: ObjectId) -> bool {
        let is_free = self.slots.get_or_grow(id.slot() as usize, Slot::VACANT).id.is_none();
        let reserved = is_free && id.serial() > self.last_serial;
        if reserved {
            self.last_serial = id.serial() - 1;
            self.free.push_front(id.slot());
        }
        reserved
    }

    pub(super) fn rebuild_free_list(&mut self) {
        self.free = (0..self.slot_count()).filter(|&slot| self[slot].id.is_none()).collect();
    }

    /// The free slots, in the order in which they will be used.
    pub(super) fn free_list(&self) -> Vec<u32> {
        self.free.iter().copied().collect()
    }

    /// Call this instead of [`Self::rebuild_free_list`], with every slot below the count that has no object.
    pub(super) fn set_free_list(&mut self, free: Vec<u32>, slot_count: usize) {
        self.slots.resize(slot_count, Slot::VACANT);
        self.free = free.into();
    }

    /// Sets when an object of a world that has never been drawn last moved, and from where.
    pub(super) fn restore_motion(&mut self, slot: u32, moved_at: u32, from: Vec2) {
        let object = &mut self.slots[slot as usize];
        (object.moved_at, object.previous) = (moved_at, from);
    }

    /// Sets where the last object of a slot was destroyed, unless the slot has been used again.
    pub(in crate::world) fn restore_last_position(&mut self, slot: u32, position: Vec2) {
        let object = &mut self.slots[slot as usize];
        if object.id.is_none() {
            object.position = position;
        }
    }

    #[inline(always)]
    pub(super) fn move_to(&mut self, slot: u32, position: Vec2, step: u32, log: &mut ChangeLog) {
        let object = &mut self.slots[slot as usize];
        let was_at_rest = object.is_at_rest(step);
        object.previous = object.position_at_start(step);
        (object.position, object.moved_at) = (position, step);
        if was_at_rest {
            log.record_rare(slot, ChangeKind::Position);
        }
    }

    /// Makes the object be drawn as if it had come from `previous` in this step.
    pub(super) fn set_previous(
        &mut self,
        slot: u32,
        previous: Vec2,
        step: u32,
        log: &mut ChangeLog,
    ) {
        self.move_to(slot, self[slot].position, step, log);
        self.slots[slot as usize].previous = previous;
    }

    /// This needs no record: it affects only an object that has moved in this step.
    pub(super) fn reset_interpolation(&mut self, slot: u32) {
        let object = &mut self.slots[slot as usize];
        object.previous = object.position;
    }

    #[inline]
    pub(super) fn set_reach(&mut self, slot: u32, reach: u8) {
        self.slots[slot as usize].flags.set_field(ObjectFlags::REACH, reach);
    }

    #[inline]
    pub(super) fn set_update_state(&mut self, slot: u32, state: UpdateState) {
        self.slots[slot as usize].flags.set_field(ObjectFlags::UPDATE_STATE, state as u8);
    }
}

impl Index<u32> for Slots {
    type Output = Slot;

    #[inline]
    fn index(&self, slot: u32) -> &Slot {
        &self.slots[slot as usize]
    }
}

impl World {
    /// Sets or clears one or more flags.
    #[inline]
    pub(in crate::world) fn set_flag(&mut self, slot: u32, flag: ObjectFlags, on: bool) {
        self.slots.slots[slot as usize].flags.set(flag, on);
        if flag.intersects(ObjectFlags::TRACKED) {
            self.changes.record(slot, ChangeKind::Appearance);
        }
    }
}
