//! What can be seen from a point. One query finds both what is looked for and what may hide it.

use std::f32::consts::TAU;

use super::queries::first_impact;
use super::{Broadphase, Filter};
use crate::base::math::{Convex, Rect, Vec2, direction};
use crate::quadtree::Lane;
use crate::world::{ObjectId, World};

/// Beyond so many, a ray is quicker through the tree than past each of them.
const MOST_SCREENS: usize = 32;

/// One look.
pub(crate) struct Gaze {
    pub(crate) observer: ObjectId,
    /// A unit vector.
    pub(crate) ahead: Vec2,
    pub(crate) range: f32,
    /// From one edge to the other, in radians.
    pub(crate) cone: f32,
    pub(crate) wanted: Filter,
    pub(crate) opaque: Filter,
}

/// Buffers that are kept from look to look.
#[derive(Clone, Default)]
pub(crate) struct Outlook {
    keys: Vec<u32>,
    /// The middles of the parts in the cone, with their objects.
    targets: Vec<(ObjectId, Vec2)>,
    /// The keys and bounds of the opaque parts around it.
    screens: Vec<(u32, Rect)>,
}

impl Outlook {
    /// Visits the objects that are seen, oldest first, and returns how many rays that took.
    pub(crate) fn look(
        &mut self,
        world: &World,
        broadphase: Broadphase,
        gaze: &Gaze,
        mut visit: impl FnMut(ObjectId),
    ) -> u32 {
        let (slot, half) = (gaze.observer.slot(), direction(gaze.cone.min(TAU) / 2.0));
        let (eye, least) = (world.pose(slot).position, if gaze.cone < TAU { half.x } else { -2.0 });
        let edges = [gaze.ahead.rotate(half), gaze.ahead.rotate(half.with_y(-half.y))];
        let bulges = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
            .into_iter()
            .filter(|way| way.dot(gaze.ahead) >= least);
        let reach = bulges.chain(edges).fold(Rect::default(), |all, way| {
            all.union(Rect::from_corners(Vec2::ZERO, way * gaze.range))
        });

        self.targets.clear();
        self.screens.clear();
        self.keys.clear();
        broadphase.parts_in(world, reach.expanded(gaze.range * 1e-3).translated(eye), |key| {
            self.keys.push(key)
        });
        world.warm_parts(&self.keys);
        for &key in &self.keys {
            if gaze.opaque.sees(world, key) {
                self.screens.push((key, world.placed_part(key).bounds().expanded(0.01)));
            }
            if gaze.wanted.sees(world, key) {
                let (target, middle) =
                    (world.parts.id(key).object, world.placed_part(key).position);
                let distance = middle.distance(eye);
                let in_cone =
                    (distance <= gaze.range) & ((middle - eye).dot(gaze.ahead) >= least * distance);
                if in_cone && !world.are_in_line(slot, target.slot()) {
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
                .any(|&part| !self.is_hidden(world, eye, part, gaze.opaque))
            {
                visit(parts[0].0);
            }
        }
        rays
    }

    fn is_hidden(
        &self,
        world: &World,
        eye: Vec2,
        (target, middle): (ObjectId, Vec2),
        opaque: Filter,
    ) -> bool {
        let (point, way) = (Convex::circle(0.0), Rect::from_corners(eye, middle));
        let hit = |key| {
            let counts = opaque.sees(world, key) && world.parts.id(key).object != target;
            counts.then(|| world.placed_part(key).hit_by(&point.at(eye, Vec2::X), middle - eye))?
        };
        match self.screens.len() <= MOST_SCREENS {
            true => {
                self.screens.iter().any(|&(key, bounds)| bounds.touches(way) && hit(key).is_some())
            }
            false => first_impact(
                world,
                &Lane::COLLIDERS,
                Rect::from_corners(eye, eye),
                middle - eye,
                hit,
            )
            .is_some(),
        }
    }
}
