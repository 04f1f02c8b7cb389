//! The column that every object has: its identity and position.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use bitflags::bitflags;

use super::id::{MAX_OBJECTS, ObjectId};
use crate::base::cloning::clone_in_place;
use crate::base::math::{Rect, Vec2, lerp_exact};
use crate::world::UpdateState;

bitflags! {
    /// What an object has in the other columns, so that a plain one never reads them.
    #[derive(Clone, Copy)]
    pub(in crate::world) struct ObjectFlags: u16 {
        const SPRITE = 1;
        const COLLIDERS = 1 << 1;
        const COMPONENTS = 1 << 2;
        /// A rotation or a scale.
        const TURN = 1 << 3;
        /// A parent or children, now or once.
        const LINK = 1 << 4;
        /// Its entry in the index covers every rotation, so that turning it costs no upkeep.
        const ROUND_ENTRY = 1 << 5;
        /// It has had its one warning about a bad value.
        const WARNED = 1 << 6;
        /// The prepare stage has a copy of where it is, and must hear of the next change.
        const WATCHED = 1 << 7;
        const DISABLED = 1 << 8;
        const BODY = 1 << 9;
        /// Its body is dynamic and awake.
        const AWAKE = 1 << 10;
        /// It is in the list of bodies that physics must look at again.
        const DISTURBED = 1 << 11;
        const SCENERY = 1 << 12;
        /// Its sprite is on a parallax layer.
        const PARALLAX = 1 << 13;
        /// A tilemap, a light or an emitter, which are indexed along with its own entry.
        const ATTACHED = 1 << 14;
        /// Nothing but its position has changed since the prepare stage last read its sprite.
        const SAME_LOOK = 1 << 15;
    }
}

/// All that moving a plain object touches, in half a cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(in crate::world) struct Slot {
    /// `None` in a free slot.
    pub(in crate::world) id: Option<ObjectId>,
    /// In the world, for a child too.
    pub(in crate::world) position: Vec2,
    /// Where step `moved_at` found it. Nothing has to reset this when the object stops.
    previous: Vec2,
    pub(in crate::world) moved_at: u32,
    pub(in crate::world) flags: ObjectFlags,
    /// How many pixels its sprite reaches along either axis, or the greatest value if that is too few.
    pub(in crate::world) reach: u8,
    pub(in crate::world) update_state: UpdateState,
}

const _: () = assert!(size_of::<Slot>() <= 32);

impl Slot {
    const VACANT: Self = Self {
        id: None,
        position: Vec2::ZERO,
        previous: Vec2::ZERO,
        moved_at: 0,
        flags: ObjectFlags::empty(),
        reach: u8::MAX,
        update_state: UpdateState::Always,
    };

    #[inline]
    pub(in crate::world) fn move_to(&mut self, position: Vec2, step: u32) {
        self.previous = self.position_at_start(step);
        self.position = position;
        self.moved_at = step;
    }

    /// Whether its sprite can touch `area`, as far as can be told without reading that.
    #[inline]
    pub(in crate::world) fn may_reach(&self, area: Rect) -> bool {
        (self.reach == u8::MAX)
            | Rect::default().expanded(self.reach.into()).translated(self.position).touches(area)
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

    pub(in crate::world) fn set_previous(&mut self, previous: Vec2, step: u32) {
        (self.previous, self.moved_at) = (previous, step);
    }

    pub(in crate::world) fn reset_interpolation(&mut self) {
        self.previous = self.position;
    }
}

/// Indexed by slot.
#[derive(Default)]
pub(in crate::world) struct Slots {
    slots: Vec<Slot>,
    /// Reused oldest first, so that objects made together stay together in memory.
    free: VecDeque<u32>,
    pub(in crate::world) last_serial: u64,
}

clone_in_place!(Slots { slots, free, last_serial });

impl Slots {
    /// The new object's id, or `None` if there are too many.
    pub(in crate::world) fn insert(&mut self, position: Vec2, step: u32) -> Option<ObjectId> {
        let slot = self.free.pop_front().map_or(self.slots.len(), |slot| slot as usize);
        if slot == MAX_OBJECTS {
            return None;
        }
        self.last_serial += 1;
        let id = Some(ObjectId::new(self.last_serial, slot as u32));
        let place = Slot { id, position, previous: position, moved_at: step, ..Slot::VACANT };
        *crate::base::collections::get_or_grow(&mut self.slots, slot, place) = place;
        id
    }

    /// Makes the next insertion give `id`, unless its slot is taken or a later id has been given.
    /// [`Self::find_free_slots`] must follow the last of them.
    pub(in crate::world) fn reserve(&mut self, id: ObjectId) -> bool {
        let is_free = crate::base::collections::get_or_grow(
            &mut self.slots,
            id.slot() as usize,
            Slot::VACANT,
        )
        .id
        .is_none();
        let booked = is_free && id.serial() > self.last_serial;
        if booked {
            self.last_serial = id.serial() - 1;
            self.free.push_front(id.slot());
        }
        booked
    }

    pub(in crate::world) fn rebuild_free_list(&mut self) {
        self.free = (0..self.slot_count()).filter(|&slot| self[slot].id.is_none()).collect();
    }

    pub(in crate::world) fn remove(&mut self, slot: u32) {
        (self[slot].id, self[slot].flags, self[slot].update_state) =
            (None, ObjectFlags::empty(), UpdateState::Always);
        self.free.push_back(slot);
    }

    #[inline]
    pub(in crate::world) fn get(&self, id: ObjectId) -> Option<&Slot> {
        self.slots.get(id.slot() as usize).filter(|place| place.id == Some(id))
    }

    #[inline]
    pub(in crate::world) fn get_mut(&mut self, id: ObjectId) -> Option<&mut Slot> {
        self.slots.get_mut(id.slot() as usize).filter(|place| place.id == Some(id))
    }

    pub(in crate::world) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// One more than the highest slot ever used.
    pub(in crate::world) fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// The living objects, by slot.
    pub(in crate::world) fn ids(&self) -> impl Iterator<Item = ObjectId> {
        self.slots.iter().filter_map(|place| place.id)
    }
}

impl Index<u32> for Slots {
    type Output = Slot;

    #[inline]
    fn index(&self, slot: u32) -> &Slot {
        &self.slots[slot as usize]
    }
}

impl IndexMut<u32> for Slots {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut Slot {
        &mut self.slots[slot as usize]
    }
}

impl crate::world::World {
    #[inline]
    pub(in crate::world) fn set_flag(&mut self, slot: u32, flag: ObjectFlags, on: bool) {
        self.slots[slot].flags.set(flag, on);
    }
}
