//! Ids, transforms, the hierarchy, components and activity: what every object can have.

pub(super) mod activity;
pub(super) mod changes;
pub(super) mod components;
pub(super) mod flags;
pub(super) mod hash;
pub(super) mod hierarchy;
pub(super) mod id;
mod lifecycle;
pub(super) mod list;
pub(super) mod orientations;
pub(super) mod poses;
mod progress;
pub(super) mod slots;
pub(super) mod spatial;
pub(super) mod stored;
mod transforms;
#[cfg(all(test, feature = "app"))]
mod validate;
pub(super) mod warnings;
