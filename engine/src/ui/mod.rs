//! Buttons, bars and menus for a game's own interface.

mod focus;
mod skin;
mod widgets;

pub(crate) use focus::UiFocus;
pub use skin::{Backing, Skin};
pub use widgets::Ui;
