//! Objects' colliders, and their entries in the index.

use super::places::Has;
use super::sparse::SparseSet;
use super::{Collider, ColliderId, List, ObjectId, PlacedShape, World};
use crate::math::{Rect, Vec2, grown};
use crate::quadtree::Lane;

const NONE: u32 = u32::MAX;
/// A collider that has not moved for this many steps goes to the resting lane. Each step looks at
/// this share of the awake ones, so it takes up to twice as long.
const REST_AFTER: u32 = 32;

/// What moving a collider touches.
#[derive(Clone, Copy)]
struct Entry {
    /// The bounds around the object's position.
    extent: Rect,
    /// The key of the object's next collider.
    next: u32,
    awake: bool,
}

impl Entry {
    fn lane(&self) -> Lane {
        if self.awake { Lane::AwakeColliders } else { Lane::RestingColliders }
    }
}

/// Colliders by key, which is also their key in the index. An object's are chained, newest first.
#[derive(Clone, Default)]
pub(crate) struct Colliders {
    entries: Vec<Entry>,
    /// [`ObjectId::NOBODY`] owns the free keys.
    ids: Vec<ColliderId>,
    shapes: Vec<Collider>,
    free: Vec<u32>,
    /// By slot: the key of the object's newest collider.
    first: Vec<u32>,
    /// Counts the changes to the resting lane, so that what is known of it can be kept.
    pub(crate) resting_revision: u64,
    /// The awake keys, and where each stands among them.
    awake: SparseSet<()>,
    /// How far through `awake` the search for still colliders has come.
    cursor: usize,
}

impl Colliders {
    #[inline]
    pub(crate) fn id(&self, key: u32) -> ColliderId {
        self.ids[key as usize]
    }

    fn keys_of(&self, slot: u32) -> impl Iterator<Item = u32> {
        let key = |key: u32| (key != NONE).then_some(key);
        let first = self.first.get(slot as usize).copied().and_then(key);
        std::iter::successors(first, move |&before| key(self.entries[before as usize].next))
    }
}

impl World {
    pub(crate) fn add_collider(&mut self, id: ObjectId, collider: &Collider) -> Option<ColliderId> {
        let old_lane = self.places.get(id)?.has.lane();
        let added = self.attach_collider(id, collider)?;
        if old_lane == Some(Lane::Bare) {
            self.change_lane(id.slot(), old_lane);
        }
        Some(added)
    }

    /// Gives a living object a collider, leaving the object's own entry to the caller.
    pub(super) fn attach_collider(
        &mut self,
        object: ObjectId,
        collider: &Collider,
    ) -> Option<ColliderId> {
        if let Some(fault) = collider.fault() {
            self.refuse(object, format_args!("{collider:?}: {fault}"));
            return None;
        }
        let slot = object.slot();
        let extent = collider.placed(self.axes(slot), Vec2::ZERO).bounds();
        let all = &mut self.colliders;
        let index = all.keys_of(slot).next().map_or(0, |newest| all.id(newest).index + 1);
        let id = ColliderId { object, index };
        let key = all.free.pop().unwrap_or(all.entries.len() as u32);
        let next = std::mem::replace(grown(&mut all.first, slot as usize, NONE), key);
        let entry = Entry { extent, next, awake: false };
        *grown(&mut all.entries, key as usize, entry) = entry;
        *grown(&mut all.ids, key as usize, id) = id;
        *grown(&mut all.shapes, key as usize, collider.clone()) = collider.clone();
        all.resting_revision += 1;
        self.places[slot].has |= Has::COLLIDERS;
        self.index.put(entry.lane(), key, extent.translated(self.places[slot].position));
        Some(id)
    }

    pub(crate) fn colliders_of(&self, id: ObjectId) -> List<ColliderId> {
        let keys = self.slot_of(id).into_iter().flat_map(|slot| self.colliders.keys_of(slot));
        List::sorted(keys.map(|key| self.colliders.id(key)).collect())
    }

