//! Which sounds play, and how each is heard. Nothing here knows of a device.
//!
//! The voices are part of the simulation. After every step they give a list of what can be heard, and
//! the output makes its mixer agree with that.

mod cue;
mod mixer_state;
mod playback_key;
mod ramp;
mod voices;

pub use cue::{Bus, Cue, Voice};
pub(crate) use mixer_state::{AudibleVoice, MixerState};
pub(crate) use playback_key::{PlaybackKey, PlaybackKeys};
pub(crate) use voices::{SoundSource, Voices};
