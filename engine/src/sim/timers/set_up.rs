//! Joining the timers of a saved scene to those that its set-up has made again.

use std::mem::take;
use std::sync::Arc;

use super::{GameTimer, TimerAction, TimerEffect, TimerId, TimerOrigin, Timers, due_time};
use crate::api::GameManager;
use crate::base::error::FileError;
use crate::sim::match_by_name;

/// A timer as a set-up started it.
#[derive(Clone)]
pub(crate) struct SetUpTimer {
    pub(crate) timer: GameTimer,
    pub(super) seconds: f32,
}

/// The timers that a saved scene's set-up had started, ended or not.
#[derive(Default)]
pub(crate) struct SavedSetUpTimers {
    /// The names of their closures' and events' types.
    pub(crate) names: Vec<String>,
    /// How many timers this scene's set-up had started by the time of the load, which has dropped them.
    pub(crate) started_before: usize,
}

impl SavedSetUpTimers {
    /// Gives the loaded timers of the top scene their closures. A timer that the set-up has gained starts afresh,
    /// and one that it has lost ends.
    pub(crate) fn bind(self, game: &mut GameManager) -> Result<(), FileError> {
        let record = Arc::clone(&game.sim.scene.set_up);
        let made: Vec<_> = record.timers.iter().map(|made| made.timer.effect.name()).collect();
        let matches = match_by_name(&self.names, &made, record.is_whole());
        let mut is_new = vec![true; made.len()];
        matches.iter().flatten().for_each(|&index| is_new[index] = false);

        let old = take(&mut game.sim.scene.timers);
        let mut timers = Timers::default();
        for (time, mut action) in old.all().map(|(time, action)| (time, action.clone())) {
            if let TimerAction::Run(timer) = &mut action {
                let is_closure = matches!(timer.effect, TimerEffect::Absent(_));
                match timer.origin {
                    // It was started after the load, and the saved one stands for it.
                    TimerOrigin::SetUp(index) if !is_new[index] => continue,
                    TimerOrigin::SavedSetUp(saved) => match matches.get(saved).copied().flatten() {
                        Some(index) => {
                            let made = &record.timers[index].timer;
                            timer.origin = made.origin;
                            if is_closure {
                                timer.effect = made.effect.clone();
                            }
                            if index >= self.started_before {
                                timer.id = made.id;
                            }
                        }
                        None if !is_closure => timer.origin = TimerOrigin::Play,
                        None if record.is_whole() => continue,
                        None => return Err(missing_timer(self.names.get(saved))),
                    },
                    _ => {}
                }
            }
            timers.schedule(time, action);
        }
        let dropped = record.timers.iter().zip(is_new).take(self.started_before);
        for (SetUpTimer { timer, seconds }, _) in dropped.filter(|&(_, is_new)| is_new) {
            let id = if timers.contains(timer.id) { game.sim.new_handle() } else { timer.id.0 };
            game.sim.handles = game.sim.handles.max(id);
            let action = TimerAction::Run(GameTimer { id: TimerId(id), ..timer.clone() });
            let time = due_time(timer.base.now(&game.sim.scene), *seconds);
            time.into_iter().for_each(|time| timers.schedule(time, action.clone()));
        }
        game.sim.scene.timers = timers;
        Ok(())
    }
}

fn missing_timer(name: Option<&String>) -> FileError {
    match name {
        Some(name) => FileError::mismatch(format!(
            "it has the timer `{name}`, which the saved scene's set-up started and this one has not; \
             start it here too, or name that set-up with SaveFormat::scene"
        )),
        None => FileError::damaged("one of its timers is of no set-up"),
    }
}
