//! Aseprite's own files, by `docs/ase-file-specs.md` in its repository.
//!
//! The crates for this format panic on damaged files or leave out tilemaps, and none sets limits.

mod blend;
mod bytes;
mod compose;
mod file;

use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tags::{Clips, Tag, settle_pivots};
use super::{Reading, Wanted};
use crate::assets::{Cut, FrameInfo, Image, SheetFile};
use crate::base::math::{Color, UVec2};
use compose::{Composer, Patch};
use file::File;

pub(super) fn is_one(bytes: &[u8], path: &Path) -> bool {
    let named = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    bytes.get(4..6) == Some(&file::MAGIC.to_le_bytes()) || named("ase") || named("aseprite")
}

pub(super) fn first_frame(bytes: &[u8], max_side: u32) -> Result<Image, String> {
    let file = File::read(bytes, max_side)?;
    let Patch { corner, image } = Composer::new(&file, 1)?.frame(0)?;
    Ok(Image::from_fn(file.size.x, file.size.y, |x, y| {
        image.pixel(x.wrapping_sub(corner.x), y.wrapping_sub(corner.y)).unwrap_or(Color::CLEAR)
    }))
}

/// Each frame is trimmed to its cels, and frames that look the same share one image.
pub(super) fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<SheetFile, String> {
    let mut file = File::read(bytes, reading.max_side)?;
    let mut composer = Composer::new(&file, file.frames.len())?;
    let (mut sheet, mut images) = (SheetFile::default(), Vec::new());
    let mut known = FxHashMap::default();
    for (number, frame) in file.frames.iter().enumerate() {
        let Patch { corner, image } = composer.frame(number)?;
        let cut = Cut { size: file.size, offset: corner, ..Cut::plain(UVec2::ZERO, image.size()) };
        let hash = FxBuildHasher.hash_one(bytemuck::cast_slice::<_, u8>(image.pixels()));
        let alike = known.get(&hash).copied().filter(|&other| images[other] == image);
        let index = alike.unwrap_or_else(|| {
            known.insert(hash, images.len());
            images.push(image);
            images.len() - 1
        });
        sheet.cuts.push((index, cut));
        let seconds = f32::from(frame.milliseconds.max(1)) / 1000.0;
        sheet.info.frames.push(FrameInfo { name: number.to_string(), seconds, pivot: None });
    }
    images.into_iter().for_each(|image| _ = reading.own_image(Wanted::Within(image.into())));

    file.tags.extend(file.tags.is_empty().then(Tag::all));
    let mut clips = Clips::default();
    file.tags.into_iter().try_for_each(|tag| clips.add_tag(&mut sheet.info, tag))?;
    sheet.info.slices = file.slices;
    settle_pivots(&mut sheet)?;
    Ok(sheet)
}
