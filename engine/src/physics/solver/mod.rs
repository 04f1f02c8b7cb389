//! A sub-stepped soft solver, after the method of Erin Catto's Box2D 3.
//!
//! Contacts are found once a step. Each sub-step then integrates velocities, applies the last
//! impulses again, solves with a soft spring that eases overlaps apart, integrates positions, and
//! solves once more without the spring, which takes out the energy that it put in.

mod batches;
mod contacts;
mod joints;

use std::f32::consts::{FRAC_PI_4, TAU};

use wide::f32x4;

use super::bodies::Bodies;
use super::contacts::Contact;
use super::joints::{JointImpulses, Joints};
use crate::base::cloning::clone_in_place;
use crate::base::math::{Vec2, vec2};
use crate::world::World;
use batches::Batches;
use joints::JointSolver;

/// In a step of up to so many seconds. A longer one has more.
const SUB_STEPS: u32 = 4;
const LONGEST_STEP: f32 = 1.0 / 60.0;
/// The greatest speed along an axis, in pixels a second.
const MOST_SPEED: f32 = 20_000.0;
/// The greatest turn in a step, in radians, for a body that turning can carry through another, and
/// for a circle.
const MOST_TURN: f32 = FRAC_PI_4;
const MOST_ROLL: f32 = 3.0;

/// A constraint's spring, as the three factors by which it enters a sub-step.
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

/// What a step needs to know of a body, and does not change.
#[derive(Clone, Copy, Default)]
struct Frame {
    center: Vec2,
    inverse_mass: f32,
    inverse_inertia: f32,
    /// 0 for a circle, which a push along a normal cannot turn, and otherwise 1.
    leverage: f32,
}

/// What a sub-step does to a velocity before any constraint.
#[derive(Clone, Copy, Default)]
struct Drive {
    kept: f32x4,
    gained: f32x4,
    most: f32x4,
}

/// The bodies in motion. Index 0 stands for all that is not, and the awake bodies follow in order.
/// The lanes of each vector are x, y and the angle.
#[derive(Clone, Default)]
struct Motions {
    frames: Vec<Frame>,
    velocities: Vec<f32x4>,
    /// How far each has come in this step.
    shifts: Vec<f32x4>,
}

/// A body's result.
pub(super) struct Outcome {
    pub(super) center: Vec2,
    pub(super) shift: Vec2,
    pub(super) turn: f32,
    pub(super) velocity: Vec2,
    pub(super) spin: f32,
}

#[derive(Default)]
pub(super) struct Solver {
    motions: Motions,
    drives: Vec<Drive>,
    batches: Batches,
    joints: JointSolver,
    /// The length of the sub-step that the stored impulses are for.
    last_h: f32,
}

clone_in_place!(Solver { last_h } scratch { motions, drives, batches, joints });

/// What one step works on.
pub(super) struct Problem<'a> {
    pub(super) world: &'a World,
    pub(super) bodies: &'a Bodies,
    pub(super) contacts: &'a mut [Contact],
    pub(super) joints: &'a mut Joints,
    pub(super) gravity: Vec2,
    pub(super) dt: f32,
    /// Multiplies the number of sub-steps, and with it how stiff contacts can be.
    pub(super) precision: u32,
}

impl Solver {
    pub(super) fn solve(
        &mut self,
        Problem { world, bodies, contacts, joints, gravity, dt, precision }: Problem<'_>,
    ) {
        puffin::profile_scope!("solve");
        let sub_steps = SUB_STEPS * precision * (dt / LONGEST_STEP - 0.01).ceil().max(1.0) as u32;
        let h = dt / sub_steps as f32;
        self.rescale_impulses(contacts, joints, h);
        self.load(world, bodies, gravity, dt, h);
        self.batches.prepare(contacts, &self.motions, h, precision as f32);
        self.joints.prepare(world, bodies, joints, &self.motions);
        for _ in 0..sub_steps {
            self.integrate_velocities();
            self.joints.warm_start(&mut self.motions);
            self.batches.warm_start(&mut self.motions);
            self.joints.solve(&mut self.motions, h, true);
            self.batches.solve::<true>(&mut self.motions, h);
            self.integrate_positions(h);
            self.joints.solve(&mut self.motions, h, false);
            self.batches.solve::<false>(&mut self.motions, h);
        }
        // A bounce slower than two steps' fall would never die away.
        self.batches.bounce(&mut self.motions, 2.0 * gravity.length() * dt);
        self.batches.store(contacts);
        self.joints.store(joints);
    }

    /// The result for the awake body at `index`.
    #[inline]
    pub(super) fn outcome(&self, index: usize) -> Outcome {
        let ([x, y, turn, _], [vx, vy, spin, _]) = (
            self.motions.shifts[index + 1].to_array(),
            self.motions.velocities[index + 1].to_array(),
        );
        Outcome {
            center: self.motions.frames[index + 1].center,
            shift: vec2(x, y),
            turn,
            velocity: vec2(vx, vy),
            spin,
        }
    }

    /// The awake bodies, by their places, that a joint holds together.
    pub(super) fn joined(&self) -> impl Iterator<Item = [u32; 2]> {
        self.joints.bodies()
    }

    /// The same forces are other impulses once the time scale has changed.
    fn rescale_impulses(&mut self, contacts: &mut [Contact], joints: &mut Joints, h: f32) {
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

    fn load(&mut self, world: &World, bodies: &Bodies, gravity: Vec2, dt: f32, h: f32) {
        let motions = &mut self.motions;
        let lanes = |linear: Vec2, angular| f32x4::from_array([linear.x, linear.y, angular, 0.0]);
        motions.frames.clear();
        motions.velocities.clear();
        self.drives.clear();
        motions.frames.push(Frame::default());
        motions.velocities.push(f32x4::ZERO);
        self.drives.push(Drive::default());
        for record in bodies.awake.iter().map(|&slot| &bodies.records[slot]) {
            let (body, (inverse_mass, inverse_inertia)) = (&record.body, record.inverse_mass());
            motions.frames.push(Frame {
                center: record.center(world),
                inverse_mass,
                inverse_inertia,
                leverage: f32::from(!record.mass.round),
            });
            motions.velocities.push(lanes(body.velocity, body.spin));
            let most_turn = if record.mass.round { MOST_ROLL } else { MOST_TURN };
            let most = lanes(
                Vec2::splat(MOST_SPEED),
                if body.lock_rotation { 0.0 } else { most_turn / dt },
            );
            self.drives.push(match record.is_dynamic() {
                true => Drive {
                    kept: f32x4::ONE
                        / (lanes(Vec2::splat(body.damping), body.angular_damping) * h + 1.0),
                    gained: lanes(
                        gravity * body.gravity_scale + record.force * inverse_mass,
                        record.torque * inverse_inertia,
                    ) * h,
                    most,
                },
                false => Drive { kept: f32x4::ONE, gained: f32x4::ZERO, most },
            });
        }
        motions.shifts.clear();
        motions.shifts.resize(motions.frames.len(), f32x4::ZERO);
    }

    fn integrate_velocities(&mut self) {
        for (velocity, drive) in self.motions.velocities.iter_mut().zip(&self.drives) {
            *velocity =
                (*velocity * drive.kept + drive.gained).fast_min(drive.most).fast_max(-drive.most);
        }
    }

    fn integrate_positions(&mut self, h: f32) {
        for (shift, &velocity) in self.motions.shifts.iter_mut().zip(&self.motions.velocities) {
            *shift += velocity * h;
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
