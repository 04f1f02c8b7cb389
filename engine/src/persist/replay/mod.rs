//! Recording a run, and playing it again.

mod file;

use std::mem::{replace, take};
use std::path::Path;

use file::{ReplayReader, ReplayRecord, ReplayStart, ReplayWriter};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::api::GameManager;
use crate::base::error::{Error, ErrorKind, FileError, Result};
use crate::base::math::Rng;
use crate::input::Input;
use crate::persist::file::{decode, encode};

/// A recording hashes no more objects than this in a step, on average.
const HASHED_PER_STEP: u64 = 16_384;

#[derive(Default)]
enum ReplayStream {
    #[default]
    Off,
    Recording(ReplayWriter),
    Playing(ReplayReader),
}

#[derive(Default)]
pub(crate) struct ReplayState {
    stream: ReplayStream,
    /// Whether it has ever played.
    pub(crate) has_played: bool,
    /// A step within a step is the game's own doing, and is not recorded.
    in_step: bool,
    /// Unlike the manager's count, a restore does not turn this back.
    steps: u64,
    /// The last step whose hash was written or matched.
    last_hashed: u64,
    /// The last step's, with only what is held.
    input: Input,
    tweaks: Vec<(String, f32)>,
    /// What went wrong within the step. The game may have paid it no heed.
    failure: Option<Error>,
}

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
        self.check_unbegun("record")?;
        let start =
            ReplayStart { game: name.to_owned(), seed: self.rng.state, input: self.input.clone() };
        self.deck.stream = ReplayStream::Recording(ReplayWriter::create(path.as_ref(), &start)?);
        Ok(())
    }

    /// Plays a recording of the game called `name`. Call it before the set-up. Steps then take their input
    /// from it, and the game quits after the last. This manager touches no save on disk from now on.
    ///
    /// # Errors
    ///
    /// If the game has begun, or the file is truncated, damaged, not a replay, another game's, or from a newer
    /// engine. A step that goes another way than it did returns [`Error::Diverged`], which ends the replay.
    pub fn replay(&mut self, path: impl AsRef<Path>, name: &str) -> Result {
        self.check_unbegun("replay")?;
        let (playback, ReplayStart { game, seed, input }) = ReplayReader::open(path.as_ref())?;
        if game != name {
            let cause = format!("it is a replay of {game:?}, not of {name:?}");
            return Err(FileError::new(ErrorKind::OtherGame, cause).into_load_error(playback.path));
        }
        self.rng = Rng { state: seed };
        self.preset_input(&input);
        (self.deck.stream, self.deck.has_played) = (ReplayStream::Playing(playback), true);
        self.end_spent_replay();
        Ok(())
    }

    /// Whether the run is being recorded.
    pub fn is_recording(&self) -> bool {
        matches!(self.deck.stream, ReplayStream::Recording(_))
    }

    /// Whether a replay has steps left.
    pub fn is_replaying(&self) -> bool {
        matches!(self.deck.stream, ReplayStream::Playing(_))
    }

    /// Returns what `ask` does: the date, say, or a message from the network. A recording keeps the answer,
    /// and a replay gives it again without asking.
    ///
    /// # Errors
    ///
    /// If the answer cannot be recorded, or a replay has none at this point.
    pub fn ask_outside<T: Serialize + DeserializeOwned>(
        &mut self,
        ask: impl FnOnce() -> T,
    ) -> Result<T> {
        self.ask(|_| ask())
    }

    pub(crate) fn ask<T: Serialize + DeserializeOwned>(
        &mut self,
        ask: impl FnOnce(&mut Self) -> T,
    ) -> Result<T> {
        // What is asked between steps is a tool's doing, and a replay has no place for it.
        if !self.deck.in_step && self.deck.steps > 0 {
            return Ok(ask(self));
        }
        let mut mode = take(&mut self.deck.stream);
        let answer = match &mut mode {
            ReplayStream::Recording(recorder) => {
                let answer = ask(self);
                let refusal = |cause| Error::Invalid(format!("cannot record an answer: {cause}"));
                let blob = encode(&answer).map_err(refusal);
                blob.and_then(|blob| recorder.write(&ReplayRecord::Answer(blob))).map(|()| answer)
            }
            // A recording that a crash cut off may lack its last answers.
            ReplayStream::Playing(playback) if playback.next.is_some() => {
                playback.next_record().and_then(|record| match record {
                    Some(ReplayRecord::Answer(blob)) if let Ok(answer) = decode(&blob) => {
                        Ok(answer)
                    }
                    _ => Err(diverged(
                        &playback.path,
                        (self.deck.last_hashed + 1).min(self.deck.steps),
                        self.deck.steps,
                    )),
                })
            }
            _ => Ok(ask(self)),
        };
        self.deck.stream = mode;
        answer.map_err(|error| Error::Invalid(self.deck.failure.get_or_insert(error).to_string()))
    }

    /// Runs a step, whose input has been preset, with what a recording or a replay does around it.
    pub(crate) fn on_tape(&mut self, step: impl FnOnce(&mut Self) -> Result) -> Result {
        if self.deck.in_step || matches!(self.deck.stream, ReplayStream::Off) {
            return step(self);
        }
        let mut stepped = Ok(());
        let taped = self.before_step().and_then(|()| {
            self.deck.in_step = true;
            stepped = step(self);
            self.deck.in_step = false;
            self.after_step()
        });
        if taped.is_err() {
            self.deck.stream = ReplayStream::Off;
        }
        self.end_spent_replay();
        taped.and(stepped)
    }

    fn before_step(&mut self) -> Result {
        let deck = &mut self.deck;
        deck.failure.take().map_or(Ok(()), Err)?;
        match &mut deck.stream {
            ReplayStream::Recording(recorder) => {
                let tuned = self.tweaks.tuned();
                if replace(&mut deck.tweaks, tuned.clone()) != tuned {
                    recorder.write(&ReplayRecord::Tweaks(tuned))?;
                }
                let news = (self.input != deck.input).then(|| Box::new(self.input.clone()));
                recorder.write(&ReplayRecord::Step(news))?;
            }
            ReplayStream::Playing(playback) => {
                let news = loop {
                    match playback.next_record()? {
                        Some(ReplayRecord::Tweaks(tuned)) => deck.tweaks = tuned,
                        Some(ReplayRecord::Step(news)) => break news,
                        None => break None,
                        Some(_) => return Err(diverged(&playback.path, deck.steps, deck.steps)),
                    }
                };
                self.input.clone_from(news.as_deref().unwrap_or(&deck.input));
                self.tweaks.tune_only(&deck.tweaks);
            }
            ReplayStream::Off => {}
        }
        deck.steps += 1;
        deck.input.clone_from(&self.input);
        deck.input.next_step();
        Ok(())
    }

    fn after_step(&mut self) -> Result {
        puffin::profile_scope!("replay");
        self.deck.failure.take().map_or(Ok(()), Err)?;
        let ReplayState { steps, last_hashed: hashed, .. } = self.deck;
        let due = match &self.deck.stream {
            ReplayStream::Playing(playback) => matches!(playback.next, Some(ReplayRecord::Hash(_))),
            _ => (steps - hashed) * HASHED_PER_STEP >= self.world.hashing_cost(),
        };
        let hash = due.then(|| self.state_hash());
        match (&mut self.deck.stream, hash) {
            (ReplayStream::Recording(recorder), Some(hash)) => {
                recorder.write(&ReplayRecord::Hash(hash))?
            }
            (ReplayStream::Playing(playback), Some(hash)) => match playback.next_record()? {
                Some(ReplayRecord::Hash(recorded)) if recorded == hash => {}
                _ => return Err(diverged(&playback.path, hashed + 1, steps)),
            },
            (
                ReplayStream::Playing(ReplayReader {
                    path,
                    next: Some(ReplayRecord::Answer(_)),
                    ..
                }),
                None,
            ) => {
                return Err(diverged(path, (hashed + 1).min(steps), steps));
            }
            _ => return Ok(()),
        }
        self.deck.last_hashed = steps;
        Ok(())
    }

    fn end_spent_replay(&mut self) {
        if matches!(self.deck.stream, ReplayStream::Playing(ReplayReader { next: None, .. })) {
            self.deck.stream = ReplayStream::Off;
            self.quit();
        }
    }

    fn check_unbegun(&self, verb: &str) -> Result {
        let why = match self.deck.stream {
            ReplayStream::Off if self.steps == 0 => return Ok(()),
            ReplayStream::Off => "it has already run a step",
            _ => "it is already being recorded or replayed",
        };
        Err(Error::Invalid(format!("cannot {verb} the game: {why}")))
    }
}

fn diverged(path: &Path, first: u64, last: u64) -> Error {
    Error::Diverged { path: path.to_owned(), steps: first..=last }
}
