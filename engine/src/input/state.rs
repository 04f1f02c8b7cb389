//! What is held, and what changed since the last step.

use super::{Button, Key};
use crate::math::{Vec2, are_sane, is_sane, vec2};

/// The keyboard, the mouse and the screen's size, as one step sees them.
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
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    down: u128,
    pressed: u128,
    released: u128,
    cursor: Vec2,
    cursor_motion: Vec2,
    wheel: f32,
    screen_size: Vec2,
}

impl Default for Input {
    /// Nothing held, on a 1280x720 screen with the cursor in the middle.
    fn default() -> Self {
        let screen_size = vec2(1280.0, 720.0);
        let (cursor, cursor_motion) = (screen_size / 2.0, Vec2::ZERO);
        Self { down: 0, pressed: 0, released: 0, cursor, cursor_motion, wheel: 0.0, screen_size }
    }
}

/// Reading.
impl Input {
    /// Whether the button is down, or was at any moment since the last step.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        (self.down | self.pressed) & button.into().bit() != 0
    }

    /// Whether the button went down since the last step. Exactly one step sees each press.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.pressed & button.into().bit() != 0
    }

    /// Whether the button came up since the last step.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.released & button.into().bit() != 0
    }

    /// The direction that the arrow keys or WASD point in: a unit vector, or zero.
    pub fn arrows(&self) -> Vec2 {
        let either = |a, b| f32::from(self.held(a) || self.held(b));
        let x = either(Key::Right, Key::D) - either(Key::Left, Key::A);
        let y = either(Key::Down, Key::S) - either(Key::Up, Key::W);
        vec2(x, y).normalize_or_zero()
    }

    /// The cursor, in logical pixels from the top left of the screen.
    pub fn cursor(&self) -> Vec2 {
        self.cursor
    }

    /// How far the cursor moved since the last step, in logical pixels.
    pub fn cursor_motion(&self) -> Vec2 {
        self.cursor_motion
    }

    /// Notches that the wheel turned since the last step; positive is away from the player.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }

    /// The size of the screen in logical pixels, which a display's scale factor does not change.
    pub fn screen_size(&self) -> Vec2 {
        self.screen_size
    }
}

/// Feeding. Numbers that are not finite are ignored.
impl Input {
    /// Puts a button down. Repeating it changes nothing.
    pub fn press(&mut self, button: impl Into<Button>) {
        let bit = button.into().bit();
        self.pressed |= bit & !self.down;
        self.down |= bit;
    }

    /// Lets a button up, if it is down.
    pub fn release(&mut self, button: impl Into<Button>) {
        let bit = button.into().bit();
        self.released |= bit & self.down;
        self.down &= !bit;
    }

    /// Lets every button up, as when a window loses the focus.
    pub fn release_all(&mut self) {
        self.released |= std::mem::take(&mut self.down);
    }

    /// Moves the cursor to a point on the screen.
    pub fn move_cursor(&mut self, to: Vec2) {
        if are_sane(to) {
            self.cursor_motion += to - self.cursor;
            self.cursor = to;
        }
    }

    /// Turns the wheel.
    pub fn scroll(&mut self, notches: f32) {
        if is_sane(notches) {
            self.wheel += notches;
        }
    }

    /// Sets the size of the screen.
    pub fn set_screen_size(&mut self, size: Vec2) {
        if are_sane(size) {
            self.screen_size = size;
        }
    }

    /// Forgets what one step has seen: presses, releases and motion. What is down stays down.
    pub fn next_step(&mut self) {
        (self.pressed, self.released, self.cursor_motion, self.wheel) = (0, 0, Vec2::ZERO, 0.0);
    }
}
