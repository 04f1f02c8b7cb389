//! A scene's lights, emitters, materials and effects, as a save holds them.

use serde::{Deserialize, Serialize};

use crate::api::GameManager;
use crate::base::math::Color;
use crate::draw::{Effect, Emitter, Light, MaterialInstance};
use crate::world::ObjectId;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct StoredAttachments {
    ambient: Option<Color>,
    unlit: Vec<i16>,
    effects: Vec<Effect>,
    lights: Vec<(ObjectId, Light)>,
    emitters: Vec<(ObjectId, Emitter)>,
    materials: Vec<(ObjectId, MaterialInstance)>,
}

impl StoredAttachments {
    pub(crate) fn capture(game: &GameManager, ids: impl Iterator<Item = ObjectId>) -> Self {
        let (unlit, effects) =
            (game.sim.scene.world.render_settings.unlit.clone(), game.effects().to_vec());
        let mut saved = Self { ambient: Some(game.ambient()), unlit, effects, ..Self::default() };
        for id in ids {
            saved.lights.extend(game.light(id).map(|light| (id, light)));
            // It goes on at its rate, with other particles.
            saved
                .emitters
                .extend(game.emitter(id).map(|emitter| (id, emitter.burst(0).prewarmed(true))));
            saved
                .materials
                .extend(game.sim.scene.world.material(id.slot()).map(|material| (id, material)));
        }
        saved
    }

    pub(crate) fn restore(self, game: &mut GameManager) {
        game.set_ambient(self.ambient.unwrap_or(Color::WHITE));
        game.set_effects(&self.effects);
        self.unlit.into_iter().for_each(|layer| game.set_unlit(layer, true));
        self.lights.into_iter().for_each(|(id, light)| game.set_light(id, light));
        self.emitters.into_iter().for_each(|(id, emitter)| game.set_emitter(id, emitter));
        self.materials
            .into_iter()
            .for_each(|(id, material)| game.sim.scene.world.set_material(id, Some(material)));
    }
}
