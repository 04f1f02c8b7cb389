//! What is kept from one sitting to the next. The game goes on whatever becomes of its save.

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use super::{LEVELS, LIVES};
use crate::output::remark;

const NAME: &str = "progress";

/// What is carried from one level to the next. The game's state has it as the level began.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Journey {
    pub(super) level: usize,
    pub(super) lives: u32,
    pub(super) coins: u32,
}

impl Journey {
    pub(super) const START: Self = Self { level: 0, lives: LIVES, coins: 0 };
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// As the last level to be reached began.
    pub(super) journey: Option<Journey>,
    /// Of the journeys that got home.
    pub(super) most_coins: Option<u32>,
    #[serde(skip)]
    unsaved: bool,
}

impl Progress {
    /// Also makes it the game's state. It is `None` if the save cannot be read.
    pub(super) fn load(game: &mut GameManager) -> Option<Self> {
        game.set_save_format(SaveFormat::new("Fox Trot"));
        let loaded = game
            .load_save::<Self>(NAME)
            .inspect_err(|error| remark(&format!("warning: {error}\n")));
        let mut progress = loaded.ok()?.unwrap_or_default();
        progress.journey.take_if(|journey| journey.level >= LEVELS.len() || journey.lives == 0);
        game.set_state(progress);
        Some(progress)
    }

    pub(super) fn note_level(game: &mut GameManager, journey: Journey) {
        Self { journey: Some(journey), ..Self::of(game) }.save(game);
    }

    pub(super) fn note_homecoming(game: &mut GameManager, coins: u32) {
        Self { most_coins: Self::of(game).most_coins.max(Some(coins)), ..Self::default() }
            .save(game);
    }

    pub(super) fn is_unsaved(game: &GameManager) -> bool {
        Self::of(game).unsaved
    }

    fn of(game: &GameManager) -> Self {
        game.state().copied().unwrap_or_default()
    }

    fn save(self, game: &mut GameManager) {
        let saved =
            game.save(NAME, &self).inspect_err(|error| remark(&format!("warning: {error}\n")));
        game.set_state(Self { unsaved: saved.is_err(), ..self });
    }
}
