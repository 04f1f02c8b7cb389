//! The state of all input devices, as one step sees it.

use serde::{Deserialize, Serialize};

use super::button_set::{ButtonSet, ButtonState};
use super::gamepad::DEAD_ZONE;
use super::seat_actions::SeatActions;
use super::stored::StoredInput;
use super::{Button, Gamepad, Key, MouseButton, PadButton, Seat, TextCommand, Touch};
use crate::base::math::{Vec2, is_in_range, vec_in_range, vec2};

pub(super) const UNFOCUSED: u128 = 1;

/// The keyboard, the mouse, touches, the gamepads and the screen's size, as one step sees them. Asked about
/// a [`PadButton`], it answers for all gamepads together.
///
/// A window fills it in for a game. A test can do the same:
///
/// ```
/// # use quadrille::prelude::*;
/// let mut input = Input::default();
/// input.press(Key::Right);
/// assert!(input.pressed(Key::Right) && input.arrows() == Vec2::X);
/// input.next_step();
/// assert!(input.held(Key::Right) && !input.pressed(Key::Right));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredInput", from = "StoredInput")]
pub struct Input {
    /// Keys and mouse buttons.
    pub(super) buttons: ButtonSet,
    pub(super) repeats: u128,
    pub(super) typed: String,
    pub(super) composing: String,
    pub(super) text_commands: Vec<TextCommand>,
    pub(super) pads: [Gamepad; Seat::ALL.len()],
    pub(super) touches: Vec<Touch>,
    pub(super) cursor: Vec2,
    pub(super) cursor_motion: Vec2,
    /// Whether a finger, and not the mouse, was the last to work the cursor.
    pub(super) is_cursor_a_finger: bool,
    pub(super) wheel: f32,
    pub(super) screen_size: Vec2,
    /// Its one button, [`UNFOCUSED`], is down while the window lacks the focus.
    pub(super) window: ButtonSet,
    pub(super) close_requested: bool,
    /// In an online match, each player's actions. All the devices are then at rest.
    pub(crate) seats: Vec<SeatActions>,
}

impl Default for Input {
    /// Nothing held, on a 1280x720 screen with the cursor in the middle.
    fn default() -> Self {
        let screen_size = vec2(1280.0, 720.0);
        let (cursor, cursor_motion) = (screen_size / 2.0, Vec2::ZERO);
        let (buttons, repeats, typed, pads, window, close_requested) = Default::default();
        Self {
            window,
            close_requested,
            buttons,
            repeats,
            typed,
            composing: String::new(),
            text_commands: Vec::new(),
            pads,
            touches: Vec::new(),
            seats: Vec::new(),
            cursor,
            cursor_motion,
            is_cursor_a_finger: false,
            wheel: 0.0,
            screen_size,
        }
    }
}

/// Reading.
impl Input {
    /// The buttons for left, right, up and down.
    pub(crate) const ARROWS: [[Button; 4]; 4] = {
        use Button::{Key as K, Pad as P};
        [
            [K(Key::Left), K(Key::A), P(PadButton::Left), P(PadButton::LeftStickLeft)],
            [K(Key::Right), K(Key::D), P(PadButton::Right), P(PadButton::LeftStickRight)],
            [K(Key::Up), K(Key::W), P(PadButton::Up), P(PadButton::LeftStickUp)],
            [K(Key::Down), K(Key::S), P(PadButton::Down), P(PadButton::LeftStickDown)],
        ]
    };

