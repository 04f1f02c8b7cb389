//! The buses, the voice limit, and the list of what is heard.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Bus, Voice};
use crate::assets::Sound;

/// A level that moves in a straight line.
#[derive(Clone, Copy)]
pub(super) struct VolumeRamp {
    from: f32,
    pub(super) to: f32,
    starts: f64,
    pub(super) ends: f64,
}

impl VolumeRamp {
    pub(super) fn steady(level: f32) -> Self {
        Self { from: level, to: level, starts: 0.0, ends: 0.0 }
    }

    pub(super) fn towards(self, to: f32, now: f64, seconds: f32) -> Self {
        Self { from: self.at(now), to, starts: now, ends: now + f64::from(seconds.max(0.0)) }
    }

    pub(super) fn at(&self, now: f64) -> f32 {
        if now >= self.ends {
            self.to
        } else {
            self.from
                + (self.to - self.from) * ((now - self.starts) / (self.ends - self.starts)) as f32
        }
    }
}

/// Names a voice by when it began and with what. A step that is simulated again gives its sounds the same
/// takes, even if it goes another way and its handles differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlaybackKey {
    step: u64,
    sound: u32,
    /// How many voices of that sound the step had begun, this one included.
    count: u32,
}

/// One voice, as the mixer should have it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct AudibleVoice {
    pub(super) voice: Voice,
    pub(crate) key: PlaybackKey,
    pub(crate) sound: Sound,
    /// Seconds into the sound.
    pub(crate) position: f64,
    pub(crate) gain: f32,
    pub(crate) pan: f32,
    pub(crate) pitch: f32,
    pub(crate) looping: bool,
    /// Higher ones keep their voices first.
    pub(super) priority: u8,
}

#[derive(Clone)]
pub(crate) struct MixerState {
    buses: BTreeMap<Bus, VolumeRamp>,
    now: f64,
    steps: u64,
    /// How many voices of each sound the present step has begun.
    begun: FxHashMap<Sound, u32>,
    pub(crate) voice_limit: usize,
    /// As the last step left them, by their takes.
    pub(crate) audible: Vec<AudibleVoice>,
}

impl MixerState {
    /// The highest that the limit goes.
    pub(crate) const MAX_VOICES: usize = 256;

    pub(crate) fn new() -> Self {
        let (buses, begun, heard) = Default::default();
        Self { buses, now: 0.0, steps: 0, begun, voice_limit: 64, audible: heard }
    }

    pub(crate) fn new_take(&mut self, sound: Sound) -> PlaybackKey {
        let count = self.begun.entry(sound).or_default();
        *count += 1;
        PlaybackKey { step: self.steps, sound: sound.0, count: *count }
    }

    /// The level that a bus has, or is on its way to.
    pub(crate) fn volume(&self, bus: Bus) -> f32 {
        self.buses.get(&bus).map_or(1.0, |fade| fade.to)
    }

    pub(crate) fn set_volume(&mut self, bus: Bus, volume: f32, seconds: f32) {
        let fade = self.buses.entry(bus).or_insert(VolumeRamp::steady(1.0));
        *fade = fade.towards(volume, self.now, seconds);
    }

    pub(super) fn gain(&self, bus: Bus) -> f32 {
        let level = |bus| self.buses.get(&bus).map_or(1.0, |fade| fade.at(self.now));
        level(Bus::MASTER) * if bus == Bus::MASTER { 1.0 } else { level(bus) }
    }

    /// Keeps as many as the limit allows: music, then the loudest, then the newest.
    pub(crate) fn finish_step(&mut self, dt: f64) {
        (self.now, self.steps) = (self.now + dt, self.steps + 1);
        self.begun.clear();
        if self.audible.len() > self.voice_limit {
            self.audible.sort_unstable_by(|a, b| {
                b.priority
                    .cmp(&a.priority)
                    .then(b.gain.total_cmp(&a.gain))
                    .then(b.voice.cmp(&a.voice))
            });
            self.audible.truncate(self.voice_limit);
        }
        self.audible.sort_unstable_by_key(|heard| heard.key);
    }
}
