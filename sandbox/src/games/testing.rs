//! Plays a game with no window or GPU.

use quadrille::Button;
use quadrille::prelude::*;
use tempfile::{TempDir, tempdir};

use super::menus::Outcome;

type SetUp = Box<dyn Fn(&mut GameManager) -> Box<dyn Game>>;

pub(super) struct Table {
    pub(super) game: GameManager,
    pub(super) input: Input,
    pub(super) saves: TempDir,
    first_scene: Box<dyn Game>,
    set_up: SetUp,
}

impl Table {
    /// At the title screen, before the first step.
    pub(super) fn new<G: Game + 'static>(
        title: impl Fn(&mut GameManager) -> Result<G> + Copy + 'static,
    ) -> Self {
        let (mut game, saves) = (GameManager::new(), tempdir().unwrap());
        let place = SavePlace::Folder(saves.path().into());
        let set_up: SetUp = Box::new(move |game| {
            game.set_save_place(place.clone());
            Box::new(game.set_up(title).unwrap())
        });
        Self { first_scene: set_up(&mut game), game, input: Input::default(), saves, set_up }
    }

    /// Goes from the title screen into play, with a gamepad.
    pub(super) fn start<G: Game + 'static>(
        title: impl Fn(&mut GameManager) -> Result<G> + Copy + 'static,
    ) -> Self {
        let mut table = Self::new(title);
        table.run(2);
        table.tap(PadButton::South);
        table
    }

    /// Starts at the title screen again as a new process would, with another seed and the same saves.
    pub(super) fn relaunch(&mut self) {
        self.game = GameManager::with_seed(self.game.steps() + 1000);
        self.first_scene = (self.set_up)(&mut self.game);
    }

    /// Saves the whole game, and loads it into a fresh manager.
    pub(super) fn reload(&mut self) {
        self.game.save_world("test").unwrap();
        self.relaunch();
        assert!(self.game.load_world("test").unwrap());
    }

    pub(super) fn run(&mut self, steps: u32) {
        for _ in 0..steps {
            self.game.step_with(self.first_scene.as_mut(), &self.input).unwrap();
            self.input.next_step();
        }
    }

    /// Returns how many steps it took.
    #[track_caller]
    pub(super) fn run_until(&mut self, most: u32, done: impl Fn(&GameManager) -> bool) -> u32 {
        (0..most).find(|_| done(&self.game) || (self.run(1), false).1).expect("it never happened")
    }

    pub(super) fn tap(&mut self, button: impl Into<Button> + Copy) {
        self.input.press(button);
        self.run(1);
        self.input.release(button);
        self.run_until(60, |game| !game.is_fading());
        self.run(3);
    }

    pub(super) fn outcome(&self) -> Outcome {
        *self.game.state().unwrap()
    }
}
