//! A joint, as a game describes it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::base::error::{InvalidValue, Result};
use crate::base::math::{Vec2, is_in_range, vec_in_range};

/// The suspension of a wheel, and the pull of a target, until a game sets another.
const WHEEL_SPRING: JointSpring = JointSpring { hertz: 4.0, damping: 0.7 };
const TARGET_SPRING: JointSpring = JointSpring { hertz: 8.0, damping: 1.0 };

/// A handle to a joint. It goes stale when the joint breaks or is removed, or either object is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId(u64);

impl JointId {
    /// The low bit is no part of the serial. Ids in saves of format 1 may have it set.
    pub(in crate::physics) fn new(serial: u64) -> Self {
        Self(serial << 1)
    }

    pub(in crate::physics) fn serial(self) -> u64 {
        self.0 >> 1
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
    /// The unit vector along which a slider or a wheel travels.
    #[serde(default = "default_axis")]
    pub(in crate::physics) axis: Vec2,
    pub(in crate::physics) kind: JointKind,
    #[serde(rename = "collides")]
    pub(in crate::physics) collide_connected: bool,
    /// A distance joint has its own in its mode.
    #[serde(default)]
    pub(in crate::physics) spring: Option<JointSpring>,
    #[serde(default)]
    pub(in crate::physics) break_force: Option<f32>,
    #[serde(default)]
    pub(in crate::physics) break_torque: Option<f32>,
    /// A setting was given that this kind of joint does not have.
    #[serde(skip)]
    wrong_setting: Option<InvalidValue>,
}

fn default_axis() -> Vec2 {
    Vec2::X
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
    Weld,
    Slider {
        limits: Option<[f32; 2]>,
        speed: f32,
        max_force: f32,
    },
    Wheel {
        limits: Option<[f32; 2]>,
        speed: f32,
        max_torque: f32,
    },
    Target {
        max_force: Option<f32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::physics) enum DistanceMode {
    Rod,
    Rope,
    Spring { hertz: f32, damping: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::physics) struct JointSpring {
    pub(in crate::physics) hertz: f32,
    pub(in crate::physics) damping: f32,
}

/// The kinds of joint.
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

    /// Fixes the two objects to each other at `point`, so that they neither part nor turn.
    pub fn weld(point: Vec2) -> Self {
        Self::new([point; 2], JointKind::Weld)
    }

    /// Lets the second object's `point` slide along the line through it in the direction `axis`, without turning. The line
    /// moves with the first object.
    pub fn slider(point: Vec2, axis: Vec2) -> Self {
        let kind = JointKind::Slider { limits: None, speed: 0.0, max_force: 0.0 };
        Self { axis: axis.normalize_or_zero(), ..Self::new([point; 2], kind) }
    }

    /// Lets the second object turn about its `center`, and travel along `axis` on a spring, as a wheel does under a car. The
    /// spring is sized for the first object, which rocks on all its wheels 4 times a second, with a damping of 0.7.
    pub fn wheel(center: Vec2, axis: Vec2) -> Self {
        let kind = JointKind::Wheel { limits: None, speed: 0.0, max_torque: 0.0 };
        Self {
            axis: axis.normalize_or_zero(),
            spring: Some(WHEEL_SPRING),
            ..Self::new([center; 2], kind)
        }
    }

    /// Drags the second object by its `point`, which follows the first object wherever the game puts that. It pulls
    /// softly and with a bounded force, so that what it holds is stopped by walls and can be thrown.
    pub fn target(point: Vec2) -> Self {
        Self {
            spring: Some(TARGET_SPRING),
            ..Self::new([point; 2], JointKind::Target { max_force: None })
        }
    }

    fn distance(a: Vec2, b: Vec2, mode: DistanceMode) -> Self {
        Self::new([a, b], JointKind::Distance { length: a.distance(b), mode })
    }

    fn new(anchors: [Vec2; 2], kind: JointKind) -> Self {
        Self {
            anchors,
            axis: default_axis(),
            kind,
            collide_connected: false,
            spring: None,
            break_force: None,
            break_torque: None,
            wrong_setting: None,
        }
    }
}

/// Settings. A joint that is given one which its kind does not have is refused.
impl Joint {
    /// Sets the length of a rod, rope or spring, in place of the distance between its points.
    pub fn length(mut self, new: f32) -> Self {
        match &mut self.kind {
            JointKind::Distance { length, .. } => *length = new,
            _ => self.refuse("only a rod, a rope or a spring has a length"),
        }
        self
    }

    /// Limits how far a hinge's second object turns from its starting angle, in radians clockwise, or how far that of a slider or a
    /// wheel travels along the axis, in pixels. The range may be many turns long, and either end may be infinite.
    pub fn limits(mut self, range: RangeInclusive<f32>) -> Self {
        match &mut self.kind {
            JointKind::Revolute { limits, .. }
            | JointKind::Slider { limits, .. }
            | JointKind::Wheel { limits, .. } => *limits = Some([*range.start(), *range.end()]),
            _ => self.refuse("only a hinge, a slider or a wheel has limits"),
        }
        self
    }

    /// Turns a hinge or a wheel at `speed` radians a second, with a torque of at most `strength`. It moves a slider at `speed`
    /// pixels a second, with a force of at most `strength`. That may be infinite. At a speed of 0 it is friction.
    pub fn motor(mut self, speed: f32, strength: f32) -> Self {
        match &mut self.kind {
            JointKind::Revolute { speed: own, max_torque: most, .. }
            | JointKind::Slider { speed: own, max_force: most, .. }
            | JointKind::Wheel { speed: own, max_torque: most, .. } => {
                (*own, *most) = (speed, strength)
            }
            _ => self.refuse("only a hinge, a slider or a wheel has a motor"),
        }
        self
    }

    /// Gives it a spring, in the units of [`Self::spring`]. That pulls a hinge, a slider or a wheel back to where it started, lets a rod or a
    /// weld give, and sets how closely a target is followed.
    pub fn stiffness(mut self, hertz: f32, damping: f32) -> Self {
        match &mut self.kind {
            JointKind::Distance { mode: DistanceMode::Rope, .. } => {
                self.refuse("a rope has no stiffness")
            }
            JointKind::Distance { mode, .. } => *mode = DistanceMode::Spring { hertz, damping },
            _ => self.spring = Some(JointSpring { hertz, damping }),
        }
        self
    }

    /// Bounds the pull of a target. By default it can give what it drags, with all that is joined to that, an acceleration of 20,000
    /// pixels a second squared.
    pub fn max_force(mut self, force: f32) -> Self {
        match &mut self.kind {
            JointKind::Target { max_force } => *max_force = Some(force),
            _ => self.refuse("only a target has a greatest force"),
        }
        self
    }

    /// Makes it break, with a [`JointBroken`](super::JointBroken) event, once the force that it bears over a step is above this. A
    /// hanging body of mass 1 pulls with 980.
    pub fn break_force(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// The same for the torque that it bears, that of its motor and its limits included.
    pub fn break_torque(self, torque: f32) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// Lets the two objects collide with each other.
    pub fn colliding(self) -> Self {
        Self { collide_connected: true, ..self }
    }

    /// Lets the two objects pass through each other, as they do by default.
    pub fn not_colliding(self) -> Self {
        Self { collide_connected: false, ..self }
    }

    fn refuse(&mut self, reason: &'static str) {
        self.wrong_setting.get_or_insert(InvalidValue(reason));
    }
}

impl Joint {
    pub(in crate::physics) fn travel_limits(&self) -> Option<[f32; 2]> {
        match self.kind {
            JointKind::Revolute { limits, .. }
            | JointKind::Slider { limits, .. }
            | JointKind::Wheel { limits, .. } => limits,
            _ => None,
        }
    }

    /// The speed and the strength of its motor, if its kind has one.
    pub(in crate::physics) fn drive(&self) -> Option<(f32, f32)> {
        match self.kind {
            JointKind::Revolute { speed, max_torque: strength, .. }
            | JointKind::Slider { speed, max_force: strength, .. }
            | JointKind::Wheel { speed, max_torque: strength, .. } => Some((speed, strength)),
            _ => None,
        }
    }

    pub(in crate::physics) fn any_spring(&self) -> Option<JointSpring> {
        match self.kind {
            JointKind::Distance { mode: DistanceMode::Spring { hertz, damping }, .. } => {
                Some(JointSpring { hertz, damping })
            }
            JointKind::Distance { .. } => None,
            _ => self.spring,
        }
    }

    pub(in crate::physics) fn validate(&self) -> Result<(), InvalidValue> {
        self.wrong_setting.map_or(Ok(()), Err)?;
        let non_negative = |value: f32| is_in_range(value) && value >= 0.0;
        let (length, max_force) = match self.kind {
            JointKind::Distance { length, .. } => (length, None),
            JointKind::Target { max_force } => (0.0, max_force),
            _ => (0.0, None),
        };
        let is_reachable = |limit: f32| is_in_range(limit) || limit.is_infinite();
        InvalidValue::unless(
            self.anchors.into_iter().all(vec_in_range),
            "its anchors must be finite",
        )?;
        InvalidValue::unless(self.axis.is_normalized(), "its axis must be finite and not zero")?;
        InvalidValue::unless(non_negative(length), "its length must be finite and not negative")?;
        InvalidValue::unless(
            self.any_spring().is_none_or(|JointSpring { hertz, damping }| {
                non_negative(hertz) && hertz > 0.0 && non_negative(damping)
            }),
            "a spring's frequency must be above zero, and its damping not negative",
        )?;
        InvalidValue::unless(
            self.travel_limits().is_none_or(|[low, high]| {
                low <= high
                    && is_reachable(low)
                    && is_reachable(high)
                    && low < f32::INFINITY
                    && high > f32::NEG_INFINITY
            }),
            "its limits must be in order, and have a finite value between them",
        )?;
        InvalidValue::unless(
            self.drive().is_none_or(|(speed, strength)| is_in_range(speed) && strength >= 0.0),
            "its motor's speed must be finite, and its strength not negative",
        )?;
        InvalidValue::unless(
            [max_force, self.break_force, self.break_torque]
                .into_iter()
                .flatten()
                .all(|force| force >= 0.0),
            "the forces that bound or break it must not be negative",
        )
    }
}
