//! Colliders, and their shapes in the quadtree.

pub(super) mod bodies;
pub(super) mod collider;
pub(super) mod collider_commands;
pub(super) mod crowd;
pub(super) mod moves;
mod owners;
pub(super) mod proxies;
pub(super) mod resume;
pub(super) mod shapes;
