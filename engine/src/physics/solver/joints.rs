//! Solving joints, one at a time.

use glam::Mat2;
use wide::f32x4;

use super::{BodyStates, Softness, SolverBody};
use crate::base::math::{Vec2, direction, vec2, wrap_angle};
use crate::physics::JointId;
use crate::physics::bodies::{BodySet, SleepState};
use crate::physics::joint::{DistanceMode, JointKind};
use crate::physics::joints::{JointImpulses, JointSet};
use crate::world::World;

const JOINT_HERTZ: f32 = 60.0;
const JOINT_DAMPING_RATIO: f32 = 2.0;

/// A joint with an awake body in it.
#[derive(Clone)]
struct JointConstraint {
    id: JointId,
    kind: JointKind,
    bodies: [u32; 2],
    /// As the step began: from each centre of mass to its anchor, from the first centre to the
    /// second, and the angle between the bodies.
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
        motions: &BodyStates,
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
                // Each joint is taken once, by the later of its bodies.
                if indices[0].max(indices[1]) != index
                    || !record.objects.iter().all(|&object| world.is_enabled(object))
                {
                    continue;
                }
                let poses = record.objects.map(|object| world.transform(object.slot()));
                let anchors = [0, 1].map(|side| poses[side].to_world(record.joint.anchors[side]));
                let centers = [0, 1].map(|side| {
                    if indices[side] == 0 {
                        anchors[side]
                    } else {
                        motions.bodies[indices[side] as usize].center
                    }
                });
                self.constraints.push(JointConstraint {
                    id,
                    kind: record.joint.kind,
                    bodies: indices,
                    arms: [0, 1].map(|side| anchors[side] - centers[side]),
                    delta_center: centers[1] - centers[0],
                    angle: wrap_angle(
                        poses[1].rotation - poses[0].rotation - record.reference_angle,
                    ),
                    impulses: record.impulses,
                });
            }
        }
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = [u32; 2]> {
        self.constraints.iter().map(|constraint| constraint.bodies)
    }

    pub(super) fn warm_start(&self, motions: &mut BodyStates) {
        for constraint in &self.constraints {
            let (mut ends, JointImpulses { linear, motor, limits }) =
                (JointBodies::new(constraint, motions), constraint.impulses);
            match constraint.kind {
                JointKind::Distance { .. } => {
                    ends.apply_impulse(ends.separation.normalize_or_zero() * linear.x)
                }
                JointKind::Revolute { .. } => ends.apply_impulse(linear),
            }
            ends.apply_angular_impulse(motor + limits[0] - limits[1]);
            ends.store(constraint, motions);
        }
    }

    /// One pass for a sub-step of `h` seconds. With `spring`, it also corrects drift.
    pub(super) fn solve(&mut self, motions: &mut BodyStates, h: f32, spring: bool) {
        let softness = if spring {
            Softness::new(JOINT_HERTZ, JOINT_DAMPING_RATIO, h)
        } else {
            Softness::RIGID
        };
        for constraint in &mut self.constraints {
            let (mut ends, impulses) =
                (JointBodies::new(constraint, motions), &mut constraint.impulses);
            match constraint.kind {
                JointKind::Distance { length, give } => {
                    ends.solve_distance(length, give, &mut impulses.linear.x, softness, h)
                }
                JointKind::Revolute { limits, speed, max_torque } => {
                    ends.solve_motor(speed, max_torque * h, &mut impulses.motor);
                    if let Some([low, high]) = limits {
                        ends.solve_limit(
                            1.0,
                            ends.angle - low,
                            &mut impulses.limits[0],
                            softness,
                            h,
                        );
                        ends.solve_limit(
                            -1.0,
                            high - ends.angle,
                            &mut impulses.limits[1],
                            softness,
                            h,
                        );
                    }
                    ends.solve_point(&mut impulses.linear, softness);
                }
            }
            ends.store(constraint, motions);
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
    fn new(constraint: &JointConstraint, motions: &BodyStates) -> Self {
        let read = |all: &[f32x4]| {
            let [a, b] = constraint.bodies.map(|body| all[body as usize].to_array());
            ([vec2(a[0], a[1]), vec2(b[0], b[1])], [a[2], b[2]])
        };
        let ((velocities, spins), (shifts, turns)) =
            (read(&motions.velocities), read(&motions.deltas));
        let arms = [0, 1].map(|side| direction(turns[side]).rotate(constraint.arms[side]));
        Self {
            bodies: constraint.bodies.map(|body| motions.bodies[body as usize]),
            velocities,
            spins,
            arms,
            separation: constraint.delta_center + (shifts[1] - shifts[0]) + (arms[1] - arms[0]),
            angle: constraint.angle + turns[1] - turns[0],
        }
    }

    fn store(&self, constraint: &JointConstraint, motions: &mut BodyStates) {
        for (side, body) in constraint.bodies.into_iter().enumerate() {
            let Vec2 { x, y } = self.velocities[side];
            motions.velocities[body as usize] = f32x4::from_array([x, y, self.spins[side], 0.0]);
        }
    }

    /// The second anchor's velocity less the first's.
    fn relative_velocity(&self) -> Vec2 {
        let [a, b] =
            [0, 1].map(|side| self.velocities[side] + self.arms[side].perp() * self.spins[side]);
        b - a
    }

    /// How [`Self::parting`] answers an impulse.
    fn velocity_response(&self, impulse: Vec2) -> Vec2 {
        let of = |frame: SolverBody, arm: Vec2| {
            impulse * frame.inverse_mass
                + arm.perp() * (arm.perp_dot(impulse) * frame.inverse_inertia)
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
        give: DistanceMode,
        total: &mut f32,
        softness: Softness,
        h: f32,
    ) {
        let (axis, stretch) =
            (self.separation.normalize_or_zero(), self.separation.length() - length);
        let (mass, speed) = (
            inverse_or_zero(self.velocity_response(axis).dot(axis)),
            self.relative_velocity().dot(axis),
        );
        let impulse = match give {
            DistanceMode::Rod => equality_impulse(stretch, speed, mass, *total, softness),
            DistanceMode::Spring { hertz, damping } => {
                equality_impulse(stretch, speed, mass, *total, Softness::new(hertz, damping, h))
            }
            DistanceMode::Rope => -inequality_impulse(-stretch, -speed, mass, -*total, softness, h),
        };
        self.apply_impulse(axis * (impulse - std::mem::replace(total, impulse)));
    }

    fn solve_motor(&mut self, speed: f32, most: f32, total: &mut f32) {
        let impulse = (*total - self.angular_mass() * (self.spins[1] - self.spins[0] - speed))
            .clamp(-most, most);
        self.apply_angular_impulse(impulse - std::mem::replace(total, impulse));
    }

    /// Keeps `room` from going below zero, where turning by `sign` adds to it.
    fn solve_limit(&mut self, sign: f32, room: f32, total: &mut f32, softness: Softness, h: f32) {
        let impulse = inequality_impulse(
            room,
            sign * (self.spins[1] - self.spins[0]),
            self.angular_mass(),
            *total,
            softness,
            h,
        );
        self.apply_angular_impulse(sign * (impulse - std::mem::replace(total, impulse)));
    }

    fn solve_point(&mut self, total: &mut Vec2, softness: Softness) {
        let mass =
            Mat2::from_cols(self.velocity_response(Vec2::X), self.velocity_response(Vec2::Y))
                .inverse_or_zero();
        let more = -(mass * (self.relative_velocity() + self.separation * softness.bias_rate))
            * softness.mass_scale
            - *total * softness.impulse_scale;
        *total += more;
        self.apply_impulse(more);
    }
}

fn inverse_or_zero(value: f32) -> f32 {
    if value > 0.0 { value.recip() } else { 0.0 }
}

/// The new total impulse that steers `error`, which grows at `speed`, to zero.
fn equality_impulse(error: f32, speed: f32, mass: f32, total: f32, softness: Softness) -> f32 {
    total
        - mass * softness.mass_scale * (speed + softness.bias_rate * error)
        - softness.impulse_scale * total
}

/// The same where `room` may be anything above zero.
fn inequality_impulse(
    room: f32,
    speed: f32,
    mass: f32,
    total: f32,
    softness: Softness,
    h: f32,
) -> f32 {
    let wanted = if room > 0.0 {
        total - mass * (speed + room / h)
    } else {
        equality_impulse(room, speed, mass, total, softness)
    };
    wanted.max(0.0)
}
