//! Every kind of joint in the same terms: three coordinates, each of which is locked or free.

use crate::base::math::Vec2;
use crate::physics::dynamics::{MAX_JOINTED_SPIN, MAX_LINEAR_SPEED};
use crate::physics::joints::{DistanceMode, Joint, JointKind, JointSpring};

/// The coordinates: the way from the first anchor to the second across the axis and along it, and the relative angle.
pub(super) const ACROSS: usize = 0;
pub(super) const ALONG: usize = 1;
pub(super) const TURN: usize = 2;

/// A target can give what it drags this acceleration by default, in pixels a second squared.
const TARGET_ACCELERATION: f32 = 20_000.0;
/// What a target drags stops swinging as if this spring's damping held its angle.
const TARGET_SWING: JointSpring = JointSpring { hertz: 0.5, damping: 1.0 };

/// What the axis of a joint's coordinates is fixed to.
#[derive(Clone, Copy)]
pub(super) enum JointAxis {
    World,
    /// It runs through the two anchors, and the coordinate along it is their distance minus this length.
    Anchors(f32),
    /// It turns with the first body. This is where it points as the step begins.
    FirstBody(Vec2),
}

#[derive(Clone, Copy)]
pub(super) struct JointMotor {
    pub(super) coordinate: usize,
    pub(super) speed: f32,
    pub(super) strength: f32,
}

/// A spring on a free coordinate.
#[derive(Clone, Copy)]
pub(super) struct FreeSpring {
    pub(super) coordinate: usize,
    pub(super) spring: JointSpring,
    /// The mass that has its frequency, if that is more than the coordinate's own.
    pub(super) mass: f32,
    /// If not, it only damps.
    pub(super) pulls_back: bool,
}

#[derive(Clone, Copy)]
pub(super) struct JointRules {
    pub(super) axis: JointAxis,
    pub(super) locked: [bool; 3],
    /// It makes the locked coordinates give.
    pub(super) give: Option<JointSpring>,
    pub(super) motor: Option<JointMotor>,
    pub(super) spring: Option<FreeSpring>,
    pub(super) limits: Option<(usize, [f32; 2])>,
    pub(super) max_force: f32,
}

/// The masses by which springs and forces are sized.
pub(super) struct JointMasses {
    /// The first body's, over its count of wheels.
    pub(super) on_wheel: f32,
    /// The second body's own, and that of all that is joined to it.
    pub(super) dragged: [f32; 2],
}

impl JointRules {
    pub(super) fn of(
        joint: &Joint,
        world_axis: Vec2,
        masses: impl FnOnce() -> JointMasses,
    ) -> Self {
        let spring = |coordinate, mass| {
            joint.any_spring().map(|spring| FreeSpring {
                coordinate,
                spring,
                mass,
                pulls_back: true,
            })
        };
        let motor = |coordinate, max: f32| {
            let (speed, strength) = joint.drive().filter(|&(_, strength)| strength > 0.0)?;
            Some(JointMotor { coordinate, speed: speed.clamp(-max, max), strength })
        };
        let limits = |coordinate| joint.travel_limits().map(|limits| (coordinate, limits));
        let pinned = Self {
            axis: JointAxis::World,
            locked: [true, true, false],
            give: None,
            motor: None,
            spring: None,
            limits: None,
            max_force: f32::INFINITY,
        };
        let sliding =
            Self { axis: JointAxis::FirstBody(world_axis), limits: limits(ALONG), ..pinned };
        match joint.kind {
            JointKind::Distance { length, mode } => Self {
                axis: JointAxis::Anchors(length),
                locked: [false, mode == DistanceMode::Rod, false],
                spring: spring(ALONG, 0.0),
                limits: (mode == DistanceMode::Rope).then_some((ALONG, [f32::NEG_INFINITY, 0.0])),
                ..pinned
            },
            JointKind::Revolute { .. } => Self {
                motor: motor(TURN, MAX_JOINTED_SPIN),
                spring: spring(TURN, 0.0),
                limits: limits(TURN),
                ..pinned
            },
            JointKind::Weld => Self { locked: [true; 3], give: joint.any_spring(), ..pinned },
            JointKind::Slider { .. } => Self {
                locked: [true, false, true],
                motor: motor(ALONG, MAX_LINEAR_SPEED),
                spring: spring(ALONG, 0.0),
                ..sliding
            },
            JointKind::Wheel { .. } => Self {
                locked: [true, false, false],
                motor: motor(TURN, MAX_JOINTED_SPIN),
                spring: spring(ALONG, masses().on_wheel),
                ..sliding
            },
            JointKind::Target { max_force } => {
                let [own, all] = masses().dragged;
                Self {
                    give: joint.any_spring().map(|spring| spring.for_mass_ratio(all / own)),
                    spring: Some(FreeSpring {
                        coordinate: TURN,
                        spring: TARGET_SWING,
                        mass: 0.0,
                        pulls_back: false,
                    }),
                    max_force: max_force.unwrap_or(all * TARGET_ACCELERATION),
                    ..pinned
                }
            }
        }
    }

    /// Whether any part of it is rigid, and so gives only by the solver's own softness.
    pub(super) fn is_rigid(&self) -> bool {
        self.limits.is_some() || self.give.is_none() && self.locked.contains(&true)
    }
}

impl JointSpring {
    /// The spring that makes a mass `ratio` times as large move as this one makes its own, if that is larger.
    pub(super) fn for_mass_ratio(self, ratio: f32) -> Self {
        let factor = ratio.max(1.0).sqrt();
        Self { hertz: self.hertz * factor, damping: self.damping * factor }
    }
}
