//! Render targets and post effects.

use crate::api::GameManager;
use crate::base::error::Result;
use crate::base::math::uvec2;
use crate::draw::{Effect, RenderTarget};

/// Whole pictures.
impl GameManager {
    /// Makes a texture for viewports to draw to. It starts clear, and keeps what was last drawn.
    ///
    /// # Errors
    ///
    /// If it has no pixels, or is too large as for [`Self::load_texture`].
    pub fn add_render_target(&mut self, width: u32, height: u32) -> Result<RenderTarget> {
        let size = uvec2(width, height);
        self.assets.render.textures.add_target(size).map(|texture| RenderTarget { texture, size })
    }

    /// Sets the scene's chain of up to 16 post effects. They act in order on its world and on the scenes that are
    /// seen behind it, and not on its screen's canvas. It can be called in every step.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # let mut game = GameManager::new();
    /// game.set_effects(&[Effect::bloom(0.8, 1.0, 24.0), Effect::vignette(Color::BLACK, 0.5)]);
    /// ```
    pub fn set_effects(&mut self, effects: &[Effect]) {
        self.sim.scene.world.set_effects(effects);
    }

    /// The scene's chain of post effects.
    pub fn effects(&self) -> &[Effect] {
        &self.sim.scene.world.render_settings.effects
    }
}
