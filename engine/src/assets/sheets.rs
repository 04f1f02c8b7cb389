//! Sprite sheets, and the clips that play their frames.

use super::{Texture, Textures};
use crate::error::{Error, Result};
use crate::math::{INSTANT, Repeat, UVec2, uvec2};

/// The most frames in a sheet or a clip.
const MOST_FRAMES: usize = 65_536;

/// A handle to an image that is cut into frames, and to its named clips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sheet(u32);

/// A handle to an animation of a sheet's frames, which objects can play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clip(u32);

/// How an image is cut into cells. They are numbered from 0, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Grid {
    cell: UVec2,
    margin: u32,
    spacing: u32,
}

impl Grid {
    /// Cells of this size, edge to edge.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { cell: uvec2(width, height), margin: 0, spacing: 0 }
    }

    /// Sets the pixels to skip at the top and the left.
    pub const fn margin(self, margin: u32) -> Self {
        Self { margin, ..self }
    }

    /// Sets the pixels between two cells.
    pub const fn spacing(self, spacing: u32) -> Self {
        Self { spacing, ..self }
    }
}

/// Which frames a clip shows, and for how long.
///
/// ```
/// # use quadrille::prelude::*;
/// let run = Animation::new(0..6).fps(12.0);
/// let blink = Animation::timed([(6, 2.0), (7, 0.1)]);
/// let die = Animation::new([8, 9, 10]).repeat(Repeat::Once);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Animation {
    frames: Vec<(u32, f64)>,
    repeat: Repeat,
}

impl Animation {
    /// These frames of a sheet, in a loop at 10 a second.
    pub fn new(frames: impl IntoIterator<Item = u32>) -> Self {
        Self::timed(frames.into_iter().map(|frame| (frame, 0.0))).fps(10.0)
    }

    /// A loop in which each frame has its own time, in seconds.
    pub fn timed(frames: impl IntoIterator<Item = (u32, f32)>) -> Self {
        let frames = frames.into_iter().take(MOST_FRAMES + 1);
        Self {
            frames: frames.map(|(frame, seconds)| (frame, seconds.into())).collect(),
            repeat: Repeat::Loop,
        }
    }

    /// Gives all frames the same time.
    pub fn fps(mut self, per_second: f32) -> Self {
        self.frames.iter_mut().for_each(|(_, seconds)| *seconds = f64::from(per_second).recip());
        self
    }

    /// Sets what follows the last frame. Played once, it stays there. A ping-pong does not show its
    /// first and last frames twice.
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }
}

/// One frame of a clip.
#[derive(Clone, Copy)]
pub(crate) struct Beat {
    pub(crate) frame: u32,
    pub(crate) texture: Texture,
    /// In seconds from the clip's start.
    ends: f64,
}

/// A clip's frames, with a ping-pong written out.
pub(crate) struct Reel {
    beats: Vec<Beat>,
    pub(crate) length: f64,
    pub(crate) loops: bool,
}

impl Reel {
    #[inline]
    pub(crate) fn at(&self, seconds: f64) -> Beat {
        let seconds =
            if self.loops { (seconds + INSTANT) % self.length } else { seconds + INSTANT };
        self.beats
            [self.beats.partition_point(|beat| beat.ends <= seconds).min(self.beats.len() - 1)]
    }
}

struct Entry {
    source: (Texture, Grid),
    frames: Vec<Texture>,
    clips: Vec<(String, Clip)>,
}

#[derive(Default)]
pub(crate) struct Sheets {
    sheets: Vec<Entry>,
    reels: Vec<Reel>,
}

