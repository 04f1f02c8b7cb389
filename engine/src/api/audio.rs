//! Loading and playing sounds.

use std::path::Path;

use super::GameManager;
use crate::assets::Sound;
use crate::audio::{Bus, Cue, MixerState, SoundSource, Voice, Voices};
use crate::base::error::Result;
use crate::base::math::{Vec2, vec_in_range};
use crate::world::ObjectId;

/// Sound. A call with a number out of range is refused with a warning.
///
/// A sound with a place belongs to its scene: it waits while that is paused or covered, and ends with it.
/// Unless it loops, one started in a pause is dropped.
/// Out of range it is not mixed but keeps its time, so it comes back at the right moment.
///
/// Without the `audio` feature, files are read but not decoded, and every sound lasts no time.
impl GameManager {
    /// Loads and decodes a WAV, Ogg Vorbis or MP3 file, in mono or stereo. The same path loads once.
    ///
    /// # Errors
    ///
    /// If the file is missing or damaged, or has more than 33,554,432 frames: about twelve minutes.
    pub fn load_sound(&mut self, path: impl AsRef<Path>) -> Result<Sound> {
        self.loader().load_sound(path.as_ref(), false)
    }

    /// The same for a file of any length, which is decoded only as it plays, on a thread of its own.
    ///
    /// # Errors
    ///
    /// If the file is missing or damaged.
    pub fn load_music(&mut self, path: impl AsRef<Path>) -> Result<Sound> {
        self.loader().load_sound(path.as_ref(), true)
    }

    /// A sound's length in seconds.
    pub fn sound_length(&self, sound: Sound) -> Option<f32> {
        Some(self.sounds.get(sound)?.seconds as f32)
    }

    /// Plays a [`Sound`] or a [`Cue`] that has no place.
    pub fn play(&mut self, cue: impl Into<Cue>) -> Voice {
        self.start_voice(cue.into(), Some(SoundSource::Global))
    }

    /// Plays it at a point of the world: quieter with distance from the listener, and panned.
    pub fn play_at(&mut self, cue: impl Into<Cue>, point: Vec2) -> Voice {
        self.start_voice(cue.into(), vec_in_range(point).then_some(SoundSource::Point(point)))
    }

    /// Plays it from an object, wherever that goes. A loop ends with the object, and any other sound plays out.
    pub fn play_on(&mut self, cue: impl Into<Cue>, id: ObjectId) -> Voice {
        match self.position(id) {
            Some(at) => self.start_voice(cue.into(), Some(SoundSource::Object(id, at))),
            None => Voice(self.new_handle()),
        }
    }

    /// Loops a tune on [`Bus::MUSIC`], in place of the last one given here; `None` is silence. The two cross-fade
    /// over `fade` seconds. A tune that is already playing goes on, so every scene can ask for its own.
    pub fn play_music(&mut self, tune: impl Into<Option<Sound>>, fade: f32) {
        let tune = tune.into();
        let playing = self.music.filter(|&(_, voice)| self.is_playing(voice));
        if playing.map(|(tune, _)| tune) != tune {
            playing.into_iter().for_each(|(_, voice)| self.stop_voice(voice, fade));
            let cue = |tune| Cue::new(tune).looping(true).fade_in(fade).bus(Bus::MUSIC);
            self.music = tune.map(|tune| (tune, self.play(cue(tune))));
        }
    }

    /// Whether a voice has yet to end, by the game's own count of steps. It is true of a paused one.
    pub fn is_playing(&self, voice: Voice) -> bool {
        self.stack
            .voices()
            .chain([&self.voices, &self.scene.voices])
            .any(|voices| voices.is_playing(voice))
    }

    /// Ends a voice, fading it out over `fade` seconds.
    pub fn stop_voice(&mut self, voice: Voice, fade: f32) {
        self.change_voices(fade.is_finite(), |voices| voices.stop(voice, fade));
    }

    /// Ends every voice on a bus in the same way.
    pub fn stop_bus(&mut self, bus: Bus, fade: f32) {
        self.change_voices(fade.is_finite(), |voices| voices.stop_all(bus, fade));
    }

    /// Takes a voice's volume to a new one, from 0 to 16, over `fade` seconds.
    pub fn set_voice_volume(&mut self, voice: Voice, volume: f32, fade: f32) {
        self.change_voices(is_level(volume, fade), |voices| voices.set_volume(voice, volume, fade));
    }

