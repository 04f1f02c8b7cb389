//! The screen's resolution, and the window.

use super::GameManager;
use crate::draw::Resolution;

/// The screen.
impl GameManager {
    /// Gives the screen a fixed size, or with `None`, the window's again from the next step on.
    pub fn set_resolution(&mut self, resolution: impl Into<Option<Resolution>>) {
        self.sim.set_resolution(resolution.into());
    }

    /// The screen's fixed size, if it has one.
    pub fn resolution(&self) -> Option<Resolution> {
        self.sim.resolution
    }

    /// Makes the window fill its monitor, with no border and no change of video mode.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.host.display.fullscreen = fullscreen;
    }

    /// What [`Self::set_fullscreen`] was last given.
    pub fn is_fullscreen(&self) -> bool {
        self.host.display.fullscreen
    }

    /// Shows or hides the system's cursor over the window.
    pub fn set_cursor_visible(&mut self, visible: bool) {
        self.host.display.hide_cursor = !visible;
    }
}
