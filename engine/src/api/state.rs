//! Values that belong to the whole game.

use super::GameManager;
use crate::persist::TypeRole;
use crate::world::Component;

/// Game state.
impl GameManager {
    /// Keeps one value of its type for the whole game, such as the score.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// #[derive(Clone)]
    /// struct Score(u32);
    ///
    /// let mut game = GameManager::new();
    /// game.set_state(Score(0));
    /// if let Some(score) = game.state_mut::<Score>() {
    ///     score.0 += 10;
    /// }
    /// assert_eq!(game.state::<Score>().map(|score| score.0), Some(10));
    /// ```
    pub fn set_state<T: Component>(&mut self, state: T) {
        if !self.scratch.setting_up {
            self.warn_if_unnamed::<T>(TypeRole::State);
        }
        self.sim.state.set(state, self.scratch.setting_up);
    }

    /// The game's value of type `T`, once it has been set.
    pub fn state<T: Component>(&self) -> Option<&T> {
        self.sim.state.get()
    }

    /// The game's value of type `T` to change, once it has been set.
    pub fn state_mut<T: Component>(&mut self) -> Option<&mut T> {
        if self.state::<T>().is_some() {
            self.warn_if_unnamed::<T>(TypeRole::State);
        }
        self.sim.state.get_mut()
    }

    /// Takes the game's value of type `T` away.
    pub fn remove_state<T: Component>(&mut self) -> Option<T> {
        self.sim.state.remove()
    }
}
