//! The solver's copy of the awake bodies, and integrating their velocities and positions.

use std::f32::consts::FRAC_PI_4;
use std::mem::replace;

use wide::f32x4;

use super::Solver;
use crate::base::math::Vec2;
use crate::physics::dynamics::BodySet;
use crate::world::{ObjectId, World};

/// The greatest speed along an axis, in pixels a second.
const MAX_LINEAR_SPEED: f32 = 20_000.0;

/// The greatest rotation in a step, in radians. More could carry a corner through another body.
const MAX_ROTATION: f32 = FRAC_PI_4;

/// The limit for a circle, which has no corners.
const MAX_CIRCLE_ROTATION: f32 = 3.0;

/// The properties of a body that are constant during a step.
#[derive(Clone, Copy, Default)]
pub(super) struct SolverBody {
    pub(super) center: Vec2,
    pub(super) inverse_mass: f32,
    pub(super) inverse_inertia: f32,
    /// 0 for a circle, which a normal impulse cannot rotate, and otherwise 1.
    pub(super) normal_arm_scale: f32,
}

/// The damping, acceleration and speed limit that each sub-step applies before any constraint.
#[derive(Clone, Copy, Default)]
pub(super) struct VelocityUpdate {
    damping: f32x4,
    delta: f32x4,
    max: f32x4,
}

/// The bodies by solver index. Index 0 stands for every body that is not awake, and the awake
/// bodies follow in order. The lanes of each vector are x, y and the angle.
#[derive(Clone, Default)]
pub(super) struct BodyStates {
    pub(super) bodies: Vec<SolverBody>,
    pub(super) velocities: Vec<f32x4>,
    /// How far each body has moved and rotated in this step.
    pub(super) deltas: Vec<f32x4>,
    /// Whether a capped speed has had its warning, and a capped spin.
    has_warned: [bool; 2],
}

impl BodyStates {
    /// `speeds` and `max` have the lanes of a velocity. A locked rotation has a `max` of zero.
    #[cold]
    fn warn_of_cap(&mut self, id: ObjectId, speeds: f32x4, max: f32x4) {
        let ([x, y, spin, _], max_spin) = (speeds.to_array(), max.to_array()[2]);
        if x.max(y) > MAX_LINEAR_SPEED && !replace(&mut self.has_warned[0], true) {
            log::warn!(
                "{id}: its speed is capped at {MAX_LINEAR_SPEED} pixels a second along each axis, as any body's is"
            );
        }
        if max_spin > 0.0 && spin > max_spin && !replace(&mut self.has_warned[1], true) {
            log::warn!(
                "{id}: its spin is capped at {max_spin:.0} radians a second, as that of any body of its shape is"
            );
        }
    }
}

impl Solver {
    pub(super) fn prepare_bodies(
        &mut self,
        world: &World,
        bodies: &BodySet,
        gravity: Vec2,
        dt: f32,
        h: f32,
    ) {
        let states = &mut self.states;
        let lanes = |linear: Vec2, angular| f32x4::from_array([linear.x, linear.y, angular, 0.0]);
        states.bodies.clear();
        states.velocities.clear();
        self.velocity_updates.clear();
        states.bodies.push(SolverBody::default());
        states.velocities.push(f32x4::ZERO);
        self.velocity_updates.push(VelocityUpdate::default());
        for record in bodies.awake.iter().map(|&slot| &bodies.records[slot]) {
            let (body, (inverse_mass, inverse_inertia)) = (&record.body, record.inverse_mass());
            states.bodies.push(SolverBody {
                center: record.world_center(world),
                inverse_mass,
                inverse_inertia,
                normal_arm_scale: f32::from(!record.mass.is_circle),
            });
            states.velocities.push(lanes(body.velocity, body.spin));
            let max_rotation =
                if record.mass.is_circle { MAX_CIRCLE_ROTATION } else { MAX_ROTATION };
            let max = lanes(
                Vec2::splat(MAX_LINEAR_SPEED),
                if body.lock_rotation { 0.0 } else { max_rotation / dt },
            );
            let update = match record.is_dynamic() {
                true => VelocityUpdate {
                    damping: f32x4::ONE
                        / (lanes(Vec2::splat(body.damping), body.angular_damping) * h + 1.0),
                    delta: lanes(
                        gravity * body.gravity_scale + record.force * inverse_mass,
                        record.torque * inverse_inertia,
                    ) * h,
                    max,
                },
                false => VelocityUpdate { damping: f32x4::ONE, delta: f32x4::ZERO, max },
            };
            // The speeds that the first sub-step and the last one come to, if nothing is in the way.
            let damped = lanes(body.velocity, body.spin) * update.damping;
            let speeds =
                (damped + update.delta).abs().fast_max((damped + update.delta * (dt / h)).abs());
            if speeds.simd_gt(max).any() {
                states.warn_of_cap(record.id, speeds, max);
            }
            self.velocity_updates.push(update);
        }
        states.deltas.clear();
        states.deltas.resize(states.bodies.len(), f32x4::ZERO);
    }

    pub(super) fn integrate_velocities(&mut self) {
        for (velocity, update) in self.states.velocities.iter_mut().zip(&self.velocity_updates) {
            *velocity = (*velocity * update.damping + update.delta)
                .fast_min(update.max)
                .fast_max(-update.max);
        }
    }

    pub(super) fn integrate_positions(&mut self, h: f32) {
        for (delta, &velocity) in self.states.deltas.iter_mut().zip(&self.states.velocities) {
            *delta += velocity * h;
        }
    }
}
