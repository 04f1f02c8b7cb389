//! A scene's clock, and what waits on it.

use std::collections::BTreeMap;

use dyn_clone::DynClone;

use super::GameManager;
use crate::math::INSTANT;
use crate::world::ObjectId;

const STEP: f64 = 1.0 / GameManager::STEPS_PER_SECOND as f64;

/// The scale and the pause take effect when a step begins, so that all of a step agrees on them.
#[derive(Clone)]
pub(super) struct Clock {
    /// In steps, so that at the usual scale it is a whole number.
    pub(super) elapsed: f64,
    scale: f32,
    paused: bool,
    pub(super) running: bool,
    pub(super) step_dt: f32,
    /// The same, unless it is the turn of an object that has sat some steps out.
    pub(super) dt: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            elapsed: 0.0,
            scale: 1.0,
            paused: false,
            running: true,
            step_dt: STEP as f32,
            dt: STEP as f32,
        }
    }
}

impl Clock {
    /// Begins a step, and returns the time in seconds at its end.
    pub(super) fn tick(&mut self) -> f64 {
        let steps = if self.paused { 0.0 } else { f64::from(self.scale) };
        (self.running, self.step_dt) = (!self.paused, (steps * STEP) as f32);
        self.dt = self.step_dt;
        self.elapsed += steps;
        self.seconds()
    }

    pub(super) fn seconds(&self) -> f64 {
        self.elapsed * STEP
    }
}

/// A handle to a timer of the scene that started it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId(u64);

trait Callback: FnMut(&mut GameManager) + DynClone + Send + Sync {}

impl<F: FnMut(&mut GameManager) + Clone + Send + Sync> Callback for F {}

dyn_clone::clone_trait_object!(Callback);

#[derive(Clone)]
pub(super) enum Duty {
    Destroy(ObjectId),
    CheckClip(ObjectId),
    Call(Call),
}

#[derive(Clone)]
pub(super) struct Call {
    id: TimerId,
    callback: Box<dyn Callback>,
    every: Option<f64>,
}

/// A timer costs nothing until it is due.
#[derive(Clone, Default)]
pub(super) struct Timers {
    /// By the bits of the time, which sort as it does, and then in the order in which they were set.
    due: BTreeMap<(u64, u64), Duty>,
    set: u64,
    /// The key under which each of the game's own timers last waited.
    live: BTreeMap<TimerId, (u64, u64)>,
}

impl Timers {
    pub(super) fn set(&mut self, time: f64, duty: Duty) {
        self.set += 1;
        let key = (time.to_bits(), self.set);
        if let Duty::Call(call) = &duty {
            self.live.insert(call.id, key);
        }
        self.due.insert(key, duty);
    }

    /// Each object that is to be destroyed, and when.
    pub(super) fn lifetimes(&self) -> impl Iterator<Item = (ObjectId, f64)> {
        self.due.iter().filter_map(|(key, duty)| match duty {
            Duty::Destroy(id) => Some((*id, f64::from_bits(key.0))),
            _ => None,
        })
    }

    /// The game's own timers alone, for a clock that has jumped `later`.
    pub(super) fn calls_shifted(&self, later: f64) -> Self {
        let mut shifted = Self::default();
        for (key, duty) in self.due.iter().filter(|(_, duty)| matches!(duty, Duty::Call(_))) {
            shifted.set((f64::from_bits(key.0) + later).max(INSTANT), duty.clone());
        }
        shifted
    }

    pub(super) fn run(game: &mut GameManager) {
        let now = (game.world.time + INSTANT).to_bits();
        while let Some(first) =
            game.scene.timers.due.first_entry().filter(|first| first.key().0 <= now)
        {
            let (key, duty) = first.remove_entry();
            match duty {
                Duty::Destroy(id) => game.destroy(id),
                Duty::CheckClip(id) => game.check_clip(id, f64::from_bits(key.0)),
                Duty::Call(call) => Self::call(game, call, f64::from_bits(key.0)),
            }
        }
    }

