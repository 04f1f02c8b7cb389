//! Reporting an error from code that cannot return one.

use crate::api::GameManager;
use crate::base::error::{Error, IntoResult};

/// Errors.
impl GameManager {
    /// Makes the present step, or the set-up that is running, return `error` once it has ended. Of several, the
    /// first is returned and the others are logged.
    pub fn fail(&mut self, error: Error) {
        match self.scratch.failure {
            Some(_) => log::error!("{error}"),
            None => self.scratch.failure = Some(error),
        }
    }

    /// Takes what one of the game's callbacks returned.
    #[inline]
    pub(crate) fn report(&mut self, returned: impl IntoResult) {
        if let Err(error) = returned.into_result() {
            self.fail(error);
        }
    }
}
