//! A joint's three coordinates as a linear system, at one moment of a step.
//!
//! It is in double precision: a small body far from its pivot makes the system too ill-conditioned for single.

use std::array::from_fn;

use wide::f32x4;

use super::body_states::{BodyStates, displacement_of};
use super::joint_rules::{JointAxis, JointRules};
use crate::base::math::{Vec2, direction};

/// A number for each coordinate.
pub(super) type Coordinates = [f64; 3];

pub(super) fn dot(a: Coordinates, b: Coordinates) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// `a + b * factor`.
pub(super) fn add_scaled(a: Coordinates, b: Coordinates, factor: f64) -> Coordinates {
    from_fn(|i| a[i] + b[i] * factor)
}

/// How a joint's two bodies are placed as the step begins.
#[derive(Clone, Copy)]
pub(super) struct JointFrame {
    pub(super) bodies: [u32; 2],
    /// From each centre of mass to its anchor.
    pub(super) arms: [Vec2; 2],
    /// From the first anchor to the second.
    pub(super) separation: Vec2,
    pub(super) angle: f32,
}

/// How one coordinate changes as the bodies move.
#[derive(Clone, Copy, Default)]
struct JacobianRow {
    linear: Vec2,
    angular: [f32; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct JointSystem {
    rows: [JacobianRow; 3],
    pub(super) values: Coordinates,
    /// How much an impulse in each coordinate changes the speeds of all.
    response: [Coordinates; 3],
    /// For each coordinate, a unit impulse in it, with those in locked coordinates that keep it from changing their speeds.
    pub(super) directions: [Coordinates; 3],
    /// The mass that each of those meets.
    pub(super) masses: Coordinates,
}

impl JointSystem {
    pub(super) fn new(frame: &JointFrame, rules: &JointRules, states: &BodyStates) -> Self {
        let moved = frame.bodies.map(|body| displacement_of(states.deltas[body as usize]));
        let turns = moved
            .map(|moved| if moved.rotation == 0.0 { Vec2::X } else { direction(moved.rotation) });
        let mut arms = [0, 1].map(|side| turns[side].rotate(frame.arms[side]));
        let [a, b] = [0, 1].map(|side| moved[side].translation + (arms[side] - frame.arms[side]));
        let separation = frame.separation + (b - a);
        let (axis, length) = match rules.axis {
            JointAxis::World => (Vec2::X, 0.0),
            JointAxis::Anchors(length) => (separation.normalize_or_zero(), length),
            JointAxis::FirstBody(axis) => {
                arms[0] += separation;
                (turns[0].rotate(axis), 0.0)
            }
        };
        let row =
            |linear: Vec2| JacobianRow { linear, angular: arms.map(|arm| arm.perp_dot(linear)) };
        let rows =
            [row(axis.perp()), row(axis), JacobianRow { linear: Vec2::ZERO, angular: [1.0; 2] }];
        let values = [
            separation.dot(axis.perp()),
            separation.dot(axis) - length,
            frame.angle + (moved[1].rotation - moved[0].rotation),
        ];

        let [a, b] = frame.bodies.map(|body| states.bodies[body as usize]);
        let product = |first: JacobianRow, second: JacobianRow| {
            let turning = |side: usize, inverse_inertia| {
                f64::from(first.angular[side])
                    * f64::from(second.angular[side])
                    * f64::from(inverse_inertia)
            };
            f64::from(first.linear.dot(second.linear) * (a.inverse_mass + b.inverse_mass))
                + turning(0, a.inverse_inertia)
                + turning(1, b.inverse_inertia)
        };
        let response = rows.map(|first| rows.map(|second| product(first, second)));
        let mut system = Self { rows, values: values.map(f64::from), response, ..Self::default() };
        system.decouple(rules.locked);
        system
    }

    pub(super) fn speeds(&self, bodies: [u32; 2], velocities: &[f32x4]) -> Coordinates {
        let [a, b] = bodies.map(|body| displacement_of(velocities[body as usize]));
        self.rows.map(|row| {
            f64::from(
                row.linear.dot(b.translation - a.translation) + row.angular[1] * b.rotation
                    - row.angular[0] * a.rotation,
            )
        })
    }

    /// The change of the speeds that these impulses make.
    pub(super) fn respond(&self, impulses: Coordinates) -> Coordinates {
        self.response.map(|row| dot(row, impulses))
    }

    pub(super) fn apply(&self, bodies: [u32; 2], states: &mut BodyStates, impulses: Coordinates) {
        let linear = self.linear_part(impulses);
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let (index, torque) = (
                bodies[side] as usize,
                dot(self.rows.map(|row| row.angular[side].into()), impulses),
            );
            let (push, turn) = (
                linear * states.bodies[index].inverse_mass,
                torque as f32 * states.bodies[index].inverse_inertia,
            );
            if states.bodies[index].level > 0 {
                states.velocities[index] += f32x4::from_array([push.x, push.y, turn, 0.0]) * sign;
            }
        }
    }

    /// The impulse on the second body, in world space.
    pub(super) fn linear_part(&self, impulses: Coordinates) -> Vec2 {
        self.rows[0].linear * impulses[0] as f32 + self.rows[1].linear * impulses[1] as f32
    }

    /// Gram-Schmidt, with the locked coordinates first. A motor or a limit then meets the mass that it really has to move, and
    /// is solved in one pass however strong it is.
    fn decouple(&mut self, locked: [bool; 3]) {
        let order = (0..3).filter(|&i| locked[i]).chain((0..3).filter(|&i| !locked[i]));
        for i in order {
            let mut own = from_fn(|j| f64::from(u8::from(i == j)));
            // A direction that has yet to be found has no mass, and adds nothing.
            for j in (0..3).filter(|&j| locked[j]) {
                own = add_scaled(
                    own,
                    self.directions[j],
                    -dot(self.directions[j], self.response[i]) * self.masses[j],
                );
            }
            let inverse = dot(own, self.respond(own));
            self.directions[i] = own;
            self.masses[i] =
                if inverse > 1e-12 * self.response[i][i] { inverse.recip() } else { 0.0 };
        }
    }
}
