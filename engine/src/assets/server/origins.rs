//! Where each asset came from, so that a save can find it in another run.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Loader, Map};
use crate::assets::{
    Animation, Clip, Cut, Font, Grid, Handle, HandleKind, ImageFile, Material, Sheet, Sound,
    Texture,
};
use crate::base::error::{Error, Result, find_named};
use crate::base::math::Color;

/// A file's path with forward slashes, which every system takes.
type File = String;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    Unloaded,
    Named(String),
    White,
    Image {
        file: File,
        key: Option<Color>,
    },
    /// An image that a sheet's or a map's file holds itself.
    ImageIn {
        file: File,
        index: usize,
    },
    /// The name counts, since a packer moves frames about. Those of a grid have none.
    Frame {
        sheet: Box<Origin>,
        index: usize,
        name: Option<String>,
    },
    Part {
        image: Box<Origin>,
        cut: Cut,
    },
    Sheet(File),
    Grid {
        texture: Box<Origin>,
        grid: Grid,
    },
    /// The animation is used if the sheet has no such clip, as when the game has yet to add it.
    Clip {
        sheet: Box<Origin>,
        name: String,
        animation: Animation,
    },
    /// That of a map's animated tile object.
    ClipIn {
        file: File,
        index: usize,
    },
    Sound {
        file: File,
        streamed: bool,
    },
    DefaultFont,
    BoldFont,
    Font(File),
    Material(File),
    Map {
        file: File,
        world: String,
        name: String,
    },
}

/// What is quicker to find from the other end.
#[derive(Default)]
struct Index {
    origins: FxHashMap<Handle, Origin>,
    /// Frames and clips, by their sheets and their places there.
    in_sheets: FxHashMap<Handle, (Sheet, usize)>,
}

/// From handles to origins. Errors are causes alone.
impl Loader<'_> {
    pub(crate) fn origins(&mut self, handles: &[Handle]) -> Result<Vec<Origin>, String> {
        let index = if handles.is_empty() { Index::default() } else { self.index() };
        handles.iter().map(|&handle| self.origin(handle, &index)).collect()
    }

    fn index(&self) -> Index {
        let Index { mut origins, mut in_sheets } = Index::default();
        for (path, shelved) in &self.library.documents {
            let file = || file_of(path);
            let images = shelved.images.iter().enumerate();
            origins
                .extend(images.map(|(index, &image)| {
                    (image.into(), Origin::ImageIn { file: file(), index })
                }));
            let clips = shelved.clips.iter().enumerate();
            origins.extend(
                clips.map(|(index, &clip)| (clip.into(), Origin::ClipIn { file: file(), index })),
            );
            origins.extend(shelved.sheet.map(|sheet| (sheet.into(), Origin::Sheet(file()))));
            origins.extend(shelved.maps.iter().filter_map(|&map| {
                let info = &self.library.blueprint(map)?.info;
                Some((
                    map.into(),
                    Origin::Map {
                        file: file(),
                        world: info.world.clone(),
                        name: info.name.clone(),
                    },
                ))
            }));
        }
        origins.extend(self.library.images.loaded.keys().filter_map(|image| {
            Some((
                self.loaded_image(image)?.into(),
                Origin::Image { file: file_of(&image.path), key: image.key },
            ))
        }));
        origins.extend(
            self.library.named.iter().map(|(name, &handle)| (handle, Origin::Named(name.clone()))),
        );
        origins.insert(Texture::WHITE.into(), Origin::White);
        origins.extend([
            (Font::DEFAULT.into(), Origin::DefaultFont),
            (Font::BOLD.into(), Origin::BoldFont),
        ]);
        for (sheet, clips) in self.art.sheets.all() {
            let frames = self.art.sheets.frames(sheet).iter().enumerate();
            in_sheets.extend(frames.map(|(place, &frame)| (frame.into(), (sheet, place))));
            in_sheets.extend(
                clips.iter().enumerate().map(|(place, &clip)| (clip.into(), (sheet, place))),
            );
        }
        Index { origins, in_sheets }
    }

    fn origin(&mut self, handle: Handle, index: &Index) -> Result<Origin, String> {
        let unnamed =
            |noun| format!("a {noun} that was made in code has no file; name it with name_asset");
        if let Some(origin) = index.origins.get(&handle) {
            Ok(origin.clone())
        } else if let Some(&(own, place)) = index.in_sheets.get(&handle) {
            let sheet = self.origin(own.into(), index)?.into();
            let info = self.art.sheets.info(own).map_err(Error::into_cause)?;
            Ok(if handle.0 == HandleKind::Clip {
                let (name, animation) = info.clips[place].clone();
                Origin::Clip { sheet, name, animation }
            } else {
                Origin::Frame {
                    sheet,
                    index: place,
                    name: info.frames.get(place).map(|frame| frame.name.clone()),
                }
            })
        } else if let Some((image, cut)) =
            Texture::of(handle).and_then(|own| self.art.textures.source(own))
        {
            match handle == image.into() {
                true => Err(unnamed("texture")),
                false => Ok(Origin::Part { image: self.origin(image.into(), index)?.into(), cut }),
            }
        } else if let Some((texture, grid)) =
            Sheet::of(handle).and_then(|own| self.art.sheets.source(own))
        {
            Ok(Origin::Grid { texture: self.origin(texture.into(), index)?.into(), grid })
        } else if let Some(sound) = Sound::of(handle).and_then(|own| self.sounds.get(own)) {
            Ok(Origin::Sound { file: file_of(&sound.path), streamed: sound.streamed })
        } else if let Some(place) =
            Material::of(handle).and_then(|own| self.art.materials.place(own))
        {
            Ok(Origin::Material(file_of(&self.art.materials.paths[place])))
        } else if let Some(font) = Font::of(handle) {
            let path = self.art.typesetter.get().fonts.path(font);
            path.map(|path| Origin::Font(file_of(path))).ok_or_else(|| unnamed("font"))
        } else {
            Ok(Origin::Unloaded)
        }
    }
}

