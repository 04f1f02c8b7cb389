//! Plays a game with no window or GPU.

use quadrille::prelude::*;

use super::menus::Outcome;

pub(super) struct Table {
    pub(super) game: GameManager,
    pub(super) input: Input,
    first_scene: Box<dyn Game>,
}

impl Table {
    /// Goes from the title screen into play, with a gamepad.
    pub(super) fn start<G: Game + 'static>(title: fn(&mut GameManager) -> Result<G>) -> Self {
        let mut game = GameManager::new();
        game.set_save_place(SavePlace::Memory);
        let first_scene = Box::new(title(&mut game).unwrap());
        let mut table = Self { game, input: Input::default(), first_scene };
        table.run(2);
        table.tap(PadButton::South);
        table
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

    pub(super) fn tap(&mut self, button: PadButton) {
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
