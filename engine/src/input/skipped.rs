//! Keeping presses and releases paired across steps that the game does not see.

use super::button_set::ButtonSet;
use super::{Input, Seat};

/// The keyboard and mouse, the window, and each gamepad.
const SETS: usize = 2 + Seat::ALL.len();

/// What the game must be told once it sees its input again.
#[derive(Clone)]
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

fn button_sets(input: &mut Input) -> [&mut ButtonSet; SETS] {
    let [one, two, three, four] = input.pads.each_mut().map(|pad| &mut pad.buttons);
    [&mut input.buttons, &mut input.window, one, two, three, four]
}
