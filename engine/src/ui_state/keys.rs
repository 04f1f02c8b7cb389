//! What keys and gamepads do to the widgets.

use super::focus::CarriedPayload;
use super::{UiAction, UiFocus, WidgetInput, WidgetRecord};
use crate::base::math::Vec2;
use crate::input::{Button, Controls, Input, Key, MouseButton};

/// In the order of [`UiAction::DIRECTIONS`].
const WAYS: [Vec2; 4] = [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y];
/// A held direction starts to repeat after `REPEAT_AFTER` steps, once in every `REPEAT_EVERY`.
const REPEAT_AFTER: u32 = 24;
const REPEAT_EVERY: u32 = 6;
/// A row that waits for a button to bind gives up after so many steps, since a gamepad has no Escape.
const CAPTURE_STEPS: u32 = 300;
/// The keys that a text field leaves to the actions.
const NOT_FOR_TYPING: [Key; 8] = [
    Key::Up,
    Key::Down,
    Key::Tab,
    Key::Enter,
    Key::NumpadEnter,
    Key::Escape,
    Key::PageUp,
    Key::PageDown,
];

/// The actions, as one step's input works them.
#[derive(Clone, Copy)]
struct ActionReader<'a> {
    input: &'a Input,
    controls: &'a Controls<UiAction>,
    is_typing: bool,
}

impl ActionReader<'_> {
    fn buttons(self, action: UiAction) -> impl Iterator<Item = Button> {
        self.controls
            .buttons(action)
            .filter(move |&button| !(self.is_typing && is_for_typing(button)))
    }

    fn pressed(self, action: UiAction) -> Option<Button> {
        self.buttons(action).find(|&button| self.input.pressed(button))
    }

    fn held(self, action: UiAction) -> bool {
        self.buttons(action).any(|button| self.input.held(button))
    }
}

fn is_for_typing(button: Button) -> bool {
    matches!(button, Button::Key(key) if !NOT_FOR_TYPING.contains(&key))
}

impl UiFocus {
    /// While a row waits for a button to bind, it takes all input. Returns whether one does.
    pub(super) fn capture_button(&mut self, input: &Input) -> bool {
        let Some((id, steps)) = self.capture.take().filter(|&(id, _)| self.record(id).is_some())
        else {
            return false;
        };
        self.taken.take_all(input, |_| true);
        self.grabbed = None;
        match input.any_pressed() {
            Some(Button::Key(Key::Escape) | Button::Mouse(MouseButton::Left)) => {}
            Some(button) => self.now.captured = Some((id, button)),
            None => self.capture = (steps < CAPTURE_STEPS).then(|| (id, steps + 1)),
        }
        true
    }

    pub(super) fn follow_keys(&mut self, input: &mut Input, controls: &Controls<UiAction>) {
        let (focused, requests) = (self.focused_record(), self.requests[0]);
        let is_typing = focused.is_some_and(|own| own.accepts == WidgetInput::Text);
        if is_typing && !input.composing().is_empty() {
            // The arrows and Enter are the input method's.
            self.taken.take_all(input, |button| matches!(button, Button::Key(_)));
            return input.hide_text();
        }
        let actions = ActionReader { input, controls, is_typing };
        if (requests.cancel || self.carried.is_some())
            && self.take_action(actions, UiAction::Cancel)
        {
            self.now.cancel = self.carried.take().is_none();
            self.grabbed = self.grabbed.filter(|_| self.now.cancel);
        }
        if requests.tabs {
            let [back, on] = [UiAction::PreviousTab, UiAction::NextTab]
                .map(|action| self.take_action(actions, action));
            self.now.tab_step = i8::from(on) - i8::from(back);
        }
        match focused {
            Some(focused) => {
                self.work(focused, actions);
                self.navigate(focused, actions);
            }
            None => self.held_for = None,
        }
        if requests.level > 0 {
            self.taken.take_all(input, |button| {
                !matches!(button, Button::Mouse(_)) && is_bound(controls, button)
            });
        }
        if is_typing {
            self.taken.take_all(input, |button| {
                is_for_typing(button) || matches!(button, Button::Key(Key::Up | Key::Down))
            });
            input.hide_text();
        }
    }

