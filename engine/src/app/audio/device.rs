//! The system's audio device, which may come and go while the game runs.
//!
//! kira's own back end stays silent for good once there has been no device, and panics if one fails to open again.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::AudioManager;
use kira::backend::{Backend, Renderer};
use kira::track::MainTrackHandle;
use web_time::Instant;

use super::player::manager_settings;
use crate::platform::IS_WEB;

/// How often a device is looked for while there is none. One that asks for no samples for as long has stalled.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

type Mixer = AudioManager<DeviceBackend>;

#[derive(Default)]
pub(super) struct AudioDevice {
    mixer: Option<Mixer>,
    /// Closing and opening a device can take longer than a frame.
    reopening: Option<JoinHandle<Option<Mixer>>>,
    /// It is `None` until the first try.
    last_check: Option<Instant>,
}

impl AudioDevice {
    pub(super) fn main_track(&mut self) -> Option<&mut MainTrackHandle> {
        self.mixer.as_mut().map(Mixer::main_track)
    }

    /// Returns whether it has just opened a device, on which nothing is playing yet.
    pub(super) fn keep_open(&mut self) -> bool {
        let Some(last_check) = self.last_check else { return self.open_first() };
        if let Some(thread) = self.reopening.take_if(|thread| thread.is_finished()) {
            (self.mixer, self.last_check) = (thread.join().ok().flatten(), Some(Instant::now()));
            return self.mixer.is_some();
        }
        // A browser moves the sound to another device by itself.
        if IS_WEB || self.reopening.is_some() {
            return false;
        }
        let is_due = last_check.elapsed() >= CHECK_INTERVAL;
        let is_gone = self.mixer.as_mut().map_or(is_due, |mixer| {
            let health = &mixer.backend_mut().health;
            health.has_failed.load(Ordering::Relaxed)
                || is_due && !health.has_run.swap(false, Ordering::Relaxed)
        });
        if is_due {
            self.last_check = Some(Instant::now());
        }
        if is_gone {
            let old = self.mixer.take();
            let reopen = move || {
                drop(old);
                open().ok()
            };
            self.reopening = thread::Builder::new().name("audio-device".into()).spawn(reopen).ok();
        }
        false
    }

    /// This one waits, so that the game's first sounds are heard from their start.
    fn open_first(&mut self) -> bool {
        #[cfg(target_arch = "wasm32")]
        if !crate::platform::page::has_had_gesture() {
            return false;
        }
        let warn = |cause: &cpal::Error| {
            log::warn!("the game is silent until there is an audio device ({cause})")
        };
        self.mixer = open().inspect_err(warn).ok();
        self.last_check = Some(Instant::now());
        self.mixer.is_some()
    }
}

fn open() -> Result<Mixer, cpal::Error> {
    // ALSA would print eight lines of its own about a missing device.
    #[cfg(target_os = "linux")]
    let _quiet = alsa::Output::local_error_handler();
    AudioManager::new(manager_settings())
}

#[derive(Default)]
struct DeviceHealth {
    has_failed: AtomicBool,
    /// Whether it has asked for samples since this was last cleared.
    has_run: AtomicBool,
}

struct DeviceBackend {
    device: cpal::Device,
    config: cpal::StreamConfig,
    stream: Option<cpal::Stream>,
    health: Arc<DeviceHealth>,
}

impl Backend for DeviceBackend {
    type Settings = ();
    type Error = cpal::Error;

    fn setup((): (), _: usize) -> Result<(Self, u32), cpal::Error> {
        let device = cpal::default_host().default_output_device();
        let device = device.ok_or(cpal::Error::from(ErrorKind::DeviceNotAvailable))?;
        let config = device.default_output_config()?.config();
        let rate = config.sample_rate;
        Ok((Self { device, config, stream: None, health: Arc::default() }, rate))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<(), cpal::Error> {
        let (on_data, on_error) = (Arc::clone(&self.health), Arc::clone(&self.health));
        let channels = self.config.channels;
        let mix = move |samples: &mut [f32], _: &_| {
            on_data.has_run.store(true, Ordering::Relaxed);
            renderer.on_start_processing();
            renderer.process(samples, channels);
        };
        let fail = move |error: cpal::Error| {
            let goes_on = matches!(
                error.kind(),
                ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied
            );
            on_error.has_failed.fetch_or(!goes_on, Ordering::Relaxed);
        };
        self.stream.insert(self.device.build_output_stream(self.config, mix, fail, None)?).play()
    }
}
