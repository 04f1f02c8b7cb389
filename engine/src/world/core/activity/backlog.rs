//! The events of past steps, kept for the far objects that skipped those steps.

use std::collections::VecDeque;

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

    fn start_of_last(&self, steps: u32) -> usize {
        self.events.partition_point(|&(step, _)| step + u64::from(steps) <= self.steps)
    }
}
