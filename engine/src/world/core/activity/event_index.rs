//! Finding one object's events among all those of the last steps.

use std::sync::{Mutex, OnceLock};

use super::Backlog;
use crate::base::pool::lock;
use crate::world::ObjectId;

/// Each object with the place of one of its events, sorted.
type EventPlaces = Vec<(ObjectId, u32)>;

/// It is built when it is first asked, so a step in which no object reads its own events pays nothing.
#[derive(Default)]
pub(crate) struct EventIndex {
    places: OnceLock<EventPlaces>,
    spare: Mutex<EventPlaces>,
}

impl EventIndex {
    /// Call this whenever the events change.
    pub(crate) fn clear(&mut self) {
        self.places.take().into_iter().for_each(|places| self.spare = places.into());
    }

    /// The events of `id` among those of the backlog's last `skipped_steps` and the `latest`, in order. `objects` tells whose
    /// an event is.
    pub(crate) fn events_of<'a, T, I: IntoIterator<Item = ObjectId>>(
        &'a self,
        id: ObjectId,
        (backlog, skipped_steps): (&'a Backlog<T>, u32),
        latest: &'a [T],
        objects: impl Fn(&'a T) -> I,
    ) -> impl Iterator<Item = &'a T> {
        let at = move |place: usize| {
            backlog.get(place).unwrap_or_else(|| &latest[place - backlog.len()])
        };
        let places = self.places.get_or_init(|| {
            let mut places = std::mem::take(&mut *lock(&self.spare));
            places.clear();
            for place in 0..backlog.len() + latest.len() {
                places.extend(objects(at(place)).into_iter().map(|id| (id, place as u32)));
            }
            places.sort_unstable();
            places.dedup();
            places
        });
        let first = (id, backlog.start_of_last(skipped_steps) as u32);
        let own = places[places.partition_point(|&entry| entry < first)..].iter();
        own.take_while(move |entry| entry.0 == id).map(move |entry| at(entry.1 as usize))
    }
}

/// A copy is built afresh.
impl Clone for EventIndex {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.clear();
    }
}
