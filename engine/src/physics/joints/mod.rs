//! Joints: how a game describes them, and their state between steps.

mod commands;
mod description;
mod info;
mod set;

pub(super) use description::{DistanceMode, JointKind, JointSpring};
pub use description::{Joint, JointId};
pub use info::{JointBroken, JointInfo};
pub(super) use set::{JointEdge, JointForces, JointRecord, JointSet};
