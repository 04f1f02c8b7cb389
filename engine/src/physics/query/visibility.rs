//! Line of sight. One broadphase query finds both the targets and what may occlude them.

use std::f32::consts::TAU;

use super::cast::first_hit;
use super::filter::Filter;
use crate::base::math::{Convex, Rect, Vec2, direction};
use crate::physics::collision::Broadphase;
use crate::quadtree::Lane;
use crate::world::{ObjectId, World};

/// With more occluders than this, casting a ray through the tree is faster than testing each.
const MAX_LISTED_OCCLUDERS: usize = 32;

/// What an observer can see, and what blocks its view.
pub(crate) struct ViewCone {
    pub(crate) observer: ObjectId,
    /// A unit vector.
    pub(crate) forward: Vec2,
    pub(crate) range: f32,
    /// The full angle of the cone, in radians.
    pub(crate) angle: f32,
    pub(crate) targets: Filter,
    pub(crate) occluders: Filter,
}

/// Buffers that are reused from one query to the next.
#[derive(Clone, Default)]
pub(crate) struct VisibilityQuery {
    keys: Vec<u32>,
    /// The object and the centre of each target shape in the cone.
    targets: Vec<(ObjectId, Vec2)>,
    /// The keys and bounds of the occluding shapes near the cone.
    occluders: Vec<(u32, Rect)>,
}

impl VisibilityQuery {
    /// Visits the visible objects, oldest first, and returns how many rays it cast.
    pub(crate) fn for_each_visible(
        &mut self,
        world: &World,
        broadphase: Broadphase,
        cone: &ViewCone,
        mut visit: impl FnMut(ObjectId),
    ) -> u32 {
        let (slot, half) = (cone.observer.slot(), direction(cone.angle.min(TAU) / 2.0));
        let (eye, min_cosine) =
            (world.transform(slot).position, if cone.angle < TAU { half.x } else { -2.0 });
        let edges = [cone.forward.rotate(half), cone.forward.rotate(half.with_y(-half.y))];
        let extremes = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
            .into_iter()
            .filter(|ray| ray.dot(cone.forward) >= min_cosine);
        let cone_bounds = extremes.chain(edges).fold(Rect::default(), |all, ray| {
            all.union(Rect::from_corners(Vec2::ZERO, ray * cone.range))
        });

        self.targets.clear();
        self.occluders.clear();
        self.keys.clear();
        broadphase.shapes_in(
            world,
            cone_bounds.expanded(cone.range * 1e-3).translated(eye),
            |key| self.keys.push(key),
        );
        world.prefetch_shapes(&self.keys);
        for &key in &self.keys {
            if cone.occluders.accepts(world, key) {
                self.occluders.push((key, world.world_shape(key).bounds().expanded(0.01)));
            }
            if cone.targets.accepts(world, key) {
                let (target, center) =
                    (world.shapes.id(key).object, world.world_shape(key).position);
                let distance = center.distance(eye);
                let in_cone = (distance <= cone.range)
                    & ((center - eye).dot(cone.forward) >= min_cosine * distance);
                if in_cone && !world.is_ancestor_or_descendant(slot, target.slot()) {
                    self.targets.push((target, center));
                }
            }
        }
        self.targets.sort_unstable_by_key(|&(target, center)| {
            (target, center.to_array().map(f32::to_bits))
        });
        let mut rays = 0;
        for shapes in self.targets.chunk_by(|a, b| a.0 == b.0) {
            if shapes
                .iter()
                .inspect(|_| rays += 1)
                .any(|&shape| !self.is_occluded(world, eye, shape, cone.occluders))
            {
                visit(shapes[0].0);
            }
        }
        rays
    }

    fn is_occluded(
        &self,
        world: &World,
        eye: Vec2,
        (target, center): (ObjectId, Vec2),
        occluders: Filter,
    ) -> bool {
        let (point, ray_bounds) = (Convex::circle(0.0), Rect::from_corners(eye, center));
        let hit = |key| {
            let counts = occluders.accepts(world, key) && world.shapes.id(key).object != target;
            counts
                .then(|| world.world_shape(key).shape_cast(&point.at(eye, Vec2::X), center - eye))?
        };
        match self.occluders.len() <= MAX_LISTED_OCCLUDERS {
            true => self
                .occluders
                .iter()
                .any(|&(key, bounds)| bounds.touches(ray_bounds) && hit(key).is_some()),
            false => {
                first_hit(world, &Lane::COLLIDERS, Rect::from_corners(eye, eye), center - eye, hit)
                    .is_some()
            }
        }
    }
}
