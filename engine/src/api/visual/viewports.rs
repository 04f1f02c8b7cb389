//! Viewports, for split screens and minimaps.

use crate::api::GameManager;
use crate::base::error::Result;
use crate::world::{Viewport, ViewportId};

/// Viewports. An invalid change to one is refused with a warning.
impl GameManager {
    /// Adds a viewport in front of the others. A scene can have eight in all.
    ///
    /// # Errors
    ///
    /// If it has eight already, or the viewport's numbers make no sense.
    pub fn add_viewport(&mut self, viewport: Viewport) -> Result<ViewportId> {
        let id = ViewportId(self.sim.new_handle());
        self.sim.scene.world.add_viewport(id, viewport, self.sim.input.screen_size())?;
        Ok(id)
    }

    /// A viewport as it now is.
    pub fn viewport(&self, id: ViewportId) -> Option<Viewport> {
        self.sim.scene.world.render_settings.viewport(id)
    }

    /// Changes a viewport.
    pub fn edit_viewport(&mut self, id: ViewportId, edit: impl FnOnce(&mut Viewport)) {
        if let Some(mut viewport) = self.viewport(id) {
            edit(&mut viewport);
            self.sim.scene.world.set_viewport(id, viewport, self.sim.input.screen_size());
        }
    }

    /// Takes a viewport away. The main one stays.
    pub fn remove_viewport(&mut self, id: ViewportId) {
        self.sim.scene.world.render_settings.remove_viewport(id);
    }

    /// As [`Self::shake`], for any viewport.
    pub fn shake_viewport(&mut self, id: ViewportId, pixels: f32, seconds: f32) {
        self.sim.scene.world.shake(id, pixels, seconds);
    }
}
