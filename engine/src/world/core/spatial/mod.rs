//! The spatial index over the world: the tree, the objects' entries in it, and queries.

mod entries;
mod entry_log;
pub(in crate::world) mod index;
pub(in crate::world) mod query;