    /// Whether the button is down, or was at any moment since the last step.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        self.status(button.into(), None).held()
    }

    /// Whether the button went down since the last step. Exactly one step sees each press.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.status(button.into(), None).pressed
    }

    /// Whether the button came up since the last step.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.status(button.into(), None).released
    }

    /// Where the arrow keys, WASD, or any gamepad's D-pad or left stick point. It is no longer than 1.
    pub fn arrows(&self) -> Vec2 {
        let [left, right, up, down] = Self::ARROWS.map(|buttons| {
            buttons
                .map(|button| self.strength(button, None, DEAD_ZONE))
                .into_iter()
                .fold(0.0, f32::max)
        });
        vec2(right - left, down - up).clamp_length_max(1.0)
    }

    /// Whether the key went down or repeated, as it does while held in a text field.
    pub fn repeated(&self, key: Key) -> bool {
        (self.buttons.pressed | self.repeats) & key.bit() != 0
    }

    /// A button that went down since the last step, if any did: for "press any key", and rebinding.
    pub fn any_pressed(&self) -> Option<Button> {
        Button::all().find(|&button| self.pressed(button))
    }

    /// The text typed or pasted since the last step, in the player's own layout and without control characters.
    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// One player's gamepad.
    pub fn pad(&self, seat: Seat) -> &Gamepad {
        &self.pads[seat as usize]
    }

    /// The cursor, from the top left of the screen. Over a letterbox it lies outside the screen.
    pub fn cursor(&self) -> Vec2 {
        self.cursor
    }

    /// How far the cursor moved since the last step, or the mouse while it is [grabbed](crate::GameManager::set_mouse_grabbed).
    pub fn cursor_motion(&self) -> Vec2 {
        self.cursor_motion
    }

    /// Notches that the wheel turned since the last step; positive is away from the player.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }

    /// The size of the screen: the game's resolution if it has set one, or else the window's size in
    /// logical pixels, which a display's scale factor does not change.
    pub fn screen_size(&self) -> Vec2 {
        self.screen_size
    }

    /// Whether the window has the keyboard's focus.
    pub fn has_focus(&self) -> bool {
        !self.window.status(UNFOCUSED).down
    }

    /// Whether the window lost the focus since the last step: the moment to pause. A game that was hidden
    /// meanwhile hears of it in its first step back.
    pub fn focus_lost(&self) -> bool {
        self.window.status(UNFOCUSED).pressed
    }

    /// Whether the window got the focus back since the last step.
    pub fn focus_gained(&self) -> bool {
        self.window.status(UNFOCUSED).released
    }

    /// Whether the player tried to close the window since the last step. Only a game that has called
    /// [`set_confirm_close`](crate::GameManager::set_confirm_close) is asked.
    pub fn close_requested(&self) -> bool {
        self.close_requested
    }

    /// Whether the key is down at this moment, however often it has gone up and down since the last step.
    #[cfg(feature = "app")]
    pub(crate) fn is_down(&self, key: Key) -> bool {
        self.buttons.status(key.bit()).down
    }

    /// Whether a button of the mouse has gone down or up since the last step.
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only a window has a pointer"))]
    pub(crate) fn has_mouse_button_event(&self) -> bool {
        let changed = self.buttons.pressed | self.buttons.released;
        MouseButton::ALL.iter().any(|button| changed & button.bit() != 0)
    }

    /// Whether there is anything that only this step sees, other than the cursor's motion.
    pub(crate) fn has_events(&self) -> bool {
        let mut sets =
            self.pads.iter().map(|pad| &pad.buttons).chain([&self.buttons, &self.window]);
        sets.any(|set| set.pressed | set.released != 0)
            || self.repeats != 0
            || !(self.typed.is_empty() && self.text_commands.is_empty())
            || self.wheel != 0.0
            || self.touches.iter().any(|touch| touch.pressed || touch.released)
            || self.close_requested
            || self.seats.iter().any(SeatActions::has_events)
    }

    pub(super) fn status(&self, button: Button, seat: Option<Seat>) -> ButtonState {
        match button {
            Button::Key(key) => self.buttons.status(key.bit()),
            Button::Mouse(button) => self.buttons.status(button.bit()),
            Button::Pad(button) => self
                .pads_of(seat)
                .map(|pad| pad.status(button))
                .fold(ButtonState::default(), ButtonState::or),
        }
    }

    pub(super) fn strength(&self, button: Button, seat: Option<Seat>, dead_zone: f32) -> f32 {
        match button {
            Button::Pad(button) => self
                .pads_of(seat)
                .map(|pad| pad.strength_with_dead_zone(button, dead_zone))
                .fold(0.0, f32::max),
            _ => f32::from(self.held(button)),
        }
    }

    fn pads_of(&self, seat: Option<Seat>) -> impl Iterator<Item = &Gamepad> {
        seat.map_or(&self.pads[..], |seat| std::slice::from_ref(self.pad(seat))).iter()
    }
}

