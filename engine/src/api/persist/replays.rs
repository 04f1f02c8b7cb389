//! Recording a run, and playing it again.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::api::GameManager;
use crate::base::error::Result;
use crate::persist::{ask_outside, start_recording, start_replay};

/// Replays. `App` calls these for `--record FILE` and `--replay FILE`.
///
/// A replay holds what [`Self::step_with`] was given, the tweaks, and what the game learnt from its saves, from
/// [`Self::loading`] and through [`Self::ask_outside`]. The rest must come from the same code and files.
///
/// ```
/// # use quadrille::prelude::*;
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("walk.replay");
/// fn walk(game: &mut GameManager) -> Result {
///     game.spawn(Object::at(game.input().arrows()));
///     Ok(())
/// }
///
/// let (mut played, mut input) = (GameManager::new(), Input::default());
/// played.record(&path, "Walk")?;
/// input.press(Key::Right);
/// played.step_with(&mut walk, &input)?;
///
/// let mut again = GameManager::new();
/// again.replay(&path, "Walk")?;
/// while again.is_replaying() {
///     again.step_with(&mut walk, &Input::default())?;
/// }
/// assert_eq!(again.state_hash(), played.state_hash());
/// # Ok::<(), Error>(())
/// ```
impl GameManager {
    /// Records the run of the game called `name`. Call it before the set-up. The file is whole after every
    /// step, and has a step's input before that runs, so it leads up to a crash.
    ///
    /// # Errors
    ///
    /// If the game has begun, or the file cannot be written or exists and is not a replay. A later failure
    /// is the error of its step, and ends the recording.
    pub fn record(&mut self, path: impl AsRef<Path>, name: &str) -> Result {
        start_recording(self, path.as_ref(), name)
    }

    /// Plays a recording of the game called `name`. Call it before the set-up. Steps then take their input
    /// from it, and the game quits after the last. This manager touches no save on disk from now on.
    ///
    /// # Errors
    ///
    /// If the game has begun, or the file is truncated, damaged, not a replay, another game's, or from a newer
    /// engine. A step that goes another way than it did returns [`Error::Diverged`](crate::Error::Diverged), which ends the replay.
    /// That error says so if the recording was made under other simulation rules than this engine's.
    pub fn replay(&mut self, path: impl AsRef<Path>, name: &str) -> Result {
        start_replay(self, path.as_ref(), name)
    }

    /// Whether the run is being recorded.
    pub fn is_recording(&self) -> bool {
        self.host.replay.is_recording()
    }

    /// Whether a replay has steps left.
    pub fn is_replaying(&self) -> bool {
        self.host.replay.is_playing()
    }

    /// Returns what `ask` does: the date, say, or a message from the network. A recording keeps the answer,
    /// and a replay gives it again without asking.
    ///
    /// # Errors
    ///
    /// If the answer cannot be recorded or would not be read back, or a replay has none at this point.
    pub fn ask_outside<T: Serialize + DeserializeOwned>(
        &mut self,
        ask: impl FnOnce() -> T,
    ) -> Result<T> {
        ask_outside(self, |_| ask())
    }
}
