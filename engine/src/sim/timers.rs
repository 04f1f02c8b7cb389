//! Timers: callbacks, lifetimes and the ends of clips that wait on a scene's clock.

use std::collections::BTreeMap;

use dyn_clone::DynClone;

use super::{Scene, check_clip_end};
use crate::api::GameManager;
use crate::base::math::TIME_EPSILON;
use crate::world::ObjectId;

/// A handle to a timer of the scene that started it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId(u64);

pub(crate) trait TimerCallback: FnMut(&mut GameManager) + DynClone + Send + Sync {}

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
    pub(crate) fn schedule(&mut self, time: f64, action: TimerAction) {
        self.last_serial += 1;
        let key = (time.to_bits(), self.last_serial);
        if let TimerAction::Call(call) = &action {
            self.keys.insert(call.id, key);
        }
        self.due.insert(key, action);
    }

    pub(crate) fn cancel(&mut self, id: TimerId) {
        if let Some(key) = self.keys.remove(&id) {
            self.due.remove(&key);
        }
    }

    pub(crate) fn contains(&self, id: TimerId) -> bool {
        self.keys.contains_key(&id)
    }

    /// Each object that is to be destroyed, and when.
    pub(crate) fn lifetimes(&self) -> impl Iterator<Item = (ObjectId, f64)> {
        self.due.iter().filter_map(|(key, action)| match action {
            TimerAction::Destroy(id) => Some((*id, f64::from_bits(key.0))),
            _ => None,
        })
    }

    /// The game's own timers alone, for a clock that has jumped `seconds` ahead.
    pub(crate) fn callbacks_shifted_by(&self, seconds: f64) -> Self {
        let mut shifted = Self::default();
        for (key, action) in
            self.due.iter().filter(|(_, action)| matches!(action, TimerAction::Call(_)))
        {
            shifted.schedule((f64::from_bits(key.0) + seconds).max(TIME_EPSILON), action.clone());
        }
        shifted
    }

    pub(crate) fn run(game: &mut GameManager) {
        let now = (game.sim.scene.world.time + TIME_EPSILON).to_bits();
        while let Some(first) =
            game.sim.scene.timers.due.first_entry().filter(|first| first.key().0 <= now)
        {
            let (key, action) = first.remove_entry();
            match action {
                TimerAction::Destroy(id) => game.destroy(id),
                TimerAction::CheckClipEnd(id) => check_clip_end(game, id, f64::from_bits(key.0)),
                TimerAction::Call(call) => Self::call(game, call, f64::from_bits(key.0)),
            }
        }
    }

    fn call(game: &mut GameManager, mut call: TimerCall, mut due: f64) {
        while game.has_timer(call.id) {
            if due > game.sim.scene.world.time + TIME_EPSILON {
                return game.sim.scene.timers.schedule(due, TimerAction::Call(call));
            }
            match call.every {
                Some(period) => due += period,
                None => game.cancel_timer(call.id),
            }
            (call.callback)(game);
        }
    }
}

/// Calls `callback` after `seconds`, and then with the period `every` if there is one.
pub(crate) fn start_timer(
    game: &mut GameManager,
    seconds: f32,
    every: Option<f64>,
    callback: Box<dyn TimerCallback>,
) -> TimerId {
    let id = TimerId(game.sim.new_handle());
    let Scene { world, timers, .. } = &mut game.sim.scene;
    match due_time(world.time, seconds) {
        Some(time) => timers.schedule(time, TimerAction::Call(TimerCall { id, callback, every })),
        None => world.warn_once(format_args!("refused a timer: its time must be finite")),
    }
    id
}

pub(crate) fn destroy_after(game: &mut GameManager, id: ObjectId, seconds: f32) {
    let Scene { world, timers, .. } = &mut game.sim.scene;
    match due_time(world.time, seconds) {
        Some(time) => timers.schedule(time, TimerAction::Destroy(id)),
        None => world.warn_rejected(id, format_args!("the lifetime {seconds}: it must be finite")),
    }
}

/// The time `seconds` after `now`, which is never within the present step.
fn due_time(now: f64, seconds: f32) -> Option<f64> {
    seconds.is_finite().then(|| now + f64::from(seconds).max(2.0 * TIME_EPSILON))
}
