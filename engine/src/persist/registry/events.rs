//! Writing, reading and hashing the events of the named types.

use std::any::Any;
use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::values::BoxedCodec;
use super::{FileResult, NamedBlob, TypeRegistry, TypeRole, in_type};
use crate::base::hash::StableHasher;
use crate::persist::file::{Blob, encode_checked};
use crate::persist::hash::hash_value;
use crate::persist::migration::Migrator;
use crate::sim::{AnyEvent, EventQueue, Events};
use crate::world::Component;

/// By the name of their type.
pub(crate) type StoredEvents = BTreeMap<String, EventQueue<Blob>>;

#[derive(Clone)]
pub(super) struct EventCodec {
    /// It gives `None` if there are no events of this type.
    write_queue: fn(&Events) -> Option<FileResult<EventQueue<Blob>>>,
    read_queue: fn(&mut Events, &EventQueue<Blob>, Migrator<'_>) -> FileResult,
    pub(super) hash_sent: fn(&Events, &mut StableHasher),
    /// For one that waits in a timer.
    single: BoxedCodec<dyn AnyEvent>,
}

impl TypeRegistry {
    pub(in crate::persist) fn add_event<E: Component + Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
    ) {
        let codec = EventCodec {
            write_queue: |events| {
                let queue = events.queue::<E>().filter(|queue| !queue.is_empty())?;
                Some(queue.try_map(encode_checked::<E>))
            },
            read_queue: |events, stored, migrator| {
                stored
                    .try_map(|bytes| migrator.read::<E>(bytes))
                    .map(|queue| events.set_queue(queue))
            },
            hash_sent: |events, hasher| {
                let sent = events.queue::<E>().into_iter().flat_map(|queue| &queue.sent);
                sent.for_each(|event| hash_value(event, hasher));
            },
            single: BoxedCodec::new::<E>(|bytes, migrator| {
                Ok(Box::new(migrator.read::<E>(bytes)?))
            }),
        };
        self.events.add::<E>(name, codec);
    }

    pub(in crate::persist) fn write_events(&self, events: &Events) -> FileResult<StoredEvents> {
        let write = |(name, codec): (&str, &EventCodec)| {
            Some(
                (codec.write_queue)(events)?
                    .map(|queue| (name.to_owned(), queue))
                    .map_err(in_type(name)),
            )
        };
        self.events.newest().filter_map(write).collect()
    }

    pub(in crate::persist) fn read_events(
        &self,
        stored: &StoredEvents,
        migrator: Migrator<'_>,
    ) -> FileResult<Events> {
        let mut events = Events::default();
        for (name, queue) in stored {
            if let Some(codec) = self.find(&self.events, TypeRole::Event, name)? {
                (codec.read_queue)(&mut events, queue, migrator).map_err(in_type(name))?;
            }
        }
        Ok(events)
    }

    /// `None` if its type has no name.
    pub(in crate::persist) fn write_event(
        &self,
        event: &dyn AnyEvent,
    ) -> FileResult<Option<NamedBlob>> {
        let named = self.events.of_type(event.event_type().id);
        named.map_or(Ok(None), |(name, codec)| codec.single.write_named(name, event))
    }

    /// `None` if its name is retired.
    pub(in crate::persist) fn read_event(
        &self,
        (name, bytes): &NamedBlob,
        migrator: Migrator<'_>,
    ) -> FileResult<Option<Box<dyn AnyEvent>>> {
        let codec = self.find(&self.events, TypeRole::Event, name)?;
        codec.map(|codec| (codec.single.read)(bytes, migrator).map_err(in_type(name))).transpose()
    }

    pub(in crate::persist) fn hash_event(&self, event: &dyn AnyEvent, hasher: &mut StableHasher) {
        if let Some((name, codec)) = self.events.of_type(event.event_type().id) {
            hash_value(name, hasher);
            (codec.single.hash)(event as &dyn Any, hasher);
        }
    }
}
