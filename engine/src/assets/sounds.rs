//! Sound handles, and the table behind them.

use std::path::{Path, PathBuf};

#[cfg(feature = "audio")]
use super::Samples;
use crate::base::error::Error;
use crate::base::error::FileError;
use crate::platform::AssetSource;

/// A handle to a sound effect or a piece of music. It belongs to the game that loaded it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sound(pub(crate) u32);

super::storable_handle!(Sound);

pub(crate) struct SoundData {
    pub(crate) path: PathBuf,
    /// Whether it is decoded only as it plays.
    pub(crate) streamed: bool,
    pub(crate) seconds: f64,
    #[cfg(feature = "audio")]
    pub(crate) samples: Samples,
}

/// No handle is given out twice.
#[derive(Default)]
pub(crate) struct Sounds(Vec<Option<SoundData>>);

impl Sounds {
    pub(crate) fn find(&self, path: &Path, streamed: bool) -> Option<Sound> {
        let is_it = |known: &SoundData| known.streamed == streamed && known.path == path;
        self.0
            .iter()
            .position(|known| known.as_ref().is_some_and(is_it))
            .map(|found| Sound(found as u32))
    }

    pub(crate) fn add(&mut self, recording: SoundData) -> Sound {
        self.0.push(Some(recording));
        Sound(self.0.len() as u32 - 1)
    }

    pub(crate) fn remove(&mut self, sound: Sound) {
        self.0.get_mut(sound.0 as usize).map(Option::take);
    }

    pub(crate) fn get(&self, sound: Sound) -> Option<&SoundData> {
        self.0.get(sound.0 as usize)?.as_ref()
    }

    #[cfg(feature = "audio")]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl SoundData {
    /// The error is the cause alone.
    pub(crate) fn read(
        source: &AssetSource,
        path: PathBuf,
        streamed: bool,
    ) -> Result<Self, FileError> {
        Self::new(&source.read(&path).map_err(Error::into_cause)?, path, streamed)
    }

    #[cfg(feature = "audio")]
    fn new(bytes: &[u8], path: PathBuf, streamed: bool) -> Result<Self, FileError> {
        let samples = Samples::new(bytes.into(), streamed)?;
        Ok(Self { path, streamed, seconds: samples.seconds(), samples })
    }

    #[cfg(not(feature = "audio"))]
    fn new(_: &[u8], path: PathBuf, streamed: bool) -> Result<Self, FileError> {
        Ok(Self { path, streamed, seconds: 0.0 })
    }
}
