//! Bodies, joints and the character mover.

use super::GameManager;
use crate::base::error::Result;
use crate::base::math::Vec2;
use crate::physics::{self, Body, BodyForce, Joint, JointId, Motion, Mover, PhysicsManager};
use crate::world::ObjectId;

/// Rigid bodies. Setting a body's position or rotation puts it there and wakes it; it does not
/// sweep it there. Forces and impulses act on dynamic bodies only.
impl GameManager {
    /// The physics manager, for its counts.
    pub fn physics(&self) -> &PhysicsManager {
        &self.physics
    }

    /// In pixels a second squared. It starts at 980, downwards.
    pub fn gravity(&self) -> Vec2 {
        self.physics.gravity()
    }

    /// Changes gravity, and wakes every body. A game seen from above sets it to zero.
    pub fn set_gravity(&mut self, gravity: Vec2) {
        self.physics.set_gravity(&mut self.world, gravity);
    }

    /// Makes the solver do so many times the work, from 1 to 8, for contacts that are so much stiffer.
    /// At 1, a tower of ten 16-pixel crates stands; at 2, one of fifteen.
    pub fn set_physics_precision(&mut self, precision: u32) {
        self.physics.precision = precision.clamp(1, 8);
    }

    /// The object's body, with its present velocity and spin.
    pub fn body(&self, id: ObjectId) -> Option<Body> {
        self.physics.body(&self.world, id)
    }

    /// Gives the object a body, in place of any that it has.
    pub fn set_body(&mut self, id: ObjectId, body: Body) {
        self.physics.set_body(&mut self.world, id, body);
    }

    /// Changes the object's body, if it has one: `game.edit_body(id, |body| body.spin = 2.0)`.
    pub fn edit_body(&mut self, id: ObjectId, edit: impl FnOnce(&mut Body)) {
        if let Some(mut body) = self.body(id) {
            edit(&mut body);
            self.set_body(id, body);
        }
    }

    /// Takes the object's body away, and its joints with it. Its colliders stay, as walls.
    pub fn remove_body(&mut self, id: ObjectId) {
        self.physics.remove_body(&mut self.world, id);
    }

    /// The velocity of the object's body.
    pub fn velocity(&self, id: ObjectId) -> Option<Vec2> {
        Some(self.body(id)?.velocity)
    }

    /// Sets the velocity of the object's body.
    pub fn set_velocity(&mut self, id: ObjectId, velocity: Vec2) {
        self.edit_body(id, |body| body.velocity = velocity);
    }

    /// The mass of the object's body. At the default density, a box of 16x16 pixels has a mass of 1.
    pub fn mass(&self, id: ObjectId) -> Option<f32> {
        self.physics.mass(&self.world, id)
    }

    /// Changes the body's velocity at once, by `impulse` over its mass.
    pub fn apply_impulse(&mut self, id: ObjectId, impulse: Vec2) {
        self.push(id, BodyForce { linear: impulse, ..BodyForce::default() });
    }

    /// The same at a point of the world, which also sets it spinning.
    pub fn apply_impulse_at(&mut self, id: ObjectId, impulse: Vec2, point: Vec2) {
        self.push(id, BodyForce { linear: impulse, point: Some(point), ..BodyForce::default() });
    }

    /// Pushes the body for one step, with an acceleration of `force` over its mass.
    pub fn apply_force(&mut self, id: ObjectId, force: Vec2) {
        self.push(id, BodyForce { linear: force, continuous: true, ..BodyForce::default() });
    }

    /// The same at a point of the world, which also turns it.
    pub fn apply_force_at(&mut self, id: ObjectId, force: Vec2, point: Vec2) {
        self.push(
            id,
            BodyForce {
                linear: force,
                point: Some(point),
                continuous: true,
                ..BodyForce::default()
            },
        );
    }

    /// Turns the body clockwise for one step.
    pub fn apply_torque(&mut self, id: ObjectId, torque: f32) {
        self.push(id, BodyForce { angular: torque, continuous: true, ..BodyForce::default() });
    }

    /// Whether the object has a body that sleeps.
    pub fn is_asleep(&self, id: ObjectId) -> bool {
        self.physics.is_asleep(&self.world, id)
    }

    /// Wakes the body and all that sleeps against it. Whatever could move it does this already.
    pub fn wake(&mut self, id: ObjectId) {
        self.physics.wake(&mut self.world, id);
    }

    fn push(&mut self, id: ObjectId, push: BodyForce) {
        // A force does nothing in a step that takes no time, and must not be saved up.
        if !push.continuous || self.dt() > 0.0 {
            self.physics.apply_force(&mut self.world, id, push);
        }
    }
}

/// Joints.
impl GameManager {
    /// Joins two objects. One that has no body gets a static one, and so is a fixed anchor.
    ///
    /// # Errors
    ///
    /// If the joint's numbers make no sense, or the objects are the same or either is gone.
    pub fn add_joint(&mut self, a: ObjectId, b: ObjectId, joint: Joint) -> Result<JointId> {
        self.physics.add_joint(&mut self.world, [a, b], joint)
    }

    /// Changes a joint's length, limits or motor: `game.edit_joint(axle, |j| j.motor(8.0, 1e5))`.
    pub fn edit_joint(&mut self, id: JointId, edit: impl FnOnce(Joint) -> Joint) {
        self.physics.edit_joint(&mut self.world, id, edit);
    }

    /// Takes a joint away.
    pub fn remove_joint(&mut self, id: JointId) {
        self.physics.remove_joint(&mut self.world, id);
    }

    /// Whether the joint still exists.
    pub fn has_joint(&self, id: JointId) -> bool {
        self.physics.has_joint(&self.world, id)
    }
}

/// The character mover.
impl GameManager {
    /// Moves the object for one step at `velocity`, at once, sliding along what its colliders meet.
    /// It walks slopes and steps, rides what it stands on, and pushes dynamic bodies. Gravity is the
    /// game's to add. See [`Mover`].
    pub fn move_and_slide(&mut self, id: ObjectId, velocity: Vec2) -> Motion {
        let dt = self.dt();
        physics::move_and_slide(&mut self.world, &mut self.physics, id, velocity, dt)
    }

    /// Lets a mover fall through the one-way platform that it stands on.
    pub fn drop_through(&mut self, id: ObjectId) {
        if let Some(mover) = self.get_mut::<Mover>(id) {
            mover.drop_through();
        }
    }
}
