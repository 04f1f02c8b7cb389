//! Keeping up the forces that sleepy objects apply, through the steps that they skip.
//!
//! A far object's force counts once for each step that its update stands for. Given all at once, that has the
//! right momentum but the wrong motion: a body that hovers would fall for seven steps in eight. So a force that
//! two updates in a row have applied goes on acting between updates, and the next update gives only the rest.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::body_set::BodySet;
use crate::base::cloning::clone_in_place;
use crate::world::{ObjectId, World};

/// What one object applies to one body. The vectors hold a force's x and y, and a torque.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct SustainedForce {
    body: ObjectId,
    source: ObjectId,
    /// Whether it comes from the source's late update, and so acts in the step after the source's turn.
    #[serde(default)]
    is_late: bool,
    /// Whether it was the source's turn when physics last ran.
    #[serde(default)]
    was_due: bool,
    /// Its place in the list when it was noted, so that sums have one order.
    order: usize,
    /// What the source has applied since physics last ran, if anything.
    applied: Option<Vec3>,
    /// What its last update applied.
    last: Vec3,
    /// What acts in the steps that it skips.
    held: Vec3,
    /// The impulse that has been given so since its last update.
    advanced: Vec3,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(in crate::physics) struct SustainedForces {
    list: Vec<SustainedForce>,
}

clone_in_place!(SustainedForces { list });

impl SustainedForces {
    /// Notes a force that the update of `source` has applied, as it would be for one step.
    pub(super) fn note(&mut self, body: ObjectId, source: ObjectId, is_late: bool, force: Vec3) {
        let (order, applied, zero) = (self.list.len(), Some(force), Vec3::ZERO);
        self.list.push(SustainedForce {
            body,
            source,
            is_late,
            was_due: false,
            order,
            applied,
            last: zero,
            held: zero,
            advanced: zero,
        });
    }

    /// Adds to the bodies' forces for a step of `dt` seconds.
    pub(in crate::physics) fn apply(&mut self, world: &mut World, bodies: &mut BodySet, dt: f32) {
        self.list.sort_unstable_by_key(|force| (force.key(), force.order));
        self.list.dedup_by(|later, first| {
            let is_same = later.key() == first.key();
            if is_same {
                first.applied =
                    Some(first.applied.unwrap_or_default() + later.applied.unwrap_or_default());
            }
            is_same
        });
        self.list.retain_mut(|force| force.apply(world, bodies, dt).is_some());
    }
}

impl SustainedForce {
    fn key(&self) -> (ObjectId, ObjectId, bool) {
        (self.body, self.source, self.is_late)
    }

    /// Returns `None` once the force has ended.
    fn apply(&mut self, world: &mut World, bodies: &mut BodySet, dt: f32) -> Option<()> {
        let is_active = world.is_active(self.body) && world.is_active(self.source);
        let record = bodies.get(world, self.body).filter(|body| is_active && body.is_dynamic())?;
        self.order = 0;
        let is_due = world.turn(self.source, dt).is_some();
        let was_due = std::mem::replace(&mut self.was_due, is_due);
        let has_updated = if self.is_late { was_due } else { is_due };
        let extra = if self.applied.is_none() && !has_updated {
            self.advanced += self.held * dt;
            self.held
        } else {
            let applied = self.applied.take().unwrap_or_default();
            // If the force has dropped, the body has had too much. A wall or the ground may have taken that up,
            // so no more is taken back than would bring the body to a halt.
            let excess = (self.held - common_part(self.held, applied)) / self.held;
            let excess = self.advanced * Vec3::select(excess.is_nan_mask(), Vec3::ZERO, excess);
            let momentum = (record.body.velocity * record.mass.mass)
                .extend(record.body.spin * record.mass.inertia);
            let taken_back = self.advanced - excess + common_part(excess, momentum);
            (self.held, self.last) = (common_part(applied, self.last), applied);
            self.advanced = Vec3::ZERO;
            -taken_back / dt
        };
        if extra != Vec3::ZERO {
            bodies.wake(world, self.body.slot());
            let record = &mut bodies.records[self.body.slot()];
            record.force += extra.truncate();
            record.torque += extra.z;
        }
        (self.last != Vec3::ZERO).then_some(())
    }
}

/// Along each axis: the one of the two that is nearer to zero, or zero if their signs differ.
fn common_part(a: Vec3, b: Vec3) -> Vec3 {
    a.clamp(b.min(Vec3::ZERO), b.max(Vec3::ZERO))
}
