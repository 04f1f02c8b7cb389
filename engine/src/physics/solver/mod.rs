//! A sub-stepped soft solver, after the method of Erin Catto's Box2D 3.
//!
//! Contacts are found once a step. Each sub-step then integrates velocities, warm starts, solves
//! with a soft spring that pushes overlaps apart, and integrates positions. Last it relaxes: it
//! solves again without the spring, to remove the energy that the spring added.

mod batches;
mod contacts;
mod joints;

use std::f32::consts::{FRAC_PI_4, TAU};

use wide::f32x4;

use super::bodies::BodySet;
use super::contacts::Contact;
use super::joints::{JointImpulses, JointSet};
use crate::base::cloning::clone_in_place;
use crate::base::math::{Vec2, vec2};
use crate::world::World;
use batches::ContactSolver;
use joints::JointSolver;

/// The sub-steps in a step of up to [`BASE_STEP`] seconds. A longer step has more.
const SUB_STEPS: u32 = 4;
const BASE_STEP: f32 = 1.0 / 60.0;
/// The greatest speed along an axis, in pixels a second.
const MAX_LINEAR_SPEED: f32 = 20_000.0;
/// The greatest rotation in a step, in radians. More could carry a corner through another body.
const MAX_ROTATION: f32 = FRAC_PI_4;
/// The limit for a circle, which has no corners.
const MAX_CIRCLE_ROTATION: f32 = 3.0;

/// The coefficients of a soft constraint, derived from a spring's frequency and damping ratio.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Softness {
    bias_rate: f32,
    mass_scale: f32,
    impulse_scale: f32,
}

impl Softness {
    const RIGID: Self = Self { bias_rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    /// For a sub-step of `h` seconds.
    fn new(hertz: f32, damping: f32, h: f32) -> Self {
        let omega = TAU * hertz;
        let stiffness = h * omega * (2.0 * damping + h * omega);
        let impulse_scale = (1.0 + stiffness).recip();
        Self {
            bias_rate: omega / (2.0 * damping + h * omega),
            mass_scale: stiffness * impulse_scale,
            impulse_scale,
        }
    }
}

/// The properties of a body that are constant during a step.
#[derive(Clone, Copy, Default)]
struct SolverBody {
    center: Vec2,
    inverse_mass: f32,
    inverse_inertia: f32,
    /// 0 for a circle, which a normal impulse cannot rotate, and otherwise 1.
    normal_arm_scale: f32,
}

/// The damping, acceleration and speed limit that each sub-step applies before any constraint.
#[derive(Clone, Copy, Default)]
struct VelocityUpdate {
    damping: f32x4,
    delta: f32x4,
    max: f32x4,
}

/// The bodies by solver index. Index 0 stands for every body that is not awake, and the awake
/// bodies follow in order. The lanes of each vector are x, y and the angle.
#[derive(Clone, Default)]
struct BodyStates {
    bodies: Vec<SolverBody>,
    velocities: Vec<f32x4>,
    /// How far each body has moved and rotated in this step.
    deltas: Vec<f32x4>,
}

/// The solver's result for one body.
pub(super) struct SolvedBody {
    pub(super) center: Vec2,
    pub(super) translation: Vec2,
    pub(super) rotation: f32,
    pub(super) velocity: Vec2,
    pub(super) spin: f32,
}

#[derive(Default)]
pub(super) struct Solver {
    states: BodyStates,
    velocity_updates: Vec<VelocityUpdate>,
    contacts: ContactSolver,
    joints: JointSolver,
    /// The length of the sub-step that the stored impulses are for.
    last_h: f32,
}

clone_in_place!(Solver { last_h } scratch { states, velocity_updates, contacts, joints });

/// The inputs of one step.
pub(super) struct StepContext<'a> {
    pub(super) world: &'a World,
    pub(super) bodies: &'a BodySet,
    pub(super) contacts: &'a mut [Contact],
    pub(super) joints: &'a mut JointSet,
    pub(super) gravity: Vec2,
    pub(super) dt: f32,
    /// Multiplies the number of sub-steps, and with it how stiff contacts can be.
    pub(super) precision: u32,
}

