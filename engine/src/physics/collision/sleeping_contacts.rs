//! Contacts between two resting shapes. They cost nothing until one of the shapes is marked dirty.

use std::collections::{BTreeMap, BTreeSet};

use super::contacts::Contact;

#[derive(Clone, Default)]
pub(super) struct SleepingContacts {
    pub(super) by_keys: BTreeMap<[u32; 2], Contact>,
    /// The same keys, swapped, so that a contact can be found by its second shape.
    reversed: BTreeSet<[u32; 2]>,
}

impl SleepingContacts {
    pub(super) fn insert(&mut self, contact: Contact) {
        let [a, b] = contact.keys;
        self.by_keys.insert([a, b], contact);
        self.reversed.insert([b, a]);
    }

    /// Takes out one of the contacts of a shape.
    pub(super) fn pop(&mut self, key: u32) -> Option<Contact> {
        let of_key = [key, 0]..=[key, u32::MAX];
        let first = self.by_keys.range(of_key.clone()).next().map(|(&keys, _)| keys);
        let [a, b] = first.or_else(|| self.reversed.range(of_key).next().map(|&[b, a]| [a, b]))?;
        self.reversed.remove(&[b, a]);
        self.by_keys.remove(&[a, b])
    }
}
