//! Contacts as a save holds them.

use serde::{Deserialize, Serialize};

use super::{Contact, ContactEvent, ContactEvents, ContactResponse, ContactSet};
use crate::base::math::{Manifold, Vec2};
use crate::world::World;

/// Each list of contacts is sorted by keys.
#[derive(Serialize, Deserialize)]
pub(in crate::physics) struct ContactsResume {
    active: Vec<StoredContact>,
    sleeping: Vec<StoredContact>,
    unconfirmed: Vec<ContactEvent>,
}

/// The keys, the origin, the fraction, the manifold, the forces, the load, the response, and whether the shapes touch.
#[derive(Serialize, Deserialize)]
struct StoredContact([u32; 2], Vec2, f32, Manifold, [Vec2; 2], f32, ContactResponse, bool);

impl StoredContact {
    fn capture(contact: &Contact) -> Self {
        let Contact {
            keys,
            origin,
            fraction,
            manifold,
            forces,
            load,
            response,
            touching,
            // Each step works these out before it reads them.
            centers: _,
            total_impulse: _,
            solver_indices: _,
            dynamic: _,
            friction: _,
            restitution: _,
        } = *contact;
        Self(keys, origin, fraction, manifold, forces, load, response, touching)
    }

    fn restore(&self) -> Contact {
        let Self(keys, origin, fraction, manifold, forces, load, response, touching) = *self;
        Contact {
            fraction,
            forces,
            load,
            ..Contact::unsolved(keys, origin, manifold, response, touching)
        }
    }
}

impl ContactsResume {
    pub(in crate::physics) fn capture(contacts: &ContactSet, events: &ContactEvents) -> Self {
        let ContactSet {
            active,
            sleeping,
            // These hold nothing between steps.
            found: _,
            runs: _,
            lone: _,
            begun: _,
            sorter: _,
        } = contacts;
        Self {
            active: active.iter().map(StoredContact::capture).collect(),
            sleeping: sleeping.by_keys.values().map(StoredContact::capture).collect(),
            unconfirmed: events.unconfirmed.clone(),
        }
    }

    /// Fills a set that is empty. `in_use` tells by key which shapes can have contacts. Returns `None` if the
    /// contacts are faulty.
    pub(in crate::physics) fn restore(
        self,
        world: &World,
        in_use: &[bool],
        contacts: &mut ContactSet,
        events: &mut ContactEvents,
    ) -> Option<()> {
        let Self { active, sleeping, unconfirmed } = self;
        for list in [&active, &sleeping] {
            list.is_sorted_by(|first, second| first.0 < second.0).then_some(())?;
            for &StoredContact([a, b], .., touching) in list {
                (a < b && *in_use.get(b as usize)? && in_use[a as usize]).then_some(())?;
                if touching {
                    events.touching.add(world.shapes.id(a), world.shapes.id(b));
                }
            }
        }
        contacts.active = active.iter().map(StoredContact::restore).collect();
        sleeping.iter().for_each(|stored| contacts.sleeping.insert(stored.restore()));
        active
            .iter()
            .all(|stored| !contacts.sleeping.by_keys.contains_key(&stored.0))
            .then_some(())?;
        events.expect_contacts(unconfirmed)
    }
}

impl ContactSet {
    /// For each pair of colliders that touch, in order, the event that would end their contact.
    pub(in crate::physics) fn end_events(
        &self,
        world: &World,
        events: &ContactEvents,
    ) -> Vec<ContactEvent> {
        let touching = self
            .active
            .iter()
            .chain(self.sleeping.by_keys.values())
            .filter(|contact| contact.touching);
        let mut ends: Vec<_> = touching
            .map(|contact| contact.event(world, false))
            .chain(events.unconfirmed.iter().copied())
            .collect();
        ends.sort_by_key(|event| (event.a, event.b));
        ends.dedup_by_key(|event| (event.a, event.b));
        ends
    }
}

impl ContactEvents {
    /// Makes the pairs of these end events touch until the next step has looked for their contacts. Returns
    /// `None` if they are faulty.
    pub(in crate::physics) fn expect_contacts(&mut self, ends: Vec<ContactEvent>) -> Option<()> {
        for event in &ends {
            (!event.began && event.a < event.b).then_some(())?;
            self.touching.add(event.a, event.b);
        }
        self.unconfirmed = ends;
        Some(())
    }
}
