//! What a game asks of its window.

use crate::api::GameManager;
use crate::draw::Resolution;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Display {
    pub(crate) resolution: Option<Resolution>,
    pub(crate) fullscreen: bool,
    pub(crate) hide_cursor: bool,
}

/// The screen.
impl GameManager {
    /// Gives the screen a fixed size, or with `None`, the window's again from the next step on.
    pub fn set_resolution(&mut self, resolution: impl Into<Option<Resolution>>) {
        self.display.resolution = resolution.into();
        if let Some(resolution) = self.display.resolution {
            self.input.set_screen_size(resolution.size());
            self.world.cut_to_targets(resolution.size(), |cutting, _| cutting);
        }
    }

    /// The screen's fixed size, if it has one.
    pub fn resolution(&self) -> Option<Resolution> {
        self.display.resolution
    }

    /// Makes the window fill its monitor, with no border and no change of video mode.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.display.fullscreen = fullscreen;
    }

    /// What [`Self::set_fullscreen`] was last given.
    pub fn is_fullscreen(&self) -> bool {
        self.display.fullscreen
    }

    /// Shows or hides the system's cursor over the window.
    pub fn set_cursor_visible(&mut self, visible: bool) {
        self.display.hide_cursor = !visible;
    }
}