    /// The shape under `key`, `alpha` of the way through the present step, unless the key is free.
    pub(crate) fn collider_shape(&self, key: u32, alpha: f32) -> Option<PlacedShape> {
        let slot = self.slot_of(self.colliders.id(key).object)?;
        let axes = self
            .turns
            .get(slot)
            .map_or(self.axes(slot), |turn| turn.interpolated(self.step, alpha));
        Some(
            self.colliders.shapes[key as usize]
                .placed(axes, self.places[slot].interpolated(self.step, alpha)),
        )
    }

    /// Every collider's key and bounds, worked out without the index.
    pub(crate) fn collider_bounds(&self) -> impl Iterator<Item = (u32, Rect)> {
        let all = self.colliders.ids.iter().zip(&self.colliders.entries).zip(0..);
        all.filter_map(|((id, entry), key)| {
            Some((key, entry.extent.translated(self.position(id.object)?)))
        })
    }

    pub(super) fn drop_colliders(&mut self, slot: u32) {
        self.for_each_collider(slot, |world, key| {
            let all = &mut world.colliders;
            world.index.remove(all.entries[key as usize].lane(), key);
            all.resting_revision += u64::from(all.awake.remove(key).is_none());
            all.ids[key as usize].object = ObjectId::NOBODY;
            all.free.push(key);
        });
        self.colliders.first[slot as usize] = NONE;
    }

    pub(super) fn move_colliders(&mut self, slot: u32, position: Vec2) {
        self.for_each_collider(slot, |world, key| {
            let entry = world.colliders.entries[key as usize];
            if !entry.awake {
                world.set_awake(key, true);
            }
            world.index.put(Lane::AwakeColliders, key, entry.extent.translated(position));
        });
    }

    pub(super) fn turn_colliders(&mut self, slot: u32) {
        let (axes, position) = (self.axes(slot), self.places[slot].position);
        self.for_each_collider(slot, |world, key| {
            let all = &mut world.colliders;
            all.entries[key as usize].extent =
                all.shapes[key as usize].placed(axes, Vec2::ZERO).bounds();
        });
        self.places[slot].move_to(position, self.step);
        self.move_colliders(slot, position);
    }

    /// Puts an object's colliders in the index, in the lanes that they have.
    pub(super) fn index_colliders(&mut self, slot: u32) {
        self.for_each_collider(slot, |world, key| {
            let entry = world.colliders.entries[key as usize];
            world.index.put(
                entry.lane(),
                key,
                entry.extent.translated(world.places[slot].position),
            );
        });
    }

    /// Looks at a share of the awake colliders, and rests those that have stopped.
    pub(super) fn rest_still_colliders(&mut self) {
        for _ in 0..self.colliders.awake.slots().len().div_ceil(REST_AFTER as usize) {
            let all = &mut self.colliders;
            all.cursor = all
                .cursor
                .min(all.awake.slots().len())
                .checked_sub(1)
                .unwrap_or(all.awake.slots().len() - 1);
            let key = all.awake.slots()[all.cursor];
            let (place, extent) =
                (&self.places[all.id(key).object.slot()], all.entries[key as usize].extent);
            if self.step.wrapping_sub(place.moved_at) > REST_AFTER {
                self.index.put(Lane::RestingColliders, key, extent.translated(place.position));
                self.set_awake(key, false);
            }
        }
    }

    /// Takes a collider out of its lane, for the caller to put in the other.
    #[cold]
    fn set_awake(&mut self, key: u32, awake: bool) {
        let all = &mut self.colliders;
        self.index.remove(all.entries[key as usize].lane(), key);
        all.entries[key as usize].awake = awake;
        all.resting_revision += 1;
        match awake {
            true => all.awake.insert(key, ()),
            false => _ = all.awake.remove(key),
        }
    }

    #[inline]
    fn for_each_collider(&mut self, slot: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut key = self.colliders.first.get(slot as usize).copied().unwrap_or(NONE);
        while key != NONE {
            visit(self, key);
            key = self.colliders.entries[key as usize].next;
        }
    }
}