impl Sheets {
    pub(crate) fn cut(
        &mut self,
        textures: &mut Textures,
        texture: Texture,
        grid: Grid,
    ) -> Result<Sheet> {
        if let Some(found) = self.sheets.iter().position(|sheet| sheet.source == (texture, grid)) {
            return Ok(Sheet(found as u32));
        }
        let refuse = |why: &str| {
            Error::Invalid(format!(
                "cannot cut a sheet into cells of {}x{}: {why}",
                grid.cell.x, grid.cell.y
            ))
        };
        let region = textures
            .region(texture)
            .ok_or_else(|| refuse("its texture belongs to another game"))?;
        let size = UVec2::from(region.size.map(u32::from));
        let room = size.saturating_sub(UVec2::splat(grid.margin));
        if grid.cell.min_element() == 0 || grid.cell.cmpgt(room).any() {
            return Err(refuse(&format!("its {}x{} image holds none", size.x, size.y)));
        }
        let pitch = grid.cell.saturating_add(UVec2::splat(grid.spacing));
        let count = (room - grid.cell) / pitch + 1;
        if count.element_product() as usize > MOST_FRAMES {
            return Err(refuse(&format!("the limit is {MOST_FRAMES} frames")));
        }
        let cells = (0..count.y).flat_map(|row| (0..count.x).map(move |column| uvec2(column, row)));
        let frames = cells
            .map(|cell| textures.cut(texture, cell * pitch + grid.margin, grid.cell))
            .collect();
        self.sheets.push(Entry { source: (texture, grid), frames, clips: Vec::new() });
        Ok(Sheet(self.sheets.len() as u32 - 1))
    }

    pub(crate) fn frames(&self, sheet: Sheet) -> &[Texture] {
        self.sheets.get(sheet.0 as usize).map_or(&[], |sheet| &sheet.frames)
    }

    pub(crate) fn add_clip(
        &mut self,
        sheet: Sheet,
        name: &str,
        animation: &Animation,
    ) -> Result<Clip> {
        let reel = reel(self.frames(sheet), animation)
            .map_err(|why| Error::Invalid(format!("cannot add the clip {name:?}: {why}")))?;
        if let Ok(clip) = self.clip(sheet, name) {
            self.reels[clip.0 as usize] = reel;
            return Ok(clip);
        }
        let clip = Clip(self.reels.len() as u32);
        self.reels.push(reel);
        self.sheets[sheet.0 as usize].clips.push((name.to_owned(), clip));
        Ok(clip)
    }

    pub(crate) fn clip(&self, sheet: Sheet, name: &str) -> Result<Clip> {
        let clips = self.sheets.get(sheet.0 as usize).map_or(&[][..], |sheet| &sheet.clips);
        clips.iter().find(|(own, _)| own == name).map(|&(_, clip)| clip).ok_or_else(|| {
            let names: Vec<_> = clips.iter().map(|(name, _)| name).collect();
            Error::Invalid(format!("the sheet has no clip {name:?}; it has {names:?}"))
        })
    }

    #[inline]
    pub(crate) fn reel(&self, clip: Clip) -> Option<&Reel> {
        self.reels.get(clip.0 as usize)
    }
}

/// The error is the cause alone.
fn reel(textures: &[Texture], Animation { frames, repeat }: &Animation) -> Result<Reel, String> {
    if !(1..=MOST_FRAMES).contains(&frames.len()) {
        return Err(format!("it must have from 1 to {MOST_FRAMES} frames"));
    }
    let back = if *repeat == Repeat::PingPong { frames.len().saturating_sub(2) } else { 0 };
    let mut length = 0.0;
    let beats =
        frames.iter().chain(frames.iter().rev().skip(1).take(back)).map(|&(frame, seconds)| {
            let texture = *textures.get(frame as usize).ok_or_else(|| {
                format!(
                    "it names frame {frame}, and the sheet has {}, counted from 0",
                    textures.len()
                )
            })?;
            if !(1e-4..=1e6).contains(&seconds) {
                return Err(format!(
                    "a frame lasts {seconds} seconds, and must last from 0.0001 to 1e6"
                ));
            }
            length += seconds;
            Ok(Beat { frame, texture, ends: length })
        });
    Ok(Reel {
        beats: beats.collect::<Result<_, String>>()?,
        length,
        loops: *repeat != Repeat::Once,
    })
}
