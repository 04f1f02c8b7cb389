//! Loading and unloading, one file at a time.

use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::blueprint::PrefabBuilder;
use super::{Asset, AssetServer, LoadedDocument, Map};
use crate::assets::{
    Font, ImageFile, ImportedContent, ImportedFile, MapFile, Material, Sheet, SheetFile, Sound,
    SoundData, Sounds, Texture,
};
use crate::base::collections::get_or_grow;
use crate::base::error::{Error, FileError, Result};
use crate::base::jobs::Job;
use crate::platform::normalize_path;
use crate::render::RenderAssets;

/// What a file is taken for, by the end of its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileKind {
    Image,
    Document,
    Sound,
    Font,
    Material,
}

impl FileKind {
    pub(super) fn of(path: &Path) -> Self {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match ending.as_str() {
            "ase" | "aseprite" | "json" | "ldtk" | "ldtkl" | "xml" => Self::Document,
            "tmx" | "tmj" | "tsx" | "tsj" | "tx" | "tj" => Self::Document,
            "wav" | "ogg" | "oga" | "mp3" => Self::Sound,
            "ttf" | "otf" | "ttc" | "fnt" => Self::Font,
            "wgsl" => Self::Material,
            _ => Self::Image,
        }
    }
}

/// The library, and the tables that it fills.
pub(crate) struct Loader<'a> {
    pub(crate) server: &'a mut AssetServer,
    pub(crate) render: &'a mut RenderAssets,
    pub(crate) sounds: &'a mut Sounds,
}

