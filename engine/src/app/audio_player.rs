//! Audio output: keeping kira's playing sounds in step with the voices of the simulation.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::track::{MainTrackBuilder, MainTrackHandle};
use kira::{
    AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Panning, PlaybackRate, Tween,
};

use crate::api::GameManager;
use crate::assets::Sounds;
use crate::audio::{AudibleVoice, MixerState, PlaybackKey};
use crate::base::error::FileError;

/// A change is spread over one step, so that it does not click.
const SMOOTHING: Duration = Duration::from_micros(1_000_000 / GameManager::STEPS_PER_SECOND as u64);

/// How many played sounds are remembered, so that restoring a snapshot does not play them again.
const MAX_REMEMBERED: usize = 8192;

/// Where a game's sound goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AudioOutput {
    /// To the device for a game in a window, and nowhere for one that is offscreen.
    #[default]
    Auto,
    /// To the system's default device, which is opened when the first sound is loaded. Without
    /// one, there is one warning and silence.
    Device,
    /// Nowhere.
    Silent,
    /// Into memory, one step's worth in every step, for
    /// [`Runner::take_audio`](crate::Runner::take_audio).
    Capture,
}

enum AudioBackend {
    Unopened,
    None,
    Device(Box<AudioManager<DefaultBackend>>),
    Capture(Box<AudioManager<CaptureBackend>>),
}

enum PlaybackHandle {
    Decoded(StaticSoundHandle),
    Streamed(StreamingSoundHandle<FileError>),
}

/// kira's two kinds of data, and of handle, have the same methods and no trait in common.
macro_rules! either {
    ($handle:expr, $name:ident => $body:expr) => {
        match $handle {
            PlaybackHandle::Decoded($name) => $body,
            PlaybackHandle::Streamed($name) => $body,
        }
    };
}

macro_rules! with_settings {
    ($data:expr, $voice:expr) => {{
        let data = $data
            .start_position($voice.position)
            .volume(decibels($voice.gain))
            .panning(Panning($voice.pan));
        let data = data
            .playback_rate(PlaybackRate($voice.pitch.into()))
            .fade_in_tween(($voice.position > 0.0).then(smoothing_tween));
        if $voice.looping { data.loop_region(..) } else { data }
    }};
}

pub(super) struct AudioPlayer {
    /// Each playback's settings as last sent to kira. One that could not start has no handle.
    playing: BTreeMap<PlaybackKey, (AudibleVoice, Option<PlaybackHandle>)>,
    /// How many seconds of each one-shot sound have been played.
    played_until: BTreeMap<PlaybackKey, f64>,
    backend: AudioBackend,
    pub(super) captured: Vec<[f32; 2]>,
}

impl AudioPlayer {
    pub(super) fn new(output: AudioOutput, in_window: bool) -> Self {
        let mixer = match output {
            AudioOutput::Auto if in_window => AudioBackend::Unopened,
            AudioOutput::Device => AudioBackend::Unopened,
            AudioOutput::Auto | AudioOutput::Silent => AudioBackend::None,
            AudioOutput::Capture => {
                let Ok(manager) = AudioManager::new(manager_settings());
                AudioBackend::Capture(Box::new(manager))
            }
        };
        Self {
            playing: BTreeMap::new(),
            played_until: BTreeMap::new(),
            backend: mixer,
            captured: Vec::new(),
        }
    }

