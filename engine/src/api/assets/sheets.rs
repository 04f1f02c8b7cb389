//! Sheets: their frames, clips and slices.

use std::path::Path;

use crate::api::GameManager;
use crate::assets::{Animation, Clip, Grid, Sheet, SheetInfo, SliceKey, Texture};
use crate::base::error::{Error, Result, find_named};
use crate::base::math::{Rect, Vec2};
use crate::draw::{Frame, NineSlice, Sprite};

/// Sheets.
impl GameManager {
    /// Loads an Aseprite file, or the JSON of Aseprite or TexturePacker with its images and related
    /// packs. Tags and animations become clips; an Aseprite file with no tags has the one clip `all`.
    /// The same path loads once.
    ///
    /// # Errors
    ///
    /// If it or a file that it names is missing or damaged, or passes a limit.
    pub fn load_sheet(&mut self, path: impl AsRef<Path>) -> Result<Sheet> {
        self.assets.loader().load_sheet(path.as_ref())
    }

    /// Cuts a texture into frames. The same texture and grid give the same sheet.
    ///
    /// # Errors
    ///
    /// If the texture holds no whole cell, or more than 65,536.
    pub fn add_sheet(&mut self, texture: Texture, grid: Grid) -> Result<Sheet> {
        self.assets.render.sheets.add_grid(&mut self.assets.render.textures, texture, grid)
    }

    /// Loads an image and cuts it, as [`Self::load_texture`] and [`Self::add_sheet`] do.
    ///
    /// # Errors
    ///
    /// As for those.
    pub fn load_grid(&mut self, path: impl AsRef<Path>, grid: Grid) -> Result<Sheet> {
        let texture = self.load_texture(path)?;
        self.add_sheet(texture, grid)
    }

    /// A sheet's frames, each as a texture of its own, upright and at its untrimmed size.
    pub fn frames(&self, sheet: Sheet) -> &[Texture] {
        self.assets.render.sheets.frames(sheet)
    }

    /// A sheet's names, times, clips and slices.
    pub fn sheet_info(&self, sheet: Sheet) -> Option<&SheetInfo> {
        self.assets.render.sheets.info(sheet).ok()
    }

    /// The sprite of a sheet's frame, by its name, with its pivot.
    ///
    /// # Errors
    ///
    /// If there is none. The message lists the names that there are.
    pub fn frame(&self, sheet: Sheet, name: &str) -> Result<Sprite> {
        let frames = &self.assets.render.sheets.info(sheet)?.frames;
        let found = find_named(
            frames.iter().map(|frame| frame.name.as_str()),
            name,
            "the sheet has no frame",
        )?;
        Ok(frames[found]
            .pivot
            .into_iter()
            .fold(Sprite::new(self.frames(sheet)[found]), Sprite::pivot))
    }

    /// The sprite of a slice, with its pivot, from the first frame that has it.
    ///
    /// # Errors
    ///
    /// If there is none, or it lies outside the frame.
    pub fn slice(&self, sheet: Sheet, name: &str) -> Result<Sprite> {
        self.first_slice_key(sheet, name).map(|(sprite, _)| sprite)
    }

    /// The same for a slice that has a centre, or a packed frame that has borders.
    ///
    /// # Errors
    ///
    /// As for [`Self::slice`], or if it has no centre.
    pub fn nine_slice(&self, sheet: Sheet, name: &str) -> Result<NineSlice> {
        let (sprite, SliceKey { area, center, .. }) = self.first_slice_key(sheet, name)?;
        let center = center.ok_or_else(|| {
            Error::Invalid(format!("the slice {name:?} has no centre, so it is not a nine-slice"))
        })?;
        let (near, far) = ((center.min - area.min).as_uvec2(), (area.max - center.max).as_uvec2());
        Ok(NineSlice::new(sprite, 0).borders(near.x, near.y, far.x, far.y))
    }

    /// Gives a sheet a clip. One that it has by that name changes, and keeps its handle.
    ///
    /// # Errors
    ///
    /// If it has no frames, a frame that the sheet lacks, or one that takes no time.
    pub fn add_clip(&mut self, sheet: Sheet, name: &str, animation: Animation) -> Result<Clip> {
        self.assets.render.sheets.add_clip(&mut self.assets.render.textures, sheet, name, animation)
    }

    /// A sheet's clip, by its name.
    ///
    /// # Errors
    ///
    /// If there is none. The message lists the names that there are.
    pub fn clip(&self, sheet: Sheet, name: &str) -> Result<Clip> {
        self.assets.render.sheets.clip(sheet, name)
    }

    /// The key's area is cut to its frame.
    fn first_slice_key(&self, sheet: Sheet, name: &str) -> Result<(Sprite, SliceKey)> {
        let slices = &self.assets.render.sheets.info(sheet)?.slices;
        let slice = &slices[find_named(
            slices.iter().map(|slice| slice.name.as_str()),
            name,
            "the sheet has no slice",
        )?];
        let shown = slice.keys.iter().find_map(|key| {
            let texture = *self.frames(sheet).get(key.frame as usize)?;
            let area = Rect {
                min: key.area.min.max(Vec2::ZERO),
                max: key.area.max.min(self.texture_size(texture)?),
            };
            let (corner, size) = (area.min.as_uvec2(), area.size().as_uvec2());
            let sprite = Sprite::new(texture).frame(Frame::new(corner.x, corner.y, size.x, size.y));
            let sprite =
                key.pivot.map_or(sprite, |pivot| sprite.pivot((pivot - area.min) / area.size()));
            (size.min_element() > 0).then_some((sprite, SliceKey { area, ..*key }))
        });
        shown.ok_or_else(|| Error::Invalid(format!("the slice {name:?} has no pixel of any frame")))
    }
}
