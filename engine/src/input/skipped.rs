//! Keeping presses and releases paired across steps that the game does not see.

use serde::{Deserialize, Serialize};

use super::button_set::ButtonSet;
use super::{Input, Seat};

/// The keyboard and mouse, the window, and each gamepad.
const SETS: usize = 2 + Seat::ALL.len();

/// What the game must be told once it sees its input again. A save holds it as the input that the game last saw,
/// whose buttons go by their names.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Input", from = "Input")]
pub(crate) struct SkippedInput {
    /// What was down when the game last looked.
    seen_down: [u128; SETS],
    close_requested: bool,
}

impl SkippedInput {
    /// Starts from the input of the first step that is skipped.
    pub(crate) fn begin(input: &mut Input) -> Self {
        Self {
            seen_down: button_sets(input).map(|set| set.down_at_start()),
            close_requested: false,
        }
    }

    /// Notes the input of a step that is skipped.
    pub(crate) fn skip(&mut self, input: &Input) {
        self.close_requested |= input.close_requested;
    }

    /// Makes the input of the first step that is seen again follow on from the last one that was. A button that
    /// went down and up again in between is left out whole.
    pub(crate) fn catch_up(self, input: &mut Input) {
        input.close_requested |= self.close_requested;
        for (set, seen_down) in button_sets(input).into_iter().zip(self.seen_down) {
            set.follow_on_from(seen_down);
        }
    }
}

impl From<SkippedInput> for Input {
    fn from(SkippedInput { seen_down, close_requested }: SkippedInput) -> Self {
        let mut input = Self { close_requested, ..Self::default() };
        button_sets(&mut input).into_iter().zip(seen_down).for_each(|(set, down)| set.down = down);
        input
    }
}

impl From<Input> for SkippedInput {
    fn from(mut input: Input) -> Self {
        let seen_down = button_sets(&mut input).map(|set| set.down);
        Self { seen_down, close_requested: input.close_requested }
    }
}

fn button_sets(input: &mut Input) -> [&mut ButtonSet; SETS] {
    let [one, two, three, four] = input.pads.each_mut().map(|pad| &mut pad.buttons);
    [&mut input.buttons, &mut input.window, one, two, three, four]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Key, MouseButton, PadButton};

    #[test]
    fn it_is_stored_whole() {
        let mut input = Input::default();
        input.set_held(Key::A, true);
        input.set_held(MouseButton::Left, true);
        input.set_held(PadButton::South, true);
        input.next_step();
        let skipped = SkippedInput { close_requested: true, ..SkippedInput::begin(&mut input) };
        let text = serde_json::to_string(&skipped).unwrap();
        let read: SkippedInput = serde_json::from_str(&text).unwrap();
        assert!(read.seen_down.iter().map(|down| down.count_ones()).sum::<u32>() >= 3);
        assert_eq!((read.seen_down, read.close_requested), (skipped.seen_down, true));
    }
}
