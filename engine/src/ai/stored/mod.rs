//! Senses and waiting requests, as a save holds them and as the state hash takes them in.

mod paths;
mod requests;
mod searches;
mod sight;

pub(crate) use paths::StoredPath;
pub(crate) use requests::StoredRequests;
pub(crate) use searches::StoredSearch;
pub(crate) use sight::{StoredSight, hash_sight};
