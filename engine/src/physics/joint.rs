//! A joint, as a game describes it.

use std::f32::consts::PI;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::base::math::{Vec2, are_sane, is_sane};

/// A handle to a joint. It goes stale when the joint is removed or either object is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId(u64);

impl JointId {
    /// The low bit says whether the objects still collide, which every contact has to ask.
    pub(super) fn new(serial: u64, collides: bool) -> Self {
        Self(serial << 1 | u64::from(collides))
    }

    pub(super) fn serial(self) -> u64 {
        self.0 >> 1
    }

    pub(super) fn collides(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Holds two objects together. Its anchors are points of the world, fixed to each object as it
/// stands when the joint is added. Joined objects pass through each other unless told otherwise.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// let nail = game.spawn(Object::new());
/// let bob = game.spawn(Object::at(vec2(80.0, 0.0)).collider(Collider::circle(6.0)).body(Body::dynamic()));
/// game.add_joint(nail, bob, Joint::rod(Vec2::ZERO, vec2(80.0, 0.0)))?;
/// for _ in 0..30 {
///     game.step();
/// }
/// assert!((game.position(bob).unwrap().length() - 80.0).abs() < 0.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Joint {
    pub(super) anchors: [Vec2; 2],
    pub(super) kind: Kind,
    pub(super) collides: bool,
    /// A setting was given that this kind of joint does not have.
    #[serde(skip)]
    misused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    Distance { length: f32, give: Give },
    Revolute { limits: Option<[f32; 2]>, speed: f32, max_torque: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Give {
    Rod,
    Rope,
    Spring { hertz: f32, damping: f32 },
}

impl Joint {
    /// Keeps the first object's point `a` and the second's point `b` as far apart as they are.
    pub fn rod(a: Vec2, b: Vec2) -> Self {
        Self::distance(a, b, Give::Rod)
    }

    /// Keeps the two points no further apart than they are.
    pub fn rope(a: Vec2, b: Vec2) -> Self {
        Self::distance(a, b, Give::Rope)
    }

    /// Pulls the two points back to the distance that they have, swinging `hertz` times a second
    /// whatever the masses. With a `damping` of 0 it swings on, and with 1 it does not overshoot.
    pub fn spring(a: Vec2, b: Vec2, hertz: f32, damping: f32) -> Self {
        Self::distance(a, b, Give::Spring { hertz, damping })
    }

    /// A hinge: both objects turn about `pivot`.
    pub fn hinge(pivot: Vec2) -> Self {
        Self::new([pivot; 2], Kind::Revolute { limits: None, speed: 0.0, max_torque: 0.0 })
    }

    /// Sets the length of a rod, rope or spring, in place of the distance between its points.
    pub fn length(mut self, new: f32) -> Self {
        match &mut self.kind {
            Kind::Distance { length, .. } => *length = new,
            Kind::Revolute { .. } => self.misused = true,
        }
        self
    }

    /// Limits how far a hinge's second object turns from where it starts against the first, in
    /// radians clockwise, within ±π.
    pub fn limits(mut self, angles: RangeInclusive<f32>) -> Self {
        match &mut self.kind {
            Kind::Revolute { limits, .. } => *limits = Some([*angles.start(), *angles.end()]),
            Kind::Distance { .. } => self.misused = true,
        }
        self
    }

    /// Drives a hinge at `speed` radians a second, with at most `max_torque`, which may be infinite.
    /// At a speed of 0 it is friction.
    pub fn motor(mut self, speed: f32, max_torque: f32) -> Self {
        match self.kind {
            Kind::Revolute { limits, .. } => {
                self.kind = Kind::Revolute { limits, speed, max_torque }
            }
            Kind::Distance { .. } => self.misused = true,
        }
        self
    }

    /// Lets the two objects collide with each other.
    pub fn colliding(self) -> Self {
        Self { collides: true, ..self }
    }

    fn distance(a: Vec2, b: Vec2, give: Give) -> Self {
        Self::new([a, b], Kind::Distance { length: a.distance(b), give })
    }

    fn new(anchors: [Vec2; 2], kind: Kind) -> Self {
        Self { anchors, kind, collides: false, misused: false }
    }

    /// What is wrong with it, if anything.
    pub(super) fn fault(&self) -> Option<&'static str> {
        let unsigned = |value: f32| is_sane(value) && value >= 0.0;
        Some(match self.kind {
            _ if self.misused => {
                "only a hinge has limits and a motor, and only the others have a length"
            }
            _ if !self.anchors.into_iter().all(are_sane) => "its anchors must be finite",
            Kind::Distance { length, .. } if !unsigned(length) => {
                "its length must be finite and not negative"
            }
            Kind::Distance { give: Give::Spring { hertz, damping }, .. }
                if !(unsigned(hertz) && hertz > 0.0 && unsigned(damping)) =>
            {
                "a spring's frequency must be above zero, and its damping not negative"
            }
            Kind::Revolute { limits: Some([low, high]), .. }
                if !(-PI <= low && low <= high && high <= PI) =>
            {
                "its limits must be in order, and within ±π"
            }
            Kind::Revolute { speed, max_torque, .. } if !(is_sane(speed) && max_torque >= 0.0) => {
                "its motor's speed must be finite, and its torque not negative"
            }
            _ => return None,
        })
    }
}
