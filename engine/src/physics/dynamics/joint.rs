//! A joint, as a game describes it.

use std::f32::consts::PI;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::base::error::{InvalidValue, Result};
use crate::base::math::{Vec2, is_in_range, vec_in_range};

/// A handle to a joint. It goes stale when the joint is removed or either object is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId(u64);

impl JointId {
    /// The low bit holds `collide_connected`, so that the collision filter needs no lookup.
    pub(in crate::physics) fn new(serial: u64, collide_connected: bool) -> Self {
        Self(serial << 1 | u64::from(collide_connected))
    }

    pub(in crate::physics) fn serial(self) -> u64 {
        self.0 >> 1
    }

    pub(in crate::physics) fn collide_connected(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Holds two objects together. Its anchors are given in world space, and are fixed to each object
/// when the joint is added. Joined objects pass through each other unless [`Self::colliding`] is
/// set.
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
    pub(in crate::physics) anchors: [Vec2; 2],
    pub(in crate::physics) kind: JointKind,
    #[serde(rename = "collides")]
    pub(in crate::physics) collide_connected: bool,
    /// A setting was given that this kind of joint does not have.
    #[serde(skip)]
    has_wrong_setting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::physics) enum JointKind {
    Distance {
        length: f32,
        #[serde(rename = "give")]
        mode: DistanceMode,
    },
    Revolute {
        limits: Option<[f32; 2]>,
        speed: f32,
        max_torque: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::physics) enum DistanceMode {
    Rod,
    Rope,
    Spring { hertz: f32, damping: f32 },
}

impl Joint {
    /// Keeps the first object's point `a` and the second's point `b` as far apart as they are.
    pub fn rod(a: Vec2, b: Vec2) -> Self {
        Self::distance(a, b, DistanceMode::Rod)
    }

    /// Keeps the two points no further apart than they are.
    pub fn rope(a: Vec2, b: Vec2) -> Self {
        Self::distance(a, b, DistanceMode::Rope)
    }

    /// Pulls the two points back to their present distance. It oscillates `hertz` times a second,
    /// whatever the masses. `damping` is a ratio: at 0 it oscillates for ever, and at 1 it does not
    /// overshoot.
    pub fn spring(a: Vec2, b: Vec2, hertz: f32, damping: f32) -> Self {
        Self::distance(a, b, DistanceMode::Spring { hertz, damping })
    }

    /// A hinge: both objects turn about `pivot`.
    pub fn hinge(pivot: Vec2) -> Self {
        Self::new([pivot; 2], JointKind::Revolute { limits: None, speed: 0.0, max_torque: 0.0 })
    }

    /// Sets the length of a rod, rope or spring, in place of the distance between its points.
    pub fn length(mut self, new: f32) -> Self {
        match &mut self.kind {
            JointKind::Distance { length, .. } => *length = new,
            JointKind::Revolute { .. } => self.has_wrong_setting = true,
        }
        self
    }

    /// Limits the rotation of a hinge's second object relative to the first. The angles are in
    /// radians clockwise from the starting angle, within ±π.
    pub fn limits(mut self, angles: RangeInclusive<f32>) -> Self {
        match &mut self.kind {
            JointKind::Revolute { limits, .. } => *limits = Some([*angles.start(), *angles.end()]),
            JointKind::Distance { .. } => self.has_wrong_setting = true,
        }
        self
    }

    /// Drives a hinge at `speed` radians a second, with at most `max_torque`, which may be
    /// infinite. At a speed of 0 it is friction.
    pub fn motor(mut self, speed: f32, max_torque: f32) -> Self {
        match self.kind {
            JointKind::Revolute { limits, .. } => {
                self.kind = JointKind::Revolute { limits, speed, max_torque }
            }
            JointKind::Distance { .. } => self.has_wrong_setting = true,
        }
        self
    }

    /// Lets the two objects collide with each other.
    pub fn colliding(self) -> Self {
        Self { collide_connected: true, ..self }
    }

    fn distance(a: Vec2, b: Vec2, mode: DistanceMode) -> Self {
        Self::new([a, b], JointKind::Distance { length: a.distance(b), mode })
    }

    fn new(anchors: [Vec2; 2], kind: JointKind) -> Self {
        Self { anchors, kind, collide_connected: false, has_wrong_setting: false }
    }

    pub(in crate::physics) fn validate(&self) -> Result<(), InvalidValue> {
        let non_negative = |value: f32| is_in_range(value) && value >= 0.0;
        Err(InvalidValue(match self.kind {
            _ if self.has_wrong_setting => {
                "only a hinge has limits and a motor, and only the others have a length"
            }
            _ if !self.anchors.into_iter().all(vec_in_range) => "its anchors must be finite",
            JointKind::Distance { length, .. } if !non_negative(length) => {
                "its length must be finite and not negative"
            }
            JointKind::Distance { mode: DistanceMode::Spring { hertz, damping }, .. }
                if !(non_negative(hertz) && hertz > 0.0 && non_negative(damping)) =>
            {
                "a spring's frequency must be above zero, and its damping not negative"
            }
            JointKind::Revolute { limits: Some([low, high]), .. }
                if !(-PI <= low && low <= high && high <= PI) =>
            {
                "its limits must be in order, and within ±π"
            }
            JointKind::Revolute { speed, max_torque, .. }
                if !(is_in_range(speed) && max_torque >= 0.0) =>
            {
                "its motor's speed must be finite, and its torque not negative"
            }
            _ => return Ok(()),
        }))
    }
}
