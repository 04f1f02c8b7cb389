//! Contacts between two resting shapes. They cost nothing until one of the shapes is marked dirty.

use super::contacts::Contact;
use crate::base::cloning::clone_in_place;
use crate::base::collections::PagedMap;

#[derive(Default)]
pub(super) struct SleepingContacts {
    pub(super) by_keys: PagedMap<[u32; 2], Contact>,
    /// The same keys, swapped, so that a contact can be found by its second shape.
    reversed: PagedMap<[u32; 2], ()>,
}

clone_in_place!(SleepingContacts { by_keys, reversed });

impl SleepingContacts {
    pub(super) fn insert(&mut self, contact: Contact) {
        let [a, b] = contact.keys;
        self.by_keys.insert([a, b], contact);
        self.reversed.insert([b, a], ());
    }

    /// Takes out one of the contacts of a shape.
    pub(super) fn pop(&mut self, key: u32) -> Option<Contact> {
        let [a, b] = first_of(&self.by_keys, key)
            .or_else(|| first_of(&self.reversed, key).map(|[b, a]| [a, b]))?;
        self.reversed.remove(&[b, a]);
        self.by_keys.remove(&[a, b])
    }
}

/// The first pair that begins with `key`.
fn first_of<V: Clone>(map: &PagedMap<[u32; 2], V>, key: u32) -> Option<[u32; 2]> {
    map.iter_from(&[key, 0]).next().map(|(&keys, _)| keys).filter(|keys| keys[0] == key)
}
