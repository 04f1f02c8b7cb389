//! The loop, in a window or offscreen, and the devices that feed it.

mod builder;
mod clock;
mod events;
mod runner;
mod screen;
mod visibility;
mod window;

pub use builder::App;
pub use runner::Runner;
