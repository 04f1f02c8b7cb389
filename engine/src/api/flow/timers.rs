//! Timers and lifetimes.

use crate::api::GameManager;
use crate::base::error::IntoResult;
use crate::sim::{TimeBase, TimerEffect, TimerId, destroy_after, start_timer};
use crate::world::{Component, ObjectId};

/// Timers. They keep their scene's time. An action may return an error, which becomes the step's.
///
/// A saved world holds the timers that send an event, and those that the scene's set-up started. While any other
/// is running, [`Self::save_world`] fails, unless that one is [transient](Self::transient).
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
    pub fn after<R: IntoResult>(
        &mut self,
        seconds: f32,
        action: impl FnMut(&mut Self) -> R + Clone + Send + Sync + 'static,
    ) -> TimerId {
        start_timer(self, seconds, false, TimeBase::Game, TimerEffect::Call(Box::new(action)))
    }

    /// Calls `action` every so many seconds, at least 0.001, with no drift: several times in a step, if need be.
    pub fn every<R: IntoResult>(
        &mut self,
        seconds: f32,
        action: impl FnMut(&mut Self) -> R + Clone + Send + Sync + 'static,
    ) -> TimerId {
        start_timer(self, seconds, true, TimeBase::Game, TimerEffect::Call(Box::new(action)))
    }

    /// [Sends](Self::send) an event at the time at which [`Self::after`] would call an action.
    pub fn send_after(&mut self, seconds: f32, event: impl Component) -> TimerId {
        start_timer(self, seconds, false, TimeBase::Game, TimerEffect::Send(Box::new(event)))
    }

    /// Sends a clone of an event at the times at which [`Self::every`] would call an action.
    pub fn send_every(&mut self, seconds: f32, event: impl Component) -> TimerId {
        start_timer(self, seconds, true, TimeBase::Game, TimerEffect::Send(Box::new(event)))
    }

    /// As [`Self::send_after`], in real time: each step in which the scene is on top is a sixtieth of a second,
    /// whatever its time scale. In a pause the event goes as by [`Self::send_to_next_scene`], so that the rules get it.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// #[derive(Clone)]
    /// struct HitStopEnded;
    ///
    /// let mut game = GameManager::new();
    /// game.set_time_scale(0.0);
    /// game.send_after_real_time(0.1, HitStopEnded);
    /// (0..7).for_each(|_| game.step());
    /// assert_eq!(game.events::<HitStopEnded>().len(), 1);
    /// ```
    pub fn send_after_real_time(&mut self, seconds: f32, event: impl Component) -> TimerId {
        start_timer(self, seconds, false, TimeBase::Real, TimerEffect::Send(Box::new(event)))
    }

    /// The same for [`Self::send_every`].
    pub fn send_every_real_time(&mut self, seconds: f32, event: impl Component) -> TimerId {
        start_timer(self, seconds, true, TimeBase::Real, TimerEffect::Send(Box::new(event)))
    }

    /// Stops a timer, also from its own action.
    pub fn cancel_timer(&mut self, id: TimerId) {
        self.sim.scene.timers.cancel(id);
    }

    /// Whether a timer has yet to call its action, or to call it again.
    pub fn has_timer(&self, id: TimerId) -> bool {
        self.sim.scene.timers.contains(id)
    }

    /// Destroys the object once `seconds` have passed.
    pub fn destroy_after(&mut self, id: ObjectId, seconds: f32) {
        destroy_after(self, id, seconds);
    }
}
