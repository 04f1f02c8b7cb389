//! Tool windows over a game: statistics, the profiler, tweaks, the inspector, rewind and the game's own panel.

mod agent;
mod capture;
mod gui;
mod inspector;
mod panel;
mod rewind;
mod stats;
mod tools;
mod tweaks;

pub(crate) use capture::ProfileWriter;
pub(crate) use panel::GamePanel;
pub use panel::Panel;
pub(crate) use rewind::Rewind;
pub(crate) use tools::Devtools;
