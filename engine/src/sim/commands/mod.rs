//! Commands: changes to the game that happen whole or not at all.

mod queue;
mod transaction;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use queue::CommandQueue;
pub use transaction::Transaction;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CommandId(pub(crate) u64);

/// The event of a submitted command failing, and so changing nothing. It reaches the next step, in any scene.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CommandFailed {
    /// What [`GameManager::submit`] returned.
    pub command: CommandId,
    /// Why.
    #[serde(with = "crate::base::error::stored")]
    pub error: Arc<Error>,
}
