//! Sprite sheets: those of a [document](super::document), and those cut from a texture by a grid.

mod sprites;

use std::path::Path;

use super::AssetPath;
use super::document::LoadedDocument;
use crate::assets::server::{Assets, PathIndex};
use crate::assets::{Animation, Clip, Grid, Sheet, SheetFile, Texture, UntypedHandle};
use crate::base::error::{Error, FileError, Result, find_named};

impl Assets {
    pub(crate) fn load_sheet(&mut self, path: &Path) -> Result<Sheet> {
        let sheet = self.load_document(path)?.sheet;
        sheet.ok_or_else(|| FileError::mismatch("it is a map; use load_map").into_load_error(path))
    }

    pub(crate) fn add_sheet(&mut self, texture: Texture, grid: Grid) -> Result<Sheet> {
        self.render.sheets.add_grid(&mut self.render.textures, texture, grid)
    }

    pub(crate) fn add_clip(
        &mut self,
        sheet: Sheet,
        name: &str,
        animation: Animation,
    ) -> Result<Clip> {
        self.render.sheets.add_clip(&mut self.render.textures, sheet, name, animation)
    }
}

/// Adds a file's sheet to `document`, under the handle `old` if there is one.
pub(super) fn insert(
    assets: &mut Assets,
    file: SheetFile,
    old: Option<Sheet>,
    document: &mut LoadedDocument,
) -> Result<(), FileError> {
    let render = &mut assets.render;
    for ((image, rect), frame) in file.rects.iter().zip(&file.info.frames) {
        let size = render.textures.size(document.images[*image]);
        if !rect.fits(size) {
            return Err(FileError::damaged(format!(
                "its frame {:?} lies outside its {}x{} image",
                frame.name, size.x, size.y
            )));
        }
    }
    document.sheet = Some(render.sheets.insert(&mut render.textures, old, file, &document.images));
    Ok(())
}

/// Records the sheet of every frame and clip, for [`derived_path`].
pub(super) fn index_members(assets: &Assets, paths: &mut PathIndex) {
    for (sheet, clips) in assets.render.sheets.iter() {
        for (index, &frame) in assets.render.sheets.frames(sheet).iter().enumerate() {
            paths.sheet_members.insert(frame.into(), (sheet, index));
        }
        for (index, &clip) in clips.iter().enumerate() {
            paths.sheet_members.insert(clip.into(), (sheet, index));
        }
    }
}

/// The path of a frame, a clip, or a sheet that was cut from a texture.
pub(super) fn derived_path(
    assets: &Assets,
    handle: UntypedHandle,
    paths: &PathIndex,
) -> Result<Option<AssetPath>, FileError> {
    let sheets = &assets.render.sheets;
    if let Some(&(owner, index)) = paths.sheet_members.get(&handle) {
        let sheet = assets.asset_path(owner.into(), paths)?.into();
        let info = sheets.info(owner)?;
        Ok(Some(if Clip::try_from(handle).is_ok() {
            let (name, animation) = info.clips[index].clone();
            AssetPath::Clip { sheet, name, animation }
        } else {
            let name = info.frames.get(index).map(|frame| frame.name.clone());
            AssetPath::Frame { sheet, index, name }
        }))
    } else if let Ok(sheet) = Sheet::try_from(handle)
        && let Some((texture, grid)) = sheets.grid_source(sheet)
    {
        let texture = assets.asset_path(texture.into(), paths)?.into();
        Ok(Some(AssetPath::Grid { texture, grid }))
    } else {
        Ok(None)
    }
}

/// Resolves the path of a sheet, a frame or a clip.
pub(super) fn resolve(assets: &mut Assets, path: &AssetPath) -> Result<Option<UntypedHandle>> {
    Ok(Some(match path {
        AssetPath::Sheet(file) => assets.load_sheet(file.as_ref())?.into(),
        AssetPath::Grid { texture, grid } => {
            let texture = assets.resolve_as(texture)?;
            assets.add_sheet(texture, *grid)?.into()
        }
        AssetPath::Frame { sheet, index, name } => {
            let sheet = assets.resolve_as(sheet)?;
            find_frame(assets, sheet, *index, name.as_deref())?.into()
        }
        AssetPath::Clip { sheet, name, animation } => {
            let sheet = assets.resolve_as(sheet)?;
            let existing = assets.render.sheets.clip(sheet, name);
            existing.or_else(|_| assets.add_clip(sheet, name, animation.clone()))?.into()
        }
        _ => return Ok(None),
    }))
}

/// The frame at `index`, unless that one no longer has the saved `name`. Then it is the first that has.
fn find_frame(assets: &Assets, sheet: Sheet, index: usize, name: Option<&str>) -> Result<Texture> {
    let frames = &assets.render.sheets.info(sheet)?.frames;
    let index = match name {
        Some(name) if frames.get(index).is_none_or(|frame| frame.name != name) => {
            let names = frames.iter().map(|frame| frame.name.as_str());
            find_named(names, name, "a sheet has no frame")?
        }
        _ => index,
    };
    let frame = assets.render.sheets.frames(sheet).get(index).copied();
    frame.ok_or_else(|| Error::Invalid(format!("a sheet has no frame {index}")))
}
