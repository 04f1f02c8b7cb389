//! The paths that shapes take in a step, once the solver has run.

use super::trajectory::Trajectory;
use crate::base::math::{Displacement, Impact, SweptConvex, Vec2, WorldConvex};
use crate::physics::collision::OwnedShape;
use crate::physics::dynamics::BodySet;
use crate::physics::solver::Solver;
use crate::quadtree::Lane;
use crate::world::World;

/// What the solver has done in this step. It has not yet been written to the world.
#[derive(Clone, Copy)]
pub(in crate::physics) struct SolvedScene<'a> {
    pub(in crate::physics) world: &'a World,
    pub(in crate::physics) bodies: &'a BodySet,
    pub(in crate::physics) solver: &'a Solver,
}

impl<'a> SolvedScene<'a> {
    pub(super) fn shape(&self, key: u32) -> OwnedShape<'a> {
        OwnedShape::of(self.world, self.bodies, key)
    }

    /// Visits the keys whose entries in the quadtree touch that of `key`, in no set order.
    pub(super) fn for_each_near(&self, key: u32, mut visit: impl FnMut(u32)) {
        if let Some((_, bounds)) = self.world.shape_bounds(key) {
            Lane::COLLIDERS
                .into_iter()
                .for_each(|lane| _ = self.world.index.tree().query(lane, bounds, &mut visit));
        }
    }
}

/// A shape that moves along a trajectory, and turns about a pivot.
pub(super) struct ShapePath<'a> {
    pub(super) start: WorldConvex<'a>,
    pub(super) pivot: Vec2,
    pub(super) trajectory: Trajectory,
    /// It is false for a shape that turning leaves as it is.
    pub(super) turns: bool,
}

impl<'a> ShapePath<'a> {
    pub(super) fn at(&self, time: f32) -> WorldConvex<'a> {
        self.sweep(Displacement::ZERO, self.trajectory.at(time)).at(1.0)
    }

    /// When the two first come to overlap by `depth`, as [`SweptConvex::time_of_impact`] means that.
    pub(super) fn time_of_impact(&self, other: &Self, depth: f32) -> Option<Impact> {
        let mut from = 0.0;
        loop {
            let to = [self, other]
                .into_iter()
                .filter_map(|path| path.trajectory.next_turn(from))
                .reduce(f32::min)?;
            let [own, others] = [self, other]
                .map(|path| path.sweep(path.trajectory.at(from), path.trajectory.at(to)));
            if own.relative_reach(&others) > 0.0
                && let Some(impact) = own.time_of_impact(&others, depth)
            {
                return Some(Impact { fraction: from + (to - from) * impact.fraction, ..impact });
            }
            from = to;
        }
    }

    /// The most by which the gap between the two changes from the start of the step to its end, or a little more.
    pub(super) fn relative_reach(&self, other: &Self) -> f32 {
        let [own, others] =
            [self, other].map(|path| path.sweep(Displacement::ZERO, path.trajectory.end()));
        own.relative_reach(&others)
    }

    fn sweep(&self, from: Displacement, to: Displacement) -> SweptConvex<'a> {
        let [from, to] =
            [from, to].map(|at| if self.turns { at } else { Displacement::along(at.translation) });
        let before = SweptConvex { start: self.start, pivot: self.pivot, motion: from };
        SweptConvex { start: before.at(1.0), pivot: before.pivot_at(1.0), motion: to - from }
    }
}
