//! The table of sprite sheets and their clips.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::clips::{ClipData, MAX_FRAMES};
use super::{Animation, Clip, Grid, PackedRect, SheetFile, SheetInfo, Texture, Textures};
use crate::base::collections::get_or_grow;
use crate::base::error::{Error, FileError, Result, find_named};
use crate::base::math::{Rect, UVec2, Vec2};

const CENTER_PIVOT: Vec2 = Vec2::splat(0.5);

/// A handle to a set of frames, and to its named clips and slices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sheet(u32);

super::storable_handle!(Sheet);

#[derive(Default)]
struct SheetData {
    /// `None` for one that came from a file.
    source: Option<(Texture, Grid)>,
    frames: Vec<Texture>,
    info: SheetInfo,
    /// Beside `info.clips`.
    clips: Vec<Clip>,
    /// Frames made larger to match the others in a clip, by frame, offset and size.
    padded: FxHashMap<(Texture, UVec2, UVec2), Texture>,
}

/// No handle is given out twice.
#[derive(Default)]
pub(crate) struct Sheets {
    sheets: Vec<SheetData>,
    clips: Vec<Option<ClipData>>,
}

impl Sheets {
    pub(crate) fn add_grid(
        &mut self,
        textures: &mut Textures,
        texture: Texture,
        grid: Grid,
    ) -> Result<Sheet> {
        let (size, source) = (textures.size(texture), Some((texture, grid)));
        let fault = match grid.count(size).element_product() as usize {
            _ if size == UVec2::ZERO => {
                "its texture was unloaded, or belongs to another game".into()
            }
            0 => format!("its {}x{} image holds none", size.x, size.y),
            1..=MAX_FRAMES => {
                let known = self.sheets.iter().position(|sheet| sheet.source == source);
                return Ok(Sheet(known.unwrap_or_else(|| {
                    self.sheets.push(SheetData { source, ..SheetData::default() });
                    textures.retain(texture);
                    self.refresh_grid(self.sheets.len() - 1, textures);
                    self.sheets.len() - 1
                }) as u32));
            }
            _ => format!("the limit is {MAX_FRAMES} frames"),
        };
        let UVec2 { x, y } = grid.cell;
        Err(Error::Invalid(format!("cannot cut a sheet into cells of {x}x{y}: {fault}")))
    }

    /// Cuts afresh the sheets of a texture that has changed.
    pub(crate) fn refresh_grids_of(&mut self, textures: &mut Textures, texture: Texture) {
        for index in 0..self.sheets.len() {
            if self.sheets[index].source.is_some_and(|(own, _)| own == texture) {
                self.refresh_grid(index, textures);
            }
        }
    }

    /// Frames that the image no longer holds stay, so that they come back with it.
    fn refresh_grid(&mut self, index: usize, textures: &mut Textures) {
        let SheetData { source: Some((texture, grid)), frames, .. } = &mut self.sheets[index]
        else {
            return;
        };
        let corners = grid.corners(grid.count(textures.size(*texture))).take(MAX_FRAMES);
        for (number, corner) in corners.enumerate() {
            let old = frames.get(number).copied();
            let frame =
                textures.subtexture(*texture, old, |whole| whole.subrect(corner, grid.cell));
            frames.extend(old.is_none().then_some(frame));
        }
    }

