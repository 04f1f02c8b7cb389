//! A list of work that objects do in every step, such as behaviours or tweens, sorted by object. The entries of a
//! disabled or dormant object are kept apart, and cost nothing.

use std::mem::swap;
use std::ops::Range;

use smallvec::SmallVec;

use crate::base::cloning::clone_in_place;
use crate::base::collections::{SparseSet, Version};
use crate::world::{HashKey, ObjectId, World};

#[derive(Clone)]
pub(crate) struct UpdateEntry<T> {
    pub(crate) owner: ObjectId,
    /// It orders one owner's entries.
    pub(crate) serial: u64,
    /// `None` while it runs.
    pub(crate) value: Option<T>,
    /// A flag whose meaning is up to the owner of the list.
    pub(crate) flag: bool,
}

impl<T> UpdateEntry<T> {
    fn key(&self) -> (ObjectId, u64) {
        (self.owner, self.serial)
    }
}

/// By their owner's slot, oldest first. Those of a destroyed owner stay until they are next looked at.
type EntriesByOwner<T> = SparseSet<SmallVec<[UpdateEntry<T>; 1]>>;

pub(crate) struct UpdateList<T> {
    /// Sorted. Only [`Self::refresh`] changes its length.
    pub(crate) running: Vec<UpdateEntry<T>>,
    /// Those added since the last refresh.
    added: EntriesByOwner<T>,
    /// Those of disabled and dormant objects.
    inactive: EntriesByOwner<T>,
    /// Those that a refresh is about to merge into `running`.
    starting: Vec<UpdateEntry<T>>,
}

clone_in_place!(UpdateList<T> { running, added, inactive } scratch { starting });

impl<T> Default for UpdateList<T> {
    fn default() -> Self {
        let (running, added, inactive, starting) = Default::default();
        Self { running, added, inactive, starting }
    }
}

impl<T> UpdateList<T> {
    pub(crate) fn add(&mut self, entry: UpdateEntry<T>, world: &World) {
        if world.is_active(entry.owner) {
            push_by_owner(&mut self.added, entry);
        } else if world.slot_of(entry.owner).is_some() {
            push_by_owner(&mut self.inactive, entry);
        }
    }

    pub(crate) fn of_owner(&self, owner: ObjectId) -> impl Iterator<Item = &UpdateEntry<T>> {
        let waiting = [&self.inactive, &self.added].map(|set| set.get(owner.slot()));
        let waiting = waiting.into_iter().flatten().flatten();
        self.running[owner_range(&self.running, owner)]
            .iter()
            .chain(waiting.filter(move |entry| entry.owner == owner))
    }

    pub(crate) fn of_owner_mut(
        &mut self,
        owner: ObjectId,
    ) -> impl Iterator<Item = &mut UpdateEntry<T>> {
        let running = owner_range(&self.running, owner);
        let waiting = [&mut self.inactive, &mut self.added].map(|set| set.get_mut(owner.slot()));
        let waiting = waiting.into_iter().flatten().flatten();
        self.running[running].iter_mut().chain(waiting.filter(move |entry| entry.owner == owner))
    }

    /// In order. Some of their owners may be gone.
    pub(crate) fn all(&self) -> Vec<&UpdateEntry<T>> {
        let waiting = self.added.values().iter().chain(self.inactive.values()).flatten();
        let mut all: Vec<_> = self.running.iter().chain(waiting).collect();
        all.sort_unstable_by_key(|entry| entry.key());
        all
    }

    /// The wrapping sum of `hash` over the entries of the objects that are not scenery.
    pub(crate) fn sum(
        &self,
        world: &World,
        key: HashKey,
        hash: impl Fn(&UpdateEntry<T>) -> Option<u64>,
    ) -> u64 {
        let columns = [self.inactive.by_slot()];
        let of_inactive = world.sum_over_objects(key, &columns, Version::default(), |id| {
            let entries = self.inactive.get(id.slot()).into_iter().flatten();
            entries.filter(|entry| entry.owner == id).filter_map(&hash).fold(0, u64::wrapping_add)
        });
        let counts = |entry: &&UpdateEntry<T>| {
            world.slot_of(entry.owner).is_some() && !world.is_scenery(entry.owner)
        };
        let others = self.running.iter().chain(self.added.values().iter().flatten());
        others.filter(counts).filter_map(&hash).fold(of_inactive, u64::wrapping_add)
    }

    /// Leaves in `running` just the entries that belong to active objects and are `wanted`.
    pub(crate) fn refresh(&mut self, world: &World, wanted: impl Fn(&UpdateEntry<T>) -> bool) {
        while let Some(&slot) = self.added.slots().last() {
            self.starting.extend(self.added.remove(slot).into_iter().flatten());
        }
        self.added.clear();
        if !self.inactive.slots().is_empty() {
            self.starting
                .extend(world.woken().filter_map(|id| self.inactive.remove(id.slot())).flatten());
        }
        self.starting.sort_unstable_by_key(UpdateEntry::key);
        self.merge_starting();
        for entry in
            self.running.extract_if(.., |entry| !(world.is_active(entry.owner) && wanted(entry)))
        {
            if world.slot_of(entry.owner).is_some() && wanted(&entry) {
                push_by_owner(&mut self.inactive, entry);
            }
        }
    }

    /// Merges `starting` into `running` from the back, which needs no second list.
    fn merge_starting(&mut self) {
        let (mut unmerged, blank) = (self.running.len(), || UpdateEntry {
            owner: ObjectId::NONE,
            serial: 0,
            value: None,
            flag: false,
        });
        self.running.resize_with(unmerged + self.starting.len(), blank);
        while let Some(mut last) = self.starting.pop() {
            while unmerged > 0 && self.running[unmerged - 1].key() > last.key() {
                unmerged -= 1;
                self.running.swap(unmerged, unmerged + self.starting.len() + 1);
            }
            swap(&mut self.running[unmerged + self.starting.len()], &mut last);
        }
    }
}

/// The entry's owner must be alive.
fn push_by_owner<T>(set: &mut EntriesByOwner<T>, entry: UpdateEntry<T>) {
    match set.get_mut(entry.owner.slot()) {
        Some(entries) if entries[0].owner == entry.owner => entries.push(entry),
        _ => set.insert(entry.owner.slot(), SmallVec::from_buf([entry])),
    }
}

/// The entries of one owner in a sorted list.
fn owner_range<T>(list: &[UpdateEntry<T>], owner: ObjectId) -> Range<usize> {
    list.partition_point(|entry| entry.owner < owner)
        ..list.partition_point(|entry| entry.owner <= owner)
}