    /// Changes a voice's pitch, from 1/64 to 64.
    pub fn set_voice_pitch(&mut self, voice: Voice, pitch: f32) {
        self.change_voices(Cue::PITCHES.contains(&pitch), |voices| {
            voices.set_playback(voice, Some(pitch), None)
        });
    }

    /// Holds a voice where it is, or lets it go on.
    pub fn set_voice_paused(&mut self, voice: Voice, paused: bool) {
        self.change_voices(true, |voices| voices.set_playback(voice, None, Some(paused)));
    }

    /// The volume that a bus has, or is fading to. It starts at 1.
    pub fn bus_volume(&self, bus: Bus) -> f32 {
        self.desk.volume(bus)
    }

    /// Takes a bus's volume to a new one, from 0 to 16, over `fade` seconds.
    pub fn set_bus_volume(&mut self, bus: Bus, volume: f32, fade: f32) {
        match is_level(volume, fade) {
            true => self.desk.set_volume(bus, volume, fade),
            false => self.world.warn_once(format_args!("{OUT_OF_RANGE}")),
        }
    }

    /// Sets how many voices are mixed at once, up to 256. It starts at 64. Music comes first, then the
    /// loudest, then the newest; the others keep their time unheard.
    pub fn set_voice_limit(&mut self, voices: usize) {
        self.desk.voice_limit = voices.min(MixerState::MAX_VOICES);
    }

    /// How many voices the last step gave the mixer.
    pub fn voices_heard(&self) -> usize {
        self.desk.audible.len()
    }

    /// Makes sounds with a place be heard from the nearest of these objects. While none of them is alive,
    /// they are heard from the camera's centre.
    pub fn set_listeners(&mut self, listeners: &[ObjectId]) {
        listeners.clone_into(&mut self.scene.listeners);
    }

    /// Works out what can be heard after a step.
    pub(crate) fn listen(&mut self) {
        let (dt, center, scene) =
            (f64::from(Self::STEPS_PER_SECOND).recip(), self.camera().center, &mut self.scene);
        self.desk.audible.clear();
        self.voices.step(&self.world, &[], &mut self.desk, dt);
        if scene.clock.running {
            scene.ears.clear();
            scene.ears.extend(scene.listeners.iter().filter_map(|&id| self.world.position(id)));
            scene.voices.step(
                &self.world,
                if scene.ears.is_empty() { std::slice::from_ref(&center) } else { &scene.ears },
                &mut self.desk,
                dt,
            );
        }
        self.desk.finish_step(dt);
    }

    fn start_voice(&mut self, cue: Cue, source: Option<SoundSource>) -> Voice {
        let voice = Voice(self.new_handle());
        match (
            cue.validate().err().map(|invalid| invalid.0),
            self.sounds.get(cue.sound).zip(source),
        ) {
            (None, Some((_, source)))
                if source != SoundSource::Global && !self.scene.clock.running && !cue.looping => {}
            (None, Some((recording, source))) => {
                let bus =
                    cue.bus.unwrap_or(if recording.streamed { Bus::MUSIC } else { Bus::EFFECTS });
                let voices = if source == SoundSource::Global {
                    &mut self.voices
                } else {
                    &mut self.scene.voices
                };
                voices.play(
                    voice,
                    self.desk.new_take(cue.sound),
                    cue,
                    bus,
                    recording.seconds,
                    source,
                );
            }
            (fault, _) => self.world.warn_once(format_args!(
                "refused to play a sound: {}",
                fault.unwrap_or("its place is not finite, or it belongs to another game")
            )),
        }
        voice
    }

    fn change_voices(&mut self, in_range: bool, change: impl Fn(&mut Voices)) {
        match in_range {
            true => self
                .stack
                .voices_mut()
                .chain([&mut self.voices, &mut self.scene.voices])
                .for_each(change),
            false => self.world.warn_once(format_args!("{OUT_OF_RANGE}")),
        }
    }
}

const OUT_OF_RANGE: &str = "refused a change to a sound: a volume must be from 0 to 16, a pitch from 1/64 to 64, and a fade finite";

fn is_level(volume: f32, fade: f32) -> bool {
    Cue::VOLUMES.contains(&volume) && fade.is_finite()
}
