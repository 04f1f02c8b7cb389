//! The state of an emitter. No particle is stored: only when runs of them were born, and where the
//! emitter was then.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::base::math::{Rect, Vec2, hash_cell, vec_in_range};
use crate::draw::Emitter;

/// Particles that are born `interval` seconds apart, which for a burst is 0.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct EmissionRun {
    pub(crate) start: f64,
    pub(crate) interval: f64,
    /// `u64::MAX` while the run is still emitting.
    pub(crate) count: u64,
    pub(crate) seed: u64,
}

impl EmissionRun {
    pub(crate) fn last_birth(&self) -> f64 {
        self.start + self.interval * self.count.saturating_sub(1) as f64
    }
}

/// One step in which the emitter moved or rotated.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct TrailSegment {
    /// When the move began and ended. They are equal for a teleport.
    pub(crate) times: [f64; 2],
    pub(crate) positions: [Vec2; 2],
    /// The emitter's direction until the move ended.
    pub(crate) facing: Vec2,
    step: u32,
}

#[derive(Clone)]
pub(crate) struct EmitterState {
    pub(crate) emitter: Emitter,
    /// Oldest first.
    pub(crate) runs: Vec<EmissionRun>,
    pub(crate) trail: VecDeque<TrailSegment>,
    /// Its position and direction, as last recorded.
    pub(crate) placement: [Vec2; 2],
    pub(crate) rate: f32,
    seed: u64,
}

/// What a save holds of an emitter's particles.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredParticles {
    runs: Vec<EmissionRun>,
    trail: VecDeque<TrailSegment>,
    placement: [Vec2; 2],
    seed: u64,
}

impl EmitterState {
    pub(crate) fn particles(&self) -> StoredParticles {
        // The emitter is stored as the game describes it, with this rate.
        let Self { emitter: _, rate: _, runs, trail, placement, seed } = self;
        StoredParticles {
            runs: runs.clone(),
            trail: trail.clone(),
            placement: *placement,
            seed: *seed,
        }
    }

    /// Returns false, and changes nothing, if this emitter cannot have made those particles.
    pub(in crate::world) fn resume(&mut self, particles: StoredParticles) -> bool {
        let StoredParticles { runs, trail, placement, seed } = particles;
        let def = &self.emitter.0;
        let is_possible = |run: &EmissionRun| {
            let (rate, burst) = match run.interval {
                0.0 => (0.0, run.count.try_into().unwrap_or(u32::MAX)),
                // The margin allows for rounding.
                interval => ((0.99 / interval) as f32, 0),
            };
            (-2.0 * f64::from(def.life.end)..f64::MAX).contains(&run.start)
                && (0.0..f64::MAX).contains(&run.interval)
                && def.validate_count(rate, burst).is_ok()
        };
        let is_in_range = |segment: &TrailSegment| {
            let [from, to] = segment.positions;
            segment.times.iter().all(|time| time.is_finite())
                && [from, to, segment.facing].into_iter().all(vec_in_range)
        };
        let is_valid = runs.iter().all(is_possible)
            && trail.iter().all(is_in_range)
            && placement.into_iter().all(vec_in_range);
        if is_valid {
            (self.runs, self.trail, self.placement, self.seed) = (runs, trail, placement, seed);
        }
        is_valid
    }

    /// Particles have random numbers of their own, which come from `seed`.
    pub(in crate::world) fn new(emitter: Emitter, placement: [Vec2; 2], seed: u64) -> Self {
        Self { emitter, runs: Vec::new(), trail: VecDeque::new(), placement, rate: 0.0, seed }
    }

    pub(in crate::world) fn burst(&mut self, count: u32, now: f64) {
        self.start_run(now, 0.0, count.into());
    }

    pub(in crate::world) fn set_rate(&mut self, rate: f32, now: f64) {
        if std::mem::replace(&mut self.rate, rate) == rate {
            return;
        }
        // The rest of the current interval carries over. Otherwise, changing the rate in every step
        // would emit one particle per step, whatever the rate.
        let mut remainder = 0.0;
        for run in self.runs.iter_mut().filter(|run| run.count == u64::MAX) {
            let passed = (now - run.start) / run.interval;
            (run.count, remainder) = (passed.ceil() as u64, passed.ceil() - passed);
        }
        if rate > 0.0 {
            let interval = f64::from(rate).recip();
            self.runs.retain(|run| run.count > 0);
            self.start_run(now, interval, u64::MAX);
            self.runs.last_mut().into_iter().for_each(|run| run.start += remainder * interval);
        }
    }

    /// Records a move or rotation in `step`, which spans `times`. No frame is drawn of a time before
    /// `step_start`. Returns the area that the particles can cover.
    pub(in crate::world) fn record_move(
        &mut self,
        placement: [Vec2; 2],
        (step, step_start): (u32, f64),
        times: [f64; 2],
    ) -> Rect {
        let def = &self.emitter.0;
        let [from, facing] = std::mem::replace(&mut self.placement, placement);
        // While the game is paused, all steps end at the same time. Their moves are merged into one
        // teleport, and the segment before the pause is left alone.
        let is_open = |segment: &&mut TrailSegment| {
            segment.times[1] == times[1] && (segment.step == step || segment.times[0] == times[1])
        };
        match self.trail.back_mut().filter(is_open) {
            Some(segment) => (segment.times[0], segment.positions[1]) = (times[0], placement[0]),
            None if def.following || [from, facing] == placement => {}
            None => self.trail.push_back(TrailSegment {
                times,
                positions: [from, placement[0]],
                facing,
                step,
            }),
        }
        let oldest = step_start - f64::from(def.life.end);
        while self.trail.pop_front_if(|segment| segment.times[1] < oldest).is_some() {}
        let trail = self
            .trail
            .iter()
            .map(|segment| Rect::from_corners(segment.positions[0], segment.positions[1]));
        trail
            .fold(Rect::from_corners(placement[0], placement[0]), |all, segment| all.union(segment))
            .expanded(def.bounding_radius())
    }

    fn start_run(&mut self, start: f64, interval: f64, count: u64) {
        let oldest = start - f64::from(self.emitter.0.life.end) - 1.0;
        if self.runs.len() == self.runs.capacity() {
            self.runs.retain(|run| run.last_birth() > oldest);
        }
        self.seed = hash_cell(self.seed, [0; 2]);
        self.runs.extend((count > 0).then_some(EmissionRun {
            start,
            interval,
            count,
            seed: self.seed,
        }));
    }
}
