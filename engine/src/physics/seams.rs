//! Ignoring the hidden corners where tiles, boxes or segments join.
//!
//! Something that slides along a floor of tiles sinks in by a hair, and so meets the side of the
//! next tile. That contact is false, and can be told from the real one beside it: a convex shape
//! lies wholly in front of any surface that it rests on, so it cannot touch what is behind that.

use super::LINEAR_SLOP;
use crate::base::math::Manifold;

/// Two normals count as one above this cosine, which is a quarter of a degree.
pub(super) const PARALLEL_COSINE: f32 = 0.999_99;

/// One convex shape's contact with something immovable. The normal points towards the shape.
#[derive(Clone)]
pub(super) struct SurfaceContact<T> {
    pub(super) manifold: Manifold,
    pub(super) is_ghost: bool,
    pub(super) tag: T,
}

/// Marks the false ones among all of one convex shape's contacts. The deepest comes last.
pub(super) fn mark_ghost_contacts<T: Ord + Copy>(touches: &mut [SurfaceContact<T>]) {
    // Where each of two would hide the other, the shallower goes.
    touches.sort_unstable_by(|a, b| {
        b.manifold.separation().total_cmp(&a.manifold.separation()).then(a.tag.cmp(&b.tag))
    });
    for i in 0..touches.len() {
        touches[i].is_ghost = touches
            .iter()
            .any(|other| !other.is_ghost && hides(&other.manifold, &touches[i].manifold));
    }
}

fn hides(surface: &Manifold, contact: &Manifold) -> bool {
    let behind = |point| surface.normal.dot(point - surface.surface_points()[0]) <= LINEAR_SLOP;
    surface.normal.dot(contact.normal) < PARALLEL_COSINE
        && contact.surface_points().into_iter().all(behind)
}
