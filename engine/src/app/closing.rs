//! Giving the game its last word before the app ends.

use crate::api::GameManager;
use crate::base::error::{Error, Result};
use crate::persist::finish_background_save;

/// What [`App::on_close`](super::App::on_close) was given.
pub(super) type CloseHook = Box<dyn FnOnce(&mut GameManager, Option<&Error>) -> Result>;

/// Runs the hook after a run that ended with `outcome`, and waits for any save. If both fail, the run's error is returned and the
/// hook's is logged.
pub(super) fn run_close_hook(
    hook: Option<CloseHook>,
    game: &mut GameManager,
    outcome: Result,
) -> Result {
    let outcome = match (hook, outcome) {
        (Some(hook), Ok(())) => hook(game, None),
        // The worlds may have been lost with that thread, and an empty one must not replace a good save.
        (None, outcome) | (_, outcome @ Err(Error::PrepareThread(_))) => outcome,
        (Some(hook), Err(failure)) => {
            if let Err(error) = hook(game, Some(&failure)) {
                log::error!("closing the game failed too: {error}");
            }
            Err(failure)
        }
    };
    finish_background_save(game);
    outcome
}
