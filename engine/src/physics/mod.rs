//! Physics on the world's quadtree.

mod manager;

pub use manager::{Broadphase, PhysicsManager};
