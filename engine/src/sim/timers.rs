//! What waits on a scene's clock.

use std::collections::BTreeMap;

use dyn_clone::DynClone;

use crate::api::GameManager;
use crate::base::math::TIME_EPSILON;
use crate::world::ObjectId;

/// A handle to a timer of the scene that started it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId(u64);

trait TimerCallback: FnMut(&mut GameManager) + DynClone + Send + Sync {}

impl<F: FnMut(&mut GameManager) + Clone + Send + Sync> TimerCallback for F {}

dyn_clone::clone_trait_object!(TimerCallback);

#[derive(Clone)]
pub(crate) enum TimerAction {
    Destroy(ObjectId),
    CheckClipEnd(ObjectId),
    Call(TimerCall),
}

#[derive(Clone)]
pub(crate) struct TimerCall {
    id: TimerId,
    callback: Box<dyn TimerCallback>,
    every: Option<f64>,
}

/// A timer costs nothing until it is due.
#[derive(Clone, Default)]
pub(crate) struct Timers {
    /// By the bits of the time, which sort as it does, and then in the order in which they were set.
    due: BTreeMap<(u64, u64), TimerAction>,
    last_serial: u64,
    /// The key under which each of the game's own timers last waited.
    keys: BTreeMap<TimerId, (u64, u64)>,
}

impl Timers {
    pub(crate) fn schedule(&mut self, time: f64, duty: TimerAction) {
        self.last_serial += 1;
        let key = (time.to_bits(), self.last_serial);
        if let TimerAction::Call(call) = &duty {
            self.keys.insert(call.id, key);
        }
        self.due.insert(key, duty);
    }

    /// Each object that is to be destroyed, and when.
    pub(crate) fn lifetimes(&self) -> impl Iterator<Item = (ObjectId, f64)> {
        self.due.iter().filter_map(|(key, duty)| match duty {
            TimerAction::Destroy(id) => Some((*id, f64::from_bits(key.0))),
            _ => None,
        })
    }

    /// The game's own timers alone, for a clock that has jumped `later`.
    pub(crate) fn calls_shifted(&self, later: f64) -> Self {
        let mut shifted = Self::default();
        for (key, duty) in self.due.iter().filter(|(_, duty)| matches!(duty, TimerAction::Call(_)))
        {
            shifted.schedule((f64::from_bits(key.0) + later).max(TIME_EPSILON), duty.clone());
        }
        shifted
    }

    pub(crate) fn run(game: &mut GameManager) {
        let now = (game.world.time + TIME_EPSILON).to_bits();
        while let Some(first) =
            game.scene.timers.due.first_entry().filter(|first| first.key().0 <= now)
        {
            let (key, duty) = first.remove_entry();
            match duty {
                TimerAction::Destroy(id) => game.destroy(id),
                TimerAction::CheckClipEnd(id) => game.check_clip(id, f64::from_bits(key.0)),
                TimerAction::Call(call) => Self::call(game, call, f64::from_bits(key.0)),
            }
        }
    }

    fn call(game: &mut GameManager, mut call: TimerCall, mut due: f64) {
        while game.has_timer(call.id) {
            if due > game.world.time + TIME_EPSILON {
                return game.scene.timers.schedule(due, TimerAction::Call(call));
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
        let Timers { keys: live, due, .. } = &mut self.scene.timers;
        live.remove(&id).and_then(|key| due.remove(&key));
    }

    /// Whether a timer has yet to call its action, or to call it again.
    pub fn has_timer(&self, id: TimerId) -> bool {
        self.scene.timers.keys.contains_key(&id)
    }

    /// Destroys the object once `seconds` have passed.
    pub fn destroy_after(&mut self, id: ObjectId, seconds: f32) {
        match self.moment_after(seconds) {
            Some(time) => self.scene.timers.schedule(time, TimerAction::Destroy(id)),
            None => self
                .world
                .warn_rejected(id, format_args!("the lifetime {seconds}: it must be finite")),
        }
    }

    fn start_timer(
        &mut self,
        seconds: f32,
        every: Option<f64>,
        callback: Box<dyn TimerCallback>,
    ) -> TimerId {
        let id = TimerId(self.new_handle());
        match self.moment_after(seconds) {
            Some(time) => self
                .scene
                .timers
                .schedule(time, TimerAction::Call(TimerCall { id, callback, every })),
            None => self.world.warn_once(format_args!("refused a timer: its time must be finite")),
        }
        id
    }

    /// It is never within the present step.
    fn moment_after(&self, seconds: f32) -> Option<f64> {
        seconds.is_finite().then(|| self.world.time + f64::from(seconds).max(2.0 * TIME_EPSILON))
    }
}
