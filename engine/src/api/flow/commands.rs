//! Running and submitting commands.

use crate::api::GameManager;
use crate::base::error::Result;
use crate::sim::{Command, CommandId, Independent, Transaction};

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
        let id = CommandId(self.sim.new_handle());
        self.sim.commands.push(id, command, self.scratch.transient);
        id
    }
}
