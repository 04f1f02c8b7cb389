//! The loop, in a window or offscreen, and the devices that feed it.

#[cfg(test)]
mod allocations;
mod builder;
mod clock;
mod events;
#[cfg(test)]
mod faults;
mod flags;
#[cfg(feature = "gamepad")]
mod gamepads;
mod pace;
mod runner;
mod screen;
#[cfg(feature = "audio")]
mod speaker;
mod visibility;
mod window;

pub use builder::App;
pub use runner::Runner;
#[cfg(feature = "audio")]
pub use speaker::AudioOutput;
