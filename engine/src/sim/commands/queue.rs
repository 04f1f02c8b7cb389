//! Submitted commands, which are worked out in parallel and then run in order.

use std::sync::Arc;

use super::{Command, CommandFailed, CommandId, Independent, Transaction};
use crate::api::GameManager;
use crate::base::error::Result;

type BoxedCommand = Box<dyn FnOnce(&mut Transaction<'_>) -> Result + Send>;
type BoxedWork = Arc<dyn Fn(&GameManager) -> Result<BoxedCommand> + Send + Sync>;

/// What has been submitted in this step, in order.
#[derive(Clone, Default)]
pub(crate) struct CommandQueue {
    waiting: Vec<(CommandId, BoxedWork)>,
    /// The last one that is not transient, and the name of its type, until it has begun to run.
    last_kept: Option<(CommandId, &'static str)>,
}

impl CommandQueue {
    /// The type of a command that a save would lose.
    pub(crate) fn unfinished(&self) -> Option<&'static str> {
        self.last_kept.map(|(_, name)| name)
    }

    pub(crate) fn push(&mut self, id: CommandId, command: impl Independent, is_transient: bool) {
        if !is_transient {
            self.last_kept = Some((id, std::any::type_name_of_val(&command)));
        }
        let work = move |game: &GameManager| -> Result<BoxedCommand> {
            let change = command.work_out(game)?;
            Ok(Box::new(|game| change.run(game)))
        };
        self.waiting.push((id, Arc::new(work)));
    }

    pub(crate) fn run(game: &mut GameManager) {
        if game.sim.commands.waiting.is_empty() {
            return;
        }
        puffin::profile_scope!("commands");
        let queue = std::mem::take(&mut game.sim.commands);
        let timeline = game.scratch.timeline;
        game.sim.commands.last_kept = queue.last_kept;
        for (&(command, _), change) in queue.waiting.iter().zip(queue.work_out(game)) {
            if game.scratch.timeline != timeline {
                return;
            }
            game.sim.commands.last_kept.take_if(|(last, _)| *last == command);
            if let Err(error) = change.and_then(|change| game.execute(change)) {
                game.send_to_next_scene(CommandFailed { command, error: Arc::new(error) });
            }
        }
    }

    fn work_out(&self, game: &GameManager) -> Vec<Result<BoxedCommand>> {
        let (pool, len) = (&game.host.pool, self.waiting.len());
        let mut changes: Vec<_> = (0..len).map(|_| None).collect();
        let run = pool.run_len(len, 1);
        pool.for_each(self.waiting.chunks(run).zip(changes.chunks_mut(run)), |(works, changes)| {
            for ((_, work), change) in works.iter().zip(changes) {
                *change = Some(work(game));
            }
        });
        changes.into_iter().flatten().collect()
    }
}
