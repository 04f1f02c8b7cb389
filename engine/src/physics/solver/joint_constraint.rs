//! Solving one joint.

use std::array::from_fn;

use glam::Vec3;

use super::body_states::BodyStates;
use super::joint_rules::{FreeSpring, JointMotor, JointRules, TURN};
use super::joint_system::{Coordinates, JointFrame, JointSystem, add_scaled, dot};
use super::softness::Softness;
use crate::physics::joints::{JointForces, JointId, JointRecord, JointSpring};

/// The places in [`JointImpulses::free`].
const MOTOR: usize = 0;
const SPRING: usize = 1;
const LIMITS: [usize; 2] = [2, 3];

/// What a joint has applied in the present sub-step.
#[derive(Clone, Copy, Default)]
struct JointImpulses {
    locked: Coordinates,
    /// Each acts along its coordinate's direction. What that takes of the locked coordinates is not in `locked`, whose softness would let
    /// a hard jolt through.
    free: [f64; 4],
}

impl JointImpulses {
    fn scaled(self, factor: f64) -> Self {
        Self {
            locked: self.locked.map(|impulse| impulse * factor),
            free: self.free.map(|impulse| impulse * factor),
        }
    }
}

/// A joint with at least one awake body, prepared for one step.
pub(super) struct JointConstraint {
    pub(super) id: JointId,
    pub(super) frame: JointFrame,
    pub(super) rules: JointRules,
    pub(super) system: JointSystem,
    /// Until its level begins, these are forces.
    impulses: JointImpulses,
    /// The length of its sub-steps, and of the whole step.
    h: f32,
    dt: f32,
    /// The linear and the angular impulse that it can still bear in this step.
    endurance: [f64; 2],
    pub(super) is_broken: bool,
    /// The sum of its sub-steps' impulses on the second body, in world space.
    reaction: Vec3,
}

impl JointConstraint {
    pub(super) fn new(
        id: JointId,
        record: &JointRecord,
        frame: JointFrame,
        rules: JointRules,
        states: &BodyStates,
        dt: f32,
    ) -> Self {
        let JointForces { locked, free, .. } = record.forces;
        let has_free = [
            rules.motor.is_some(),
            rules.spring.is_some(),
            rules.limits.is_some(),
            rules.limits.is_some(),
        ];
        let kept = |force: f32, is_kept: bool| {
            if is_kept && force.is_finite() { f64::from(force) } else { 0.0 }
        };
        let endurance = [record.joint.break_force, record.joint.break_torque];
        Self {
            id,
            frame,
            rules,
            system: JointSystem::new(&frame, &rules, states),
            impulses: JointImpulses {
                locked: from_fn(|i| kept(locked[i], rules.locked[i])),
                free: from_fn(|i| kept(free[i], has_free[i])),
            },
            h: 1.0,
            dt,
            endurance: endurance
                .map(|force| force.map_or(f64::INFINITY, |force| f64::from(force * dt))),
            is_broken: false,
            reaction: Vec3::ZERO,
        }
    }

    pub(super) fn begin(&mut self, h: f32) {
        (self.impulses, self.h) = (self.impulses.scaled(h.into()), h);
    }

    pub(super) fn warm_start(&self, states: &mut BodyStates) {
        self.system.apply(self.frame.bodies, states, self.total());
    }

    /// One iteration, in which what is rigid has the given softness. The relax pass has none, and ends the sub-step.
    pub(super) fn solve(&mut self, states: &mut BodyStates, softness: Option<Softness>) {
        if self.is_broken {
            return;
        }
        if softness.is_none() {
            self.system = JointSystem::new(&self.frame, &self.rules, states);
        }
        let (before, rigid) = (self.total(), softness.unwrap_or(Softness::RIGID));
        let mut speeds = self.system.speeds(self.frame.bodies, &states.velocities);
        self.solve_locked(
            &mut speeds,
            self.rules.give.map_or(rigid, |give| self.softness_of(give)),
        );
        self.rules.spring.into_iter().for_each(|spring| self.solve_spring(&mut speeds, spring));
        self.rules.motor.into_iter().for_each(|motor| self.solve_motor(&mut speeds, motor));
        self.rules
            .limits
            .into_iter()
            .for_each(|limits| self.solve_limits(&mut speeds, limits, rigid));
        let is_overloaded = self.bound_impulses();
        let total = self.total();
        self.system.apply(self.frame.bodies, states, add_scaled(total, before, -1.0));
        if softness.is_none() {
            let [linear, angular] = magnitudes(total);
            self.endurance =
                [self.endurance[0] - linear, self.endurance[1] - angular].map(|left| left.max(0.0));
            self.reaction += self.system.linear_part(total).extend(total[TURN] as f32);
            if is_overloaded {
                (self.is_broken, self.impulses) = (true, JointImpulses::default());
            }
        }
    }

    pub(super) fn forces(&self) -> JointForces {
        let JointImpulses { locked, free } = self.impulses.scaled(f64::from(self.h).recip());
        let reaction = Some(self.reaction / self.dt)
            .filter(|reaction| reaction.is_finite())
            .unwrap_or_default();
        JointForces {
            locked: Vec3::from_array(locked.map(|force| force as f32)),
            free: free.map(|force| force as f32),
            reaction,
        }
    }

