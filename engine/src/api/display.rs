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

    /// Chooses whether the game is asked before its window closes. If it is, the close button only makes
    /// [`Input::close_requested`](crate::Input::close_requested) true for one step, and the game calls
    /// [`Self::quit`] once the player has agreed. Every scene that can be on top must then look for that.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// fn level(game: &mut GameManager) -> Result {
    ///     game.set_confirm_close(true);
    ///     if game.input().close_requested() {
    ///         game.push_overlay(|_| Ok(really_quit));
    ///     }
    ///     Ok(())
    /// }
    ///
    /// fn really_quit(game: &mut GameManager) -> Result {
    ///     // A second try at closing is taken as a yes.
    ///     game.set_confirm_close(false);
    ///     match game.ui().menu(vec2(640.0, 360.0), &["Go on playing", "Quit"]) {
    ///         Some(0) => game.pop_scene(),
    ///         Some(_) => game.quit(),
    ///         None => {}
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn set_confirm_close(&mut self, confirm: bool) {
        self.host.display.confirm_close = confirm;
    }
}
