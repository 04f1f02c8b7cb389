//! A list of work that objects do in every step, such as behaviours or tweens, sorted by object. The entries of a
//! disabled or dormant object are kept apart, and cost nothing.

use std::mem::swap;
use std::ops::Range;

use smallvec::SmallVec;

use crate::base::cloning::clone_in_place;
use crate::base::collections::SparseSet;
use crate::world::{ObjectId, World};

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

pub(crate) struct UpdateList<T> {
    /// Sorted. Only [`Self::refresh`] changes its length.
    pub(crate) running: Vec<UpdateEntry<T>>,
    /// Those added since the last refresh, also sorted.
    added: Vec<UpdateEntry<T>>,
    /// Those of disabled and dormant objects, by slot.
    inactive: SparseSet<SmallVec<[UpdateEntry<T>; 1]>>,
}

clone_in_place!(UpdateList<T> { running, added, inactive });

impl<T> Default for UpdateList<T> {
    fn default() -> Self {
        Self { running: Vec::new(), added: Vec::new(), inactive: SparseSet::default() }
    }
}

impl<T> UpdateList<T> {
    pub(crate) fn add(&mut self, entry: UpdateEntry<T>, world: &World) {
        if world.is_active(entry.owner) {
            self.added.insert(self.added.partition_point(|other| other.key() < entry.key()), entry);
        } else if world.slot_of(entry.owner).is_some() {
            push_inactive(&mut self.inactive, entry);
        }
    }

    pub(crate) fn of_owner(&self, owner: ObjectId) -> impl Iterator<Item = &UpdateEntry<T>> {
        let inactive = self
            .inactive
            .get(owner.slot())
            .into_iter()
            .flatten()
            .filter(move |entry| entry.owner == owner);
        let [running, added] =
            [&self.running, &self.added].map(|list| &list[owner_range(list, owner)]);
        running.iter().chain(inactive).chain(added)
    }

    pub(crate) fn of_owner_mut(
        &mut self,
        owner: ObjectId,
    ) -> impl Iterator<Item = &mut UpdateEntry<T>> {
        let inactive = self
            .inactive
            .get_mut(owner.slot())
            .into_iter()
            .flatten()
            .filter(move |entry| entry.owner == owner);
        let (running, added) = (owner_range(&self.running, owner), owner_range(&self.added, owner));
        self.running[running].iter_mut().chain(inactive).chain(&mut self.added[added])
    }

    /// In order. Some of their owners may be gone.
    pub(crate) fn all(&self) -> Vec<&UpdateEntry<T>> {
        let inactive = self.inactive.slots().iter().flat_map(|&slot| &self.inactive[slot]);
        let mut all: Vec<_> = self.running.iter().chain(&self.added).chain(inactive).collect();
        all.sort_unstable_by_key(|entry| entry.key());
        all
    }

    /// Leaves in `running` just the entries that belong to active objects and are `wanted`.
    pub(crate) fn refresh(&mut self, world: &World, wanted: impl Fn(&UpdateEntry<T>) -> bool) {
        if !self.inactive.slots().is_empty() {
            self.added
                .extend(world.woken().filter_map(|id| self.inactive.remove(id.slot())).flatten());
            self.added.sort_unstable_by_key(UpdateEntry::key);
        }
        self.merge_added();
        for entry in
            self.running.extract_if(.., |entry| !(world.is_active(entry.owner) && wanted(entry)))
        {
            if world.slot_of(entry.owner).is_some() && wanted(&entry) {
                push_inactive(&mut self.inactive, entry);
            }
        }
    }

    /// Merges `added` into `running` from the back, which needs no second list.
    fn merge_added(&mut self) {
        let (mut unmerged, blank) = (self.running.len(), || UpdateEntry {
            owner: ObjectId::NONE,
            serial: 0,
            value: None,
            flag: false,
        });
        self.running.resize_with(unmerged + self.added.len(), blank);
        while let Some(mut last) = self.added.pop() {
            while unmerged > 0 && self.running[unmerged - 1].key() > last.key() {
                unmerged -= 1;
                self.running.swap(unmerged, unmerged + self.added.len() + 1);
            }
            swap(&mut self.running[unmerged + self.added.len()], &mut last);
        }
    }
}

fn push_inactive<T>(
    inactive: &mut SparseSet<SmallVec<[UpdateEntry<T>; 1]>>,
    entry: UpdateEntry<T>,
) {
    match inactive.get_mut(entry.owner.slot()) {
        Some(entries) => entries.push(entry),
        None => inactive.insert(entry.owner.slot(), SmallVec::from_buf([entry])),
    }
}

/// The entries of one owner in a sorted list.
fn owner_range<T>(list: &[UpdateEntry<T>], owner: ObjectId) -> Range<usize> {
    list.partition_point(|entry| entry.owner < owner)
        ..list.partition_point(|entry| entry.owner <= owner)
}