    /// Starts, updates and stops sounds to match one step of the game.
    pub(super) fn sync(&mut self, voices: &[AudibleVoice], sounds: &Sounds) {
        if matches!(self.backend, AudioBackend::Unopened) && !sounds.is_empty() {
            // ALSA would print eight lines of its own about a missing device.
            #[cfg(target_os = "linux")]
            let _quiet = alsa::Output::local_error_handler();
            let opened = AudioManager::new(manager_settings()).inspect_err(|cause| {
                log::warn!("the game will be silent: cannot open an audio device ({cause})")
            });
            self.backend = opened
                .map_or(AudioBackend::None, |manager| AudioBackend::Device(Box::new(manager)));
        }
        let track = match &mut self.backend {
            AudioBackend::Unopened | AudioBackend::None => return,
            AudioBackend::Device(manager) => manager.main_track(),
            AudioBackend::Capture(manager) => manager.main_track(),
        };
        puffin::profile_scope!("audio");
        let gone = self
            .playing
            .extract_if(.., |key, _| voices.binary_search_by_key(key, |voice| voice.key).is_err());
        gone.filter_map(|(_, (_, handle))| handle)
            .for_each(|handle| either!(handle, handle => { handle }.stop(smoothing_tween())));
        for &now in voices {
            if !now.looping {
                let reached = self.played_until.entry(now.key).or_insert(-1.0);
                if now.position <= *reached && !self.playing.contains_key(&now.key) {
                    continue;
                }
                *reached = reached.max(now.position);
            }
            let (before, handle) = self
                .playing
                .entry(now.key)
                .or_insert_with(|| (now, start_playback(track, now, sounds)));
            if let Some(handle) = handle {
                update_playback(handle, std::mem::replace(before, now), now, sounds);
            }
        }
        while self.played_until.len() > MAX_REMEMBERED {
            self.played_until.pop_first();
        }
        if let AudioBackend::Capture(manager) = &mut self.backend {
            manager.backend_mut().mix_step(&mut self.captured);
        }
    }
}

fn start_playback(
    track: &mut MainTrackHandle,
    voice: AudibleVoice,
    sounds: &Sounds,
) -> Option<PlaybackHandle> {
    let recording = sounds.get(voice.sound).filter(|recording| voice.position < recording.seconds);
    let samples = recording?.samples.as_ref()?;
    match &samples.decoded {
        Some(frames) => {
            let data = StaticSoundData {
                sample_rate: samples.rate,
                frames: frames.clone(),
                settings: Default::default(),
                slice: None,
            };
            track.play(with_settings!(data, voice)).ok().map(PlaybackHandle::Decoded)
        }
        None => track
            .play(with_settings!(StreamingSoundData::from_decoder(samples.stream().ok()?), voice))
            .ok()
            .map(PlaybackHandle::Streamed),
    }
}

fn update_playback(
    handle: &mut PlaybackHandle,
    before: AudibleVoice,
    now: AudibleVoice,
    sounds: &Sounds,
) {
    if (before.gain, before.pan, before.pitch) != (now.gain, now.pan, now.pitch) {
        either!(&mut *handle, handle => {
            handle.set_volume(decibels(now.gain), smoothing_tween());
            handle.set_panning(Panning(now.pan), smoothing_tween());
            handle.set_playback_rate(PlaybackRate(now.pitch.into()), smoothing_tween());
        });
    }
    if let PlaybackHandle::Streamed(stream) = handle
        && let Some(cause) = stream.pop_error()
        && let Some(recording) = sounds.get(now.sound)
    {
        log::warn!("cannot go on playing {:?}: {cause}", recording.path);
    }
}

fn manager_settings<B: Backend<Settings: Default>>() -> AudioManagerSettings<B> {
    // Sounds that are fading out take capacity too.
    let main_track_builder = MainTrackBuilder::new().sound_capacity(4 * MixerState::MAX_VOICES);
    AudioManagerSettings { main_track_builder, ..Default::default() }
}

fn smoothing_tween() -> Tween {
    Tween { duration: SMOOTHING, ..Tween::default() }
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels(20.0 * libm::log10f(amplitude))
}

/// A back end that mixes when it is asked to.
struct CaptureBackend(Option<Renderer>);

impl CaptureBackend {
    const SAMPLE_RATE: u32 = 48_000;

    fn mix_step(&mut self, samples: &mut Vec<[f32; 2]>) {
        let start = samples.len();
        samples
            .resize(start + (Self::SAMPLE_RATE / GameManager::STEPS_PER_SECOND) as usize, [0.0; 2]);
        if let Some(renderer) = &mut self.0 {
            renderer.on_start_processing();
            renderer.process(samples[start..].as_flattened_mut(), 2);
        }
    }
}

impl Backend for CaptureBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), Self::SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
