//! What objects have to do in every step, in the order of those objects. What belongs to one that is
//! disabled or dormant is set aside, and costs nothing.

use std::mem::swap;
use std::ops::Range;

use smallvec::SmallVec;

use crate::base::cloning::clone_in_place;
use crate::base::collections::SparseSet;
use crate::world::{ObjectId, World};

#[derive(Clone)]
pub(crate) struct Entry<T> {
    pub(crate) owner: ObjectId,
    /// It orders one owner's entries.
    pub(crate) number: u64,
    /// `None` while it runs.
    pub(crate) value: Option<T>,
    /// For the user of the rota.
    pub(crate) mark: bool,
}

impl<T> Entry<T> {
    fn key(&self) -> (ObjectId, u64) {
        (self.owner, self.number)
    }
}

pub(crate) struct Rota<T> {
    /// Sorted. Only [`Self::refresh`] changes its length.
    pub(crate) running: Vec<Entry<T>>,
    /// Those added since, also sorted.
    added: Vec<Entry<T>>,
    /// By slot.
    aside: SparseSet<SmallVec<[Entry<T>; 1]>>,
}

clone_in_place!(Rota<T> { running, added, aside });

impl<T> Default for Rota<T> {
    fn default() -> Self {
        Self { running: Vec::new(), added: Vec::new(), aside: SparseSet::default() }
    }
}

impl<T> Rota<T> {
    pub(crate) fn add(&mut self, entry: Entry<T>, world: &World) {
        if world.is_lively(entry.owner) {
            self.added.insert(self.added.partition_point(|other| other.key() < entry.key()), entry);
        } else if world.slot_of(entry.owner).is_some() {
            set_aside(&mut self.aside, entry);
        }
    }

    pub(crate) fn of(&self, owner: ObjectId) -> impl Iterator<Item = &Entry<T>> {
        let aside = self
            .aside
            .get(owner.slot())
            .into_iter()
            .flatten()
            .filter(move |entry| entry.owner == owner);
        let [running, added] = [&self.running, &self.added].map(|list| &list[span(list, owner)]);
        running.iter().chain(aside).chain(added)
    }

    pub(crate) fn of_mut(&mut self, owner: ObjectId) -> impl Iterator<Item = &mut Entry<T>> {
        let aside = self
            .aside
            .get_mut(owner.slot())
            .into_iter()
            .flatten()
            .filter(move |entry| entry.owner == owner);
        let (running, added) = (span(&self.running, owner), span(&self.added, owner));
        self.running[running].iter_mut().chain(aside).chain(&mut self.added[added])
    }

    /// In order. Some of their owners may be gone.
    pub(crate) fn all(&self) -> Vec<&Entry<T>> {
        let aside = self.aside.slots().iter().flat_map(|&slot| &self.aside[slot]);
        let mut all: Vec<_> = self.running.iter().chain(&self.added).chain(aside).collect();
        all.sort_unstable_by_key(|entry| entry.key());
        all
    }

    /// Leaves running what belongs to lively objects and is `wanted`.
    pub(crate) fn refresh(&mut self, world: &World, wanted: impl Fn(&Entry<T>) -> bool) {
        if !self.aside.slots().is_empty() {
            self.added
                .extend(world.roused().filter_map(|id| self.aside.remove(id.slot())).flatten());
            self.added.sort_unstable_by_key(Entry::key);
        }
        self.merge();
        for entry in
            self.running.extract_if(.., |entry| !(world.is_lively(entry.owner) && wanted(entry)))
        {
            if world.slot_of(entry.owner).is_some() && wanted(&entry) {
                set_aside(&mut self.aside, entry);
            }
        }
    }

    /// From the back, which needs no second list.
    fn merge(&mut self) {
        let (mut own, blank) = (self.running.len(), || Entry {
            owner: ObjectId::NOBODY,
            number: 0,
            value: None,
            mark: false,
        });
        self.running.resize_with(own + self.added.len(), blank);
        while let Some(mut last) = self.added.pop() {
            while own > 0 && self.running[own - 1].key() > last.key() {
                own -= 1;
                self.running.swap(own, own + self.added.len() + 1);
            }
            swap(&mut self.running[own + self.added.len()], &mut last);
        }
    }
}

fn set_aside<T>(aside: &mut SparseSet<SmallVec<[Entry<T>; 1]>>, entry: Entry<T>) {
    match aside.get_mut(entry.owner.slot()) {
        Some(entries) => entries.push(entry),
        None => aside.insert(entry.owner.slot(), SmallVec::from_buf([entry])),
    }
}

/// The entries of one owner in a sorted list.
fn span<T>(list: &[Entry<T>], owner: ObjectId) -> Range<usize> {
    list.partition_point(|entry| entry.owner < owner)
        ..list.partition_point(|entry| entry.owner <= owner)
}
