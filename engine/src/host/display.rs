//! What a game asks of its window.

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Display {
    pub(crate) fullscreen: bool,
    pub(crate) hide_cursor: bool,
}