impl Loader<'_> {
    pub(crate) fn load(&mut self, path: &Path) -> Result<Asset> {
        match FileKind::of(path) {
            FileKind::Image => self.load_texture(path).map(Asset::from),
            FileKind::Sound => self.load_sound(path, false).map(Asset::from),
            FileKind::Font => self.load_font(path).map(Asset::from),
            FileKind::Material => self.load_material(path).map(Asset::from),
            FileKind::Document => {
                let shelved = self.document(path)?;
                Ok(shelved.sheet.map_or_else(|| shelved.maps[0].into(), Asset::from))
            }
        }
    }

    pub(crate) fn load_texture(&mut self, path: &Path) -> Result<Texture> {
        self.ask_for_image(&ImageFile { path: normalize_path(path), color_key: None })
    }

    /// It stays until the game unloads it.
    pub(super) fn ask_for_image(&mut self, file: &ImageFile) -> Result<Texture> {
        let texture = self.retain_image(file)?;
        self.render.textures.set_pinned(texture, true);
        self.render.textures.release(texture);
        Ok(texture)
    }

    pub(crate) fn load_sheet(&mut self, path: &Path) -> Result<Sheet> {
        self.document(path)?.sheet.ok_or_else(|| Error::load(path, "it is a map; use load_map"))
    }

    /// There is at least one.
    pub(crate) fn load_maps(&mut self, path: &Path) -> Result<Vec<Map>> {
        let maps = Some(self.document(path)?.maps.clone()).filter(|maps| !maps.is_empty());
        maps.ok_or_else(|| Error::load(path, "it is a sprite sheet; use load_sheet"))
    }

    pub(crate) fn load_sound(&mut self, path: &Path, streamed: bool) -> Result<Sound> {
        let path = normalize_path(path);
        if let Some(sound) = self.sounds.find(&path, streamed) {
            return Ok(sound);
        }
        let recording = match (!streamed).then(|| self.server.recording.remove(&path)).flatten() {
            Some(task) => task.wait(),
            None => SoundData::read(&self.server.source, path.clone(), streamed),
        };
        Ok(self.sounds.add(recording.map_err(|cause| Error::load(path, cause))?))
    }

    pub(crate) fn load_font(&mut self, path: &Path) -> Result<Font> {
        // A bitmap font's pages are loaded while the typesetter is in hand.
        let (mut lazy, source) =
            (take(&mut self.render.typesetter), Arc::clone(&self.server.source));
        let typesetter = lazy.get();
        let known = typesetter.fonts.faces.len();
        let font = typesetter.fonts.load(&source, &normalize_path(path), |path| {
            let texture = self.retain_image(&ImageFile { path, color_key: None })?;
            Ok((texture, self.render.textures.size(texture)))
        });
        if typesetter.fonts.faces.len() > known {
            typesetter.clear_cache();
        }
        self.render.typesetter = lazy;
        font
    }

    pub(crate) fn load_material(&mut self, path: &Path) -> Result<Material> {
        let material = self.render.materials.load(&self.server.source, &normalize_path(path))?;
        if self.server.shaders.len() < self.render.materials.paths.len() {
            self.server.shaders.clone_from(&self.render.materials.paths);
            self.server.revision += 1;
        }
        Ok(material)
    }

    pub(crate) fn unload(&mut self, asset: Asset) {
        let owns = |shelved: &LoadedDocument| match asset {
            Asset::Sheet(sheet) => shelved.sheet == Some(sheet),
            Asset::Map(map) => shelved.maps.contains(&map),
            _ => false,
        };
        let owner = self.server.documents.extract_if(.., |_, shelved| owns(shelved)).next();
        match asset {
            Asset::Texture(texture) => self.render.textures.set_pinned(texture, false),
            Asset::Sheet(sheet) => self.render.sheets.remove(&mut self.render.textures, sheet),
            Asset::Sound(sound) => self.sounds.remove(sound),
            Asset::Map(_) | Asset::Font(_) | Asset::Material(_) => {}
        }
        owner.into_iter().for_each(|(_, shelved)| self.clear(shelved));
        self.server
            .named
            .retain(|_, named| *named != asset.into() || matches!(asset, Asset::Font(_)));
        self.server.revision += 1;
    }

    pub(super) fn reader_of(&self, path: &Path) -> Job<ImportedFile> {
        let (path, source, max_side) =
            (path.to_owned(), Arc::clone(&self.server.source), self.render.textures.max_side);
        Job::new(move || ImportedFile::read(&source, &path, max_side))
    }

    pub(super) fn document(&mut self, path: &Path) -> Result<&LoadedDocument> {
        let path = normalize_path(path);
        if !self.server.documents.contains_key(&path) {
            let task = self.server.reading.remove(&path).unwrap_or_else(|| self.reader_of(&path));
            task.wait()
                .and_then(|document| self.install(&path, document))
                .map_err(|cause| Error::load(&path, cause))?;
        }
        Ok(&self.server.documents[&path])
    }

    /// Puts a document in the game, in the place of any from the same path. If that fails, nothing
    /// has changed. The error is the cause alone.
    pub(super) fn install(&mut self, path: &Path, document: ImportedFile) -> Result<(), FileError> {
        let ImportedFile { content, images, dependencies: files } = document;
        let mut new = LoadedDocument {
            images: self.retain_images(images)?,
            files,
            ..LoadedDocument::default()
        };
        let old = self.server.documents.get(path);
        let (old_sheet, old_maps) =
            old.map_or((None, Vec::new()), |old| (old.sheet, old.maps.clone()));
        let installed = match content {
            ImportedContent::Sheet(file) if old_maps.is_empty() => {
                self.install_sheet(file, old_sheet, &mut new)
            }
            ImportedContent::Maps(file) if old_sheet.is_none() => {
                self.install_maps(file, old_maps, &mut new)
            }
            _ => Err("it is now another kind of file".into()),
        };
        if installed.is_err() {
            self.clear(new);
            return installed;
        }
        if let Some(mut old) = self.server.documents.remove(path) {
            // Objects that the game has taken over may still show these.
            if old.sheet.is_none() {
                let held: FxHashSet<_> = new.images.iter().copied().collect();
                new.images.extend(old.images.extract_if(.., |image| !held.contains(image)));
            }
            new.frames.append(&mut old.frames);
            new.clips.append(&mut old.clips);
            self.clear(LoadedDocument { maps: Vec::new(), ..old });
        }
        self.server.documents.insert(path.to_owned(), new);
        self.server.revision += 1;
        Ok(())
    }

    fn install_sheet(
        &mut self,
        file: SheetFile,
        old: Option<Sheet>,
        new: &mut LoadedDocument,
    ) -> Result<(), FileError> {
        for ((image, cut), frame) in file.rects.iter().zip(&file.info.frames) {
            let size = self.render.textures.size(new.images[*image]);
            if !cut.fits(size) {
                return Err(format!(
                    "its frame {:?} lies outside its {}x{} image",
                    frame.name, size.x, size.y
                )
                .into());
            }
        }
        new.sheet =
            Some(self.render.sheets.insert(&mut self.render.textures, old, file, &new.images));
        Ok(())
    }

    /// A map keeps the handle of the one that had its name. Those that are gone from the file stay as they were.
    fn install_maps(
        &mut self,
        file: MapFile,
        mut old: Vec<Map>,
        new: &mut LoadedDocument,
    ) -> Result<(), FileError> {
        let mut drafter = PrefabBuilder::new(file.tileset_groups, self.render, new)?;
        let blueprints =
            file.maps.into_iter().map(|map| drafter.map(map)).collect::<Result<Vec<_>, _>>()?;
        for blueprint in blueprints {
            let is_named = |map: &mut Map| {
                self.server.map_prefab(*map).is_some_and(|own| {
                    (&own.info.world, &own.info.name)
                        == (&blueprint.info.world, &blueprint.info.name)
                })
            };
            let map =
                old.extract_if(.., is_named).next().unwrap_or(Map(self.server.maps.len() as u32));
            *get_or_grow(&mut self.server.maps, map.0 as usize, None) = Some(Arc::new(blueprint));
            new.maps.push(map);
        }
        new.maps.append(&mut old);
        Ok(())
    }

    fn clear(&mut self, shelved: LoadedDocument) {
        shelved.maps.into_iter().for_each(|map| self.server.maps[map.0 as usize] = None);
        shelved
            .clips
            .into_iter()
            .for_each(|clip| _ = self.render.sheets.set_clip_data(Some(clip), None));
        shelved.frames.into_iter().for_each(|frame| self.render.textures.remove_subtexture(frame));
        shelved.images.into_iter().for_each(|image| self.render.textures.release(image));
    }
}
