//! Preparing the joints of the awake bodies, and solving them one at a time.

use std::f32::consts::TAU;

use super::body_states::{BodyStates, displacement_of};
use super::joint_constraint::JointConstraint;
use super::joint_rules::{ACROSS, JointAxis, JointMasses, JointRules, TURN};
use super::joint_system::JointFrame;
use super::levels::IslandLevels;
use super::softness::Softness;
use super::{BASE_STEP, SUB_STEPS, SubSteps};
use crate::base::collections::UnionFind;
use crate::base::math::{Vec2, is_in_range};
use crate::physics::dynamics::{BodyRecord, BodySet};
use crate::physics::joints::{JointId, JointKind, JointRecord, JointSet};
use crate::world::World;

/// The spring of what is rigid, at level 1.
const JOINT_HERTZ: f32 = 60.0;
const JOINT_DAMPING_RATIO: f32 = 2.0;
/// A joint may stretch by this fraction of its smaller body's length before it needs a higher level.
const MAX_STRETCH: f32 = 0.01;
/// An anchor that turns may stray this many pixels from its arc in a sub-step.
const MAX_DRIFT: f32 = 0.07;

#[derive(Default)]
pub(super) struct JointSolver {
    constraints: Vec<JointConstraint>,
    /// For each constraint, the force that it bore in the last step.
    last_forces: Vec<f32>,
    /// The dynamic bodies that are joined to each other, by solver index.
    assemblies: UnionFind,
    /// For each root, the sum of its bodies' masses and the greatest of them.
    masses: Vec<[f32; 2]>,
    /// The indices of the present level's constraints, and the softness of what is rigid in it.
    active: Vec<usize>,
    softness: Option<Softness>,
}

impl JointSolver {
    pub(super) fn prepare(
        &mut self,
        world: &World,
        bodies: &BodySet,
        joints: &JointSet,
        states: &BodyStates,
        dt: f32,
    ) {
        self.constraints.clear();
        self.last_forces.clear();
        if joints.records().is_empty() {
            return;
        }
        self.weigh_assemblies(bodies, states);
        for (&slot, index) in bodies.awake.iter().zip(1..) {
            // Each joint is prepared once, by its body with the higher index.
            for edge in bodies.records[slot]
                .joints
                .iter()
                .filter(|edge| bodies.records[edge.other].solver_index() < index)
            {
                let record = &joints.records()[&edge.id];
                if record.objects.iter().all(|&object| world.is_enabled(object)) {
                    let ends = record.objects.map(|object| &bodies.records[object.slot()]);
                    let rules = JointRules::of(&record.joint, record.world_axis(world), || {
                        self.masses_of(joints, ends)
                    });
                    self.constraints.push(JointConstraint::new(
                        edge.id,
                        record,
                        frame_of(world, record, ends),
                        rules,
                        states,
                        dt,
                    ));
                    self.last_forces.push(record.forces.reaction.truncate().length());
                }
            }
        }
    }

    /// A joint needs a level for the force that it bears, and for how fast its anchors turn.
    pub(super) fn require_levels(
        &mut self,
        bodies: &BodySet,
        states: &BodyStates,
        gravity: Vec2,
        dt: f32,
        levels: &mut IslandLevels,
    ) {
        let turning_need = |spin: f32, arm: f32| {
            spin * (BASE_STEP / SUB_STEPS as f32) * (arm / (2.0 * MAX_DRIFT)).sqrt()
        };
        for (constraint, &last_force) in self
            .constraints
            .iter()
            .zip(&self.last_forces)
            .filter(|(constraint, _)| constraint.rules.is_rigid())
        {
            let (JointConstraint { frame, rules, system, .. }, mut need) = (constraint, 0.0_f32);
            let (speeds, ends) = (
                system.speeds(frame.bodies, &states.velocities),
                frame.bodies.map(|index| states.bodies[index as usize]),
            );
            let movable = (0..2).filter(|&side| ends[side].level > 0);
            let lengths = movable
                .clone()
                .filter_map(|side| bodies.solved(frame.bodies[side]))
                .map(|record| 2.0 * record.mass.max_extent);
            let mut length = lengths.fold(f32::MAX, f32::min).max(1.0);
            if let JointAxis::Anchors(own) = rules.axis {
                length = length.max(own);
                need = turning_need(speeds[ACROSS].abs() as f32 / length, length);
            }
            let mut force = last_force;
            for side in movable.clone() {
                let motor = rules
                    .motor
                    .filter(|motor| motor.coordinate == TURN && ends[side].inverse_inertia > 0.0);
                let gain = motor.map_or(0.0, |motor| {
                    (motor.speed - speeds[TURN] as f32)
                        .abs()
                        .min(motor.strength * ends[side].inverse_inertia * dt)
                });
                let spin =
                    displacement_of(states.velocities[frame.bodies[side] as usize]).rotation.abs()
                        + gain;
                need = need.max(turning_need(spin, frame.arms[side].length()));
                // A slack chain may have to catch the heaviest of its bodies at any moment.
                force = force.max(
                    self.masses[self.assemblies.root(frame.bodies[side]) as usize][1]
                        * gravity.length(),
                );
            }
            let stretch = force * (ends[0].inverse_mass + ends[1].inverse_mass)
                / (TAU * JOINT_HERTZ * TAU * JOINT_HERTZ);
            movable.for_each(|side| {
                levels.require(
                    frame.bodies[side],
                    need.max((stretch / (MAX_STRETCH * length)).sqrt()),
                )
            });
        }
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        self.constraints.iter().map(|constraint| constraint.frame.bodies)
    }

