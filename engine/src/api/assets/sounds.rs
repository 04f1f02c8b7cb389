//! Loading sounds and music.

use std::path::Path;

use crate::api::GameManager;
use crate::assets::Sound;
use crate::base::error::Result;

/// Sound files. Without the `audio` feature they are checked and measured in the same way, so they have the same
/// lengths and errors, but their samples are not kept.
impl GameManager {
    /// Loads and decodes a WAV, Ogg Vorbis or MP3 file, in mono or stereo. The same path loads once.
    ///
    /// # Errors
    ///
    /// If the file is missing or damaged, or has more than 33,554,432 frames: about twelve minutes.
    pub fn load_sound(&mut self, path: impl AsRef<Path>) -> Result<Sound> {
        self.assets.load_sound(path.as_ref(), false)
    }

    /// Loads a sound file of any length, which is streamed: it is decoded as it plays, on a thread of
    /// its own.
    ///
    /// # Errors
    ///
    /// If the file is missing or damaged.
    pub fn load_music(&mut self, path: impl AsRef<Path>) -> Result<Sound> {
        self.assets.load_sound(path.as_ref(), true)
    }

    /// A sound's length in seconds.
    pub fn sound_length(&self, sound: Sound) -> Option<f32> {
        Some(self.assets.sounds.get(sound)?.seconds as f32)
    }
}
