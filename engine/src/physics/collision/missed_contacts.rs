//! The contacts that began or ended while an object was dormant, which it reads when it wakes.

use serde::{Deserialize, Serialize};

use super::contact_events::ContactEvent;
use crate::base::cloning::clone_in_place;
use crate::base::collections::PagedMap;
use crate::world::{ObjectId, World};

#[derive(Default, Serialize, Deserialize)]
pub(in crate::physics) struct MissedContacts {
    /// For each object, oldest first. A begin and an end of one pair cancel, so it has at most one for each pair.
    events: PagedMap<ObjectId, Vec<ContactEvent>>,
    /// The objects of the last step's events that were dormant then, sorted.
    dormant: Vec<ObjectId>,
    /// The objects that read theirs in the present step, sorted.
    readers: Vec<ObjectId>,
}

clone_in_place!(MissedContacts { events, dormant, readers });

impl MissedContacts {
    /// Tells the objects of a step's new events. One that is far then reads them in the next step, as a near one does.
    pub(in crate::physics) fn notify(&mut self, world: &mut World, events: &[ContactEvent]) {
        if !world.has_sleepers() && self.events.is_empty() {
            return;
        }
        for id in events.iter().flat_map(|event| [event.a.object, event.b.object]) {
            if world.is_dormant(id) || !world.is_active(id) && self.events.contains_key(&id) {
                self.dormant.push(id);
            } else {
                world.notify(id);
            }
        }
        self.dormant.sort_unstable();
        self.dormant.dedup();
    }

    /// Keeps those of the last step's events, which are about to be replaced, that their objects could not read.
    pub(in crate::physics) fn keep(&mut self, world: &World, events: &[ContactEvent]) {
        if self.dormant.is_empty() && !world.has_stranded() {
            return;
        }
        for event in events {
            for id in [event.a.object, event.b.object] {
                let was_dormant = self.dormant.binary_search(&id).is_ok();
                if was_dormant && world.slot_of(id).is_some() || world.is_stranded(id) {
                    self.add(id, event);
                }
            }
        }
        self.dormant.clear();
    }

    /// Begins a step: the objects that have woken update in it, and read what they missed.
    pub(in crate::physics) fn deliver(&mut self, world: &mut World) {
        self.readers.drain(..).for_each(|id| _ = self.events.remove(&id));
        if self.events.is_empty() && self.dormant.is_empty() {
            return;
        }
        for id in world.woken() {
            if world.slot_of(id).is_none() {
                self.events.remove(&id);
            } else if world.is_active(id)
                && (self.events.contains_key(&id) || self.dormant.binary_search(&id).is_ok())
            {
                self.readers.push(id);
            }
        }
        self.readers.sort_unstable();
        self.readers.iter().for_each(|&id| world.make_due(id));
    }

    /// What an object reads in the present step.
    pub(in crate::physics) fn of(&self, id: ObjectId) -> &[ContactEvent] {
        let events = self.readers.binary_search(&id).ok().and_then(|_| self.events.get(&id));
        events.map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, id: ObjectId, event: &ContactEvent) {
        let list = self.events.get_or_insert_with(id, Vec::new);
        match list.iter().position(|kept| (kept.a, kept.b) == (event.a, event.b)) {
            Some(opposite) => _ = list.remove(opposite),
            None => list.push(*event),
        }
        if list.is_empty() {
            self.events.remove(&id);
        }
    }
}