impl Solver {
    pub(super) fn solve(
        &mut self,
        StepContext { world, bodies, contacts, joints, gravity, dt, precision }: StepContext<'_>,
    ) {
        puffin::profile_scope!("solve");
        let sub_steps = SUB_STEPS * precision * (dt / BASE_STEP - 0.01).ceil().max(1.0) as u32;
        let h = dt / sub_steps as f32;
        self.rescale_impulses(contacts, joints, h);
        self.prepare_bodies(world, bodies, gravity, dt, h);
        self.contacts.prepare(contacts, &self.states, h, precision as f32);
        self.joints.prepare(world, bodies, joints, &self.states);
        for _ in 0..sub_steps {
            self.integrate_velocities();
            self.joints.warm_start(&mut self.states);
            self.contacts.warm_start(&mut self.states);
            self.joints.solve(&mut self.states, h, true);
            self.contacts.solve::<true>(&mut self.states, h);
            self.integrate_positions(h);
            self.joints.solve(&mut self.states, h, false);
            self.contacts.solve::<false>(&mut self.states, h);
        }
        // A bounce slower than two steps of gravity would never die away.
        self.contacts.apply_restitution(&mut self.states, 2.0 * gravity.length() * dt);
        self.contacts.store_impulses(contacts);
        self.joints.store_impulses(joints);
    }

    /// The result for the awake body at `index`.
    #[inline]
    pub(super) fn solved_body(&self, index: usize) -> SolvedBody {
        let ([x, y, rotation, _], [vx, vy, spin, _]) = (
            self.states.deltas[index + 1].to_array(),
            self.states.velocities[index + 1].to_array(),
        );
        SolvedBody {
            center: self.states.bodies[index + 1].center,
            translation: vec2(x, y),
            rotation,
            velocity: vec2(vx, vy),
            spin,
        }
    }

    /// The solver indices of the two bodies of each joint that was solved.
    pub(super) fn joint_links(&self) -> impl Iterator<Item = [u32; 2]> {
        self.joints.bodies()
    }

    /// Scales the warm-starting impulses when the time scale changes the length of a sub-step.
    fn rescale_impulses(&mut self, contacts: &mut [Contact], joints: &mut JointSet, h: f32) {
        let factor = h / std::mem::replace(&mut self.last_h, h);
        if factor != 1.0 && factor.is_finite() {
            contacts
                .iter_mut()
                .flat_map(|contact| &mut contact.impulses)
                .for_each(|impulse| *impulse *= factor);
            for JointImpulses { linear, motor, limits } in
                joints.records.values_mut().map(|record| &mut record.impulses)
            {
                (*linear, *motor, *limits) =
                    (*linear * factor, *motor * factor, limits.map(|limit| limit * factor));
            }
        }
    }

    fn prepare_bodies(&mut self, world: &World, bodies: &BodySet, gravity: Vec2, dt: f32, h: f32) {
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
            self.velocity_updates.push(match record.is_dynamic() {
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
            });
        }
        states.deltas.clear();
        states.deltas.resize(states.bodies.len(), f32x4::ZERO);
    }

    fn integrate_velocities(&mut self) {
        for (velocity, update) in self.states.velocities.iter_mut().zip(&self.velocity_updates) {
            *velocity = (*velocity * update.damping + update.delta)
                .fast_min(update.max)
                .fast_max(-update.max);
        }
    }

    fn integrate_positions(&mut self, h: f32) {
        for (delta, &velocity) in self.states.deltas.iter_mut().zip(&self.states.velocities) {
            *delta += velocity * h;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Softness;

    #[test]
    fn softness_has_the_published_values() {
        let Softness { bias_rate, mass_scale, impulse_scale } =
            Softness::new(30.0, 10.0, 1.0 / 240.0);
        for (found, expected) in
            [(bias_rate, 9.0687), (mass_scale, 0.94228), (impulse_scale, 0.05772)]
        {
            assert!((found / expected - 1.0).abs() < 1e-4, "{found} is not {expected}");
        }
    }
}
