//! A manager that is stepped by hand, with the monkey that plays it.

use super::arguments::{Arguments, Memory};
use super::errands::{Errand, ErrandDone};
use super::kit::{Kit, Style};
use super::{any_call, assert_expected, flow, scenes};
use crate::prelude::*;

pub(super) struct Player {
    pub(super) game: GameManager,
    pub(super) args: Arguments,
    pub(super) input: Input,
    /// Those that calls and steps have given since the list was last emptied.
    pub(super) errors: Vec<String>,
}

impl Player {
    pub(super) fn new(style: Style) -> Self {
        let mut player = Self::before_set_up(GameManager::with_seed(style.seed), style);
        player.set_up();
        player
    }

    pub(super) fn before_set_up(mut game: GameManager, style: Style) -> Self {
        Kit::install(&mut game, style);
        let args = Arguments::new(Memory::from_seed(style.seed), &game);
        Self { game, args, input: Input::default(), errors: Vec::new() }
    }

    pub(super) fn set_up(&mut self) {
        _ = self.game.set_up(scenes::first).unwrap();
    }

    /// Makes a call, and at times runs steps: now and then enough for bodies to fall asleep.
    pub(super) fn act(&mut self) {
        any_call(&mut self.game, &mut self.args);
        // It would wait for the next step, and is no part of the game.
        let failure = self.game.scratch.failure.take();
        self.note(failure);
        let steps = match self.args.below(1000) {
            0..2 => 50,
            2..120 => 1,
            _ => 0,
        };
        (0..steps).for_each(|_| self.step());
    }

    pub(super) fn step(&mut self) {
        self.input.next_step();
        if self.args.chance(0.3) {
            flow::touch(&mut self.input, &mut self.args);
        }
        let result = self.game.step_with(&mut scenes::rules::<0>, &self.input);
        self.note(result.err());
    }

    /// Runs a step, and returns what came of the errand if the step got to its place.
    pub(super) fn step_on(&mut self, errand: Errand) -> Option<ErrandDone> {
        self.game.set_state(errand);
        self.step();
        self.game.remove_state::<Errand>();
        self.game.remove_state()
    }

    fn note(&mut self, error: Option<Error>) {
        self.errors.extend(error.inspect(assert_expected).map(|error| error.to_string()));
    }
}
