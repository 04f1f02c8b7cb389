//! The maps of a [document](super::document): Tiled's maps and LDtk's levels.

mod colliders;
mod prefab;
mod tileset_import;

use std::path::Path;
use std::sync::Arc;

use super::AssetPath;
use super::document::{DocumentKind, LoadedDocument, no_longer_has};
use crate::assets::server::{AssetServer, Assets, PathIndex};
use crate::assets::{MapFile, MapInfo, UntypedHandle, storable_handle};
use crate::base::collections::get_or_grow;
use crate::base::error::{FileError, Result, find_named};
use crate::base::hash::StableHasher;
pub(crate) use colliders::{collider_from_shape, is_solid, with_properties};
use prefab::PrefabBuilder;
pub(super) use prefab::TileAnimation;
pub(crate) use prefab::{LayerPrefab, MapPrefab, ObjectPrefab};
pub(crate) use tileset_import::TileNumbering;

/// A handle to a Tiled map or an LDtk level, which can be spawned any number of times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Map(u32);

storable_handle!(Map);

/// The loaded maps, indexed by handle. Handles are never reused.
#[derive(Default)]
pub(super) struct MapTable(Vec<Option<Arc<MapPrefab>>>);

impl MapTable {
    /// Stores a prefab under the handle `old`, or under a new one.
    fn insert(&mut self, old: Option<Map>, prefab: MapPrefab) -> Map {
        let map = old.unwrap_or(Map(self.0.len() as u32));
        *get_or_grow(&mut self.0, map.0 as usize, None) = Some(Arc::new(prefab));
        map
    }

    pub(super) fn remove(&mut self, map: Map) {
        self.0[map.0 as usize] = None;
    }
}

impl AssetServer {
    pub(crate) fn map_prefab(&self, map: Map) -> Option<&Arc<MapPrefab>> {
        self.cache::<DocumentKind>().storage.0.get(map.0 as usize)?.as_ref()
    }
}

impl Assets {
    /// Loads all the maps in a file. There is at least one.
    pub(crate) fn load_maps(&mut self, path: &Path) -> Result<Vec<Map>> {
        let maps = self.load_document(path)?.maps.clone();
        if maps.is_empty() {
            let cause = FileError::mismatch("it is a sprite sheet; use load_sheet");
            return Err(cause.into_load_error(path));
        }
        Ok(maps)
    }

    pub(crate) fn load_map_named(&mut self, path: &Path, name: &str) -> Result<Map> {
        let maps = self.load_maps(path)?;
        let names = maps.iter().map(|&map| self.map_info(map).map_or("", |info| &info.name));
        let index = find_named(names, name, "it has no level")
            .map_err(|cause| FileError::not_found(cause).into_load_error(path))?;
        Ok(maps[index])
    }

    pub(crate) fn map_info(&self, map: Map) -> Option<&MapInfo> {
        Some(&self.server.map_prefab(map)?.info)
    }

    /// A new handle that is stale from the start.
    pub(in crate::assets) fn add_stale_map(&mut self) -> Map {
        let MapTable(maps) = &mut self.server.cache_mut::<DocumentKind>().storage;
        maps.push(None);
        Map(maps.len() as u32 - 1)
    }

    /// The index of the first of `maps` that has this world and name.
    fn find_map(&self, maps: &[Map], world: &str, name: &str) -> Option<usize> {
        let is_wanted = |info: &MapInfo| info.world == world && info.name == name;
        maps.iter().position(|&map| self.map_info(map).is_some_and(is_wanted))
    }
}

/// Adds a file's maps to `document`. Each takes the handle of the `old` map that has its name. Old maps
/// that are gone from the file stay as they were.
pub(super) fn insert(
    assets: &mut Assets,
    file: MapFile,
    fingerprint: u64,
    old: &LoadedDocument,
    document: &mut LoadedDocument,
) -> Result<(), FileError> {
    // The tiles are cut to the sizes of the images.
    let mut hasher = StableHasher::default();
    hasher.write_u64(fingerprint);
    for &image in &document.images {
        hasher.write_vec2(assets.render.textures.size(image).as_vec2());
    }
    let mut builder = PrefabBuilder::new(file.tileset_groups, &mut assets.render, old, document)?;
    let prefabs: Vec<_> = file
        .maps
        .into_iter()
        .map(|map| builder.map(map, hasher.finish()))
        .collect::<Result<_, _>>()?;
    let mut unmatched = old.maps.clone();
    for prefab in prefabs {
        let index = assets.find_map(&unmatched, &prefab.info.world, &prefab.info.name);
        let handle = index.map(|index| unmatched.remove(index));
        let table = &mut assets.server.cache_mut::<DocumentKind>().storage;
        document.maps.push(table.insert(handle, prefab));
    }
    document.maps.append(&mut unmatched);
    Ok(())
}

/// Adds the paths of a document's maps, and of the clips of their animated tile objects.
pub(super) fn index_paths(
    assets: &Assets,
    file: &str,
    document: &LoadedDocument,
    paths: &mut PathIndex,
) {
    for (index, (clip, animation)) in document.tile_clips.iter().enumerate() {
        let (file, tile) = (file.to_owned(), Some(animation.tile.clone()));
        paths.insert(*clip, AssetPath::ClipIn { file, index, tile });
    }
    for &map in &document.maps {
        if let Some(MapInfo { world, name, .. }) = assets.map_info(map) {
            let (file, world, name) = (file.to_owned(), world.clone(), name.clone());
            paths.insert(map, AssetPath::Map { file, world, name });
        }
    }
}

/// Resolves the paths that [`index_paths`] makes.
pub(super) fn resolve(assets: &mut Assets, path: &AssetPath) -> Result<Option<UntypedHandle>> {
    Ok(Some(match path {
        AssetPath::Map { file, world, name } => {
            let maps = assets.load_maps(file.as_ref())?;
            // A Tiled map has its file's name, so renaming the file renames it too.
            let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
            let is_tiled = !file.to_lowercase().ends_with(".ldtk") && maps.len() == 1;
            let renamed = || assets.find_map(&maps, world, &stem).filter(|_| is_tiled);
            let index = assets.find_map(&maps, world, name).or_else(renamed);
            maps[index.ok_or_else(|| no_longer_has(&format!("a level {name:?}")))?].into()
        }
        AssetPath::ClipIn { file, index, tile } => {
            let document = assets.load_document(file.as_ref())?;
            let mut candidates = document
                .tile_clips
                .get(*index)
                .into_iter()
                .chain(document.tile_clips.iter().filter(|_| tile.is_some()));
            let clip =
                candidates.find(|(_, own)| tile.as_ref().is_none_or(|tile| *tile == own.tile));
            let clip = clip.map(|&(clip, _)| clip);
            clip.ok_or_else(|| no_longer_has("an animated tile"))?.into()
        }
        _ => return Ok(None),
    }))
}
