//! Snapshots, saves and replays.

pub(crate) mod file;
pub(crate) mod replay;
mod save;
mod snapshot;

pub use save::{Old, SaveFormat};
pub use snapshot::Snapshot;
