//! Colliders, rigid bodies, joints, queries and the character mover.
//!
//! An object with a [`Collider`] can be found by queries and takes part in [`ContactEvent`]s. With a [`Body`] as well,
//! physics moves it. A [`Mover`] walks a character along floors and walls.

// Start reading at `step`, which calls the rest in order. Colliders and their shapes belong to the world, and a
// shape is named here by its key. The solver's terms follow Box2D 3.

mod character;
mod collision;
mod continuous;
mod crowd;
mod dynamics;
mod hash;
mod joints;
mod manager;
mod query;
mod resume;
mod solver;
mod step;
mod stored;
#[cfg(all(test, feature = "app"))]
mod validate;
mod write_back;

pub(crate) use character::move_and_slide;
pub use character::{Motion, Mover};
pub(crate) use collision::Terrain;
pub use collision::{Broadphase, ContactEvent};
pub(crate) use dynamics::BodyForce;
pub use dynamics::{Body, BodyKind};
pub use joints::{Joint, JointBroken, JointId, JointInfo};
pub use manager::PhysicsManager;
pub(crate) use query::StoredArea;
pub use query::{Area, Filter, Hit};
pub(crate) use query::{ViewCone, VisibilityQuery, cast, cast_all, nearest, overlapping, touching};
pub(crate) use resume::PhysicsResume;
pub(crate) use stored::StoredPhysics;

pub use crate::base::math::Layers;
pub use crate::world::{Collider, ColliderId, ColliderSettings};

/// An overlap or a gap of this many pixels counts as just touching.
const LINEAR_SLOP: f32 = 0.1;
