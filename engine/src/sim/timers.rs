//! What waits on a scene's clock.

use std::collections::BTreeMap;

use dyn_clone::DynClone;

use crate::api::GameManager;
use crate::base::math::INSTANT;
use crate::world::ObjectId;

/// A handle to a timer of the scene that started it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId(u64);

trait Callback: FnMut(&mut GameManager) + DynClone + Send + Sync {}

impl<F: FnMut(&mut GameManager) + Clone + Send + Sync> Callback for F {}

dyn_clone::clone_trait_object!(Callback);

#[derive(Clone)]
pub(crate) enum Duty {
    Destroy(ObjectId),
    CheckClip(ObjectId),
    Call(Call),
}

#[derive(Clone)]
pub(crate) struct Call {
    id: TimerId,
    callback: Box<dyn Callback>,
    every: Option<f64>,
}

/// A timer costs nothing until it is due.
#[derive(Clone, Default)]
pub(crate) struct Timers {
    /// By the bits of the time, which sort as it does, and then in the order in which they were set.
    due: BTreeMap<(u64, u64), Duty>,
    set: u64,
    /// The key under which each of the game's own timers last waited.
    live: BTreeMap<TimerId, (u64, u64)>,
}

impl Timers {
    pub(crate) fn set(&mut self, time: f64, duty: Duty) {
        self.set += 1;
        let key = (time.to_bits(), self.set);
        if let Duty::Call(call) = &duty {
            self.live.insert(call.id, key);
        }
        self.due.insert(key, duty);
    }

    /// Each object that is to be destroyed, and when.
    pub(crate) fn lifetimes(&self) -> impl Iterator<Item = (ObjectId, f64)> {
        self.due.iter().filter_map(|(key, duty)| match duty {
            Duty::Destroy(id) => Some((*id, f64::from_bits(key.0))),
            _ => None,
        })
    }

    /// The game's own timers alone, for a clock that has jumped `later`.
    pub(crate) fn calls_shifted(&self, later: f64) -> Self {
        let mut shifted = Self::default();
        for (key, duty) in self.due.iter().filter(|(_, duty)| matches!(duty, Duty::Call(_))) {
            shifted.set((f64::from_bits(key.0) + later).max(INSTANT), duty.clone());
        }
        shifted
    }

    pub(crate) fn run(game: &mut GameManager) {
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

/// Timers. They keep their scene's time.
impl GameManager {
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
