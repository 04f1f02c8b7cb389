//! Running a game in a window: winit's event loop, and the devices that feed the game.

mod event_loop;
mod frame_pacing;
mod game_window;
#[cfg(feature = "gamepad")]
mod gamepads;
mod input;
mod open_error;
mod visibility;

pub(super) use event_loop::run;
