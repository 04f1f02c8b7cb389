//! A sub-stepped soft solver, after the method of Erin Catto's Box2D 3.
//!
//! Contacts are found once a step. Each sub-step then integrates velocities, warm starts, solves
//! with a soft spring that pushes overlaps apart, and integrates positions. Last it relaxes: it
//! solves again without the spring, to remove the energy that the spring added.

mod contacts;
mod graph_coloring;
mod integrate;
mod joints;
mod simd;
mod softness;

use crate::base::cloning::clone_in_place;
use crate::base::math::{Vec2, vec2};
use crate::physics::collision::Contact;
use crate::physics::dynamics::{BodySet, JointImpulses, JointSet};
use crate::world::World;
use graph_coloring::ContactSolver;
use integrate::{BodyStates, VelocityUpdate};
use joints::JointSolver;

/// The sub-steps in a step of up to [`BASE_STEP`] seconds. A longer step has more.
const SUB_STEPS: u32 = 4;
const BASE_STEP: f32 = 1.0 / 60.0;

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
    pub(super) last_h: f32,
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
}
