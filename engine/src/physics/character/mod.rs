//! The character controller: a collider with no body that walks, slides and rides on platforms.

mod grounds;
mod move_and_slide;
mod mover;
mod moving_walls;
mod sweep;
mod weight;

pub(super) use grounds::GroundIndex;
pub(super) use move_and_slide::carry_riders;
pub(crate) use move_and_slide::move_and_slide;
pub use mover::{Motion, Mover};
pub(super) use moving_walls::WallMoves;
pub(super) use weight::Riders;
