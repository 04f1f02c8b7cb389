//! Soft constraints.

use std::f32::consts::TAU;

/// The coefficients of a soft constraint, derived from a spring's frequency and damping ratio.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Softness {
    pub(super) bias_rate: f32,
    pub(super) mass_scale: f32,
    pub(super) impulse_scale: f32,
}

impl Softness {
    pub(super) const RIGID: Self = Self { bias_rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    /// For a sub-step of `h` seconds.
    pub(super) fn new(hertz: f32, damping: f32, h: f32) -> Self {
        let omega = TAU * hertz;
        let stiffness = h * omega * (2.0 * damping + h * omega);
        let impulse_scale = (1.0 + stiffness).recip();
        Self {
            bias_rate: omega / (2.0 * damping + h * omega),
            mass_scale: stiffness * impulse_scale,
            impulse_scale,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Softness;

    #[test]
    fn softness_has_the_published_values() {
        let Softness { bias_rate, mass_scale, impulse_scale } =
            Softness::new(30.0, 10.0, 1.0 / 240.0);
        for (found, expected) in
            [(bias_rate, 9.0687), (mass_scale, 0.94228), (impulse_scale, 0.05772)]
        {
            assert!((found / expected - 1.0).abs() < 1e-4, "{found} is not {expected}");
        }
    }
}
