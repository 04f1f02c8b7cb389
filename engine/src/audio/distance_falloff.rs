//! How a sound with a position gets quieter with distance, and is panned.

use crate::base::math::Vec2;

/// The pan of a sound that is half its range or more to one side.
const WIDEST_PAN: f32 = 0.8;

/// The gain and pan of a sound at `at` for the nearest listener, if there is any. It is silent from `range` on.
pub(super) fn gain_and_pan(at: Vec2, range: f32, listeners: &[Vec2]) -> Option<(f32, f32)> {
    let offsets = listeners.iter().map(|&listener| (at - listener) / range);
    let nearest = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    let nearness = (1.0 - nearest.length()).max(0.0);
    Some((nearness * nearness, (2.0 * nearest.x).clamp(-1.0, 1.0) * WIDEST_PAN))
}
