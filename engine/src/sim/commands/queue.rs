//! Submitted commands, which are worked out in parallel and then run in order.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::{Arc, LazyLock};
use std::thread;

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

    /// Each core takes an equal chunk. A chunk whose thread cannot start is worked out on this one.
    fn work_out(&self, game: &GameManager) -> Vec<Result<BoxedCommand>> {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
        let work = |chunk: &[(CommandId, BoxedWork)]| -> Vec<_> {
            chunk.iter().map(|(_, work)| work(game)).collect()
        };
        let mut chunks = self.waiting.chunks(self.waiting.len().div_ceil(*CORES));
        let own = chunks.next().unwrap_or_default();
        thread::scope(|scope| {
            let start =
                |chunk| (chunk, thread::Builder::new().spawn_scoped(scope, move || work(chunk)));
            let others: Vec<_> = chunks.map(start).collect();
            let mut changes = work(own);
            for (chunk, thread) in others {
                changes.extend(match thread {
                    Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                    Err(_) => work(chunk),
                });
            }
            changes
        })
    }
}
