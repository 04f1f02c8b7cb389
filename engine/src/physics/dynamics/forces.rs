//! Gravity, forces and impulses.

use crate::base::math::{Vec2, is_in_range, vec_in_range};
use crate::physics::PhysicsManager;
use crate::world::{OUT_OF_RANGE, ObjectId, World};

/// A force or an impulse on a body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodyForce {
    pub(crate) linear: Vec2,
    /// Where `linear` acts, in world space. `None` is the centre of mass.
    pub(crate) point: Option<Vec2>,
    pub(crate) angular: f32,
    /// True for a force, which acts throughout the next step, and false for an impulse.
    pub(crate) continuous: bool,
}

impl PhysicsManager {
    pub(crate) fn gravity(&self) -> Vec2 {
        self.gravity
    }

    pub(crate) fn set_gravity(&mut self, world: &mut World, gravity: Vec2) {
        if !vec_in_range(gravity) {
            return world.warn(format_args!("refused the gravity {gravity}: {OUT_OF_RANGE}"));
        }
        if std::mem::replace(&mut self.gravity, gravity) != gravity {
            self.sync_dirty_bodies(world);
            for index in 0..self.bodies.records.slots().len() {
                self.bodies.wake(world, self.bodies.records.slots()[index]);
            }
        }
    }

    /// Applies a force for the update of the sleepy object `source`, which is `steps` times as long as this step
    /// and comes after physics if `is_late`.
    pub(crate) fn sustain_force(
        &mut self,
        world: &mut World,
        id: ObjectId,
        force: BodyForce,
        (source, is_late): (ObjectId, bool),
        steps: f32,
    ) {
        let whole =
            BodyForce { linear: force.linear * steps, angular: force.angular * steps, ..force };
        if let Some(torque) = self.apply_force(world, id, whole) {
            self.sustained_forces.note(id, source, is_late, force.linear.extend(torque / steps));
        }
    }

    /// Applies a force or an impulse to a dynamic body. A zero one does not wake the body. If it has an effect,
    /// this returns its angular part about the centre of mass.
    pub(crate) fn apply_force(
        &mut self,
        world: &mut World,
        id: ObjectId,
        force: BodyForce,
    ) -> Option<f32> {
        if !(vec_in_range(force.linear)
            && is_in_range(force.angular)
            && force.point.is_none_or(vec_in_range))
        {
            world.warn_rejected(id, format_args!("a force or an impulse: {OUT_OF_RANGE}"));
            return None;
        }
        let dynamic = self.bodies.get(world, id).is_some_and(|record| record.is_dynamic());
        // A force would add up for as long as the body is dormant.
        let applies = if force.continuous { world.is_active(id) } else { world.is_enabled(id) };
        if !dynamic || !applies || force.linear == Vec2::ZERO && force.angular == 0.0 {
            return None;
        }
        self.wake(world, id);
        let record = &mut self.bodies.records[id.slot()];
        let angular = force.angular
            + force.point.map_or(0.0, |at| force.linear.perp_dot(record.center_from(world, at)));
        let (inverse_mass, inverse_inertia) = record.inverse_mass();
        let (velocity, spin) = (
            record.body.velocity + force.linear * inverse_mass,
            record.body.spin + angular * inverse_inertia,
        );
        if !(vec_in_range(velocity) && is_in_range(spin)) {
            world.warn_rejected(
                id,
                format_args!("a force or an impulse, as too great for its mass"),
            );
            return None;
        } else if force.continuous {
            (record.force, record.torque) = (record.force + force.linear, record.torque + angular);
        } else {
            (record.body.velocity, record.body.spin) = (velocity, spin);
        }
        Some(angular)
    }
}