    fn call(game: &mut GameManager, mut call: Call, mut due: f64) {
        while game.has_timer(call.id) {
            if due > game.world.time + INSTANT {
                return game.scene.timers.set(due, Duty::Call(call));
            }
            match call.every {
                Some(period) => due += period,
                None => game.cancel_timer(call.id),
            }
            (call.callback)(game);
        }
    }
}

/// Time. Each scene has its own, which stands still while the scene is paused or covered.
impl GameManager {
    /// The seconds that the present step stands for: a sixtieth times the time scale, or 0 in a pause. In the
    /// update of an object that is [far](crate::Activity::Far), it is the time since its last.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.scene.clock.dt
    }

    /// The scene's time in seconds, at the end of the present step. After four hours it is good to a
    /// millisecond; timers, tweens and clips stay exact.
    pub fn time(&self) -> f32 {
        self.world.time as f32
    }

    /// From the next step on, stops or resumes all but [`Game::update`](super::Game::update) and the
    /// sounds that have no place.
    pub fn set_paused(&mut self, paused: bool) {
        self.scene.clock.paused = paused;
    }

    /// Whether the scene has been paused.
    pub fn is_paused(&self) -> bool {
        self.scene.clock.paused
    }

    /// From the next step on, makes time pass `scale` times as fast, from 0 to 16. Steps are as many as
    /// before, and [`Self::dt`] changes; under 0.001 it is 0. Sound keeps its pace.
    pub fn set_time_scale(&mut self, scale: f32) {
        match (0.0..=16.0).contains(&scale) {
            true => self.scene.clock.scale = if scale < 1e-3 { 0.0 } else { scale },
            false => {
                self.world.warn_once(format_args!("refused a time scale: it must be from 0 to 16"))
            }
        }
    }

    /// How many times as fast as usual time passes.
    pub fn time_scale(&self) -> f32 {
        self.scene.clock.scale
    }

    /// Calls `action` once, in the first later step by whose end `seconds` have passed.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let mut game = GameManager::new();
    /// let door = game.spawn(Object::new());
    /// game.after(0.5, move |game| game.destroy(door));
    /// (0..30).for_each(|_| game.step());
    /// assert!(!game.is_alive(door));
    /// ```
    pub fn after(
        &mut self,
        seconds: f32,
        action: impl FnMut(&mut Self) + Clone + Send + Sync + 'static,
    ) -> TimerId {
        self.start_timer(seconds, None, Box::new(action))
    }

    /// Calls `action` every so many seconds, at least 0.001, with no drift: several times in a step, if need be.
    pub fn every(
        &mut self,
        seconds: f32,
        action: impl FnMut(&mut Self) + Clone + Send + Sync + 'static,
    ) -> TimerId {
        self.start_timer(seconds, Some(f64::from(seconds.max(1e-3))), Box::new(action))
    }

    /// Stops a timer, also from its own action.
    pub fn cancel_timer(&mut self, id: TimerId) {
        let Timers { live, due, .. } = &mut self.scene.timers;
        live.remove(&id).and_then(|key| due.remove(&key));
    }

    /// Whether a timer has yet to call its action, or to call it again.
    pub fn has_timer(&self, id: TimerId) -> bool {
        self.scene.timers.live.contains_key(&id)
    }

    /// Destroys the object once `seconds` have passed.
    pub fn destroy_after(&mut self, id: ObjectId, seconds: f32) {
        match self.moment_after(seconds) {
            Some(time) => self.scene.timers.set(time, Duty::Destroy(id)),
            None => {
                self.world.refuse(id, format_args!("the lifetime {seconds}: it must be finite"))
            }
        }
    }

    fn start_timer(
        &mut self,
        seconds: f32,
        every: Option<f64>,
        callback: Box<dyn Callback>,
    ) -> TimerId {
        let id = TimerId(self.new_handle());
        match self.moment_after(seconds) {
            Some(time) => self.scene.timers.set(time, Duty::Call(Call { id, callback, every })),
            None => self.world.warn_once(format_args!("refused a timer: its time must be finite")),
        }
        id
    }

    /// It is never within the present step.
    fn moment_after(&self, seconds: f32) -> Option<f64> {
        seconds.is_finite().then(|| self.world.time + f64::from(seconds).max(2.0 * INSTANT))
    }
}
