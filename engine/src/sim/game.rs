//! The trait that a game implements.

use crate::api::GameManager;
use crate::base::error::Result;
use crate::draw::Canvas;

/// The rules of a game, or of one of its scenes. Any `FnMut(&mut GameManager) -> Result` is one.
pub trait Game {
    /// Runs once in every step, before the behaviours, even while the game is paused.
    ///
    /// # Errors
    ///
    /// An error ends the step there, and `App::run` returns it.
    fn update(&mut self, game: &mut GameManager) -> Result;

    /// Runs once in every frame. Use it in place of [`GameManager::canvas`] for what must move as
    /// smoothly as the objects do, with [`GameManager::drawn_position`].
    fn draw(&self, _game: &GameManager, _canvas: &mut Canvas) {}
}

impl<F: FnMut(&mut GameManager) -> Result> Game for F {
    fn update(&mut self, game: &mut GameManager) -> Result {
        self(game)
    }
}
