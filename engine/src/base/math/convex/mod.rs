//! Convex shapes, and the queries on them that physics needs. Only this folder names parry.

mod cast;
mod collide;
mod collide_boxes;
mod decompose;
mod manifold;
mod separation;
mod shape;
mod stored;
mod sweep;
mod world_convex;

pub(crate) use cast::CastHit;
pub(crate) use decompose::{convex_decomposition, weld_points};
pub(crate) use manifold::Manifold;
pub(crate) use shape::{Convex, OffsetConvex};
pub(crate) use sweep::{Displacement, Impact, SWEEP_TOLERANCE, SweptConvex};
pub(crate) use world_convex::WorldConvex;
