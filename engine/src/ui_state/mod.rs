//! What a game's interface keeps from step to step, and what it makes of a step's input. The widgets themselves are in `ui`.

mod actions;
mod focus;
mod keys;
mod navigation;
mod pointer;
mod records;
mod skin;
mod touch_controls;

pub use actions::UiAction;
pub(crate) use actions::UiControls;
pub(crate) use focus::{KeyboardState, TextEditing, UiFocus};
pub use records::Response;
pub(crate) use records::{ScrollState, WidgetInput, WidgetNames, WidgetRecord};
pub use skin::{Backing, Skin};
pub(crate) use touch_controls::{TouchControls, TouchTarget};
