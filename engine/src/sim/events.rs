//! Queues of the game's own typed events.

use std::any::{Any, TypeId};

use dyn_clone::DynClone;
use rustc_hash::FxHashMap;

use crate::world::{Backlog, Component};

#[derive(Clone)]
struct EventQueue<E> {
    backlog: Backlog<E>,
    delivered: Vec<E>,
    sent: Vec<E>,
}

trait AnyEventQueue: Any + DynClone + Send + Sync {
    fn deliver(&mut self, backlog_steps: u32);
    fn any_delivered(&self) -> bool;
}

dyn_clone::clone_trait_object!(AnyEventQueue);

impl<E: Component> AnyEventQueue for EventQueue<E> {
    fn deliver(&mut self, backlog_steps: u32) {
        self.backlog.push_step(&mut self.delivered, backlog_steps);
        std::mem::swap(&mut self.delivered, &mut self.sent);
    }

    fn any_delivered(&self) -> bool {
        !self.delivered.is_empty()
    }
}

/// A queue for each type.
#[derive(Clone, Default)]
pub(crate) struct Events(FxHashMap<TypeId, Box<dyn AnyEventQueue>>);

impl Events {
    /// Begins a step. The events of the `backlog_steps` steps before it are kept for far objects.
    pub(crate) fn deliver(&mut self, backlog_steps: u32) {
        self.0.values_mut().for_each(|queue| queue.deliver(backlog_steps));
    }

    pub(crate) fn any_delivered(&self) -> bool {
        self.0.values().any(|queue| queue.any_delivered())
    }

    pub(crate) fn send<E: Component>(&mut self, event: E) {
        let queue = self.0.entry(TypeId::of::<E>()).or_insert_with(|| {
            let (backlog, delivered, sent) = Default::default();
            Box::new(EventQueue::<E> { backlog, delivered, sent })
        });
        if let Some(queue) = (queue.as_mut() as &mut dyn Any).downcast_mut::<EventQueue<E>>() {
            queue.sent.push(event);
        }
    }

    /// Appends to `list` the events of the present step, after those of the `skipped_steps` before it.
    pub(crate) fn read<E: Component>(&self, skipped_steps: u32, list: &mut Vec<E>) {
        let queue = self.0.get(&TypeId::of::<E>()).map(|queue| queue.as_ref() as &dyn Any);
        if let Some(queue) = queue.and_then(<dyn Any>::downcast_ref::<EventQueue<E>>) {
            list.extend(queue.backlog.last(skipped_steps).cloned());
            list.extend_from_slice(&queue.delivered);
        }
    }
}
