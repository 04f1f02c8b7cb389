//! A hash that is the same on every platform and in every build, unlike the standard library's.

use super::math::Vec2;
use super::math::rng::mix64;

/// Folds words into a 64-bit fingerprint. Their order matters.
#[derive(Default)]
pub(crate) struct StableHasher(u64);

impl StableHasher {
    pub(crate) fn write_u64(&mut self, word: u64) {
        self.0 = mix64(self.0.wrapping_add(1) ^ word);
    }

    pub(crate) fn write_vec2(&mut self, vector: Vec2) {
        self.write_u64(u64::from(vector.x.to_bits()) << 32 | u64::from(vector.y.to_bits()));
    }

    pub(crate) fn finish(&self) -> u64 {
        self.0
    }
}