    /// Makes a sheet of a file whose frames fit its `images`. In the place of `old`, frames and clips
    /// keep their handles where they keep their names, and clips that the game added stay.
    pub(crate) fn insert(
        &mut self,
        textures: &mut Textures,
        old: Option<Sheet>,
        SheetFile { mut info, rects: cuts }: SheetFile,
        images: &[Texture],
    ) -> Sheet {
        let sheet = old.unwrap_or_else(|| {
            self.sheets.push(SheetData::default());
            Sheet(self.sheets.len() as u32 - 1)
        });
        let before = take(&mut self.sheets[sheet.0 as usize]);
        let mut old_frames =
            by_name(before.info.frames.iter().map(|frame| &frame.name), &before.frames);
        let frames = cuts.into_iter().zip(&info.frames).map(|((image, cut), frame)| {
            let old = old_frames.get_mut(&frame.name).and_then(Vec::pop);
            textures.subtexture(images[image], old, |_| cut)
        });
        let frames = frames.collect();
        old_frames.into_values().flatten().for_each(|lost| textures.remove_subtexture(lost));
        // A sprite may have stopped on any of these.
        let mut padded = before.padded;
        padded.retain(|&(frame, offset, size), &mut texture| match textures.region(frame) {
            Some(_) => {
                textures.subtexture(frame, Some(texture), |cut| cut.padded(offset, size)) == texture
            }
            None => {
                textures.remove_subtexture(texture);
                false
            }
        });

        let mut old_clips = by_name(before.info.clips.iter().map(|(name, _)| name), &before.clips);
        let mut take_old = |name: &String| old_clips.get_mut(name).and_then(Vec::pop);
        let mut handles: Vec<_> = info.clips.iter().map(|(name, _)| take_old(name)).collect();
        for clip in &before.info.clips {
            if let Some(handle) = take_old(&clip.0) {
                handles.push(Some(handle));
                info.clips.push(clip.clone());
            }
        }
        let (clips, mut entry) =
            (take(&mut info.clips), SheetData { frames, info, padded, ..SheetData::default() });
        for (clip, handle) in clips.into_iter().zip(handles) {
            let reel = entry.build_clip(textures, &clip.1).ok();
            entry.clips.push(self.set_clip_data(handle, reel));
            entry.info.clips.push(clip);
        }
        self.sheets[sheet.0 as usize] = entry;
        sheet
    }

    pub(crate) fn remove(&mut self, textures: &mut Textures, sheet: Sheet) {
        let Some(entry) = self.sheets.get_mut(sheet.0 as usize).map(take) else { return };
        let all = entry.frames.into_iter().chain(entry.padded.into_values());
        all.for_each(|texture| textures.remove_subtexture(texture));
        entry.source.into_iter().for_each(|(texture, _)| textures.release(texture));
        entry.clips.into_iter().for_each(|clip| self.clips[clip.0 as usize] = None);
    }

    pub(crate) fn frames(&self, sheet: Sheet) -> &[Texture] {
        self.get(sheet).map_or(&[], |sheet| &sheet.frames)
    }

