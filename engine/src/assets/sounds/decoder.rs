//! Decoding a sound file's bytes into samples.
//!
//! kira's own decoder trusts a file's header, and its thread spins for ever if the file is shorter than
//! the header says. This one counts the packets first.

use std::io::Cursor;
use std::panic::catch_unwind;
use std::sync::{Arc, LazyLock};

#[cfg(feature = "audio")]
use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::registry::CodecRegistry;
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::probe::Probe;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::default::{codecs, formats, meta};

use crate::base::error::FileError;
use crate::platform::{LEFT_OUT_ADVICE, is_built_in};

/// The most frames that are decoded ahead of time: 256 MiB, or about twelve minutes.
const MAX_DECODED_FRAMES: usize = 1 << 25;
/// A seek starts decoding this many frames early, because a packet depends on those before it.
#[cfg(feature = "audio")]
const SEEK_PREROLL: usize = 16_384;

const UNKNOWN_FORMAT: &str = "it is not a WAV, Ogg Vorbis or MP3 file, or is damaged or cut short";

/// symphonia's own lists would link the formats that are left out.
static DECODERS: LazyLock<(Probe, CodecRegistry)> = LazyLock::new(|| {
    let (mut probe, mut registry) = (Probe::default(), CodecRegistry::new());
    probe.register_format::<formats::WavReader<'_>>();
    probe.register_metadata::<meta::Id3v2Reader<'_>>();
    registry.register_audio_decoder::<codecs::PcmDecoder>();
    registry.register_audio_decoder::<codecs::AdpcmDecoder>();
    if const { is_built_in("mp3") } {
        probe.register_format::<formats::MpaReader<'_>>();
        registry.register_audio_decoder::<codecs::MpaDecoder>();
    }
    if const { is_built_in("ogg") } {
        probe.register_format::<formats::OggReader<'_>>();
        registry.register_audio_decoder::<codecs::VorbisDecoder>();
    }
    (probe, registry)
});

/// [`AudioStream::open`]. Sounds carry it, so that a game that loads none links no decoder.
type OpenStream = fn(Arc<[u8]>, usize) -> Result<AudioStream, FileError>;

/// Without an output, frames are only counted, and take no memory.
#[cfg(not(feature = "audio"))]
pub(crate) struct CountedFrame;

#[cfg(not(feature = "audio"))]
impl CountedFrame {
    fn new(_left: f32, _right: f32) -> Self {
        Self
    }
}

#[cfg(not(feature = "audio"))]
use CountedFrame as Frame;

pub(crate) struct Samples {
    pub(crate) rate: u32,
    frames: usize,
    bytes: Arc<[u8]>,
    open: OpenStream,
    /// `None` for a sound that is streamed.
    #[cfg_attr(not(feature = "audio"), expect(dead_code, reason = "only the output reads it"))]
    pub(crate) decoded: Option<Arc<[Frame]>>,
}

impl Samples {
    pub(super) fn new(bytes: Arc<[u8]>, streamed: bool) -> Result<Self, FileError> {
        // In a debug build, a header with absurd numbers can overflow symphonia's arithmetic.
        catch_unwind(|| Self::decode(bytes, streamed))
            .unwrap_or_else(|_| Err(FileError::damaged("the file is damaged")))
    }

    fn decode(bytes: Arc<[u8]>, streamed: bool) -> Result<Self, FileError> {
        if bytes.is_empty() {
            return Err(FileError::damaged("the file is empty"));
        }
        let mut stream = AudioStream::open(Arc::clone(&bytes), 0)?;
        let mut samples = Self {
            rate: stream.rate,
            frames: stream.count_frames()?,
            bytes,
            open: AudioStream::open,
            decoded: None,
        };
        let mut stream = samples.stream()?;
        if streamed {
            stream.next_frames()?;
            return Ok(samples);
        }
        let mut decoded = Vec::new();
        while samples.frames.max(decoded.len()) <= MAX_DECODED_FRAMES {
            let Some(frames) = stream.next_frames()? else {
                (samples.frames, samples.bytes) = (decoded.len(), Arc::default());
                return if decoded.is_empty() {
                    Err(FileError::damaged("it holds no sound"))
                } else {
                    Ok(Self { decoded: Some(decoded.into()), ..samples })
                };
            };
            decoded.extend(frames);
        }
        Err(FileError::too_large(format!(
            "it lasts {:.0} seconds, which is too long to keep decoded; load it as music",
            samples.seconds()
        )))
    }

    pub(super) fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }

    pub(crate) fn stream(&self) -> Result<AudioStream, FileError> {
        (self.open)(Arc::clone(&self.bytes), self.frames)
    }
}

#[cfg_attr(not(feature = "audio"), expect(dead_code, reason = "only the output seeks"))]
pub(crate) struct AudioStream {
    bytes: Arc<[u8]>,
    open: OpenStream,
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track_id: u32,
    pub(crate) rate: u32,
    pub(crate) frames: usize,
    /// The frames that an MP3's header declares, or 0.
    declared_frames: usize,
    /// The frames in the packets that have been read so far.
    frames_read: usize,
    mp3: bool,
    /// Whether it is a WAV that was written to a pipe, and so goes on until the file ends.
    open_ended: bool,
    interleaved: Vec<f32>,
}

