//! Changing scenes, and fading between them.

use crate::api::GameManager;
use crate::base::error::Result;
use crate::base::math::Color;
use crate::sim::{Game, SceneChange};

/// Scenes. Each has its own objects, physics, cameras, time, timers, events and sounds with a place.
/// Assets, game state, the [`rng`](Self::rng), the screen and other sounds are shared. Only the scene
/// on top runs, and ids from another one are stale in it.
///
/// A scene is set up as a game is, by a closure that returns its rules. Changes are made in the order
/// in which they were asked for, when the next step begins. If a set-up fails, that step returns its
/// error and the scenes are as before.
///
/// ```
/// # use quadrille::prelude::*;
/// fn level(game: &mut GameManager) -> Result {
///     if game.input().pressed(Key::Escape) {
///         game.push_overlay(|game| {
///             game.set_background(Color::BLACK.with_alpha(0.6));
///             Ok(pause_menu)
///         });
///     }
///     Ok(())
/// }
///
/// fn pause_menu(game: &mut GameManager) -> Result {
///     if game.ui().menu(vec2(640.0, 360.0), &["Resume"]).is_some() {
///         game.pop_scene();
///     }
///     Ok(())
/// }
/// ```
impl GameManager {
    /// Puts a new scene on top. The present one waits, unseen, until that is popped.
    pub fn push_scene<G: Game + Clone + Send + Sync + 'static>(
        &mut self,
        set_up: impl FnOnce(&mut Self) -> Result<G> + Clone + Send + Sync + 'static,
    ) {
        self.sim.stack.request(SceneChange::Push { set_up: Box::new(set_up), overlay: false });
    }

    /// The same, with the present one still seen behind it. Its background starts clear.
    pub fn push_overlay<G: Game + Clone + Send + Sync + 'static>(
        &mut self,
        set_up: impl FnOnce(&mut Self) -> Result<G> + Clone + Send + Sync + 'static,
    ) {
        self.sim.stack.request(SceneChange::Push { set_up: Box::new(set_up), overlay: true });
    }

    /// Ends the scene on top, and puts a new one in its place. An overlay is replaced by an overlay.
    pub fn replace_scene<G: Game + Clone + Send + Sync + 'static>(
        &mut self,
        set_up: impl FnOnce(&mut Self) -> Result<G> + Clone + Send + Sync + 'static,
    ) {
        self.sim.stack.request(SceneChange::Replace(Box::new(set_up)));
    }

    /// Ends every scene, and starts a new one: to restart a level from its pause menu, or go back to the title.
    pub fn reset_scenes<G: Game + Clone + Send + Sync + 'static>(
        &mut self,
        set_up: impl FnOnce(&mut Self) -> Result<G> + Clone + Send + Sync + 'static,
    ) {
        self.sim.stack.request(SceneChange::Reset(Box::new(set_up)));
    }

    /// Ends the scene on top, and goes on with the one below. With none below, the game quits.
    pub fn pop_scene(&mut self) {
        self.sim.stack.request(SceneChange::Pop);
    }

    /// How many scenes there are, the one on top included. The limit is 64.
    pub fn scene_count(&self) -> usize {
        self.sim.stack.len()
    }
}

/// Fades.
impl GameManager {
    /// Fades the whole screen to `color` over `seconds`, up to 60, and then back in as long. Until it is
    /// covered the game stands still but for its sound, and so changes of scene wait.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # let mut game = GameManager::new();
    /// # let next_level = |_: &mut GameManager| Ok(|_: &mut GameManager| Ok(()));
    /// game.fade_through(Color::BLACK, 0.3);
    /// game.replace_scene(next_level);
    /// ```
    pub fn fade_through(&mut self, color: Color, seconds: f32) {
        if let Err(invalid) = self.sim.fade.start(color, seconds) {
            self.sim.scene.world.warn_once(format_args!("refused a fade: {invalid}"));
        }
    }

    /// Whether a fade hides any of the screen, or is about to.
    pub fn is_fading(&self) -> bool {
        self.sim.fade.is_active()
    }
}
