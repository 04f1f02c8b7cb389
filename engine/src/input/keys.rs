//! The names of keys and mouse buttons.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::PadButton;

/// Hands `$apply` the list of keys, each with the name that the W3C gives its position.
macro_rules! with_keys {
    ($apply:ident) => {
        $apply! {
            A KeyA, B KeyB, C KeyC, D KeyD, E KeyE, F KeyF, G KeyG, H KeyH, I KeyI, J KeyJ, K KeyK,
            L KeyL, M KeyM, N KeyN, O KeyO, P KeyP, Q KeyQ, R KeyR, S KeyS, T KeyT, U KeyU, V KeyV,
            W KeyW, X KeyX, Y KeyY, Z KeyZ,
            Digit0 Digit0, Digit1 Digit1, Digit2 Digit2, Digit3 Digit3, Digit4 Digit4,
            Digit5 Digit5, Digit6 Digit6, Digit7 Digit7, Digit8 Digit8, Digit9 Digit9,
            F1 F1, F2 F2, F3 F3, F4 F4, F5 F5, F6 F6, F7 F7, F8 F8, F9 F9, F10 F10, F11 F11, F12 F12,
            Left ArrowLeft, Right ArrowRight, Up ArrowUp, Down ArrowDown,
            Space Space, Enter Enter, Escape Escape, Tab Tab, Backspace Backspace, Delete Delete,
            Insert Insert, Home Home, End End, PageUp PageUp, PageDown PageDown, CapsLock CapsLock,
            Pause Pause, LeftShift ShiftLeft, RightShift ShiftRight, LeftControl ControlLeft,
            RightControl ControlRight, LeftAlt AltLeft, RightAlt AltRight, LeftSuper SuperLeft,
            RightSuper SuperRight, Minus Minus, Equal Equal, LeftBracket BracketLeft,
            RightBracket BracketRight, Backslash Backslash, Semicolon Semicolon, Quote Quote,
            Backquote Backquote, Comma Comma, Period Period, Slash Slash,
            Numpad0 Numpad0, Numpad1 Numpad1, Numpad2 Numpad2, Numpad3 Numpad3, Numpad4 Numpad4,
            Numpad5 Numpad5, Numpad6 Numpad6, Numpad7 Numpad7, Numpad8 Numpad8, Numpad9 Numpad9,
            NumpadAdd NumpadAdd, NumpadSubtract NumpadSubtract, NumpadMultiply NumpadMultiply,
            NumpadDivide NumpadDivide, NumpadDecimal NumpadDecimal, NumpadEnter NumpadEnter,
            IntlBackslash IntlBackslash, IntlRo IntlRo, IntlYen IntlYen,
        }
    };
}
#[cfg(feature = "app")]
pub(crate) use with_keys;

macro_rules! define_key {
    ($($key:ident $code:ident,)*) => {
        /// A key by its position, named as on a US keyboard, so that WASD is a cross on every layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The key in the position `", stringify!($code), "`.")] $key,)*
        }

        impl Key {
            const ALL: &[Self] = &[$(Self::$key,)*];
        }
    };
}
with_keys!(define_key);

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MouseButton {
    /// The main button.
    Left,
    /// The secondary button.
    Right,
    /// The wheel, pressed.
    Middle,
    /// The side button that goes back in a browser.
    Back,
    /// The side button that goes forward in a browser.
    Forward,
}

/// Anything that can be held down. [`Key`], [`MouseButton`] and [`PadButton`] convert to it.
/// It prints as its name on a US keyboard, and [`button_name`](crate::GameManager::button_name) gives that on the player's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Button {
    /// A key.
    Key(Key),
    /// A mouse button.
    Mouse(MouseButton),
    /// A gamepad's button.
    Pad(PadButton),
}

impl Key {
    /// Keys and mouse buttons share a set of bits. Keys count from its bottom.
    pub(super) fn bit(self) -> u128 {
        const { assert!(Self::ALL.len() + MouseButton::ALL.len() <= 128) };
        1 << self as u32
    }

    /// Whether players know it by what it types. The digits are known by their digits, even where those take Shift.
    #[cfg(feature = "app")]
    pub(crate) fn varies_by_layout(self) -> bool {
        let ranges =
            [(Self::A, Self::Z), (Self::Minus, Self::Slash), (Self::IntlBackslash, Self::IntlYen)];
        ranges
            .into_iter()
            .any(|(first, last)| (first as u32..=last as u32).contains(&(self as u32)))
    }
}

impl MouseButton {
    pub(super) const ALL: &[Self] =
        &[Self::Left, Self::Right, Self::Middle, Self::Back, Self::Forward];

    pub(super) fn bit(self) -> u128 {
        1 << (127 - self as u32)
    }
}

impl Button {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let keys = Key::ALL.iter().copied().map(Self::Key);
        keys.chain(MouseButton::ALL.iter().copied().map(Self::Mouse))
            .chain(PadButton::ALL.iter().copied().map(Self::Pad))
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Key(key) => format!("{key:?}").replace("Digit", ""),
            Self::Mouse(button) => format!("Mouse{button:?}"),
            Self::Pad(button) => format!("Pad{button:?}"),
        };
        let spaced =
            name.chars().flat_map(|letter| [letter.is_uppercase().then_some(' '), Some(letter)]);
        f.pad(spaced.flatten().collect::<String>().trim_start())
    }
}

impl From<PadButton> for Button {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}
