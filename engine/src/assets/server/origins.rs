//! Where each asset came from, so that a save can find it in another run.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Loader, Map};
use crate::assets::{
    Animation, Clip, Font, Grid, HandleKind, ImageFile, Material, PackedRect, Sheet, Sound,
    Texture, UntypedHandle,
};
use crate::base::error::{Error, FileError, Result, find_named};
use crate::base::math::Color;

/// A file's path with forward slashes, which every system takes.
type PortablePath = String;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AssetPath {
    Unloaded,
    Named(String),
    White,
    Image {
        file: PortablePath,
        key: Option<Color>,
    },
    /// An image that a sheet's or a map's file holds itself.
    ImageIn {
        file: PortablePath,
        index: usize,
    },
    /// The name counts, since a packer moves frames about. Those of a grid have none.
    Frame {
        sheet: Box<AssetPath>,
        index: usize,
        name: Option<String>,
    },
    Part {
        image: Box<AssetPath>,
        cut: PackedRect,
    },
    Sheet(PortablePath),
    Grid {
        texture: Box<AssetPath>,
        grid: Grid,
    },
    /// The animation is used if the sheet has no such clip, as when the game has yet to add it.
    Clip {
        sheet: Box<AssetPath>,
        name: String,
        animation: Animation,
    },
    /// That of a map's animated tile object.
    ClipIn {
        file: PortablePath,
        index: usize,
    },
    Sound {
        file: PortablePath,
        streamed: bool,
    },
    DefaultFont,
    BoldFont,
    Font(PortablePath),
    Material(PortablePath),
    Map {
        file: PortablePath,
        world: String,
        name: String,
    },
}

/// What is quicker to find from the other end.
#[derive(Default)]
struct PathIndex {
    origins: FxHashMap<UntypedHandle, AssetPath>,
    /// Frames and clips, by their sheets and their places there.
    in_sheets: FxHashMap<UntypedHandle, (Sheet, usize)>,
}

/// From handles to origins. Errors are causes alone.
impl Loader<'_> {
    pub(crate) fn asset_paths(
        &mut self,
        handles: &[UntypedHandle],
    ) -> Result<Vec<AssetPath>, FileError> {
        let index = if handles.is_empty() { PathIndex::default() } else { self.index() };
        handles.iter().map(|&handle| self.origin(handle, &index)).collect()
    }

    fn index(&self) -> PathIndex {
        let PathIndex { mut origins, mut in_sheets } = PathIndex::default();
        for (path, shelved) in &self.server.documents {
            let file = || portable_path(path);
            let images = shelved.images.iter().enumerate();
            origins.extend(
                images.map(|(index, &image)| {
                    (image.into(), AssetPath::ImageIn { file: file(), index })
                }),
            );
            let clips = shelved.clips.iter().enumerate();
            origins
                .extend(clips.map(|(index, &clip)| {
                    (clip.into(), AssetPath::ClipIn { file: file(), index })
                }));
            origins.extend(shelved.sheet.map(|sheet| (sheet.into(), AssetPath::Sheet(file()))));
            origins.extend(shelved.maps.iter().filter_map(|&map| {
                let info = &self.server.map_prefab(map)?.info;
                Some((
                    map.into(),
                    AssetPath::Map {
                        file: file(),
                        world: info.world.clone(),
                        name: info.name.clone(),
                    },
                ))
            }));
        }
        origins.extend(self.server.images.loaded.keys().filter_map(|image| {
            Some((
                self.loaded_image(image)?.into(),
                AssetPath::Image { file: portable_path(&image.path), key: image.color_key },
            ))
        }));
        origins.extend(
            self.server
                .named
                .iter()
                .map(|(name, &handle)| (handle, AssetPath::Named(name.clone()))),
        );
        origins.insert(Texture::WHITE.into(), AssetPath::White);
        origins.extend([
            (Font::DEFAULT.into(), AssetPath::DefaultFont),
            (Font::BOLD.into(), AssetPath::BoldFont),
        ]);
        for (sheet, clips) in self.render.sheets.iter() {
            let frames = self.render.sheets.frames(sheet).iter().enumerate();
            in_sheets.extend(frames.map(|(place, &frame)| (frame.into(), (sheet, place))));
            in_sheets.extend(
                clips.iter().enumerate().map(|(place, &clip)| (clip.into(), (sheet, place))),
            );
        }
        PathIndex { origins, in_sheets }
    }

    fn origin(&mut self, handle: UntypedHandle, index: &PathIndex) -> Result<AssetPath, FileError> {
        let unnamed =
            |noun| format!("a {noun} that was made in code has no file; name it with name_asset");
        if let Some(origin) = index.origins.get(&handle) {
            Ok(origin.clone())
        } else if let Some(&(own, place)) = index.in_sheets.get(&handle) {
            let sheet = self.origin(own.into(), index)?.into();
            let info = self.render.sheets.info(own).map_err(Error::into_cause)?;
            Ok(if handle.0 == HandleKind::Clip {
                let (name, animation) = info.clips[place].clone();
                AssetPath::Clip { sheet, name, animation }
            } else {
                AssetPath::Frame {
                    sheet,
                    index: place,
                    name: info.frames.get(place).map(|frame| frame.name.clone()),
                }
            })
        } else if let Some((image, cut)) =
            Texture::of(handle).and_then(|own| self.render.textures.source(own))
        {
            match handle == image.into() {
                true => Err(unnamed("texture").into()),
                false => {
                    Ok(AssetPath::Part { image: self.origin(image.into(), index)?.into(), cut })
                }
            }
        } else if let Some((texture, grid)) =
            Sheet::of(handle).and_then(|own| self.render.sheets.grid_source(own))
        {
            Ok(AssetPath::Grid { texture: self.origin(texture.into(), index)?.into(), grid })
        } else if let Some(sound) = Sound::of(handle).and_then(|own| self.sounds.get(own)) {
            Ok(AssetPath::Sound { file: portable_path(&sound.path), streamed: sound.streamed })
        } else if let Some(place) =
            Material::of(handle).and_then(|own| self.render.materials.index_of(own))
        {
            Ok(AssetPath::Material(portable_path(&self.render.materials.paths[place])))
        } else if let Some(font) = Font::of(handle) {
            let path = self.render.typesetter.get().fonts.path(font);
            path.map(|path| AssetPath::Font(portable_path(path)))
                .ok_or_else(|| unnamed("font"))
                .map_err(FileError::from)
        } else {
            Ok(AssetPath::Unloaded)
        }
    }
}

