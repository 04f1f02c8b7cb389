//! Ghost collisions: false contacts with the internal corners where tiles, boxes or segments join.
//!
//! A shape that slides along a floor of tiles sinks in slightly, and so touches the side of the
//! next tile. The real contact beside it shows that this one is false: a convex shape lies wholly
//! in front of any surface that it rests on, so it cannot touch what is behind that surface.

use crate::base::math::Manifold;
use crate::physics::LINEAR_SLOP;

/// Two normals count as parallel above this cosine, which is a quarter of a degree.
pub(in crate::physics) const PARALLEL_COSINE: f32 = 0.999_99;

/// One convex shape's contact with something immovable. The normal points towards the shape.
#[derive(Clone)]
pub(in crate::physics) struct SurfaceContact<T> {
    pub(in crate::physics) manifold: Manifold,
    pub(in crate::physics) is_ghost: bool,
    /// Identifies the contact to the caller, and breaks ties in sorting.
    pub(in crate::physics) tag: T,
}

/// Marks the ghosts among all of one convex shape's contacts, and sorts them with the deepest last.
pub(in crate::physics) fn mark_ghost_contacts<T: Ord + Copy>(contacts: &mut [SurfaceContact<T>]) {
    // If two contacts would hide each other, the shallower one is the ghost.
    contacts.sort_unstable_by(|a, b| {
        b.manifold.separation().total_cmp(&a.manifold.separation()).then(a.tag.cmp(&b.tag))
    });
    for i in 0..contacts.len() {
        contacts[i].is_ghost = contacts
            .iter()
            .any(|other| !other.is_ghost && hides(&other.manifold, &contacts[i].manifold));
    }
}

fn hides(surface: &Manifold, contact: &Manifold) -> bool {
    let behind = |point| surface.normal.dot(point - surface.surface_points()[0]) <= LINEAR_SLOP;
    surface.normal.dot(contact.normal) < PARALLEL_COSINE
        && contact.surface_points().into_iter().all(behind)
}
