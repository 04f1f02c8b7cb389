//! Bounces, which are applied once after the sub-steps.
//!
//! A body may fall for a part of a step before it hits. Its speed at the hit is worked out from its energy, so that a
//! restitution of 1 neither gains height nor loses it.

use wide::f32x4;

use super::body_states::BodyStates;
use super::contacts::{BodyPairWide, ContactBatch};
use super::graph_coloring::ContactSolver;
use super::simd::{LaneOrder, Vec2Wide, map_lanes};

/// The bounces of contacts that share a body are solved in turn until they agree. Otherwise energy is gained or lost, and a flat
/// landing spins.
const MAX_ITERATIONS: u8 = 32;
/// They agree once none is off by more than this fraction of its speed.
const TOLERANCE: f32 = 1e-4;

impl ContactSolver {
    /// Finds by how much each point's approach speeds up in a sub-step. Call it after the first warm start, which takes
    /// gravity off the bodies that are held up.
    pub(super) fn measure_speed_gains(&mut self, states: &BodyStates) {
        self.bounces.clear();
        if !self.batches.iter().any(ContactBatch::is_bouncy) {
            return;
        }
        self.bounces.resize(self.points.len(), f32x4::ZERO);
        let mut points = self.points.iter().zip(&mut self.bounces);
        for batch in self.batches.iter().take_while(|_| states.has_accelerations) {
            let velocities = BodyPairWide::gather(&states.velocities, &batch.bodies);
            let [a, b] = batch.bodies.map(|side| {
                let lane = |axis: usize| {
                    map_lanes(side, |body| states.updates[body as usize].delta.to_array()[axis])
                };
                Vec2Wide { x: lane(0), y: lane(1) }.dot(batch.normal).abs()
            });
            for (point, gain) in points.by_ref().take(batch.point_count) {
                let measured = point.relative_velocity
                    - velocities.relative_along(batch.normal, &point.normal_arms);
                *gain = measured.lesser(a + b).greater(-(a + b));
            }
        }
    }

    /// Applies restitution to the contacts that collided faster than `threshold`, in pixels a second.
    pub(super) fn apply_restitution(&mut self, states: &mut BodyStates, threshold: f32, h: f32) {
        if self.bounces.is_empty() {
            return;
        }
        self.aim_bounces(threshold, h);
        self.bouncing.clear();
        let mut first = 0;
        for (index, batch) in self.batches.iter().enumerate() {
            if self.bounces[first..first + batch.point_count]
                .iter()
                .any(|target| !target.is_nan().all())
            {
                self.bouncing.push((index, first));
            }
            first += batch.point_count;
        }
        self.last_bounced.clear();
        self.last_bounced.resize(states.bodies.len(), 0);
        for iteration in 1..=MAX_ITERATIONS {
            if !self.bounce_once(states, iteration) {
                break;
            }
        }
    }

    /// Solves the bounces whose bodies have changed since the iteration before. Returns whether any was off.
    fn bounce_once(&mut self, states: &mut BodyStates, iteration: u8) -> bool {
        let mut any_off = false;
        for &(index, first) in &self.bouncing {
            let (batch, last_bounced) = (&self.batches[index], &mut self.last_bounced);
            if batch
                .bodies
                .as_flattened()
                .iter()
                .all(|&body| last_bounced[body as usize] + 1 < iteration)
            {
                continue;
            }
            let (mut velocities, mut off_lanes) =
                (BodyPairWide::gather(&states.velocities, &batch.bodies), 0);
            for (point, &target) in
                self.points[first..first + batch.point_count].iter_mut().zip(&self.bounces[first..])
            {
                let speed_error =
                    velocities.relative_along(batch.normal, &point.normal_arms) - target;
                let added = (-point.normal_mass * speed_error).greater(-point.total_impulse);
                // No comparison with NaN holds.
                let is_off = added.abs().simd_gt(point.normal_mass * target.abs() * TOLERANCE);
                velocities.apply_impulse(batch, batch.normal, &point.normal_arms, added & is_off);
                point.total_impulse += added & is_off;
                off_lanes |= is_off.to_bitmask();
            }
            if off_lanes != 0 {
                any_off = true;
                velocities.scatter(batch, |body, row| states.velocities[body as usize] = row);
                for lane in (0..4).filter(|lane| off_lanes >> lane & 1 == 1) {
                    batch
                        .bodies
                        .iter()
                        .for_each(|side| last_bounced[side[lane] as usize] = iteration);
                }
                last_bounced[0] = 0;
            }
        }
        any_off
    }

    /// Replaces each speed gain with the normal speed that the point should leave at, or with NaN if it does not bounce.
    fn aim_bounces(&mut self, threshold: f32, h: f32) {
        let mut points = self.points.iter().zip(&mut self.bounces);
        for batch in &self.batches {
            for (point, bounce) in points.by_ref().take(batch.point_count) {
                // A stored velocity is that of the sub-step before, and so half a gain behind the position.
                let (gain, start) = (*bounce, point.relative_velocity);
                let approach = gain * 0.5 - start;
                let squared = approach * approach
                    + gain * (2.0 / h) * (point.base_separation - point.separation);
                let is_approaching = start.simd_lt(f32x4::ZERO);
                let speed = is_approaching.select(squared.greater(f32x4::ZERO).sqrt(), -start);
                let bounces = batch.restitution.simd_gt(f32x4::ZERO)
                    & speed.abs().simd_gt(f32x4::splat(threshold))
                    & point.total_impulse.simd_gt(f32x4::ZERO);
                *bounce = bounces.select(
                    batch.restitution * speed + ((gain * 0.5) & is_approaching),
                    f32x4::splat(f32::NAN),
                );
            }
        }
    }
}
