//! The column that every object has: its identity and position.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use bitflags::bitflags;

use super::id::{MAX_OBJECTS, ObjectId};
use crate::base::cloning::clone_in_place;
use crate::base::math::{Rect, Vec2, between};
use crate::world::Pulse;

bitflags! {
    /// What an object has in the other columns, so that a plain one never reads them.
    #[derive(Clone, Copy)]
    pub(in crate::world) struct Has: u16 {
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
pub(in crate::world) struct Place {
    /// `None` in a free slot.
    pub(in crate::world) id: Option<ObjectId>,
    /// In the world, for a child too.
    pub(in crate::world) position: Vec2,
    /// Where step `moved_at` found it. Nothing has to reset this when the object stops.
    previous: Vec2,
    pub(in crate::world) moved_at: u32,
    pub(in crate::world) has: Has,
    /// How many pixels its sprite reaches along either axis, or the greatest value if that is too few.
    pub(in crate::world) reach: u8,
    pub(in crate::world) pulse: Pulse,
}

const _: () = assert!(size_of::<Place>() <= 32);

impl Place {
    const VACANT: Self = Self {
        id: None,
        position: Vec2::ZERO,
        previous: Vec2::ZERO,
        moved_at: 0,
        has: Has::empty(),
        reach: u8::MAX,
        pulse: Pulse::Always,
    };

    #[inline]
    pub(in crate::world) fn move_to(&mut self, position: Vec2, step: u32) {
        self.previous = self.start_of(step);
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
    pub(in crate::world) fn start_of(&self, step: u32) -> Vec2 {
        if self.moved_at == step { self.previous } else { self.position }
    }

    /// Where it is drawn, `alpha` of the way through the present step.
    #[inline]
    pub(in crate::world) fn interpolated(&self, step: u32, alpha: f32) -> Vec2 {
        between(self.start_of(step), self.position, alpha)
    }

    pub(in crate::world) fn set_previous(&mut self, previous: Vec2, step: u32) {
        (self.previous, self.moved_at) = (previous, step);
    }

    pub(in crate::world) fn forget_previous(&mut self) {
        self.previous = self.position;
    }
}

/// Indexed by slot.
#[derive(Default)]
pub(in crate::world) struct Places {
    slots: Vec<Place>,
    /// Reused oldest first, so that objects made together stay together in memory.
    free: VecDeque<u32>,
    pub(in crate::world) made: u64,
}

clone_in_place!(Places { slots, free, made });

impl Places {
    /// The new object's id, or `None` if there are too many.
    pub(in crate::world) fn insert(&mut self, position: Vec2, step: u32) -> Option<ObjectId> {
        let slot = self.free.pop_front().map_or(self.slots.len(), |slot| slot as usize);
        if slot == MAX_OBJECTS {
            return None;
        }
        self.made += 1;
        let id = Some(ObjectId::new(self.made, slot as u32));
        let place = Place { id, position, previous: position, moved_at: step, ..Place::VACANT };
        *crate::base::collections::grown(&mut self.slots, slot, place) = place;
        id
    }

    /// Makes the next insertion give `id`, unless its slot is taken or a later id has been given.
    /// [`Self::find_free_slots`] must follow the last of them.
    pub(in crate::world) fn book(&mut self, id: ObjectId) -> bool {
        let is_free =
            crate::base::collections::grown(&mut self.slots, id.slot() as usize, Place::VACANT)
                .id
                .is_none();
        let booked = is_free && id.serial() > self.made;
        if booked {
            self.made = id.serial() - 1;
            self.free.push_front(id.slot());
        }
        booked
    }

    pub(in crate::world) fn find_free_slots(&mut self) {
        self.free = (0..self.slot_count()).filter(|&slot| self[slot].id.is_none()).collect();
    }

    pub(in crate::world) fn remove(&mut self, slot: u32) {
        (self[slot].id, self[slot].has, self[slot].pulse) = (None, Has::empty(), Pulse::Always);
        self.free.push_back(slot);
    }

    #[inline]
    pub(in crate::world) fn get(&self, id: ObjectId) -> Option<&Place> {
        self.slots.get(id.slot() as usize).filter(|place| place.id == Some(id))
    }

    #[inline]
    pub(in crate::world) fn get_mut(&mut self, id: ObjectId) -> Option<&mut Place> {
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

impl Index<u32> for Places {
    type Output = Place;

    #[inline]
    fn index(&self, slot: u32) -> &Place {
        &self.slots[slot as usize]
    }
}

impl IndexMut<u32> for Places {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut Place {
        &mut self.slots[slot as usize]
    }
}
