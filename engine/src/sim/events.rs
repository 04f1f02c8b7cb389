//! The game's own typed events.

use std::any::{Any, TypeId};

use dyn_clone::DynClone;
use rustc_hash::FxHashMap;

use crate::api::GameManager;
use crate::world::{Component, List};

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

    fn send<E: Component>(&mut self, event: E) {
        let queue = self.0.entry(TypeId::of::<E>()).or_insert_with(|| {
            Box::new(EventQueue::<E> { delivered: Vec::new(), sent: Vec::new() })
        });
        if let Some(queue) = (queue.as_mut() as &mut dyn Any).downcast_mut::<EventQueue<E>>() {
            queue.sent.push(event);
        }
    }

    fn delivered<E: Component>(&self) -> Option<&[E]> {
        Some(
            &(self.0.get(&TypeId::of::<E>())?.as_ref() as &dyn Any)
                .downcast_ref::<EventQueue<E>>()?
                .delivered,
        )
    }
}

/// Events. Any value that could be a component can be one.
impl GameManager {
    /// Sends an event, which all of the scene's next step can read. It waits while the scene is paused
    /// or covered, and ends with the scene.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// #[derive(Clone, Debug, PartialEq)]
    /// struct Scored(u32);
    ///
    /// let mut game = GameManager::new();
    /// game.send(Scored(10));
    /// game.step();
    /// assert_eq!(game.events::<Scored>(), [Scored(10)]);
    /// game.step();
    /// assert!(game.events::<Scored>().is_empty());
    /// ```
    pub fn send(&mut self, event: impl Component) {
        self.scene.events.send(event);
    }

    /// Sends an event to the very next step, whichever scene is then on top and even if that is paused.
    /// It is how a menu that pops itself hands back its choice.
    pub fn send_to_next_scene(&mut self, event: impl Component) {
        self.stack.events.send(event);
    }

    /// The events of type `E` that the last step sent, in that order. Reading them once in every step
    /// sees each one once.
    pub fn events<E: Component>(&self) -> List<E> {
        let own = self.scene.events.delivered().filter(|_| self.scene.clock.running);
        List::from_ordered(
            [own, self.stack.events.delivered()].map(Option::unwrap_or_default).concat(),
        )
    }
}