/// From origins to handles.
impl Loader<'_> {
    /// Loads what is not loaded yet.
    pub(crate) fn resolve(&mut self, origin: &Origin) -> Result<Option<Handle>> {
        let lack = |file: &File, what: &str| Error::load(file, format!("it no longer has {what}"));
        Ok(Some(match origin {
            Origin::Unloaded => return Ok(None),
            Origin::Named(name) => *self.library.named.get(name).ok_or_else(|| {
                Error::Invalid(format!("no asset has been named {name:?} with name_asset"))
            })?,
            Origin::White => Texture::WHITE.into(),
            Origin::Image { file, key } => {
                let image = ImageFile { path: PathBuf::from(file), key: *key };
                match self.loaded_image(&image) {
                    Some(texture) => texture.into(),
                    None => self.ask_for_image(&image)?.into(),
                }
            }
            Origin::ImageIn { file, index } => (*self
                .document(file.as_ref())?
                .images
                .get(*index)
                .ok_or_else(|| lack(file, "an image"))?)
            .into(),
            Origin::Frame { sheet, index, name } => {
                let sheet = self.resolve_as(sheet, Sheet::of)?;
                self.frame(sheet, *index, name.as_deref())?.into()
            }
            Origin::Part { image, cut } => {
                let image = self.resolve_as(image, Texture::of)?;
                self.part(image, *cut).ok_or_else(misfit)?.into()
            }
            Origin::Sheet(file) => self.sheet(file.as_ref())?.into(),
            Origin::Grid { texture, grid } => {
                let texture = self.resolve_as(texture, Texture::of)?;
                self.art.sheets.cut(&mut self.art.textures, texture, *grid)?.into()
            }
            Origin::Clip { sheet, name, animation } => {
                let (sheet, art) = (self.resolve_as(sheet, Sheet::of)?, &mut *self.art);
                let known = art.sheets.clip(sheet, name);
                known
                    .or_else(|_| {
                        art.sheets.add_clip(&mut art.textures, sheet, name, animation.clone())
                    })?
                    .into()
            }
            Origin::ClipIn { file, index } => {
                let clip: Option<&Clip> = self.document(file.as_ref())?.clips.get(*index);
                (*clip.ok_or_else(|| lack(file, "an animated tile"))?).into()
            }
            Origin::Sound { file, streamed } => self.sound(file.as_ref(), *streamed)?.into(),
            Origin::DefaultFont => Font::DEFAULT.into(),
            Origin::BoldFont => Font::BOLD.into(),
            Origin::Font(file) => self.font(file.as_ref())?.into(),
            Origin::Material(file) => self.material(file.as_ref())?.into(),
            Origin::Map { file, world, name } => {
                let maps = self.maps(file.as_ref())?;
                let is_it = |map: &Map| {
                    self.library
                        .blueprint(*map)
                        .is_some_and(|own| (&own.info.world, &own.info.name) == (world, name))
                };
                maps.into_iter()
                    .find(is_it)
                    .ok_or_else(|| lack(file, &format!("the level {name:?}")))?
                    .into()
            }
        }))
    }

    fn resolve_as<T>(&mut self, origin: &Origin, kind: fn(Handle) -> Option<T>) -> Result<T> {
        self.resolve(origin)?.and_then(kind).ok_or_else(misfit)
    }

    fn frame(&self, sheet: Sheet, index: usize, name: Option<&str>) -> Result<Texture> {
        let named = &self.art.sheets.info(sheet)?.frames;
        let index =
            match name.filter(|&name| named.get(index).is_none_or(|frame| frame.name != name)) {
                Some(name) => find_named(
                    named.iter().map(|frame| frame.name.as_str()),
                    name,
                    "a sheet has no frame",
                )?,
                None => index,
            };
        let frame = self.art.sheets.frames(sheet).get(index).copied();
        frame.ok_or_else(|| Error::Invalid(format!("a sheet has no frame {index}")))
    }

    fn part(&mut self, image: Texture, cut: Cut) -> Option<Texture> {
        let textures = &mut self.art.textures;
        textures.source(image).filter(|_| cut.is_sound())?;
        Some(
            *self
                .library
                .parts
                .entry((image, cut))
                .or_insert_with(|| textures.share(image, None, |_| cut)),
        )
    }
}

fn misfit() -> Error {
    Error::Invalid("one of its assets is made of another that is gone, or of another kind".into())
}

fn file_of(path: &Path) -> File {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
