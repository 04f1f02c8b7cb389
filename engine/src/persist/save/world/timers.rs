//! A scene's timers as a save holds them.

use serde::{Deserialize, Serialize};

use crate::base::error::FileError;
use crate::persist::migration::Migrator;
use crate::persist::registry::{NamedBlob, TypeRegistry};
use crate::sim::{
    GameTimer, MIN_TIMER_PERIOD, SavedSetUpTimers, Scene, TimeBase, TimerAction, TimerEffect,
    TimerId, TimerOrigin,
};
use crate::world::ObjectId;

/// No step is longer than this, in seconds. A repeating timer that is further behind is damaged.
const MAX_LATENESS: f64 = 1.0;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredAction {
    Destroy(ObjectId),
    ClipEnd(ObjectId),
    /// With no event, it calls the closure that the set-up gave it.
    Timer {
        id: TimerId,
        every: Option<f64>,
        base: TimeBase,
        origin: TimerOrigin,
        event: Option<NamedBlob>,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTimers {
    /// Each with its time. Those that are due together run in this order.
    due: Vec<(f64, StoredAction)>,
    /// See [`SavedSetUpTimers::names`].
    set_up: Vec<String>,
}

impl StoredTimers {
    pub(super) fn from_lifetimes(lifetimes: Vec<(ObjectId, f64)>) -> Self {
        let due = lifetimes.into_iter().map(|(id, time)| (time, StoredAction::Destroy(id)));
        Self { due: due.collect(), set_up: Vec::new() }
    }

    pub(super) fn capture(scene: &Scene, types: &TypeRegistry) -> Result<Self, FileError> {
        let mut due = Vec::new();
        for (time, action) in scene.timers.all() {
            let stored = match *action {
                TimerAction::Destroy(id) | TimerAction::CheckClipEnd(id)
                    if scene.world.slot_of(id).is_none() =>
                {
                    continue;
                }
                TimerAction::Destroy(id) => StoredAction::Destroy(id),
                TimerAction::CheckClipEnd(id) => StoredAction::ClipEnd(id),
                TimerAction::Run(GameTimer { origin: TimerOrigin::Transient, .. }) => continue,
                TimerAction::Run(GameTimer { id, every, base, origin, ref effect }) => {
                    let event = match effect {
                        // A type that has no name here is transient.
                        TimerEffect::Send(event) => match types.write_event(&**event)? {
                            None => continue,
                            named => named,
                        },
                        TimerEffect::Call(_) | TimerEffect::Absent(_) => None,
                    };
                    StoredAction::Timer { id, every, base, origin, event }
                }
            };
            due.push((time, stored));
        }
        let set_up = scene.set_up.timers.iter().map(|made| made.timer.effect.name().to_owned());
        Ok(Self { due, set_up: set_up.collect() })
    }

    /// Those of the set-up lack their closures until what this returns is bound.
    pub(super) fn restore(
        self,
        scene: &mut Scene,
        types: &TypeRegistry,
        migrator: Migrator<'_>,
    ) -> Result<SavedSetUpTimers, FileError> {
        let faulty = || FileError::damaged("one of its timers is faulty");
        for (time, stored) in self.due {
            let action = match stored {
                _ if !time.is_finite() => return Err(faulty()),
                StoredAction::Destroy(id) if scene.world.slot_of(id).is_none() => continue,
                StoredAction::Destroy(id) => TimerAction::Destroy(id),
                StoredAction::ClipEnd(id) => TimerAction::CheckClipEnd(id),
                StoredAction::Timer { id, every, base, origin, event } => {
                    let is_late = time + MAX_LATENESS < base.now(scene);
                    if every.is_some_and(|period| {
                        is_late || !(f64::from(MIN_TIMER_PERIOD)..).contains(&period)
                    }) {
                        return Err(faulty());
                    }
                    let effect =
                        match event.map(|event| types.read_event(&event, migrator)).transpose()? {
                            Some(Some(event)) => TimerEffect::Send(event),
                            Some(None) => continue,
                            None if origin == TimerOrigin::Play => return Err(faulty()),
                            None => TimerEffect::Absent(""),
                        };
                    let origin = match origin {
                        TimerOrigin::SetUp(index) => TimerOrigin::SavedSetUp(index),
                        other => other,
                    };
                    TimerAction::Run(GameTimer { id, effect, every, base, origin })
                }
            };
            // The bits of a negative time would sort last.
            scene.timers.schedule(if time > 0.0 { time } else { 0.0 }, action);
        }
        Ok(SavedSetUpTimers { names: self.set_up, started_before: scene.set_up.timers.len() })
    }
}
