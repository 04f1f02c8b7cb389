//! Buttons, bars and menus for a game's own interface.
//!
//! [`GameManager::ui`](crate::GameManager::ui) gives a [`Ui`], whose widgets are drawn anew in every step in a [`Skin`].

mod focus;
mod skin;
mod touch_controls;
mod widgets;

pub(crate) use focus::UiFocus;
pub use skin::{Backing, Skin};
pub(crate) use touch_controls::{TouchControls, TouchTarget};
pub use widgets::Ui;
