//! What differs from one system to another: reading files, and storing saves.

pub(crate) mod files;
mod save_store;

pub use files::AssetSource;
pub(crate) use files::{beside, tidy};
pub use save_store::SavePlace;
pub(crate) use save_store::{Shelf, check_name};
