//! Documents: the files of sprite editors, texture packers and level editors.
//!
//! A document holds either a sheet or some maps. Only its content says which, since both may be named
//! `.json`, so they load as one kind. [`sheet`] and [`map`] have what is particular to each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::map::{self, MapTable, TileAnimation};
use super::texture::image_files;
use super::{Asset, AssetPath, Map, sheet};
use crate::assets::server::{
    AssetKey, AssetKind, Assets, DecodeContext, PathIndex, ReloadChanges, portable_path,
};
use crate::assets::{
    Clip, ImageFile, ImportedContent, ImportedFile, Sheet, Texture, UntypedHandle,
};
use crate::base::error::{Error, FileError, Result};

pub(super) struct DocumentKind;

/// What a document has added to the game. It has a sheet, or at least one map.
#[derive(Default)]
pub(super) struct LoadedDocument {
    pub(super) sheet: Option<Sheet>,
    pub(super) maps: Vec<Map>,
    /// It holds a reference to each.
    pub(super) images: Vec<Texture>,
    /// The frames and clips of its maps' animated tile objects.
    pub(super) tile_frames: Vec<Texture>,
    pub(super) tile_clips: Vec<(Clip, TileAnimation)>,
    /// The other files that it was read from, except for images.
    dependencies: Vec<PathBuf>,
    #[cfg(feature = "netplay")]
    image_files: Vec<PathBuf>,
}

impl AssetKind for DocumentKind {
    type Options = ();
    type Decoded = ImportedFile;
    type Loaded = Arc<LoadedDocument>;
    type Storage = MapTable;

    const EXTENSIONS: &[&str] = &[
        "ase",
        "aseprite",
        "json",
        "ldtk",
        "ldtkl",
        "xml",
        "tmx",
        "tmj",
        "tsx",
        "tsj",
        "tx",
        "tj",
        "world",
        "tiled-project",
        "atlas",
    ];
    const RELOADABLE: bool = true;

    fn decode(key: &AssetKey, context: &DecodeContext) -> Result<ImportedFile, FileError> {
        ImportedFile::read(&context.source, &key.path, context.max_texture_side)
    }

    fn required_images(file: &ImportedFile) -> Vec<ImageFile> {
        image_files(&file.images).collect()
    }

    fn insert(
        assets: &mut Assets,
        _: &AssetKey,
        file: ImportedFile,
    ) -> Result<Self::Loaded, FileError> {
        LoadedDocument::new(assets, file, &LoadedDocument::default()).map(Arc::new)
    }

    fn to_asset(_: &mut Assets, document: Self::Loaded) -> Asset {
        document.sheet.map_or_else(|| document.maps[0].into(), Asset::from)
    }

    fn unload(assets: &mut Assets, asset: Asset) {
        // A sheet that was cut from a texture belongs to no document.
        if let Asset::Sheet(sheet) = asset {
            assets.render.sheets.remove(&mut assets.render.textures, sheet);
        }
        let documents = &mut assets.server.cache_mut::<Self>().loaded;
        let owner = documents.extract_if(|_, document| document.contains(asset)).next();
        if let Some((_, document)) = owner {
            document.free(assets);
        }
    }

    fn replace(
        assets: &mut Assets,
        old: Self::Loaded,
        file: ImportedFile,
        changes: &mut ReloadChanges,
    ) -> Result<Self::Loaded, FileError> {
        let mut new = LoadedDocument::new(assets, file, &old)?;
        // Spawned objects may still show the old version of a map, so its images and clips stay alive.
        let mut released = old.images.clone();
        if old.sheet.is_none() {
            let retained: FxHashSet<_> = new.images.iter().copied().collect();
            new.images.extend(released.extract_if(.., |image| !retained.contains(image)));
        }
        new.tile_frames.extend(&old.tile_frames);
        new.tile_clips.extend(old.clips_not_in(&new));
        released.into_iter().for_each(|image| assets.render.textures.release(image));
        changes.maps.extend(&new.maps);
        Ok(Arc::new(new))
    }

    fn dependencies(document: &Self::Loaded) -> &[PathBuf] {
        &document.dependencies
    }

    #[cfg(feature = "netplay")]
    fn images(document: &Self::Loaded) -> &[PathBuf] {
        &document.image_files
    }

