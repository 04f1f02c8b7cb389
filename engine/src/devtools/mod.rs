//! Tool windows over a game: statistics, the profiler and the game's own panel.

mod capture;
mod gui;
mod panel;
mod stats;
mod tools;

pub(crate) use capture::Capture;
pub(crate) use panel::GamePanel;
pub use panel::Panel;
pub(crate) use tools::Devtools;
