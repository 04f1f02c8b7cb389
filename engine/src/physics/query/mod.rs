//! Asking the world about colliders: overlaps, casts, distances and line of sight.

mod area;
mod cast;
mod filter;
mod overlap;
mod visibility;

pub use area::Area;
pub(crate) use area::StoredArea;
pub use cast::Hit;
pub(super) use cast::first_hit;
pub(crate) use cast::{cast, cast_all};
pub use filter::Filter;
pub(crate) use overlap::{nearest, overlapping, touching};
pub(crate) use visibility::{ViewCone, VisibilityQuery};