    /// Its frames and tiles were cut to the sizes of its images.
    fn is_outdated(document: &Self::Loaded, changes: &ReloadChanges) -> bool {
        changes.resized_textures.iter().any(|texture| document.images.contains(texture))
    }

    fn index_paths(assets: &Assets, paths: &mut PathIndex) {
        for (key, document) in assets.loaded_files::<Self>() {
            let file = portable_path(&key.path);
            for (index, &image) in document.images.iter().enumerate() {
                paths.insert(image, AssetPath::ImageIn { file: file.clone(), index });
            }
            map::index_paths(assets, &file, document, paths);
            if let Some(sheet) = document.sheet {
                paths.insert(sheet, AssetPath::Sheet(file));
            }
        }
        sheet::index_members(assets, paths);
    }

    fn derived_path(
        assets: &Assets,
        handle: UntypedHandle,
        index: &PathIndex,
    ) -> Result<Option<AssetPath>, FileError> {
        sheet::derived_path(assets, handle, index)
    }

    fn resolve(assets: &mut Assets, path: &AssetPath) -> Result<Option<UntypedHandle>> {
        match path {
            AssetPath::ImageIn { file, index } => {
                let image = assets.load_document(file.as_ref())?.images.get(*index).copied();
                Ok(Some(image.ok_or_else(|| no_longer_has("an image"))?.into()))
            }
            AssetPath::Map { .. } | AssetPath::ClipIn { .. } => map::resolve(assets, path),
            _ => sheet::resolve(assets, path),
        }
    }
}

impl Assets {
    pub(super) fn load_document(&mut self, path: &Path) -> Result<Arc<LoadedDocument>> {
        self.load_file::<DocumentKind>(&AssetKey::new(path))
    }
}

impl LoadedDocument {
    /// Adds a file's content to the game, reusing the handles of its `old` version. If that fails, nothing
    /// has changed.
    fn new(assets: &mut Assets, file: ImportedFile, old: &Self) -> Result<Self, FileError> {
        let ImportedFile { content, images, dependencies, fingerprint } = file;
        let mut new = Self {
            #[cfg(feature = "netplay")]
            image_files: image_files(&images).map(|file| file.path.clone()).collect(),
            images: assets.retain_images(images)?,
            dependencies,
            ..Self::default()
        };
        let inserted = match content {
            ImportedContent::Sheet(file) if old.maps.is_empty() => {
                sheet::insert(assets, file, old.sheet, &mut new)
            }
            ImportedContent::Maps(file) if old.sheet.is_none() => {
                map::insert(assets, file, fingerprint, old, &mut new)
            }
            _ => Err(FileError::mismatch("it is now another kind of file")),
        };
        inserted.inspect_err(|_| {
            new.tile_clips = new.clips_not_in(old);
            new.free(assets);
        })?;
        Ok(new)
    }

    /// Two versions of a file share the clips of the tiles whose animations are the same in both.
    fn clips_not_in(&self, other: &Self) -> Vec<(Clip, TileAnimation)> {
        let shared: FxHashSet<_> = other.tile_clips.iter().map(|&(clip, _)| clip).collect();
        self.tile_clips.iter().filter(|(clip, _)| !shared.contains(clip)).cloned().collect()
    }

    fn contains(&self, asset: Asset) -> bool {
        match asset {
            Asset::Sheet(sheet) => self.sheet == Some(sheet),
            Asset::Map(map) => self.maps.contains(&map),
            _ => false,
        }
    }

    /// Frees everything but its sheet.
    fn free(&self, assets: &mut Assets) {
        let (maps, render) =
            (&mut assets.server.cache_mut::<DocumentKind>().storage, &mut assets.render);
        self.maps.iter().for_each(|&map| maps.remove(map));
        self.tile_clips
            .iter()
            .for_each(|&(clip, _)| _ = render.sheets.set_clip_data(Some(clip), None));
        self.tile_frames.iter().for_each(|&frame| render.textures.remove_subtexture(frame));
        self.images.iter().for_each(|&image| render.textures.release(image));
    }
}

/// The error of a save that refers to something which has since been removed from a document.
pub(super) fn no_longer_has(what: &str) -> Error {
    Error::Invalid(format!("there is no longer {what}"))
}
