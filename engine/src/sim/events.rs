//! Queues of the game's own typed events.

use std::any::{Any, TypeId};

use dyn_clone::DynClone;
use rustc_hash::FxHashMap;

use crate::world::Component;

#[derive(Clone)]
struct EventQueue<E> {
    delivered: Vec<E>,
    sent: Vec<E>,
}

trait AnyEventQueue: Any + DynClone + Send + Sync {
    fn deliver(&mut self);
}

dyn_clone::clone_trait_object!(AnyEventQueue);

impl<E: Component> AnyEventQueue for EventQueue<E> {
    fn deliver(&mut self) {
        self.delivered.clear();
        std::mem::swap(&mut self.delivered, &mut self.sent);
    }
}

/// A queue for each type.
#[derive(Clone, Default)]
pub(crate) struct Events(FxHashMap<TypeId, Box<dyn AnyEventQueue>>);

impl Events {
    pub(crate) fn deliver(&mut self) {
        self.0.values_mut().for_each(|queue| queue.deliver());
    }

    pub(crate) fn send<E: Component>(&mut self, event: E) {
        let queue = self.0.entry(TypeId::of::<E>()).or_insert_with(|| {
            Box::new(EventQueue::<E> { delivered: Vec::new(), sent: Vec::new() })
        });
        if let Some(queue) = (queue.as_mut() as &mut dyn Any).downcast_mut::<EventQueue<E>>() {
            queue.sent.push(event);
        }
    }

    pub(crate) fn delivered<E: Component>(&self) -> Option<&[E]> {
        Some(
            &(self.0.get(&TypeId::of::<E>())?.as_ref() as &dyn Any)
                .downcast_ref::<EventQueue<E>>()?
                .delivered,
        )
    }
}