/// Feeding. Numbers that are not finite are ignored.
impl Input {
    /// Puts a button down; a gamepad's, on the first player's. Repeating it changes nothing.
    pub fn press(&mut self, button: impl Into<Button>) {
        match button.into() {
            Button::Key(key) => self.buttons.press(key.bit()),
            Button::Mouse(button) => {
                self.is_cursor_a_finger = false;
                self.buttons.press(button.bit());
            }
            Button::Pad(button) => self.pads[0].press(button),
        }
    }

    /// Lets a button up, if it is down.
    pub fn release(&mut self, button: impl Into<Button>) {
        match button.into() {
            Button::Key(key) => self.buttons.release(key.bit()),
            Button::Mouse(button) => self.buttons.release(button.bit()),
            Button::Pad(button) => self.pads[0].release(button),
        }
    }

    /// Puts a button down, or lets it up.
    pub fn set_held(&mut self, button: impl Into<Button>, held: bool) {
        if held { self.press(button) } else { self.release(button) }
    }

    /// Lets every button, stick and finger go, as when a window loses the focus.
    pub fn release_all(&mut self) {
        self.buttons.release(u128::MAX);
        self.touches.iter_mut().for_each(|touch| touch.released = true);
        self.pads.iter_mut().for_each(Gamepad::release_all);
    }

    /// Gives the window the focus, or takes it away, which also lets every button go.
    pub fn set_focus(&mut self, focused: bool) {
        if focused {
            self.window.release(UNFOCUSED);
        } else {
            self.window.press(UNFOCUSED);
            self.release_all();
        }
    }

    /// Asks to close the window.
    pub fn request_close(&mut self) {
        self.close_requested = true;
    }

    /// Repeats a key that is down.
    pub fn repeat(&mut self, key: Key) {
        self.repeats |= key.bit() & self.buttons.down;
    }

    /// Types text.
    pub fn type_text(&mut self, text: &str) {
        self.typed.extend(text.chars().filter(|letter| !letter.is_control()));
    }

    /// One player's gamepad, to feed.
    pub fn pad_mut(&mut self, seat: Seat) -> &mut Gamepad {
        &mut self.pads[seat as usize]
    }

    /// Puts the cursor somewhere without that counting as motion, as when the screen changes under it.
    pub(crate) fn warp_cursor(&mut self, at: Vec2) {
        self.cursor = at;
    }

    /// Moves the cursor to a point on the screen.
    pub fn move_cursor(&mut self, to: Vec2) {
        if vec_in_range(to) {
            self.cursor_motion += to - self.cursor;
            (self.cursor, self.is_cursor_a_finger) = (to, false);
        }
    }

    /// Moves the mouse without moving the cursor, as while it is grabbed.
    pub fn move_mouse(&mut self, by: Vec2) {
        if vec_in_range(by) {
            self.cursor_motion += by;
        }
    }

    /// Turns the wheel.
    pub fn scroll(&mut self, notches: f32) {
        if is_in_range(notches) {
            self.wheel += notches;
        }
    }

    /// Sets the size of the screen.
    pub fn set_screen_size(&mut self, size: Vec2) {
        if vec_in_range(size) {
            self.screen_size = size;
        }
    }

    /// Forgets what one step has seen: presses, releases, text and motion. What is down stays down.
    pub fn next_step(&mut self) {
        (self.repeats, self.cursor_motion, self.wheel) = (0, Vec2::ZERO, 0.0);
        self.typed.clear();
        self.text_commands.clear();
        self.touches.retain(|touch| !touch.released);
        self.touches.iter_mut().for_each(|touch| touch.pressed = false);
        self.close_requested = false;
        self.buttons.next_step();
        self.window.next_step();
        self.seats.iter_mut().for_each(|seat| seat.before = seat.now);
        self.pads.iter_mut().for_each(|pad| pad.buttons.next_step());
    }
}
