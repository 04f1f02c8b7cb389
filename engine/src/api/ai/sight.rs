//! Objects' sight.

use crate::ai::{Sight, SightState, remove_sight, set_sight};
use crate::api::GameManager;
use crate::sim::Object;
use crate::world::{List, ObjectId};

/// Sight. An object that sees sends [`SightEvent`](crate::SightEvent)s, and keeps the fact [`InSight`](crate::InSight) for its tree.
impl GameManager {
    /// Gives the object sight in place of any that it has.
    pub fn set_sight(&mut self, id: ObjectId, sight: Sight) {
        set_sight(self, id, sight);
    }

    /// Takes the object's sight away, so that it loses all that it saw.
    pub fn remove_sight(&mut self, id: ObjectId) {
        remove_sight(self, id);
    }

    /// The object's sight.
    pub fn sight(&self, id: ObjectId) -> Option<Sight> {
        self.get::<SightState>(id).map(|state| state.sight)
    }

    /// Changes the object's sight, if it has any: `game.edit_sight(id, |sight| sight.facing = angle)`.
    pub fn edit_sight(&mut self, id: ObjectId, edit: impl FnOnce(&mut Sight)) {
        if let Some(mut sight) = self.sight(id) {
            edit(&mut sight);
            self.set_sight(id, sight);
        }
    }

    /// What the object saw when it last looked, oldest first.
    pub fn seen_by(&self, id: ObjectId) -> List {
        List::from_ordered(
            self.get::<SightState>(id)
                .into_iter()
                .flat_map(|state| &state.seen)
                .map(|one| one.0)
                .collect(),
        )
    }
}

impl Object {
    /// Sets the sight.
    pub fn sight(self, sight: Sight) -> Self {
        self.on_spawn(move |id, game| game.set_sight(id, sight))
    }
}
