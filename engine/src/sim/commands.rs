//! Commands: at once, as a linked group, or worked out on other threads.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::{Arc, LazyLock};
use std::thread;

use super::Transaction;
use crate::api::GameManager;
use crate::base::error::{Error, Result};

/// A change to the game that either happens whole or not at all. Any `FnOnce(&mut Transaction) -> Result` is one.
pub trait Command {
    /// Makes the change.
    ///
    /// # Errors
    ///
    /// An error undoes this command, and those linked with it.
    fn run(self, game: &mut Transaction<'_>) -> Result;
}

impl<F: FnOnce(&mut Transaction<'_>) -> Result> Command for F {
    fn run(self, game: &mut Transaction<'_>) -> Result {
        self(game)
    }
}

/// Work whose result does not depend on the order of such work: it only reads the game, and returns
/// the [`Command`] that makes its change. Any `Fn(&GameManager) -> Result<impl Command>` is one.
pub trait Independent: Send + Sync + 'static {
    /// What it comes to.
    type Change: Command + Send + 'static;

    /// Runs on any thread. All that were submitted in one step see the same game, so where two could
    /// want the same thing, the change has to check that it is still there.
    ///
    /// # Errors
    ///
    /// An error becomes a [`CommandFailed`] event.
    fn work_out(&self, game: &GameManager) -> Result<Self::Change>;
}

impl<C, F> Independent for F
where
    C: Command + Send + 'static,
    F: Fn(&GameManager) -> Result<C> + Send + Sync + 'static,
{
    type Change = C;

    fn work_out(&self, game: &GameManager) -> Result<C> {
        self(game)
    }
}

/// Names a command that was submitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CommandId(u64);

/// The event of a submitted command failing, and so changing nothing. It reaches the next step, in any scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CommandFailed {
    /// What [`GameManager::submit`] returned.
    pub command: CommandId,
    /// Why.
    pub error: Arc<Error>,
}

type BoxedCommand = Box<dyn FnOnce(&mut Transaction<'_>) -> Result + Send>;
type BoxedWork = Arc<dyn Fn(&GameManager) -> Result<BoxedCommand> + Send + Sync>;

/// What has been submitted, in order.
pub(crate) type Backlog = Vec<(CommandId, BoxedWork)>;

/// Commands. Undoing one costs what it touched, however large the world.
///
/// ```
/// # use quadrille::prelude::*;
/// #[derive(Clone)]
/// struct Gold(u32);
///
/// struct Pay(u32);
///
/// impl Command for Pay {
///     fn run(self, game: &mut Transaction<'_>) -> Result {
///         let gold = game.state_mut::<Gold>().ok_or(Error::game("there is no purse"))?;
///         gold.0 = gold.0.checked_sub(self.0).ok_or(Error::game("not enough gold"))?;
///         Ok(())
///     }
/// }
///
/// let mut game = GameManager::new();
/// game.set_state(Gold(100));
/// game.execute(Pay(30))?;
/// assert!(game.execute_linked([Pay(50), Pay(50)]).is_err());
/// assert_eq!(game.state::<Gold>().map(|gold| gold.0), Some(70));
/// # Ok::<(), Error>(())
/// ```
impl GameManager {
    /// Runs a command, at once. A closure can run several of different types, which are then linked.
    ///
    /// # Errors
    ///
    /// The command's own, after all that it did has been undone.
    pub fn execute(&mut self, command: impl Command) -> Result {
        self.execute_linked([command])
    }

    /// Runs commands in order, each seeing what those before it did.
    ///
    /// # Errors
    ///
    /// That of the first to fail, after all of them have been undone.
    pub fn execute_linked(&mut self, commands: impl IntoIterator<Item = impl Command>) -> Result {
        Transaction::run(self, commands)
    }

    /// Leaves a command for the end of the step, after the late updates and also in a pause. There, all that
    /// wait are worked out side by side on every core, and then each is executed in the order in which it
    /// was submitted. So the result owes nothing to the threads.
    ///
    /// # Performance
    ///
    /// Starting the threads takes some tens of microseconds, in each step that has more than one.
    pub fn submit(&mut self, command: impl Independent) -> CommandId {
        let id = CommandId(self.new_handle());
        let work = move |game: &GameManager| -> Result<BoxedCommand> {
            let change = command.work_out(game)?;
            Ok(Box::new(|game| change.run(game)))
        };
        self.backlog.push((id, Arc::new(work)));
        id
    }

    pub(crate) fn run_backlog(&mut self) {
        if self.backlog.is_empty() {
            return;
        }
        puffin::profile_scope!("commands");
        let backlog = std::mem::take(&mut self.backlog);
        for (&(command, _), change) in backlog.iter().zip(self.work_out(&backlog)) {
            if let Err(error) = change.and_then(|change| self.execute(change)) {
                self.send_to_next_scene(CommandFailed { command, error: Arc::new(error) });
            }
        }
    }

    /// Each core takes an equal share. One whose thread cannot start is worked out here.
    fn work_out(&self, backlog: &Backlog) -> Vec<Result<BoxedCommand>> {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
        let work = |share: &[(CommandId, BoxedWork)]| -> Vec<_> {
            share.iter().map(|(_, work)| work(self)).collect()
        };
        let mut shares = backlog.chunks(backlog.len().div_ceil(*CORES));
        let own = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            let start =
                |share| (share, thread::Builder::new().spawn_scoped(scope, move || work(share)));
            let others: Vec<_> = shares.map(start).collect();
            let mut changes = work(own);
            for (share, thread) in others {
                changes.extend(match thread {
                    Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                    Err(_) => work(share),
                });
            }
            changes
        })
    }
}
