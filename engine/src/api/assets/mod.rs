//! Loading, reloading and unloading.

mod loading;
mod sheets;

pub use loading::{AtlasStats, Reloaded};
