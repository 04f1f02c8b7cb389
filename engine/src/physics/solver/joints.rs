//! Solving joints, one at a time.

use glam::Mat2;
use wide::f32x4;

use super::integrate::{BodyStates, SolverBody};
use super::softness::Softness;
use crate::base::math::{Vec2, direction, vec2, wrap_angle};
use crate::physics::dynamics::{
    BodySet, DistanceMode, JointId, JointImpulses, JointKind, JointSet, SleepState,
};
use crate::world::World;

const JOINT_HERTZ: f32 = 60.0;
const JOINT_DAMPING_RATIO: f32 = 2.0;

/// A joint with at least one awake body, prepared for one step.
#[derive(Clone)]
struct JointConstraint {
    id: JointId,
    kind: JointKind,
    bodies: [u32; 2],
    /// From each centre of mass to its anchor. This and the next two are as at the start of the
    /// step.
    arms: [Vec2; 2],
    delta_center: Vec2,
    angle: f32,
    impulses: JointImpulses,
}

#[derive(Clone, Default)]
pub(super) struct JointSolver {
    constraints: Vec<JointConstraint>,
}

impl JointSolver {
    pub(super) fn prepare(
        &mut self,
        world: &World,
        bodies: &BodySet,
        joints: &JointSet,
        states: &BodyStates,
    ) {
        self.constraints.clear();
        if joints.records.is_empty() {
            return;
        }
        for (&slot, index) in bodies.awake.iter().zip(1..) {
            for &id in &bodies.records[slot].joints {
                let record = &joints.records[&id];
                let indices =
                    record.objects.map(|object| match bodies.records[object.slot()].state {
                        SleepState::Awake(index) => index + 1,
                        _ => 0,
                    });
                // Each joint is prepared once, by its body with the higher index.
                if indices[0].max(indices[1]) != index
                    || !record.objects.iter().all(|&object| world.is_enabled(object))
                {
                    continue;
                }
                let transforms = record.objects.map(|object| world.transform(object.slot()));
                let anchors =
                    [0, 1].map(|side| transforms[side].to_world(record.joint.anchors[side]));
                let centers = [0, 1].map(|side| {
                    if indices[side] == 0 {
                        anchors[side]
                    } else {
                        states.bodies[indices[side] as usize].center
                    }
                });
                self.constraints.push(JointConstraint {
                    id,
                    kind: record.joint.kind,
                    bodies: indices,
                    arms: [0, 1].map(|side| anchors[side] - centers[side]),
                    delta_center: centers[1] - centers[0],
                    angle: wrap_angle(
                        transforms[1].rotation - transforms[0].rotation - record.reference_angle,
                    ),
                    impulses: record.impulses,
                });
            }
        }
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = [u32; 2]> {
        self.constraints.iter().map(|constraint| constraint.bodies)
    }

    pub(super) fn warm_start(&self, states: &mut BodyStates) {
        for constraint in &self.constraints {
            let (mut pair, JointImpulses { linear, motor, limits }) =
                (JointBodies::new(constraint, states), constraint.impulses);
            match constraint.kind {
                JointKind::Distance { .. } => {
                    pair.apply_impulse(pair.separation.normalize_or_zero() * linear.x)
                }
                JointKind::Revolute { .. } => pair.apply_impulse(linear),
            }
            pair.apply_angular_impulse(motor + limits[0] - limits[1]);
            pair.store(constraint, states);
        }
    }

    /// One iteration for a sub-step of `h` seconds. With `use_bias`, it also corrects position
    /// error.
    pub(super) fn solve(&mut self, states: &mut BodyStates, h: f32, use_bias: bool) {
        let softness = if use_bias {
            Softness::new(JOINT_HERTZ, JOINT_DAMPING_RATIO, h)
        } else {
            Softness::RIGID
        };
        for constraint in &mut self.constraints {
            let (mut pair, impulses) =
                (JointBodies::new(constraint, states), &mut constraint.impulses);
            match constraint.kind {
                JointKind::Distance { length, mode } => {
                    pair.solve_distance(length, mode, &mut impulses.linear.x, softness, h)
                }
                JointKind::Revolute { limits, speed, max_torque } => {
                    pair.solve_motor(speed, max_torque * h, &mut impulses.motor);
                    if let Some([low, high]) = limits {
                        pair.solve_limit(
                            1.0,
                            pair.angle - low,
                            &mut impulses.limits[0],
                            softness,
                            h,
                        );
                        pair.solve_limit(
                            -1.0,
                            high - pair.angle,
                            &mut impulses.limits[1],
                            softness,
                            h,
                        );
                    }
                    pair.solve_point(&mut impulses.linear, softness);
                }
            }
            pair.store(constraint, states);
        }
    }

    pub(super) fn store_impulses(&self, joints: &mut JointSet) {
        for constraint in &self.constraints {
            joints
                .records
                .entry(constraint.id)
                .and_modify(|record| record.impulses = constraint.impulses);
        }
    }
}

/// A joint's two bodies, as they are in the present sub-step.
struct JointBodies {
    bodies: [SolverBody; 2],
    velocities: [Vec2; 2],
    spins: [f32; 2],
    arms: [Vec2; 2],
    /// From the first anchor to the second.
    separation: Vec2,
    angle: f32,
}

impl JointBodies {
    fn new(constraint: &JointConstraint, states: &BodyStates) -> Self {
        let read = |all: &[f32x4]| {
            let [a, b] = constraint.bodies.map(|body| all[body as usize].to_array());
            ([vec2(a[0], a[1]), vec2(b[0], b[1])], [a[2], b[2]])
        };
        let ((velocities, spins), (translations, rotations)) =
            (read(&states.velocities), read(&states.deltas));
        let arms = [0, 1].map(|side| direction(rotations[side]).rotate(constraint.arms[side]));
        Self {
            bodies: constraint.bodies.map(|body| states.bodies[body as usize]),
            velocities,
            spins,
            arms,
            separation: constraint.delta_center
                + (translations[1] - translations[0])
                + (arms[1] - arms[0]),
            angle: constraint.angle + rotations[1] - rotations[0],
        }
    }

