//! What belongs to the player and the machine. A snapshot never rolls it back.

mod display;
mod frame_stats;
mod settings;
pub(crate) mod tweaks;

pub(crate) use display::Display;
pub use frame_stats::FrameStats;
pub use settings::Settings;
