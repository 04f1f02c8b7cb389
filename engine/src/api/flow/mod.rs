//! Time, scenes, events and commands.

mod commands;
mod errors;
mod events;
mod scenes;
mod time;
mod timers;
mod tweens;
