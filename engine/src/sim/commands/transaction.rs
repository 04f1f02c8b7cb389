//! Changes that can be undone, at the cost of what they touch.

use std::ops::Deref;

use rustc_hash::FxHashSet;

use super::Command;
use crate::api::GameManager;
use crate::base::error::Result;
use crate::base::macros::opaque_debug;
use crate::base::math::{Rng, Vec2};
use crate::sim::Object;
use crate::world::{Component, ObjectId};

type DeferredAction = Box<dyn FnOnce(&mut GameManager)>;

/// The game as a [`Command`] has it. It reads as a [`GameManager`] does, and its own methods make the
/// changes that can be undone. All else goes in [`Self::afterwards`].
pub struct Transaction<'a> {
    game: &'a mut GameManager,
    undo: Vec<DeferredAction>,
    afterwards: Vec<DeferredAction>,
    /// What is to be destroyed, and is already hidden.
    to_destroy: FxHashSet<ObjectId>,
}

opaque_debug!(Transaction<'_>);

impl Deref for Transaction<'_> {
    type Target = GameManager;

    fn deref(&self) -> &GameManager {
        self.game
    }
}

impl<'a> Transaction<'a> {
    /// Runs the commands, and keeps what they did only if all of them succeed.
    pub(crate) fn run(
        game: &'a mut GameManager,
        commands: impl IntoIterator<Item = impl Command>,
    ) -> Result {
        let rng = game.sim.rng.clone();
        let (undo, afterwards, to_destroy) = Default::default();
        let mut this = Self { game, undo, afterwards, to_destroy };
        let result = commands.into_iter().try_for_each(|command| command.run(&mut this));
        if result.is_ok() {
            // What follows a load belongs to the game that was abandoned.
            let timeline = this.game.scratch.timeline;
            for action in this.afterwards {
                if this.game.scratch.timeline == timeline {
                    action(this.game);
                }
            }
        } else {
            this.undo.into_iter().rev().for_each(|action| action(this.game));
            this.game.sim.rng = rng;
        }
        result
    }

    /// As [`GameManager::state_mut`]. It keeps a clone of the value.
    pub fn state_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.back_up_state::<T>();
        self.game.state_mut()
    }

    /// As [`GameManager::set_state`].
    pub fn set_state<T: Component>(&mut self, state: T) {
        self.back_up_state::<T>();
        self.game.set_state(state);
    }

    /// As [`GameManager::get`].
    pub fn get<T: Component>(&self, id: ObjectId) -> Option<&T> {
        self.game.get(id).filter(|_| self.is_alive(id))
    }

    /// As [`GameManager::get_mut`]. It keeps a clone of the value.
    pub fn get_mut<T: Component>(&mut self, id: ObjectId) -> Option<&mut T> {
        self.back_up_component::<T>(id)?;
        self.game.get_mut(id)
    }

    /// As [`GameManager::insert`].
    pub fn insert<T: Component>(&mut self, id: ObjectId, component: T) {
        if self.back_up_component::<T>(id).is_some() {
            self.game.insert(id, component);
        }
    }

    /// As [`GameManager::remove`].
    pub fn remove<T: Component>(&mut self, id: ObjectId) -> Option<T> {
        self.back_up_component::<T>(id)?;
        self.game.remove(id)
    }

    /// As [`GameManager::set_position`].
    pub fn set_position(&mut self, id: ObjectId, position: Vec2) {
        if let Some(old) = self.game.position(id) {
            self.undo.push(Box::new(move |game| game.set_position(id, old)));
            self.game.set_position(id, position);
        }
    }

    /// As [`GameManager::spawn`]. If it is undone, the id stays stale.
    pub fn spawn(&mut self, object: Object) -> ObjectId {
        let id = self.game.spawn(object);
        self.undo.push(Box::new(move |game| game.destroy(id)));
        id
    }

    /// Destroys an object and its descendants once the group has succeeded. From now on [`Self::is_alive`]
    /// and this type's methods for components take them as gone, though the game's queries still find them.
    pub fn destroy(&mut self, id: ObjectId) {
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            if self.to_destroy.insert(next) {
                pending.extend(self.game.children(next));
            }
        }
        self.afterwards(move |game| game.destroy(id));
    }

    /// As [`GameManager::is_alive`].
    pub fn is_alive(&self, id: ObjectId) -> bool {
        self.game.is_alive(id) && !self.to_destroy.contains(&id)
    }

    /// As [`GameManager::rng`]. Undoing puts the numbers back.
    pub fn rng(&mut self) -> &mut Rng {
        self.game.rng()
    }

    /// Sends an event once the group has succeeded.
    pub fn send(&mut self, event: impl Component) {
        self.afterwards(|game| game.send(event));
    }

    /// Does anything at all once the group has succeeded, in order: a sound, a save or a change of scene.
    /// Nothing is done after a load or a restore.
    pub fn afterwards(&mut self, action: impl FnOnce(&mut GameManager) + 'static) {
        self.afterwards.push(Box::new(action));
    }

    fn back_up_state<T: Component>(&mut self) {
        let old = self.game.state::<T>().cloned();
        self.undo.push(Box::new(|game| match old {
            Some(old) => game.set_state(old),
            None => _ = game.remove_state::<T>(),
        }));
    }

    /// `None` if the object is gone.
    fn back_up_component<T: Component>(&mut self, id: ObjectId) -> Option<()> {
        let old = self.is_alive(id).then(|| self.game.get::<T>(id).cloned())?;
        self.undo.push(Box::new(move |game| match old {
            Some(old) => game.insert(id, old),
            None => _ = game.remove::<T>(id),
        }));
        Some(())
    }
}
