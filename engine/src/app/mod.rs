//! The loop, in a window or offscreen, and the devices that feed it.

#[cfg(test)]
mod allocations;
mod builder;
mod clock;
#[cfg(test)]
mod faults;
mod flags;
mod runner;
mod screen;
#[cfg(feature = "audio")]
mod speaker;
mod window;

pub use builder::App;
pub use runner::Runner;
#[cfg(feature = "audio")]
pub use speaker::AudioOutput;
