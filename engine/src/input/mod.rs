//! One step's input, as plain data.

mod keys;
mod state;

#[cfg(feature = "app")]
pub(crate) use keys::with_keys;
pub use keys::{Button, Key, MouseButton};
pub use state::Input;
