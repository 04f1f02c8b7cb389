//! Easing curves and repeat modes.

use std::f32::consts::{FRAC_PI_2, TAU};

use serde::{Deserialize, Serialize};

/// What a tween or an animation does when it reaches its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Repeat {
    /// It stops there.
    Once,
    /// It starts again.
    Loop,
    /// It runs backwards, then forwards, and so on.
    PingPong,
}

/// An easing function, which maps the fraction of time that has passed to the fraction of progress.
///
/// ```
/// # use quadrille::prelude::*;
/// assert_eq!(Ease::Out(Curve::Quad).apply(0.5), 0.75);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ease {
    /// Constant speed.
    #[default]
    Linear,
    /// The curve shapes the start.
    In(Curve),
    /// The curve shapes the end.
    Out(Curve),
    /// The curve shapes both.
    InOut(Curve),
}

/// The shape of an [`Ease`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Curve {
    /// The gentlest.
    Sine,
    /// Quadratic, as in a fall.
    Quad,
    /// Cubic, which is sharper.
    Cubic,
    /// Exponential, the sharpest.
    Expo,
    /// Overshoots by a tenth.
    Back,
    /// Swings like a spring.
    Elastic,
    /// Bounces like a ball.
    Bounce,
}

impl Ease {
    /// The progress at the time `t`. It is exactly 0 up to a `t` of 0, and exactly 1 from 1 on.
    pub fn apply(self, t: f32) -> f32 {
        match self {
            _ if t <= 0.0 => 0.0,
            _ if t >= 1.0 => 1.0,
            Self::Linear => t,
            Self::In(curve) => curve.ease_in(t),
            Self::Out(curve) => 1.0 - curve.ease_in(1.0 - t),
            Self::InOut(curve) if t < 0.5 => curve.ease_in(2.0 * t) / 2.0,
            Self::InOut(curve) => 1.0 - curve.ease_in(2.0 - 2.0 * t) / 2.0,
        }
    }
}

impl Curve {
    fn ease_in(self, t: f32) -> f32 {
        match self {
            Self::Sine => 1.0 - libm::cosf(t * FRAC_PI_2),
            Self::Quad => t * t,
            Self::Cubic => t * t * t,
            Self::Expo => (libm::exp2f(10.0 * t) - 1.0) / 1023.0,
            Self::Back => t * t * (2.7 * t - 1.7),
            Self::Elastic => Self::Expo.ease_in(t) * libm::cosf((1.0 - t) * TAU / 0.3),
            // Arcs of one parabola, each half as wide as the next. The last is cut at its top.
            Self::Bounce => {
                let x = t * 11.0;
                let arcs = [(0.5, 0.5), (2.0, 1.0), (5.0, 2.0), (11.0, 4.0)];
                let heights = arcs
                    .map(|(middle, half): (f32, f32)| half * half - (x - middle) * (x - middle));
                heights.into_iter().fold(0.0, f32::max) / 16.0
            }
        }
    }
}
