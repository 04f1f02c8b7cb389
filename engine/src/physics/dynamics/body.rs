//! A rigid body, as a game describes it.

use serde::{Deserialize, Serialize};

use crate::base::error::{InvalidValue, Result};
use crate::base::macros::setters;
use crate::base::math::{Vec2, is_in_range, vec_in_range};

/// How a body is simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyKind {
    /// It never moves by itself. Colliders with no body behave the same.
    Static,
    /// It moves at its own velocity, whatever is in the way, like a lift or a door.
    Kinematic,
    /// It is moved by gravity, forces, contacts and joints.
    Dynamic,
}

/// A rigid body, which lets physics move an object. Its shape and mass come from the object's
/// colliders, and from those of its descendants that have no nearer body.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// game.spawn(Object::at(vec2(0.0, 108.0)).collider(Collider::rect(vec2(400.0, 16.0))));
/// let ball = game.spawn(Object::new().collider(Collider::circle(8.0)).body(Body::dynamic()));
/// for _ in 0..120 {
///     game.step();
/// }
/// assert!(game.position(ball).unwrap().abs_diff_eq(vec2(0.0, 92.0), 0.1) && game.is_asleep(ball));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// Whether it is static, kinematic or dynamic.
    pub kind: BodyKind,
    /// The velocity of its centre of mass, in pixels a second.
    pub velocity: Vec2,
    /// The angular velocity, in radians a second, clockwise.
    pub spin: f32,
    /// Drag: at 1, it loses about two thirds of its velocity in a second. The default is none.
    pub damping: f32,
    /// Drag on its spin, in the same units as `damping`.
    pub angular_damping: f32,
    /// Multiplies gravity.
    pub gravity_scale: f32,
    /// Keeps it from rotating.
    pub lock_rotation: bool,
    /// When it hits a wall fast, it ends that step at the point of impact, and does not slide along the wall for the rest
    /// of it. No body tunnels through anything, whether it is a bullet or not.
    pub bullet: bool,
    /// Whether it may sleep once it and all that it touches have come to rest. A sleeping body
    /// costs nothing.
    pub can_sleep: bool,
}

impl Body {
    /// A body at rest.
    pub const fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            velocity: Vec2::ZERO,
            spin: 0.0,
            damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            lock_rotation: false,
            bullet: false,
            can_sleep: true,
        }
    }

    /// A body that falls, bounces and is pushed.
    pub const fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A body that goes at its own velocity, and carries and pushes dynamic ones.
    pub const fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    setters! {
        velocity: Vec2,
        spin: f32,
        damping: f32,
        angular_damping: f32,
        gravity_scale: f32,
        lock_rotation: bool,
        bullet: bool,
        can_sleep: bool,
    }

    pub(in crate::physics) fn validate(&self) -> Result<(), InvalidValue> {
        if !(vec_in_range(self.velocity)
            && is_in_range(self.spin)
            && is_in_range(self.gravity_scale))
        {
            Err(InvalidValue(
                "its velocity, spin and gravity scale must be finite and within ±1e12",
            ))
        } else if ![self.damping, self.angular_damping]
            .iter()
            .all(|&damping| is_in_range(damping) && damping >= 0.0)
        {
            Err(InvalidValue("its damping must be finite and not negative"))
        } else {
            Ok(())
        }
    }
}