/// From origins to handles.
impl Loader<'_> {
    /// Loads what is not loaded yet.
    pub(crate) fn resolve(&mut self, origin: &AssetPath) -> Result<Option<UntypedHandle>> {
        let lack =
            |file: &PortablePath, what: &str| Error::load(file, format!("it no longer has {what}"));
        Ok(Some(match origin {
            AssetPath::Unloaded => return Ok(None),
            AssetPath::Named(name) => *self.server.named.get(name).ok_or_else(|| {
                Error::Invalid(format!("no asset has been named {name:?} with name_asset"))
            })?,
            AssetPath::White => Texture::WHITE.into(),
            AssetPath::Image { file, key } => {
                let image = ImageFile { path: PathBuf::from(file), color_key: *key };
                match self.loaded_image(&image) {
                    Some(texture) => texture.into(),
                    None => self.ask_for_image(&image)?.into(),
                }
            }
            AssetPath::ImageIn { file, index } => (*self
                .document(file.as_ref())?
                .images
                .get(*index)
                .ok_or_else(|| lack(file, "an image"))?)
            .into(),
            AssetPath::Frame { sheet, index, name } => {
                let sheet = self.resolve_as(sheet, Sheet::of)?;
                self.frame(sheet, *index, name.as_deref())?.into()
            }
            AssetPath::Part { image, cut } => {
                let image = self.resolve_as(image, Texture::of)?;
                self.part(image, *cut).ok_or_else(misfit)?.into()
            }
            AssetPath::Sheet(file) => self.load_sheet(file.as_ref())?.into(),
            AssetPath::Grid { texture, grid } => {
                let texture = self.resolve_as(texture, Texture::of)?;
                self.render.sheets.add_grid(&mut self.render.textures, texture, *grid)?.into()
            }
            AssetPath::Clip { sheet, name, animation } => {
                let (sheet, art) = (self.resolve_as(sheet, Sheet::of)?, &mut *self.render);
                let known = art.sheets.clip(sheet, name);
                known
                    .or_else(|_| {
                        art.sheets.add_clip(&mut art.textures, sheet, name, animation.clone())
                    })?
                    .into()
            }
            AssetPath::ClipIn { file, index } => {
                let clip: Option<&Clip> = self.document(file.as_ref())?.clips.get(*index);
                (*clip.ok_or_else(|| lack(file, "an animated tile"))?).into()
            }
            AssetPath::Sound { file, streamed } => {
                self.load_sound(file.as_ref(), *streamed)?.into()
            }
            AssetPath::DefaultFont => Font::DEFAULT.into(),
            AssetPath::BoldFont => Font::BOLD.into(),
            AssetPath::Font(file) => self.load_font(file.as_ref())?.into(),
            AssetPath::Material(file) => self.load_material(file.as_ref())?.into(),
            AssetPath::Map { file, world, name } => {
                let maps = self.load_maps(file.as_ref())?;
                let is_it = |map: &Map| {
                    self.server
                        .map_prefab(*map)
                        .is_some_and(|own| (&own.info.world, &own.info.name) == (world, name))
                };
                maps.into_iter()
                    .find(is_it)
                    .ok_or_else(|| lack(file, &format!("the level {name:?}")))?
                    .into()
            }
        }))
    }

    fn resolve_as<T>(
        &mut self,
        origin: &AssetPath,
        kind: fn(UntypedHandle) -> Option<T>,
    ) -> Result<T> {
        self.resolve(origin)?.and_then(kind).ok_or_else(misfit)
    }

    fn frame(&self, sheet: Sheet, index: usize, name: Option<&str>) -> Result<Texture> {
        let named = &self.render.sheets.info(sheet)?.frames;
        let index =
            match name.filter(|&name| named.get(index).is_none_or(|frame| frame.name != name)) {
                Some(name) => find_named(
                    named.iter().map(|frame| frame.name.as_str()),
                    name,
                    "a sheet has no frame",
                )?,
                None => index,
            };
        let frame = self.render.sheets.frames(sheet).get(index).copied();
        frame.ok_or_else(|| Error::Invalid(format!("a sheet has no frame {index}")))
    }

    fn part(&mut self, image: Texture, cut: PackedRect) -> Option<Texture> {
        let textures = &mut self.render.textures;
        textures.source(image).filter(|_| cut.is_valid())?;
        Some(
            *self
                .server
                .parts
                .entry((image, cut))
                .or_insert_with(|| textures.subtexture(image, None, |_| cut)),
        )
    }
}

fn misfit() -> Error {
    Error::Invalid("one of its assets is made of another that is gone, or of another kind".into())
}

fn portable_path(path: &Path) -> PortablePath {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
