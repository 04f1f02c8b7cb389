//! Bodies and joints: how a game describes them, and their state between steps.

mod body;
mod body_commands;
mod body_set;
mod forces;
mod islands;
mod joint;
mod joint_commands;
mod joint_set;
mod mass;
mod resume;
mod sustained_forces;

pub use body::{Body, BodyKind};
pub(super) use body_set::{BodyRecord, BodySet, SleepState};
pub(crate) use forces::BodyForce;
pub(super) use islands::{IslandBuilder, SLEEP_THRESHOLD};
pub(super) use joint::{DistanceMode, JointKind};
pub use joint::{Joint, JointId};
pub(super) use joint_set::{JointImpulses, JointRecord, JointSet};
pub(super) use mass::MassData;
pub(super) use resume::BodiesResume;
pub(super) use sustained_forces::SustainedForces;
