//! Emitters of particles.

use crate::api::GameManager;
use crate::base::math::Transform;
use crate::draw::Emitter;
use crate::sim::{Object, spawn_burst};
use crate::world::ObjectId;

/// Particles. They keep the scene's time, and draw none of its random numbers.
impl GameManager {
    /// Gives the object an emitter in place of any that it has.
    pub fn set_emitter(&mut self, id: ObjectId, emitter: Emitter) {
        self.sim.scene.world.set_emitter(id, Some(emitter));
    }

    /// Takes the object's emitter away, and its particles with it. To let those die out, set its rate to 0.
    pub fn remove_emitter(&mut self, id: ObjectId) {
        self.sim.scene.world.set_emitter(id, None);
    }

    /// The object's emitter, with the rate that it now has.
    pub fn emitter(&self, id: ObjectId) -> Option<Emitter> {
        let state = self.sim.scene.world.emitter_state(self.sim.scene.world.slot_of(id)?)?;
        Some(state.emitter.clone().rate(state.rate))
    }

    /// Changes how many particles the object's emitter makes in a second. It can be called in every step.
    pub fn set_emitter_rate(&mut self, id: ObjectId, rate: f32) {
        self.sim.scene.world.emit(id, Some(rate), 0);
    }

    /// Has the object's emitter make so many particles at once.
    pub fn emit(&mut self, id: ObjectId, count: u32) {
        self.sim.scene.world.emit(id, None, count);
    }

    /// Makes so many particles at once, at a position or a whole [`Transform`], whatever the emitter's own rate
    /// and burst. They belong to an object of scenery, which lasts as long as they do.
    pub fn burst(&mut self, emitter: &Emitter, at: impl Into<Transform>, count: u32) -> ObjectId {
        spawn_burst(self, emitter, at.into(), count)
    }
}

impl Object {
    /// Sets the emitter.
    pub fn emitter(self, emitter: Emitter) -> Self {
        self.on_spawn(move |id, game| game.set_emitter(id, emitter.clone()))
    }
}
