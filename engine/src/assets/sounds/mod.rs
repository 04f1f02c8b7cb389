//! Sound handles, and the table behind them.

#[cfg(feature = "audio")]
mod decoder;

use std::path::PathBuf;

use crate::base::error::FileError;
#[cfg(feature = "audio")]
use decoder::Samples;

/// A handle to a sound effect or a piece of music. It belongs to the game that loaded it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sound(pub(crate) u32);

super::storable_handle!(Sound);

pub(crate) struct SoundData {
    #[cfg_attr(not(feature = "audio"), expect(dead_code, reason = "only the output reads it"))]
    pub(crate) path: PathBuf,
    /// Whether it is decoded only as it plays.
    pub(crate) streamed: bool,
    pub(crate) seconds: f64,
    #[cfg(feature = "audio")]
    pub(crate) samples: Samples,
}

/// The loaded sounds, indexed by handle. Handles are never reused.
#[derive(Default)]
pub(crate) struct Sounds(Vec<Option<SoundData>>);

impl Sounds {
    pub(crate) fn add(&mut self, data: SoundData) -> Sound {
        self.0.push(Some(data));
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
    #[cfg(feature = "audio")]
    pub(super) fn new(bytes: &[u8], path: PathBuf, streamed: bool) -> Result<Self, FileError> {
        let samples = Samples::new(bytes.into(), streamed)?;
        Ok(Self { path, streamed, seconds: samples.seconds(), samples })
    }

    #[cfg(not(feature = "audio"))]
    pub(super) fn new(_: &[u8], path: PathBuf, streamed: bool) -> Result<Self, FileError> {
        Ok(Self { path, streamed, seconds: 0.0 })
    }
}
