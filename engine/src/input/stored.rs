//! Input as a replay holds it. Buttons go by their names, so that new ones can be added anywhere.

use serde::{Deserialize, Serialize};

use super::button_set::ButtonSet;
use super::gamepad::CONNECTED;
use super::seat_actions::SeatActions;
use super::state::UNFOCUSED;
use super::touch::MAX_TOUCHES;
use super::{Button, Gamepad, Input, PadButton, Seat, TextCommand, Touch};
use crate::base::math::{Vec2, vec_in_range};

/// The sum of 1 for down, 2 for pressed, 4 for released, and 8 for repeated.
type StoredButtonFlags = u8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredInput {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    buttons: Vec<(Button, StoredButtonFlags)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pads: Vec<StoredPad>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    touches: Vec<Touch>,
    #[serde(skip_serializing_if = "String::is_empty")]
    typed: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    composing: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    text_commands: Vec<TextCommand>,
    cursor: Vec2,
    motion: Vec2,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    finger: bool,
    wheel: f32,
    screen: Vec2,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfocused: Option<StoredButtonFlags>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    close: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    seats: Vec<SeatActions>,
}

#[derive(Serialize, Deserialize)]
struct StoredPad {
    player: Seat,
    plugged: StoredButtonFlags,
    buttons: Vec<(PadButton, StoredButtonFlags)>,
    sticks: [Vec2; 2],
    triggers: [f32; 2],
}

impl ButtonSet {
    fn flags(&self, bit: u128) -> StoredButtonFlags {
        let status = self.status(bit);
        u8::from(status.down) | u8::from(status.pressed) << 1 | u8::from(status.released) << 2
    }

    fn set_flags(&mut self, bit: u128, flags: StoredButtonFlags) {
        let sets = [&mut self.down, &mut self.pressed, &mut self.released];
        sets.into_iter()
            .zip(0..)
            .for_each(|(set, shift)| *set |= bit * u128::from(flags >> shift & 1));
    }
}

/// A gamepad's buttons are kept with that gamepad.
fn bit_of(button: Button) -> u128 {
    match button {
        Button::Key(key) => key.bit(),
        Button::Mouse(button) => button.bit(),
        Button::Pad(_) => 0,
    }
}

impl From<Input> for StoredInput {
    fn from(input: Input) -> Self {
        let flags = |bit| input.buttons.flags(bit) | u8::from(input.repeats & bit != 0) << 3;
        let buttons = Button::all().map(|button| (button, flags(bit_of(button))));
        let in_use =
            Seat::ALL.iter().zip(&input.pads).filter(|(_, pad)| **pad != Gamepad::default());
        let pads = in_use.map(|(&player, &Gamepad { buttons: button_set, sticks, triggers })| {
            let buttons =
                PadButton::ALL.iter().map(|&button| (button, button_set.flags(1 << button as u32)));
            let buttons = buttons.filter(|&(_, flags)| flags != 0).collect();
            StoredPad { player, plugged: button_set.flags(CONNECTED), buttons, sticks, triggers }
        });
        Self {
            buttons: buttons.filter(|&(_, flags)| flags != 0).collect(),
            pads: pads.collect(),
            touches: input.touches,
            typed: input.typed,
            composing: input.composing,
            text_commands: input.text_commands,
            cursor: input.cursor,
            motion: input.cursor_motion,
            finger: input.is_cursor_a_finger,
            wheel: input.wheel,
            screen: input.screen_size,
            unfocused: Some(input.window.flags(UNFOCUSED)).filter(|&flags| flags != 0),
            close: input.close_requested,
            seats: input.seats,
        }
    }
}

/// Numbers that a device could not have given are left out or limited.
impl From<StoredInput> for Input {
    fn from(stored: StoredInput) -> Self {
        let mut input = Self::default();
        for (button, flags) in stored.buttons {
            input.buttons.set_flags(bit_of(button), flags);
            input.repeats |= bit_of(button) * u128::from(flags >> 3 & 1);
        }
        for StoredPad { player, plugged, buttons, sticks, triggers } in stored.pads {
            let pad = input.pad_mut(player);
            pad.buttons.set_flags(CONNECTED, plugged);
            buttons
                .into_iter()
                .for_each(|(button, flags)| pad.buttons.set_flags(1 << button as u32, flags));
            pad.sticks = sticks.map(|stick| finite(stick).clamp(Vec2::NEG_ONE, Vec2::ONE));
            pad.triggers = triggers.map(|pull| if pull > 0.0 { pull.min(1.0) } else { 0.0 });
        }
        let is_valid = |touch: &Touch| vec_in_range(touch.position) && vec_in_range(touch.start);
        input.touches.extend(stored.touches.into_iter().filter(is_valid).take(MAX_TOUCHES));
        input.type_text(&stored.typed);
        input.compose(&stored.composing);
        input.text_commands = stored.text_commands;
        input.move_cursor(stored.cursor);
        (input.cursor_motion, input.is_cursor_a_finger) = (finite(stored.motion), stored.finger);
        input.scroll(stored.wheel);
        input.set_screen_size(stored.screen);
        input.window.set_flags(UNFOCUSED, stored.unfocused.unwrap_or(0));
        input.close_requested = stored.close;
        input.seats.extend(stored.seats.into_iter().take(Seat::ALL.len()));
        input
    }
}

fn finite(vector: Vec2) -> Vec2 {
    if vector.is_finite() { vector } else { Vec2::ZERO }
}
