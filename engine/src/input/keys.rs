//! The names of keys and mouse buttons.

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
        }
    };
}
#[cfg(feature = "app")]
pub(crate) use with_keys;

macro_rules! define_key {
    ($($key:ident $code:ident,)*) => {
        /// A key by its position, named as on a US keyboard, so that WASD is a cross on every layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The key in the position `", stringify!($code), "`.")] $key,)*
        }
    };
}
with_keys!(define_key);

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// Anything that can be held down. [`Key`] and [`MouseButton`] convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// A key.
    Key(Key),
    /// A mouse button.
    Mouse(MouseButton),
}

impl Button {
    /// This button's bit in a set of them. Keys count from the bottom and mouse buttons from the top.
    pub(super) fn bit(self) -> u128 {
        const { assert!(Key::NumpadEnter as u32 + (MouseButton::Forward as u32) < 127) };
        match self {
            Self::Key(key) => 1 << key as u32,
            Self::Mouse(button) => 1 << (127 - button as u32),
        }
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
