//! What differs from one system to another: reading files, and storing saves.

pub(crate) mod files;
mod save_store;

pub use files::AssetSource;
pub(crate) use files::{normalize_path, resolve_relative};
pub use save_store::SavePlace;
pub(crate) use save_store::{SaveStore, validate_save_name};
