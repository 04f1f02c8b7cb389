//! A replay's records, as they are written or played.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::{FileError, Result};
use crate::input::Input;
use crate::persist::file::{AppendLog, Blob, REPLAY, damaged, decode_next};

#[derive(Serialize, Deserialize)]
pub(crate) struct ReplayStart {
    pub(crate) game: String,
    pub(crate) seed: u64,
    /// What the set-up saw.
    pub(crate) input: Input,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ReplayRecord {
    /// All the tweaks that are tuned, from here on.
    Tweaks(Vec<(String, f32)>),
    /// A step begins. With no input, nothing has happened since the last.
    Step(Option<Box<Input>>),
    /// What the game learnt from outside.
    Answer(Blob),
    /// The state hash as the step ended.
    Hash(u64),
}

pub(crate) struct ReplayWriter {
    path: PathBuf,
    log: AppendLog,
}

impl ReplayWriter {
    pub(crate) fn create(path: &Path, start: &ReplayStart) -> Result<Self> {
        let log = AppendLog::create(path, start).map_err(|cause| cause.into_write_error(path))?;
        Ok(Self { path: path.to_owned(), log })
    }

    pub(crate) fn write(&mut self, record: &ReplayRecord) -> Result {
        self.log.append(record).map_err(|cause| cause.into_write_error(&self.path))
    }
}

pub(crate) struct ReplayReader {
    pub(crate) path: PathBuf,
    body: Vec<u8>,
    /// Where the record after `next` begins.
    offset: usize,
    pub(crate) next: Option<ReplayRecord>,
}

impl ReplayReader {
    pub(crate) fn open(path: &Path) -> Result<(Self, ReplayStart)> {
        let bytes =
            REPLAY.read(path).map_err(|cause| FileError::from(cause).into_load_error(path))?;
        let mut body = REPLAY.open(&bytes).map_err(|cause| cause.into_load_error(path))?;
        let start = decode_next(&mut body).map_err(|cause| damaged(cause).into_load_error(path))?;
        let mut reader = Self { path: path.to_owned(), body: body.to_vec(), offset: 0, next: None };
        reader.next_record().map(|_| (reader, start))
    }

    pub(crate) fn next_record(&mut self) -> Result<Option<ReplayRecord>> {
        let mut rest = &self.body[self.offset..];
        let after = (!rest.is_empty()).then(|| decode_next(&mut rest)).transpose();
        self.offset = self.body.len() - rest.len();
        Ok(std::mem::replace(
            &mut self.next,
            after.map_err(|cause| damaged(cause).into_load_error(&self.path))?,
        ))
    }
}
