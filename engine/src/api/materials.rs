//! A game's own shaders, on its objects.

use std::path::Path;

use super::GameManager;
use crate::assets::Material;
use crate::base::error::Result;
use crate::draw::MaterialInstance;
use crate::sim::Object;
use crate::world::ObjectId;

/// Materials. What has one is batched with what has none; only two different ones start a new draw call.
impl GameManager {
    /// Loads a WGSL file that defines `fn material(in: Surface) -> vec4f`, which gives a pixel's colour with
    /// premultiplied alpha. The same path loads once, and is reloaded as an image is.
    ///
    /// ```wgsl
    /// fn material(in: Surface) -> vec4f {
    ///     return mix(in.color, vec4f(in.color.a), in.values.x);
    /// }
    /// ```
    ///
    /// | In `Surface` | Is |
    /// |---|---|
    /// | `color: vec4f` | what would be drawn without it: the image times the tint |
    /// | `tint: vec4f` | the tint alone |
    /// | `uv: vec2f` | where the pixel is in the image, from (0, 0) to (1, 1). `sample(uv)` reads the image anywhere |
    /// | `size: vec2f` | the image's size in texels |
    /// | `position: vec2f` | where the pixel is in the world, or on the screen |
    /// | `time: f32` | the scene's |
    /// | `values: vec4f` | what [`Self::set_material`] gave the object |
    /// | `params: array<vec4f, 4>` | what [`Self::set_material_params`] gave the material |
    ///
    /// Names that begin with `q_`, `Q_`, or `Q` and another capital are the engine's.
    ///
    /// # Errors
    ///
    /// If the file is missing or does not compile, with the line; or needs more than WebGL2 has. Without the
    /// `app` feature it is only read.
    pub fn load_material(&mut self, path: impl AsRef<Path>) -> Result<Material> {
        self.loader().load_material(path.as_ref())
    }

    /// Sets a material's `params`: up to 16 numbers, in fours. The rest are 0.
    pub fn set_material_params(&mut self, material: Material, params: &[f32]) {
        if let Err(fault) = self.art.materials.set_params(material, params) {
            self.world.warn_once(format_args!("refused a material's parameters: {fault}"));
        }
    }

    /// Draws the object's sprite, text, tiles and particles through a material, which sees `values`.
    pub fn set_material(&mut self, id: ObjectId, material: Material, values: [f32; 4]) {
        self.world.set_shading(id, Some(MaterialInstance { material, values }));
    }

    /// The object's material and its values.
    pub fn material(&self, id: ObjectId) -> Option<(Material, [f32; 4])> {
        self.world
            .shading(self.world.slot_of(id)?)
            .map(|shading| (shading.material, shading.values))
    }

    /// Takes the object's material away.
    pub fn remove_material(&mut self, id: ObjectId) {
        self.world.set_shading(id, None);
    }
}

impl Object {
    /// Sets the material, and the values that it sees.
    pub fn material(self, material: Material, values: [f32; 4]) -> Self {
        self.on_spawn(move |id, game| game.set_material(id, material, values))
    }
}
