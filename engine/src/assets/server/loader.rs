//! Loading and unloading, one file at a time.

use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::blueprint::Drafter;
use super::{Asset, Library, Map, Shelved};
use crate::assets::{
    Content, Document, Font, ImageFile, MapFile, Material, Recording, Sheet, SheetFile, Sound,
    Sounds, Texture,
};
use crate::base::collections::grown;
use crate::base::error::{Error, Result};
use crate::base::jobs::Task;
use crate::platform::tidy;
use crate::render::Art;

/// What a file is taken for, by the end of its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Image,
    Document,
    Sound,
    Font,
    Material,
}

impl Kind {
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
    pub(crate) library: &'a mut Library,
    pub(crate) art: &'a mut Art,
    pub(crate) sounds: &'a mut Sounds,
}

impl Loader<'_> {
    pub(crate) fn load(&mut self, path: &Path) -> Result<Asset> {
        match Kind::of(path) {
            Kind::Image => self.texture(path).map(Asset::from),
            Kind::Sound => self.sound(path, false).map(Asset::from),
            Kind::Font => self.font(path).map(Asset::from),
            Kind::Material => self.material(path).map(Asset::from),
            Kind::Document => {
                let shelved = self.document(path)?;
                Ok(shelved.sheet.map_or_else(|| shelved.maps[0].into(), Asset::from))
            }
        }
    }

    pub(crate) fn texture(&mut self, path: &Path) -> Result<Texture> {
        self.ask_for_image(&ImageFile { path: tidy(path), key: None })
    }

    /// It stays until the game unloads it.
    pub(super) fn ask_for_image(&mut self, file: &ImageFile) -> Result<Texture> {
        let texture = self.hold_image(file)?;
        self.art.textures.set_asked_for(texture, true);
        self.art.textures.release(texture);
        Ok(texture)
    }

    pub(crate) fn sheet(&mut self, path: &Path) -> Result<Sheet> {
        self.document(path)?.sheet.ok_or_else(|| Error::load(path, "it is a map; use load_map"))
    }

    /// There is at least one.
    pub(crate) fn maps(&mut self, path: &Path) -> Result<Vec<Map>> {
        let maps = Some(self.document(path)?.maps.clone()).filter(|maps| !maps.is_empty());
        maps.ok_or_else(|| Error::load(path, "it is a sprite sheet; use load_sheet"))
    }

    pub(crate) fn sound(&mut self, path: &Path, streamed: bool) -> Result<Sound> {
        let path = tidy(path);
        if let Some(sound) = self.sounds.find(&path, streamed) {
            return Ok(sound);
        }
        let recording = match (!streamed).then(|| self.library.recording.remove(&path)).flatten() {
            Some(task) => task.finish(),
            None => Recording::read(&self.library.source, path.clone(), streamed),
        };
        Ok(self.sounds.add(recording.map_err(|cause| Error::load(path, cause))?))
    }

    pub(crate) fn font(&mut self, path: &Path) -> Result<Font> {
        // A bitmap font's pages are loaded while the typesetter is in hand.
        let (mut lazy, source) = (take(&mut self.art.typesetter), Arc::clone(&self.library.source));
        let typesetter = lazy.get();
        let known = typesetter.fonts.faces.len();
        let font = typesetter.fonts.load(&source, &tidy(path), |path| {
            let texture = self.hold_image(&ImageFile { path, key: None })?;
            Ok((texture, self.art.textures.size(texture)))
        });
        if typesetter.fonts.faces.len() > known {
            typesetter.forget();
        }
        self.art.typesetter = lazy;
        font
    }

    pub(crate) fn material(&mut self, path: &Path) -> Result<Material> {
        let material = self.art.materials.load(&self.library.source, &tidy(path))?;
        if self.library.shaders.len() < self.art.materials.paths.len() {
            self.library.shaders.clone_from(&self.art.materials.paths);
            self.library.revision += 1;
        }
        Ok(material)
    }

    pub(crate) fn unload(&mut self, asset: Asset) {
        let owns = |shelved: &Shelved| match asset {
            Asset::Sheet(sheet) => shelved.sheet == Some(sheet),
            Asset::Map(map) => shelved.maps.contains(&map),
            _ => false,
        };
        let owner = self.library.documents.extract_if(.., |_, shelved| owns(shelved)).next();
        match asset {
            Asset::Texture(texture) => self.art.textures.set_asked_for(texture, false),
            Asset::Sheet(sheet) => self.art.sheets.remove(&mut self.art.textures, sheet),
            Asset::Sound(sound) => self.sounds.remove(sound),
            Asset::Map(_) | Asset::Font(_) | Asset::Material(_) => {}
        }
        owner.into_iter().for_each(|(_, shelved)| self.clear(shelved));
        self.library
            .named
            .retain(|_, named| *named != asset.into() || matches!(asset, Asset::Font(_)));
        self.library.revision += 1;
    }

    pub(super) fn reader_of(&self, path: &Path) -> Task<Document> {
        let (path, source, max_side) =
            (path.to_owned(), Arc::clone(&self.library.source), self.art.textures.max_side);
        Task::new(move || Document::read(&source, &path, max_side))
    }

    pub(super) fn document(&mut self, path: &Path) -> Result<&Shelved> {
        let path = tidy(path);
        if !self.library.documents.contains_key(&path) {
            let task = self.library.reading.remove(&path).unwrap_or_else(|| self.reader_of(&path));
            task.finish()
                .and_then(|document| self.install(&path, document))
                .map_err(|cause| Error::load(&path, cause))?;
        }
        Ok(&self.library.documents[&path])
    }

    /// Puts a document in the game, in the place of any from the same path. If that fails, nothing
    /// has changed. The error is the cause alone.
    pub(super) fn install(&mut self, path: &Path, document: Document) -> Result<(), String> {
        let Document { content, images, files } = document;
        let mut new = Shelved { images: self.hold_images(images)?, files, ..Shelved::default() };
        let old = self.library.documents.get(path);
        let (old_sheet, old_maps) =
            old.map_or((None, Vec::new()), |old| (old.sheet, old.maps.clone()));
        let installed = match content {
            Content::Sheet(file) if old_maps.is_empty() => {
                self.install_sheet(file, old_sheet, &mut new)
            }
            Content::Maps(file) if old_sheet.is_none() => {
                self.install_maps(file, old_maps, &mut new)
            }
            _ => Err("it is now another kind of file".into()),
        };
        if installed.is_err() {
            self.clear(new);
            return installed;
        }
        if let Some(mut old) = self.library.documents.remove(path) {
            // Objects that the game has taken over may still show these.
            if old.sheet.is_none() {
                let held: FxHashSet<_> = new.images.iter().copied().collect();
                new.images.extend(old.images.extract_if(.., |image| !held.contains(image)));
            }
            new.frames.append(&mut old.frames);
            new.clips.append(&mut old.clips);
            self.clear(Shelved { maps: Vec::new(), ..old });
        }
        self.library.documents.insert(path.to_owned(), new);
        self.library.revision += 1;
        Ok(())
    }

    fn install_sheet(
        &mut self,
        file: SheetFile,
        old: Option<Sheet>,
        new: &mut Shelved,
    ) -> Result<(), String> {
        for ((image, cut), frame) in file.cuts.iter().zip(&file.info.frames) {
            let size = self.art.textures.size(new.images[*image]);
            if !cut.fits(size) {
                return Err(format!(
                    "its frame {:?} lies outside its {}x{} image",
                    frame.name, size.x, size.y
                ));
            }
        }
        new.sheet = Some(self.art.sheets.install(&mut self.art.textures, old, file, &new.images));
        Ok(())
    }

    /// A map keeps the handle of the one that had its name. Those that are gone from the file stay as they were.
    fn install_maps(
        &mut self,
        file: MapFile,
        mut old: Vec<Map>,
        new: &mut Shelved,
    ) -> Result<(), String> {
        let mut drafter = Drafter::new(file.palettes, self.art, new)?;
        let blueprints =
            file.maps.into_iter().map(|map| drafter.map(map)).collect::<Result<Vec<_>, _>>()?;
        for blueprint in blueprints {
            let is_named = |map: &mut Map| {
                self.library.blueprint(*map).is_some_and(|own| {
                    (&own.info.world, &own.info.name)
                        == (&blueprint.info.world, &blueprint.info.name)
                })
            };
            let map =
                old.extract_if(.., is_named).next().unwrap_or(Map(self.library.maps.len() as u32));
            *grown(&mut self.library.maps, map.0 as usize, None) = Some(Arc::new(blueprint));
            new.maps.push(map);
        }
        new.maps.append(&mut old);
        Ok(())
    }

    fn clear(&mut self, shelved: Shelved) {
        shelved.maps.into_iter().for_each(|map| self.library.maps[map.0 as usize] = None);
        shelved.clips.into_iter().for_each(|clip| _ = self.art.sheets.put_reel(Some(clip), None));
        shelved.frames.into_iter().for_each(|frame| self.art.textures.retire(frame));
        shelved.images.into_iter().for_each(|image| self.art.textures.release(image));
    }
}
