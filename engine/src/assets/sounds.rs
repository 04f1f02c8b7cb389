//! Sound handles, and the table behind them.

use std::path::{Path, PathBuf};

use super::AssetSource;
#[cfg(feature = "audio")]
use super::Samples;
use crate::error::Result;

/// A handle to a sound effect or a piece of music. It belongs to the game that loaded it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sound(u32);

pub(crate) struct Recording {
    pub(crate) path: PathBuf,
    /// Whether it is decoded only as it plays.
    pub(crate) streamed: bool,
    pub(crate) seconds: f64,
    #[cfg(feature = "audio")]
    pub(crate) samples: Samples,
}

#[derive(Default)]
pub(crate) struct Sounds(Vec<Recording>);

impl Sounds {
    pub(crate) fn load(
        &mut self,
        source: &AssetSource,
        path: &Path,
        streamed: bool,
    ) -> Result<Sound> {
        if let Some(found) =
            self.0.iter().position(|known| known.streamed == streamed && known.path == path)
        {
            return Ok(Sound(found as u32));
        }
        self.0.push(Recording::new(&source.read(path)?, path, streamed)?);
        Ok(Sound(self.0.len() as u32 - 1))
    }

    pub(crate) fn get(&self, sound: Sound) -> Option<&Recording> {
        self.0.get(sound.0 as usize)
    }

    #[cfg(feature = "audio")]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Recording {
    #[cfg(feature = "audio")]
    fn new(bytes: &[u8], path: &Path, streamed: bool) -> Result<Self> {
        let samples = Samples::new(bytes.into(), streamed)
            .map_err(|cause| crate::error::Error::load(path, cause))?;
        Ok(Self { path: path.to_owned(), streamed, seconds: samples.seconds(), samples })
    }

    #[cfg(not(feature = "audio"))]
    fn new(_: &[u8], path: &Path, streamed: bool) -> Result<Self> {
        Ok(Self { path: path.to_owned(), streamed, seconds: 0.0 })
    }
}
