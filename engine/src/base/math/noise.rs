//! Gradient noise. It is the engine's own, because a seed must give the same world in every
//! release.

use super::rng::mix64;
use super::{Vec2, vec2};

/// Seeded gradient noise, for terrain. One seed gives the same values on every platform.
///
/// ```
/// # use quadrille::prelude::*;
/// let height = Noise::new(7).scale(200.0).octaves(3);
/// let is_land = height.at(vec2(1500.0, -40.0)) > 0.1;
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Noise {
    seed: u64,
    scale: f32,
    octaves: u32,
}

impl Noise {
    /// One octave, with features about one unit across.
    pub const fn new(seed: u64) -> Self {
        Self { seed, scale: 1.0, octaves: 1 }
    }

    /// Sets how far across its largest features are.
    pub const fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Adds finer detail: each of from 1 to 16 octaves is half as large and half as strong as the
    /// last.
    pub fn octaves(self, octaves: u32) -> Self {
        Self { octaves: octaves.clamp(1, 16), ..self }
    }

    /// From -1 to 1, and mostly within ±0.5. It is 0 where the numbers are not finite.
    pub fn at(&self, point: Vec2) -> f32 {
        let (sum, total) = (0..self.octaves).fold((0.0, 0.0), |(sum, total), octave| {
            let (frequency, seed) =
                ((1 << octave) as f32, mix64(mix64(self.seed) ^ u64::from(octave)));
            // Gradient noise is 0 at its lattice points, so each octave's lattice is shifted.
            let shift = vec2(f32::from(seed as u8), f32::from((seed >> 8) as u8)) / 256.0;
            (
                sum + gradient_noise(seed, point / self.scale * frequency + shift) / frequency,
                total + frequency.recip(),
            )
        });
        Some(sum / total)
            .filter(|value| value.is_finite())
            .map_or(0.0, |value| value.clamp(-1.0, 1.0))
    }
}

/// 64 bits that depend on all of a seed and a cell.
pub(crate) fn hash_cell(seed: u64, [x, y]: [i64; 2]) -> u64 {
    mix64(mix64(mix64(seed) ^ x.cast_unsigned()) ^ y.cast_unsigned())
}

fn gradient_noise(seed: u64, point: Vec2) -> f32 {
    let (corner, within) = (point.floor(), point - point.floor());
    let slope = |x: u8, y: u8| {
        let bits = hash_cell(
            seed,
            [(corner.x as i64).wrapping_add(x.into()), (corner.y as i64).wrapping_add(y.into())],
        );
        let gradient =
            vec2(f32::from(bits as i8) + 0.5, f32::from((bits >> 8) as i8) + 0.5).normalize();
        gradient.dot(within - vec2(x.into(), y.into()))
    };
    let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let [top, bottom] = [0, 1]
        .map(|y| (slope(0, y), slope(1, y)))
        .map(|(left, right)| left + (right - left) * ease.x);
    (top + (bottom - top) * ease.y) * std::f32::consts::SQRT_2
}
