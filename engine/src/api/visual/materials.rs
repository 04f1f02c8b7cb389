//! A game's own shaders, on its objects.

use crate::api::GameManager;
use crate::assets::Material;
use crate::draw::MaterialInstance;
use crate::sim::Object;
use crate::world::ObjectId;

/// Materials. What has one is batched with what has none; only two different ones start a new draw call.
impl GameManager {
    /// Sets a material's `params`: up to 16 numbers, in fours. The rest are 0.
    pub fn set_material_params(&mut self, material: Material, params: &[f32]) {
        if let Err(invalid) = self.assets.render.materials.set_params(material, params) {
            self.sim
                .scene
                .world
                .warn_once(format_args!("refused a material's parameters: {invalid}"));
        }
    }

    /// Draws the object's sprite, text, tiles and particles through a material, which sees `values`.
    pub fn set_material(&mut self, id: ObjectId, material: Material, values: [f32; 4]) {
        self.sim.scene.world.set_material(id, Some(MaterialInstance { material, values }));
    }

    /// The object's material and its values.
    pub fn material(&self, id: ObjectId) -> Option<(Material, [f32; 4])> {
        self.sim
            .scene
            .world
            .material(self.sim.scene.world.slot_of(id)?)
            .map(|instance| (instance.material, instance.values))
    }

    /// Takes the object's material away.
    pub fn remove_material(&mut self, id: ObjectId) {
        self.sim.scene.world.set_material(id, None);
    }
}

impl Object {
    /// Sets the material, and the values that it sees.
    pub fn material(self, material: Material, values: [f32; 4]) -> Self {
        self.on_spawn(move |id, game| game.set_material(id, material, values))
    }
}
