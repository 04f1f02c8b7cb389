//! The events of past steps, kept for the far objects that skipped those steps.

use std::collections::VecDeque;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::cloning::clone_in_place;

/// One list serves all far objects: each reads as many steps back as it has skipped.
pub(crate) struct Backlog<T> {
    /// Oldest first, each with the number of its step.
    events: VecDeque<(u64, T)>,
    steps: u64,
}

clone_in_place!(Backlog<T> { events, steps });

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self { events: VecDeque::new(), steps: 0 }
    }
}

impl<T> Backlog<T> {
    /// Empties one step's `events` into the backlog, which then holds the last `kept_steps` steps.
    pub(crate) fn push_step(&mut self, events: &mut Vec<T>, kept_steps: u32) {
        if kept_steps == 0 {
            self.events.clear();
            return events.clear();
        }
        self.steps += 1;
        self.events.drain(..self.start_of_last(kept_steps));
        self.events.extend(events.drain(..).map(|event| (self.steps, event)));
    }

    /// The events of the last `steps` steps, oldest first.
    pub(crate) fn last(&self, steps: u32) -> impl Iterator<Item = &T> {
        self.events.range(self.start_of_last(steps)..).map(|(_, event)| event)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub(crate) fn try_map<U, E>(&self, map: impl Fn(&T) -> Result<U, E>) -> Result<Backlog<U>, E> {
        let events = self.events.iter().map(|(step, event)| Ok((*step, map(event)?)));
        Ok(Backlog { events: events.collect::<Result<_, E>>()?, steps: self.steps })
    }

    pub(super) fn len(&self) -> usize {
        self.events.len()
    }

    pub(super) fn get(&self, place: usize) -> Option<&T> {
        self.events.get(place).map(|(_, event)| event)
    }

    pub(super) fn start_of_last(&self, steps: u32) -> usize {
        self.events.partition_point(|&(step, _)| step + u64::from(steps) <= self.steps)
    }
}

/// It is stored as a list, oldest first, of each event after its age: 0 for an event of the last step that was
/// pushed. So two backlogs that behave alike are stored alike.
impl<T: Serialize> Serialize for Backlog<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.events.iter().map(|(step, event)| (self.steps - step, event)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Backlog<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let aged = Vec::<(u32, T)>::deserialize(from)?;
        if !aged.is_sorted_by(|older, newer| older.0 >= newer.0) {
            return Err(de::Error::custom("the events of past steps are out of order"));
        }
        let steps = aged.first().map_or(0, |&(age, _)| u64::from(age));
        let events = aged.into_iter().map(|(age, event)| (steps - u64::from(age), event));
        Ok(Self { events: events.collect(), steps })
    }
}
