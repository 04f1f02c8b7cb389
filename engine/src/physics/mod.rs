//! Physics on the world's quadtree: contacts, the solver, queries and the character mover.

mod bodies;
mod body;
mod broadphase;
mod commands;
mod contacts;
mod continuous;
mod crowd;
mod events;
mod islands;
mod joint;
mod joints;
mod manager;
mod mover;
mod outlook;
mod pairs;
mod queries;
mod seams;
mod solver;
mod stored;
#[cfg(all(test, feature = "app"))]
mod validate;
mod walker;

pub use body::{Body, BodyKind};
pub use broadphase::Broadphase;
pub(crate) use commands::BodyForce;
pub use events::ContactEvent;
pub use joint::{Joint, JointId};
pub use manager::PhysicsManager;
pub(crate) use mover::move_and_slide;
pub use mover::{Motion, Mover};
pub use queries::{Area, Filter, Hit};
pub(crate) use queries::{cast, cast_all, nearest, overlapping, touching};

/// An overlap or a gap of this many pixels counts as just touching.
const LINEAR_SLOP: f32 = 0.1;
pub(crate) use outlook::{ViewCone, VisibilityQuery};
pub(crate) use stored::StoredPhysics;
