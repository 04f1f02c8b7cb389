//! Ghost collisions: false contacts with the internal corners where tiles, boxes or segments join.
//!
//! A shape that slides along a floor of tiles sinks in slightly, and so touches the side of the
//! next tile. The real contact beside it shows that this one is false: a convex shape lies wholly
//! in front of any surface that it rests on, so it cannot touch what is behind that surface.

use smallvec::SmallVec;

use crate::base::math::{Manifold, Vec2, WorldConvex};
use crate::physics::LINEAR_SLOP;

/// Two normals count as parallel above this cosine, which is a quarter of a degree.
const PARALLEL_COSINE: f32 = 0.999_99;
/// The same for a normal that a sweep has found, whose tolerance turns it by up to a degree at a small shape.
const SWEPT_PARALLEL_COSINE: f32 = 0.999_85;
/// Only a contact whose normal is this near to that of a face, which is ten degrees, can hide another. A corner has nothing behind it.
const FLAT_COSINE: f32 = 0.985;

/// One convex shape's contact with a piece of a surface. The normal points towards the shape.
#[derive(Clone)]
pub(in crate::physics) struct SurfaceContact<T> {
    pub(in crate::physics) manifold: Manifold,
    /// The cosine between the normal and that of the piece's nearest face, or 0 if it has none.
    flatness: f32,
    /// The corners of the piece that must be behind another contact for that to hide this one, measured from the first point.
    corners: SmallVec<[Vec2; 4]>,
    /// The fraction of the step after which they touch.
    fraction: f32,
    pub(in crate::physics) is_ghost: bool,
    /// Identifies the contact to the caller, and breaks ties in sorting.
    pub(in crate::physics) tag: T,
}

impl<T> SurfaceContact<T> {
    /// A contact with a piece of the ground. A face that rises in front of its neighbour, as the side of a notch does, is no ghost.
    pub(in crate::physics) fn new(
        piece: &WorldConvex<'_>,
        manifold: Manifold,
        fraction: f32,
        tag: T,
    ) -> Self {
        let face = piece.nearest_face_normal(manifold.normal).unwrap_or_default();
        let mut contact = Self::without_corners(face, manifold, fraction, tag);
        if contact.is_face() {
            let point = manifold.surface_points()[0];
            contact.corners.extend(face_ends(piece, face).map(|end| end - point));
        }
        contact
    }

    /// A contact with a piece of a dynamic body. It is a ghost only if the whole piece is hidden, since bodies that have
    /// notches would otherwise never come to rest in each other.
    pub(super) fn with_body(
        piece: &WorldConvex<'_>,
        manifold: Manifold,
        fraction: f32,
        tag: T,
    ) -> Self {
        let face = piece.nearest_face_normal(manifold.normal).unwrap_or_default();
        let mut contact = Self::without_corners(face, manifold, fraction, tag);
        let point = manifold.surface_points()[0];
        piece.for_each_vertex(|corner| contact.corners.push(corner - point));
        contact
    }

    fn without_corners(face: Vec2, manifold: Manifold, fraction: f32, tag: T) -> Self {
        let flatness = face.dot(manifold.normal);
        Self { manifold, flatness, corners: SmallVec::new(), fraction, is_ghost: false, tag }
    }

    fn is_face(&self) -> bool {
        self.flatness > PARALLEL_COSINE
    }

    fn hides(&self, contact: &Self) -> bool {
        let (normal, points) = (self.manifold.normal, contact.manifold.surface_points());
        let behind = |point| normal.dot(point - self.manifold.surface_points()[0]) <= LINEAR_SLOP;
        // Two tiles of one floor both bear a box that is on them.
        let is_same_floor =
            contact.is_face() && normal.dot(contact.manifold.normal) > PARALLEL_COSINE;
        // What is behind a face cannot be deeper in the shape than that is.
        let is_deeper =
            contact.manifold.separation() < self.manifold.separation().min(0.0) - LINEAR_SLOP;
        self.flatness > FLAT_COSINE
            && !is_same_floor
            && !is_deeper
            && points
                .into_iter()
                .chain(contact.corners.iter().map(|&corner| points[0] + corner))
                .all(behind)
    }
}

/// The ends of the face of `surface` that has this normal.
fn face_ends(surface: &WorldConvex<'_>, normal: Vec2) -> [Vec2; 2] {
    let mut furthest = [(f32::MIN, Vec2::ZERO); 2];
    surface.for_each_vertex(|vertex| {
        let reach = (vertex - surface.position).dot(normal);
        if reach > furthest[0].0 {
            furthest = [(reach, vertex), furthest[0]];
        } else if reach > furthest[1].0 {
            furthest[1] = (reach, vertex);
        }
    });
    // A polygon may have a face with the opposite normal, and only a corner on this side.
    let [(first, a), (second, b)] = furthest;
    [a, if first - second <= LINEAR_SLOP { b } else { a }]
}

/// The normal of the face of `surface` that is parallel to `normal`, if it has one.
#[inline]
pub(super) fn face_normal(surface: &WorldConvex<'_>, normal: Vec2, is_swept: bool) -> Option<Vec2> {
    let least = if is_swept { SWEPT_PARALLEL_COSINE } else { PARALLEL_COSINE };
    surface.nearest_face_normal(normal).filter(|face| face.dot(normal) > least)
}

/// Marks the ghosts among all of one convex shape's contacts, and reorders them.
pub(in crate::physics) fn mark_ghost_contacts<T: Ord + Copy>(contacts: &mut [SurfaceContact<T>]) {
    // If two contacts would hide each other, the ghost is the one at a corner, or else the later, or else the shallower.
    contacts.sort_unstable_by(|a, b| {
        let by_depth = || b.manifold.separation().total_cmp(&a.manifold.separation());
        a.is_face()
            .cmp(&b.is_face())
            .then(b.fraction.total_cmp(&a.fraction))
            .then_with(by_depth)
            .then(a.tag.cmp(&b.tag))
    });
    for i in 0..contacts.len() {
        let hides = |(j, other): (usize, &SurfaceContact<T>)| {
            j != i && !other.is_ghost && other.hides(&contacts[i])
        };
        contacts[i].is_ghost = contacts.iter().enumerate().any(hides);
    }
}
