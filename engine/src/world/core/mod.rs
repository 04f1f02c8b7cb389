//! Ids, transforms, the hierarchy, components and activity: what every object can have.

pub(super) mod activity;
pub(super) mod changes;
pub(super) mod components;
pub(super) mod hierarchy;
pub(super) mod id;
pub(super) mod lifecycle;
pub(super) mod list;
pub(super) mod query;
pub(super) mod slots;
pub(super) mod spatial_index;
pub(super) mod stored;
pub(super) mod transforms;
#[cfg(all(test, feature = "app"))]
pub(super) mod validate;
pub(super) mod warnings;
