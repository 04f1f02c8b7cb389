//! Objects' behaviours.

use crate::api::GameManager;
use crate::persist::TypeRole;
use crate::sim::{Behaviour, type_of_behaviour};
use crate::world::ObjectId;

/// Behaviours.
impl GameManager {
    /// Gives the object another behaviour.
    pub fn add_behaviour(&mut self, id: ObjectId, behaviour: impl Behaviour) {
        self.add_boxed_behaviour(id, Box::new(behaviour));
    }

    pub(crate) fn add_boxed_behaviour(&mut self, id: ObjectId, behaviour: Box<dyn Behaviour>) {
        self.warn_if_unstorable(|game| {
            game.host.save_format.types.unnamed(TypeRole::Behaviour, type_of_behaviour(&*behaviour))
        });
        self.sim.scene.behaviours.add(id, behaviour, false, &self.sim.scene.world);
    }

    /// The object's first behaviour of type `B`, unless that is the one running.
    pub fn behaviour<B: Behaviour>(&self, id: ObjectId) -> Option<&B> {
        self.sim.scene.behaviours.get(id).filter(|_| self.is_alive(id))
    }

    /// The object's first behaviour of type `B` to change, unless that is the one running.
    pub fn behaviour_mut<B: Behaviour>(&mut self, id: ObjectId) -> Option<&mut B> {
        self.sim.scene.world.slot_of(id)?;
        self.sim.scene.behaviours.get_mut(id)
    }
}
