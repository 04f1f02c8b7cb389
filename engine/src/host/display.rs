//! What a game asks of its window.

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Display {
    pub(crate) fullscreen: bool,
    pub(crate) hide_cursor: bool,
    /// Whether an attempt to close the window is passed to the game, and not obeyed.
    pub(crate) confirm_close: bool,
}