    /// Takes the joints whose solver indices `is_in_level` accepts.
    pub(super) fn begin_level(
        &mut self,
        is_in_level: impl Fn([u32; 2]) -> bool,
        SubSteps { level, h, .. }: SubSteps,
    ) {
        self.active.clear();
        self.active.extend(
            (0..self.constraints.len())
                .filter(|&index| is_in_level(self.constraints[index].frame.bodies)),
        );
        self.active.iter().for_each(|&index| self.constraints[index].begin(h));
        self.softness = Some(Softness::new(JOINT_HERTZ * f32::from(level), JOINT_DAMPING_RATIO, h));
    }

    pub(super) fn warm_start(&self, states: &mut BodyStates) {
        self.active.iter().for_each(|&index| self.constraints[index].warm_start(states));
    }

    /// One iteration. With `use_bias`, it also corrects position error, and without, it ends the sub-step.
    pub(super) fn solve(&mut self, states: &mut BodyStates, use_bias: bool) {
        self.active.iter().for_each(|&index| {
            self.constraints[index].solve(states, self.softness.filter(|_| use_bias))
        });
    }

    pub(super) fn broken(&self) -> impl Iterator<Item = JointId> {
        self.constraints
            .iter()
            .filter(|constraint| constraint.is_broken)
            .map(|constraint| constraint.id)
    }

    pub(super) fn store(&self, joints: &mut JointSet, turn: impl Fn(u32) -> f32) {
        for constraint in &self.constraints {
            let JointFrame { bodies: [a, b], angle, .. } = constraint.frame;
            if let Some(record) = joints.get_mut(constraint.id) {
                record.forces = constraint.forces();
                record.last_angle = Some(angle + (turn(b) - turn(a)))
                    .filter(|&angle| is_in_range(angle))
                    .unwrap_or_default();
            }
        }
    }

    fn weigh_assemblies(&mut self, bodies: &BodySet, states: &BodyStates) {
        self.assemblies.reset(states.bodies.len());
        self.masses.clear();
        self.masses.resize(states.bodies.len(), [0.0; 2]);
        let is_movable = |index: u32| states.bodies[index as usize].level > 0;
        let joined = || {
            bodies
                .awake
                .iter()
                .map(|&slot| &bodies.records[slot])
                .filter(|record| record.is_dynamic() && !record.joints.is_empty())
        };
        for record in joined() {
            let others = record.joints.iter().map(|edge| bodies.records[edge.other].solver_index());
            others
                .filter(|&other| is_movable(other))
                .for_each(|other| self.assemblies.join([record.solver_index(), other]));
        }
        for record in joined() {
            let [sum, greatest] =
                &mut self.masses[self.assemblies.root(record.solver_index()) as usize];
            (*sum, *greatest) = (*sum + record.mass.mass, greatest.max(record.mass.mass));
        }
    }

    fn masses_of(&mut self, joints: &JointSet, [first, second]: [&BodyRecord; 2]) -> JointMasses {
        let is_wheel = |record: &JointRecord| {
            matches!(record.joint.kind, JointKind::Wheel { .. }) && record.objects[0] == first.id
        };
        let wheels = || {
            first.joints.iter().filter(|edge| is_wheel(&joints.records()[&edge.id])).count().max(1)
        };
        JointMasses {
            on_wheel: if first.is_dynamic() { first.mass.mass / wheels() as f32 } else { 0.0 },
            dragged: [
                second.mass.mass,
                self.masses[self.assemblies.root(second.solver_index()) as usize][0],
            ],
        }
    }
}

fn frame_of(world: &World, record: &JointRecord, ends: [&BodyRecord; 2]) -> JointFrame {
    let (offsets, [a, b]) =
        (record.anchor_offsets(world), ends.map(|end| world.position_in(end.id.slot())));
    JointFrame {
        bodies: ends.map(BodyRecord::solver_index),
        arms: [0, 1].map(|side| offsets[side] - ends[side].center_offset(world)),
        separation: b - a + (ends[1].remainder - ends[0].remainder) + (offsets[1] - offsets[0]),
        angle: record.angle(world),
    }
}
