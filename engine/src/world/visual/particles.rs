//! What an emitter has made. No particle is stored: only when runs of them were born, and where the emitter was.

use std::collections::VecDeque;

use crate::base::math::{Rect, Vec2, hash_cell};
use crate::draw::Emitter;

/// Particles that are born `interval` seconds apart, which for a burst is 0.
#[derive(Clone, Copy)]
pub(crate) struct EmissionRun {
    pub(crate) start: f64,
    pub(crate) interval: f64,
    /// It is the greatest number while the run goes on.
    pub(crate) count: u64,
    pub(crate) seed: u64,
}

impl EmissionRun {
    pub(crate) fn last_birth(&self) -> f64 {
        self.start + self.interval * self.count.saturating_sub(1) as f64
    }
}

/// One step in which the emitter moved or turned.
#[derive(Clone, Copy)]
pub(crate) struct TrailSegment {
    /// It went evenly over these times. If they are the same, it leapt.
    pub(crate) times: [f64; 2],
    pub(crate) positions: [Vec2; 2],
    /// Until then.
    pub(crate) facing: Vec2,
    step: u32,
}

#[derive(Clone)]
pub(crate) struct EmitterState {
    pub(crate) emitter: Emitter,
    /// Oldest first.
    pub(crate) runs: Vec<EmissionRun>,
    pub(crate) trail: VecDeque<TrailSegment>,
    /// Its position and its facing, as last noted.
    pub(crate) placement: [Vec2; 2],
    pub(crate) rate: f32,
    seed: u64,
}

impl EmitterState {
    /// Particles have random numbers of their own, which come from `seed`.
    pub(in crate::world) fn new(emitter: Emitter, pose: [Vec2; 2], seed: u64) -> Self {
        Self { emitter, runs: Vec::new(), trail: VecDeque::new(), placement: pose, rate: 0.0, seed }
    }

    pub(in crate::world) fn burst(&mut self, count: u32, now: f64) {
        self.start_run(now, 0.0, count.into());
    }

    pub(in crate::world) fn set_rate(&mut self, rate: f32, now: f64) {
        if std::mem::replace(&mut self.rate, rate) == rate {
            return;
        }
        // The share of an interval that has passed carries over, or a rate that changes in every step would be sixty.
        let mut wait = 0.0;
        for run in self.runs.iter_mut().filter(|run| run.count == u64::MAX) {
            let passed = (now - run.start) / run.interval;
            (run.count, wait) = (passed.ceil() as u64, passed.ceil() - passed);
        }
        if rate > 0.0 {
            let interval = f64::from(rate).recip();
            self.runs.retain(|run| run.count > 0);
            self.start_run(now, interval, u64::MAX);
            self.runs.last_mut().into_iter().for_each(|run| run.start += wait * interval);
        }
    }

    /// Notes a move or a turn in `step`, which is over `times`, and returns all that its particles can cover.
    pub(in crate::world) fn record_move(
        &mut self,
        pose: [Vec2; 2],
        step: u32,
        times: [f64; 2],
    ) -> Rect {
        let recipe = &self.emitter.0;
        let [from, facing] = std::mem::replace(&mut self.placement, pose);
        // The steps of a pause all end at one time. They share a leap, and leave the way before it alone.
        let is_open = |leg: &&mut TrailSegment| {
            leg.times[1] == times[1] && (leg.step == step || leg.times[0] == times[1])
        };
        match self.trail.back_mut().filter(is_open) {
            Some(leg) => (leg.times[0], leg.positions[1]) = (times[0], pose[0]),
            None if recipe.following || [from, facing] == pose => {}
            None => self.trail.push_back(TrailSegment {
                times,
                positions: [from, pose[0]],
                facing,
                step,
            }),
        }
        let oldest = times[1] - f64::from(recipe.life.end) - 1.0 / 60.0;
        while self.trail.pop_front_if(|leg| leg.times[1] < oldest).is_some() {}
        let trail =
            self.trail.iter().map(|leg| Rect::from_corners(leg.positions[0], leg.positions[1]));
        trail
            .fold(Rect::from_corners(pose[0], pose[0]), |all, leg| all.union(leg))
            .expanded(recipe.bounding_radius())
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
