//! Objects' behaviours.

use crate::api::GameManager;
use crate::sim::Behaviour;
use crate::world::ObjectId;

/// Behaviours.
impl GameManager {
    /// Gives the object another behaviour.
    pub fn add_behaviour(&mut self, id: ObjectId, behaviour: impl Behaviour) {
        self.sim.scene.behaviours.add(id, Box::new(behaviour), false, &self.sim.scene.world);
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
