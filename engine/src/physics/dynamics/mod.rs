//! Bodies: how a game describes them, and their state between steps.

mod body;
mod body_commands;
mod body_set;
mod forces;
mod islands;
mod mass;
mod resume;
mod sub_step_level;
mod sustained_forces;

pub use body::{Body, BodyKind};
pub(super) use body_set::{BodyRecord, BodySet, MAX_JOINTED_SPIN, MAX_LINEAR_SPEED, SleepState};
pub(crate) use forces::BodyForce;
pub(super) use islands::{IslandBuilder, SLEEP_THRESHOLD};
pub(super) use mass::MassData;
pub(super) use resume::BodiesResume;
pub(super) use sub_step_level::SubStepLevel;
pub(super) use sustained_forces::SustainedForces;