    fn store(&self, constraint: &JointConstraint, states: &mut BodyStates) {
        for (side, body) in constraint.bodies.into_iter().enumerate() {
            let Vec2 { x, y } = self.velocities[side];
            states.velocities[body as usize] = f32x4::from_array([x, y, self.spins[side], 0.0]);
        }
    }

    /// The second anchor's velocity minus the first's.
    fn relative_velocity(&self) -> Vec2 {
        let [a, b] =
            [0, 1].map(|side| self.velocities[side] + self.arms[side].perp() * self.spins[side]);
        b - a
    }

    /// The change in [`Self::relative_velocity`] that an impulse causes.
    fn velocity_response(&self, impulse: Vec2) -> Vec2 {
        let of = |body: SolverBody, arm: Vec2| {
            impulse * body.inverse_mass
                + arm.perp() * (arm.perp_dot(impulse) * body.inverse_inertia)
        };
        of(self.bodies[0], self.arms[0]) + of(self.bodies[1], self.arms[1])
    }

    fn apply_impulse(&mut self, impulse: Vec2) {
        for (side, impulse) in [(0, -impulse), (1, impulse)] {
            self.velocities[side] += impulse * self.bodies[side].inverse_mass;
            self.spins[side] +=
                self.arms[side].perp_dot(impulse) * self.bodies[side].inverse_inertia;
        }
    }

    fn apply_angular_impulse(&mut self, impulse: f32) {
        self.spins[0] -= impulse * self.bodies[0].inverse_inertia;
        self.spins[1] += impulse * self.bodies[1].inverse_inertia;
    }

    fn angular_mass(&self) -> f32 {
        inverse_or_zero(self.bodies[0].inverse_inertia + self.bodies[1].inverse_inertia)
    }

    fn solve_distance(
        &mut self,
        length: f32,
        mode: DistanceMode,
        accumulated: &mut f32,
        softness: Softness,
        h: f32,
    ) {
        let (axis, stretch) =
            (self.separation.normalize_or_zero(), self.separation.length() - length);
        let (mass, speed) = (
            inverse_or_zero(self.velocity_response(axis).dot(axis)),
            self.relative_velocity().dot(axis),
        );
        let impulse = match mode {
            DistanceMode::Rod => equality_impulse(stretch, speed, mass, *accumulated, softness),
            DistanceMode::Spring { hertz, damping } => equality_impulse(
                stretch,
                speed,
                mass,
                *accumulated,
                Softness::new(hertz, damping, h),
            ),
            DistanceMode::Rope => {
                -inequality_impulse(-stretch, -speed, mass, -*accumulated, softness, h)
            }
        };
        self.apply_impulse(axis * (impulse - std::mem::replace(accumulated, impulse)));
    }

    fn solve_motor(&mut self, speed: f32, max_impulse: f32, accumulated: &mut f32) {
        let impulse = (*accumulated
            - self.angular_mass() * (self.spins[1] - self.spins[0] - speed))
            .clamp(-max_impulse, max_impulse);
        self.apply_angular_impulse(impulse - std::mem::replace(accumulated, impulse));
    }

    /// Keeps `slack`, the angle left before a limit, from going below zero. `sign` is the direction
    /// of rotation that increases it.
    fn solve_limit(
        &mut self,
        sign: f32,
        slack: f32,
        accumulated: &mut f32,
        softness: Softness,
        h: f32,
    ) {
        let impulse = inequality_impulse(
            slack,
            sign * (self.spins[1] - self.spins[0]),
            self.angular_mass(),
            *accumulated,
            softness,
            h,
        );
        self.apply_angular_impulse(sign * (impulse - std::mem::replace(accumulated, impulse)));
    }

    fn solve_point(&mut self, accumulated: &mut Vec2, softness: Softness) {
        let mass =
            Mat2::from_cols(self.velocity_response(Vec2::X), self.velocity_response(Vec2::Y))
                .inverse_or_zero();
        let delta = -(mass * (self.relative_velocity() + self.separation * softness.bias_rate))
            * softness.mass_scale
            - *accumulated * softness.impulse_scale;
        *accumulated += delta;
        self.apply_impulse(delta);
    }
}

fn inverse_or_zero(value: f32) -> f32 {
    if value > 0.0 { value.recip() } else { 0.0 }
}

/// The new accumulated impulse that drives `error` to zero. `speed` is the error's rate of change.
fn equality_impulse(
    error: f32,
    speed: f32,
    mass: f32,
    accumulated: f32,
    softness: Softness,
) -> f32 {
    accumulated
        - mass * softness.mass_scale * (speed + softness.bias_rate * error)
        - softness.impulse_scale * accumulated
}

/// The new accumulated impulse that keeps `slack` at or above zero.
fn inequality_impulse(
    slack: f32,
    speed: f32,
    mass: f32,
    accumulated: f32,
    softness: Softness,
    h: f32,
) -> f32 {
    let unclamped = if slack > 0.0 {
        accumulated - mass * (speed + slack / h)
    } else {
        equality_impulse(slack, speed, mass, accumulated, softness)
    };
    unclamped.max(0.0)
}