    fn total(&self) -> Coordinates {
        let (JointImpulses { locked, free }, rules) = (self.impulses, &self.rules);
        let parts = [
            rules.motor.map(|motor| (motor.coordinate, free[MOTOR])),
            rules.spring.map(|spring| (spring.coordinate, free[SPRING])),
            rules.limits.map(|(coordinate, _)| (coordinate, free[LIMITS[0]] + free[LIMITS[1]])),
        ];
        parts.into_iter().flatten().fold(locked, |total, (coordinate, impulse)| {
            add_scaled(total, self.system.directions[coordinate], impulse)
        })
    }

    fn solve_locked(&mut self, speeds: &mut Coordinates, softness: Softness) {
        let errors = add_scaled(*speeds, self.system.values, softness.bias_rate.into());
        let mut added =
            self.impulses.locked.map(|impulse| -f64::from(softness.impulse_scale) * impulse);
        for i in (0..3).filter(|&i| self.rules.locked[i]) {
            let direction = self.system.directions[i];
            added = add_scaled(
                added,
                direction,
                -f64::from(softness.mass_scale) * self.system.masses[i] * dot(direction, errors),
            );
        }
        self.impulses.locked = add_scaled(self.impulses.locked, added, 1.0);
        *speeds = add_scaled(*speeds, self.system.respond(added), 1.0);
    }

    fn solve_spring(
        &mut self,
        speeds: &mut Coordinates,
        FreeSpring { coordinate, spring, mass, pulls_back }: FreeSpring,
    ) {
        let own_mass = self.system.masses[coordinate];
        let softness = self.softness_of(spring.for_mass_ratio(if own_mass > 0.0 {
            mass / own_mass as f32
        } else {
            1.0
        }));
        let error = if pulls_back { self.system.values[coordinate] } else { 0.0 };
        let impulse =
            soft_impulse(error, speeds[coordinate], own_mass, self.impulses.free[SPRING], softness);
        self.set_free(speeds, SPRING, coordinate, impulse);
    }

    fn solve_motor(
        &mut self,
        speeds: &mut Coordinates,
        JointMotor { coordinate, speed, strength }: JointMotor,
    ) {
        let (mut speed, h) = (f64::from(speed), f64::from(self.h));
        // It slows down to stop at a limit, so that it never has to be overpowered there.
        if let Some((_, limits)) = self.rules.limits.filter(|&(limited, _)| limited == coordinate) {
            let [low, high] =
                limits.map(|limit| (f64::from(limit) - self.system.values[coordinate]) / h);
            speed = speed.max(low.min(0.0)).min(high.max(0.0));
        }
        let (impulse, most) = (
            self.impulses.free[MOTOR]
                - self.system.masses[coordinate] * (speeds[coordinate] - speed),
            f64::from(strength) * h,
        );
        self.set_free(speeds, MOTOR, coordinate, impulse.max(-most).min(most));
    }

    fn solve_limits(
        &mut self,
        speeds: &mut Coordinates,
        (coordinate, limits): (usize, [f32; 2]),
        softness: Softness,
    ) {
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let (slack, speed) = (
                sign * (self.system.values[coordinate] - f64::from(limits[side])),
                sign * speeds[coordinate],
            );
            let (mass, accumulated) =
                (self.system.masses[coordinate], sign * self.impulses.free[LIMITS[side]]);
            let impulse = match slack > 0.0 {
                true => accumulated - mass * (speed + slack / f64::from(self.h)),
                false => soft_impulse(slack, speed, mass, accumulated, softness),
            };
            self.set_free(speeds, LIMITS[side], coordinate, sign * impulse.max(0.0));
        }
    }

    /// Changes the impulse of a motor, a spring or a limit.
    fn set_free(
        &mut self,
        speeds: &mut Coordinates,
        place: usize,
        coordinate: usize,
        impulse: f64,
    ) {
        let added = impulse - std::mem::replace(&mut self.impulses.free[place], impulse);
        *speeds =
            add_scaled(*speeds, self.system.respond(self.system.directions[coordinate]), added);
    }

    /// Scales the impulses down to what it can give and bear. Returns whether they were more than it can bear.
    fn bound_impulses(&mut self) -> bool {
        let [linear, angular] = magnitudes(self.total());
        let fraction = |most: f64, needed: f64| if needed > most { most / needed } else { 1.0 };
        let given = fraction(f64::from(self.rules.max_force * self.h), linear);
        let borne = fraction(self.endurance[0], linear).min(fraction(self.endurance[1], angular));
        if given.min(borne) < 1.0 {
            self.impulses = self.impulses.scaled(given.min(borne));
        }
        borne < given
    }

    fn softness_of(&self, JointSpring { hertz, damping }: JointSpring) -> Softness {
        Softness::new(hertz, damping, self.h)
    }
}

/// The sizes of the linear and of the angular part.
fn magnitudes([across, along, turn]: Coordinates) -> [f64; 2] {
    [(across * across + along * along).sqrt(), turn.abs()]
}

/// The new accumulated impulse that drives `error` to zero. `speed` is the error's rate of change.
fn soft_impulse(error: f64, speed: f64, mass: f64, accumulated: f64, softness: Softness) -> f64 {
    let [bias_rate, mass_scale, impulse_scale] =
        [softness.bias_rate, softness.mass_scale, softness.impulse_scale].map(f64::from);
    accumulated - mass * mass_scale * (speed + bias_rate * error) - impulse_scale * accumulated
}