    /// Each sheet that is loaded, with its clips in the order of its info.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Sheet, &[Clip])> {
        let all = self.sheets.iter().zip(0..).filter(|(entry, _)| !entry.frames.is_empty());
        all.map(|(entry, index)| (Sheet(index), &entry.clips[..]))
    }

    /// What a sheet that came from no file was cut from.
    pub(crate) fn grid_source(&self, sheet: Sheet) -> Option<(Texture, Grid)> {
        self.get(sheet).ok()?.source
    }

    pub(crate) fn info(&self, sheet: Sheet) -> Result<&SheetInfo> {
        Ok(&self.get(sheet)?.info)
    }

    pub(crate) fn add_clip(
        &mut self,
        textures: &mut Textures,
        sheet: Sheet,
        name: &str,
        animation: Animation,
    ) -> Result<Clip> {
        let known = self.info(sheet)?.clips.iter().position(|(own, _)| own == name);
        let entry = &mut self.sheets[sheet.0 as usize];
        let old = known.map(|place| entry.clips[place]);
        let reel = entry
            .build_clip(textures, &animation)
            .map_err(|why| Error::Invalid(format!("cannot add the clip {name:?}: {why}")))?;
        let clip = self.set_clip_data(old, Some(reel));
        let entry = &mut self.sheets[sheet.0 as usize];
        match known {
            Some(place) => entry.info.clips[place].1 = animation,
            None => {
                entry.info.clips.push((name.to_owned(), animation));
                entry.clips.push(clip);
            }
        }
        Ok(clip)
    }

    pub(crate) fn clip(&self, sheet: Sheet, name: &str) -> Result<Clip> {
        let entry = self.get(sheet)?;
        let all = entry.info.clips.iter().map(|(name, _)| name.as_str());
        Ok(entry.clips[find_named(all, name, "the sheet has no clip")?])
    }

    #[inline]
    pub(crate) fn clip_data(&self, clip: Clip) -> Option<&ClipData> {
        self.clips.get(clip.0 as usize)?.as_ref()
    }

    /// Those that clips have from their files.
    pub(crate) fn clip_pivots(&self) -> FxHashMap<Clip, Vec2> {
        self.clips
            .iter()
            .zip(0..)
            .filter_map(|(reel, index)| Some((Clip(index), reel.as_ref()?.pivot?)))
            .collect()
    }

    /// Gives the clip `old`, or a new one, a reel or none.
    pub(crate) fn set_clip_data(&mut self, old: Option<Clip>, reel: Option<ClipData>) -> Clip {
        let clip = old.unwrap_or(Clip(self.clips.len() as u32));
        *get_or_grow(&mut self.clips, clip.0 as usize, None) = reel;
        clip
    }

    fn get(&self, sheet: Sheet) -> Result<&SheetData> {
        self.sheets.get(sheet.0 as usize).filter(|entry| !entry.frames.is_empty()).ok_or_else(
            || Error::Invalid("the sheet was unloaded, or belongs to another game".into()),
        )
    }
}

impl SheetData {
    /// Frames that differ in size or pivot are padded until their pivots line up, so that playing
    /// changes nothing but the texture. The error is the cause alone.
    fn build_clip(
        &mut self,
        textures: &mut Textures,
        animation: &Animation,
    ) -> Result<ClipData, FileError> {
        let mut reel = ClipData::new(animation, |frame| {
            self.frames
                .get(frame as usize)
                .copied()
                .ok_or_else(|| {
                    let count = self.frames.len();
                    format!("it names frame {frame}, and the sheet has {count}, counted from 0")
                })
                .map_err(FileError::from)
        })?;
        let placing = |frame: u32| {
            let pivot = self.info.frames.get(frame as usize).and_then(|frame| frame.pivot);
            (pivot.unwrap_or(CENTER_PIVOT), textures.size(self.frames[frame as usize]).as_vec2())
        };
        let placings: Vec<_> = reel.frames.iter().map(|beat| placing(beat.frame)).collect();
        let mut pivot = placings[0].0;
        if placings.iter().any(|placing| *placing != placings[0]) {
            let area = |&(pivot, size): &(Vec2, Vec2)| {
                Rect { min: Vec2::ZERO, max: size }.translated(-(pivot * size).round())
            };
            let all = placings.iter().map(area).fold(Rect::EMPTY, |all, one| all.union(one));
            for (beat, placing) in reel.frames.iter_mut().zip(&placings) {
                let (offset, size) =
                    ((area(placing).min - all.min).as_uvec2(), all.size().as_uvec2());
                beat.texture =
                    *self.padded.entry((beat.texture, offset, size)).or_insert_with(|| {
                        textures.subtexture(beat.texture, None, |cut: PackedRect| {
                            cut.padded(offset, size)
                        })
                    });
            }
            pivot = -all.min / all.size();
        }
        reel.pivot = placings.iter().any(|&(own, _)| own != CENTER_PIVOT).then_some(pivot);
        Ok(reel)
    }
}

/// The handles that each name has, with the first at the end.
fn by_name<'a, T: Copy>(
    names: impl DoubleEndedIterator<Item = &'a String> + ExactSizeIterator,
    handles: &[T],
) -> FxHashMap<&'a String, Vec<T>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    names
        .zip(handles)
        .rev()
        .for_each(|(name, &handle)| found.entry(name).or_default().push(handle));
    found
}
