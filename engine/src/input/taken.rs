//! Keeping from the game the input that its widgets have taken.

use serde::{Deserialize, Serialize};

use super::button_set::ButtonSet;
use super::{Button, ButtonMask, Input, MouseButton, PadButton};

/// The buttons whose presses were taken. Each stays hidden until it is up, so the game sees neither half of a press.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct TakenButtons(ButtonMask);

impl TakenButtons {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Lets go of those that have been pressed anew, or are no part of this step's input.
    pub(crate) fn begin_step(&mut self, input: &Input) {
        self.0 =
            self.0.without(ButtonMask::of(input, |set| set.pressed | !(set.down | set.released)));
    }

    /// Takes a button if it went down in this step.
    pub(crate) fn take(&mut self, input: &Input, button: Button) {
        match button {
            Button::Key(key) => self.0.0[0] |= input.buttons.pressed & key.bit(),
            Button::Mouse(button) => self.0.0[0] |= input.buttons.pressed & button.bit(),
            Button::Pad(button) => {
                for (bits, pad) in self.0.0[ButtonMask::FIRST_PAD..].iter_mut().zip(&input.pads) {
                    *bits |= pad.buttons.pressed & 1 << button as u32;
                }
            }
        }
    }

    pub(crate) fn take_all(&mut self, input: &Input, is_wanted: impl Fn(Button) -> bool) {
        Button::all()
            .filter(|&button| is_wanted(button))
            .for_each(|button| self.take(input, button));
    }

    pub(crate) fn hide(&self, input: &mut Input) {
        let keys = self.0.0[0];
        self.0.apply(input, |ButtonSet { down, pressed, released }, bits| {
            (*down, *pressed, *released) = (*down & !bits, *pressed & !bits, *released & !bits);
        });
        input.repeats &= !keys;
        if keys & MouseButton::Left.bit() != 0 {
            // The finger is hidden, but it still points.
            input.is_cursor_a_finger = input.hover().is_none();
            input.touches.retain(|touch| !touch.is_mouse);
        }
        for (bits, pad) in self.0.0[ButtonMask::FIRST_PAD..].iter().zip(&mut input.pads) {
            let hidden = PadButton::ALL.iter().filter(|&&button| bits & 1 << button as u32 != 0);
            hidden.for_each(|&button| pad.center(button));
        }
    }
}

impl Input {
    pub(crate) fn hide_wheel(&mut self) {
        self.wheel = 0.0;
    }

    pub(crate) fn hide_text(&mut self) {
        self.typed.clear();
        self.composing.clear();
        self.text_commands.clear();
    }
}
