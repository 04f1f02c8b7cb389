//! Giving a scene the release of every button that it has seen down.

use std::array::from_fn;
use std::mem::{replace, take};

use serde::{Deserialize, Serialize};

use super::Input;
use super::button_mask::ButtonMask;
use super::button_set::ButtonSet;
use super::gamepad::CONNECTED;

/// What one scene knows of the buttons. It falls behind while the scene is covered or paused, and when a load or a
/// restore takes the scene back. The names of the fields are stored in saves.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SeenInput {
    /// What was down when its rules last ran.
    #[serde(skip_serializing_if = "ButtonMask::is_empty")]
    by_rules: ButtonMask,
    /// What was down when the part of a step that a pause stops last ran.
    #[serde(skip_serializing_if = "ButtonMask::is_empty")]
    by_objects: ButtonMask,
    /// The releases that only that part gets in the present step, since the rules had them during a pause.
    #[serde(skip_serializing_if = "ButtonMask::is_empty")]
    late_releases: ButtonMask,
    /// What the player was holding when the scene was loaded, until its next step.
    #[serde(skip_serializing_if = "ButtonMask::is_empty")]
    held_at_load: ButtonMask,
}

impl SeenInput {
    /// Adds to a step's input what the scene's rules have missed, and works out what its objects have.
    pub(crate) fn catch_up(&mut self, input: &mut Input, is_paused: bool) {
        let down = buttons(input, |set| set.down);
        let seen = replace(&mut self.by_rules, down);
        let unseen = take(&mut self.held_at_load).without(seen);
        unseen.apply(input, |set, bits| set.pressed |= bits & (set.down | set.released));
        missed_releases(input, seen).apply(input, |set, bits| set.released |= bits);
        self.late_releases = match is_paused {
            true => ButtonMask::default(),
            false => missed_releases(input, replace(&mut self.by_objects, down)),
        };
    }

    /// Begins a step that has no new input.
    pub(crate) fn skip_step(&mut self) {
        self.late_releases = ButtonMask::default();
    }

    pub(crate) fn late_releases(&self) -> ButtonMask {
        self.late_releases
    }

    /// Has the next step press the buttons that went down between the save and the step that loads it, whose input
    /// this is. A press of that very step is left out, or the key that loads would load again.
    pub(crate) fn note_load(&mut self, input: &Input) {
        self.held_at_load = buttons(input, |set| set.down & !set.pressed);
    }

    /// Call it before a change of scene, after which a load's buttons are no news.
    pub(crate) fn forget_load(&mut self) {
        self.held_at_load = ButtonMask::default();
    }

    /// Counts these releases as seen.
    pub(crate) fn note_released(&mut self, released: ButtonMask) {
        self.by_rules = self.by_rules.without(released);
        self.by_objects = self.by_objects.without(released);
    }
}

/// Those of `seen_down` that have come up with no release in `input` to say so.
fn missed_releases(input: &Input, seen_down: ButtonMask) -> ButtonMask {
    seen_down.without(ButtonMask::of(input, |set| set.released | (set.down & !set.pressed)))
}

/// Whether a gamepad is plugged in is left out: a game that pauses when one goes must not do so on its way back.
fn buttons(input: &Input, bits: impl Fn(&ButtonSet) -> u128) -> ButtonMask {
    let plugs = from_fn(|set| if set < ButtonMask::FIRST_PAD { 0 } else { CONNECTED });
    ButtonMask::of(input, bits).without(ButtonMask(plugs))
}
