//! What can be seen from a point. One query finds both what is looked for and what may hide it.

use std::f32::consts::TAU;

use super::queries::first_hit;
use super::{Broadphase, Filter};
use crate::base::math::{Convex, Rect, Vec2, direction};
use crate::quadtree::Lane;
use crate::world::{ObjectId, World};

/// Beyond so many, a ray is quicker through the tree than past each of them.
const MAX_LISTED_OCCLUDERS: usize = 32;

/// One look.
pub(crate) struct ViewCone {
    pub(crate) observer: ObjectId,
    /// A unit vector.
    pub(crate) forward: Vec2,
    pub(crate) range: f32,
    /// From one edge to the other, in radians.
    pub(crate) angle: f32,
    pub(crate) targets: Filter,
    pub(crate) occluders: Filter,
}

/// Buffers that are kept from look to look.
#[derive(Clone, Default)]
pub(crate) struct VisibilityQuery {
    keys: Vec<u32>,
    /// The middles of the parts in the cone, with their objects.
    targets: Vec<(ObjectId, Vec2)>,
    /// The keys and bounds of the opaque parts around it.
    occluders: Vec<(u32, Rect)>,
}

impl VisibilityQuery {
    /// Visits the objects that are seen, oldest first, and returns how many rays that took.
    pub(crate) fn for_each_visible(
        &mut self,
        world: &World,
        broadphase: Broadphase,
        gaze: &ViewCone,
        mut visit: impl FnMut(ObjectId),
    ) -> u32 {
        let (slot, half) = (gaze.observer.slot(), direction(gaze.angle.min(TAU) / 2.0));
        let (eye, least) =
            (world.transform(slot).position, if gaze.angle < TAU { half.x } else { -2.0 });
        let edges = [gaze.forward.rotate(half), gaze.forward.rotate(half.with_y(-half.y))];
        let bulges = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
            .into_iter()
            .filter(|way| way.dot(gaze.forward) >= least);
        let reach = bulges.chain(edges).fold(Rect::default(), |all, way| {
            all.union(Rect::from_corners(Vec2::ZERO, way * gaze.range))
        });

        self.targets.clear();
        self.occluders.clear();
        self.keys.clear();
        broadphase.shapes_in(world, reach.expanded(gaze.range * 1e-3).translated(eye), |key| {
            self.keys.push(key)
        });
        world.prefetch_shapes(&self.keys);
        for &key in &self.keys {
            if gaze.occluders.accepts(world, key) {
                self.occluders.push((key, world.world_shape(key).bounds().expanded(0.01)));
            }
            if gaze.targets.accepts(world, key) {
                let (target, middle) =
                    (world.shapes.id(key).object, world.world_shape(key).position);
                let distance = middle.distance(eye);
                let in_cone = (distance <= gaze.range)
                    & ((middle - eye).dot(gaze.forward) >= least * distance);
                if in_cone && !world.is_ancestor_or_descendant(slot, target.slot()) {
                    self.targets.push((target, middle));
                }
            }
        }
        self.targets.sort_unstable_by_key(|&(target, middle)| {
            (target, middle.to_array().map(f32::to_bits))
        });
        let mut rays = 0;
        for parts in self.targets.chunk_by(|a, b| a.0 == b.0) {
            if parts
                .iter()
                .inspect(|_| rays += 1)
                .any(|&part| !self.is_occluded(world, eye, part, gaze.occluders))
            {
                visit(parts[0].0);
            }
        }
        rays
    }

    fn is_occluded(
        &self,
        world: &World,
        eye: Vec2,
        (target, middle): (ObjectId, Vec2),
        opaque: Filter,
    ) -> bool {
        let (point, way) = (Convex::circle(0.0), Rect::from_corners(eye, middle));
        let hit = |key| {
            let counts = opaque.accepts(world, key) && world.shapes.id(key).object != target;
            counts
                .then(|| world.world_shape(key).shape_cast(&point.at(eye, Vec2::X), middle - eye))?
        };
        match self.occluders.len() <= MAX_LISTED_OCCLUDERS {
            true => self
                .occluders
                .iter()
                .any(|&(key, bounds)| bounds.touches(way) && hit(key).is_some()),
            false => {
                first_hit(world, &Lane::COLLIDERS, Rect::from_corners(eye, eye), middle - eye, hit)
                    .is_some()
            }
        }
    }
}
