//! Telling of warnings and of a fatal error, wherever a player or an author will see them.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub(super) use native::{FailureReporter, install_logger};
#[cfg(target_arch = "wasm32")]
pub(super) use web::{FailureReporter, install_logger};