    /// Returns whether it was pressed, and hides that from the game.
    fn take_action(&mut self, actions: ActionReader<'_>, action: UiAction) -> bool {
        actions.buttons(action).for_each(|button| self.taken.take(actions.input, button));
        let is_pressed = actions.pressed(action).is_some();
        self.uses_keys |= is_pressed;
        is_pressed
    }

    /// Confirms, picks up or drops.
    fn work(&mut self, focused: WidgetRecord, actions: ActionReader<'_>) {
        let confirm = actions.pressed(UiAction::Confirm);
        let is_confirmed = focused.accepts != WidgetInput::Scroller
            && self.take_action(actions, UiAction::Confirm);
        let grabs = (focused.payload.is_some() || self.carried.is_some())
            && self.take_action(actions, UiAction::Grab);
        self.now.holds_confirm = actions.held(UiAction::Confirm);
        match self.carried.take_if(|_| is_confirmed || grabs) {
            Some(carried) => self.drop_on(Some(focused), carried),
            None if grabs => {
                self.carried = focused.payload.map(|payload| CarriedPayload {
                    source: focused.id,
                    payload,
                    by_pointer: false,
                });
            }
            None if is_confirmed => {
                (self.now.clicked, self.now.lacks_keyboard) =
                    (Some(focused.id), matches!(confirm, Some(Button::Pad(_))));
            }
            None => {}
        }
    }

    fn navigate(&mut self, focused: WidgetRecord, actions: ActionReader<'_>) {
        let mut target = None;
        if let Some(index) = self.direction(actions) {
            let way = WAYS[index];
            let scroll = self
                .scroll_mut(focused.scroll)
                .filter(|_| focused.accepts == WidgetInput::Scroller);
            let has_scrolled =
                scroll.is_some_and(|own| own.scroll_by(way.dot(own.along) * own.line));
            if focused.accepts == WidgetInput::Slider && way.y == 0.0 {
                self.now.key_step = way.x;
            } else if !has_scrolled {
                target = self.neighbour(&focused, way);
            }
            if has_scrolled || target.is_some() || self.now.key_step != 0.0 {
                self.take_action(actions, UiAction::DIRECTIONS[index]);
            }
        } else if actions.pressed(UiAction::Next).is_some() {
            target = self.next_in_order(actions.input.holds_shift());
            target.iter().for_each(|_| _ = self.take_action(actions, UiAction::Next));
        }
        if let Some(target) = target {
            self.focus_on(target.id);
            let scroll =
                self.scroll_mut(target.scroll).filter(|_| target.accepts != WidgetInput::Scroller);
            scroll.into_iter().for_each(|own| own.reveal(target.area));
        }
        for (action, pages) in [(UiAction::PageUp, -1.0), (UiAction::PageDown, 1.0)] {
            if focused.scroll.is_some() && self.take_action(actions, action) {
                self.turn_page(&focused, pages);
            }
        }
    }

    /// The place in [`WAYS`] of the direction that was pressed, or that repeats now.
    fn direction(&mut self, actions: ActionReader<'_>) -> Option<usize> {
        let pressed =
            UiAction::DIRECTIONS.iter().position(|&action| actions.pressed(action).is_some());
        let held = UiAction::DIRECTIONS.iter().position(|&action| actions.held(action));
        self.held_for =
            pressed.map(|_| 0).or(held.and(self.held_for).map(|steps| steps.wrapping_add(1)));
        let repeats = self
            .held_for
            .is_some_and(|steps| steps >= REPEAT_AFTER && steps.is_multiple_of(REPEAT_EVERY));
        pressed.or(held.filter(|_| repeats))
    }
}

/// Whether it moves, confirms or cancels. A modal dialog keeps those from the game, whether it uses them or not.
fn is_bound(controls: &Controls<UiAction>, button: Button) -> bool {
    let mut actions = UiAction::DIRECTIONS.into_iter().chain([UiAction::Confirm, UiAction::Cancel]);
    actions.any(|action| controls.buttons(action).any(|own| own == button))
}