impl AudioStream {
    fn open(bytes: Arc<[u8]>, frames: usize) -> Result<Self, FileError> {
        // The source cannot seek. If it could, the reader would guess the length of an MP3 that
        // declares none, and stop there.
        let source = MediaSourceStream::new(
            Box::new(ReadOnlySource::new(Cursor::new(Arc::clone(&bytes)))),
            Default::default(),
        );
        let reader =
            DECODERS.0.probe(&Default::default(), source, Default::default(), Default::default());
        let reader = reader.map_err(open_error)?;
        let track = reader
            .default_track(TrackType::Audio)
            .ok_or_else(|| FileError::unsupported(UNKNOWN_FORMAT))?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err(FileError::unsupported(UNKNOWN_FORMAT));
        };
        let rate =
            parameters.sample_rate.filter(|rate| (1000..=768_000).contains(rate)).ok_or_else(
                || FileError::unsupported("its sample rate must be from 1,000 to 768,000"),
            )?;
        let decoder = DECODERS.1.make_audio_decoder(parameters, &Default::default());
        let decoder = decoder.map_err(open_error)?;
        let (track_id, mp3) = (track.id, parameters.codec == CODEC_ID_MP3);
        let open_ended = bytes.starts_with(b"RIFF") && track.num_frames.is_none();
        let declared_frames = track.num_frames.filter(|_| mp3).unwrap_or_default() as usize;
        Ok(Self {
            bytes,
            open: Self::open,
            reader,
            decoder,
            track_id,
            rate,
            frames,
            declared_frames,
            frames_read: 0,
            mp3,
            open_ended,
            interleaved: Vec::new(),
        })
    }

    fn count_frames(&mut self) -> Result<usize, FileError> {
        while self.next_packet()?.is_some() {}
        match self.frames_read {
            0 => Err(FileError::damaged("it holds no sound")),
            // Only an MP3's reader misses a truncation. An encoder's count can be off by a block or
            // two.
            read if read + 2 * 1152 < self.declared_frames => Err(FileError::damaged(format!(
                "the file is cut short: it has {read} of its {} frames",
                self.declared_frames
            ))),
            read => Ok(read),
        }
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, FileError> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track_id => {}
                Ok(packet) => {
                    return Ok(packet.inspect(|packet| self.frames_read += self.frames_in(packet)));
                }
                Err(SymphoniaError::IoError(_)) if self.open_ended => return Ok(None),
                Err(cause) => return Err(damaged(cause)),
            }
        }
    }

    /// symphonia 0.6 counts trimmed frames in the duration of an MP3 packet, which is then a multiple
    /// of 576.
    fn frames_in(&self, packet: &Packet) -> usize {
        let (frames, trimmed) = (packet.dur.get(), packet.trim_start.get() + packet.trim_end.get());
        (if self.mp3 && frames % 576 == 0 { frames.saturating_sub(trimmed) } else { frames })
            as usize
    }

    /// The next packet's frames, or `None` at the end.
    pub(crate) fn next_frames(&mut self) -> Result<Option<Vec<Frame>>, FileError> {
        let Some(packet) = self.next_packet()? else { return Ok(None) };
        let buffer = self.decoder.decode(&packet).map_err(damaged)?;
        let channels = buffer.num_planes();
        if !(1..=2).contains(&channels) {
            return Err(FileError::unsupported(format!(
                "it has {channels} channels; save it as mono or stereo"
            )));
        }
        buffer.copy_to_vec_interleaved(&mut self.interleaved);
        // One NaN in a file of floats would silence the whole mix.
        let finite = |sample: f32| if sample.is_finite() { sample } else { 0.0 };
        let frames = self
            .interleaved
            .chunks_exact(channels)
            .map(|frame| Frame::new(finite(frame[0]), finite(frame[channels - 1])));
        Ok(Some(frames.collect()))
    }
}

#[cfg(feature = "audio")]
impl AudioStream {
    /// Goes to the frame `index` or a little before it, and returns which.
    pub(crate) fn seek(&mut self, index: usize) -> Result<usize, FileError> {
        *self = (self.open)(Arc::clone(&self.bytes), self.frames)?;
        while self.frames_read + SEEK_PREROLL < index && self.next_packet()?.is_some() {}
        // The first packet decoded after those may come out short, so count from its end.
        if self.frames_read > 0 {
            self.next_frames()?;
        }
        Ok(self.frames_read.min(index))
    }
}

fn damaged(cause: SymphoniaError) -> FileError {
    FileError::damaged(format!("the file is damaged or cut short ({cause})"))
}

fn open_error(cause: SymphoniaError) -> FileError {
    let message = match const { is_built_in("mp3") && is_built_in("ogg") } {
        true => format!("{UNKNOWN_FORMAT} ({cause})"),
        false => format!(
            "it is damaged, or its format is \"mp3\" or \"ogg\" and {LEFT_OUT_ADVICE} ({cause})"
        ),
    };
    match cause {
        SymphoniaError::Unsupported(_) => FileError::unsupported(message),
        _ => FileError::damaged(message),
    }
}
