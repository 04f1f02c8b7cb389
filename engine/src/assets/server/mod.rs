//! What has been loaded from files: each path once, in the background if asked, until it is unloaded.

mod blueprint;
mod images;
mod loader;
mod origins;
mod palettes;
mod preload;
mod reload;
mod solidity;
#[cfg(feature = "watch")]
mod watcher;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    Clip, Font, ImportedFile, Material, PackedRect, Sheet, Sound, SoundData, Texture,
    UntypedHandle, storable_handle,
};
use crate::assets::{Sounds, Textures};
use crate::base::error::{FileError, Result};
use crate::base::jobs::{Job, JobPool};
use crate::platform::AssetSource;
use crate::render::RenderAssets;
pub(crate) use blueprint::{LayerPrefab, MapPrefab, ObjectPrefab};
use images::Images;
pub(crate) use loader::Loader;
pub(crate) use origins::AssetPath;
use preload::PreloadQueue;
pub use preload::Progress;
pub(crate) use solidity::{collider_from_shape, is_solid, with_properties};
#[cfg(feature = "watch")]
pub(crate) use watcher::FileWatcher;

/// A handle to a Tiled map or an LDtk level, which can be spawned any number of times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Map(u32);

storable_handle!(Map);

/// What a file has been loaded as. Each handle converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Asset {
    /// An image.
    Texture(Texture),
    /// An Aseprite file, or a packer's JSON.
    Sheet(Sheet),
    /// A Tiled map, or an LDtk project's first level.
    Map(Map),
    /// A sound.
    Sound(Sound),
    /// A font.
    Font(Font),
    /// A shader.
    Material(Material),
}

macro_rules! assets {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Asset {
            fn from(handle: $kind) -> Self {
                Self::$kind(handle)
            }
        }
    )*

        impl From<Asset> for UntypedHandle {
            fn from(asset: Asset) -> Self {
                match asset {
                    $(Asset::$kind(handle) => handle.into(),)*
                }
            }
        }
    };
}
assets!(Texture, Sheet, Map, Sound, Font, Material);

/// What a sheet's or a map's file has put in the game.
#[derive(Default)]
struct LoadedDocument {
    sheet: Option<Sheet>,
    maps: Vec<Map>,
    /// It is one of the users of each.
    images: Vec<Texture>,
    /// What it has made for its animated tile objects.
    frames: Vec<Texture>,
    clips: Vec<Clip>,
    /// The other files that it was read from, images apart.
    files: Vec<PathBuf>,
}

#[derive(Default)]
pub(crate) struct AssetServer {
    pub(crate) source: Arc<AssetSource>,
    pub(crate) jobs: JobPool,
    images: Images,
    documents: BTreeMap<PathBuf, LoadedDocument>,
    /// By handle. No handle is given out twice.
    maps: Vec<Option<Arc<MapPrefab>>>,
    /// What is on its way.
    reading: FxHashMap<PathBuf, Job<ImportedFile>>,
    recording: FxHashMap<PathBuf, Job<SoundData>>,
    queue: PreloadQueue,
    /// The files of the materials.
    shaders: Vec<PathBuf>,
    /// What the game has given names, for saves.
    pub(crate) named: BTreeMap<String, UntypedHandle>,
    /// The parts of images that saves have asked for.
    parts: FxHashMap<(Texture, PackedRect), Texture>,
    /// It grows whenever other files are in use.
    revision: u64,
}

impl AssetServer {
    pub(crate) fn map_prefab(&self, map: Map) -> Option<&Arc<MapPrefab>> {
        self.maps.get(map.0 as usize)?.as_ref()
    }
}

/// All that a game has loaded. It is outside the simulation, which refers to it by handles.
pub(crate) struct Assets {
    pub(crate) server: AssetServer,
    pub(crate) render: RenderAssets,
    pub(crate) sounds: Sounds,
}

impl Assets {
    pub(crate) fn loader(&mut self) -> Loader<'_> {
        Loader { server: &mut self.server, render: &mut self.render, sounds: &mut self.sounds }
    }

    pub(crate) fn asset_paths(
        &mut self,
        handles: &[UntypedHandle],
    ) -> Result<Vec<AssetPath>, FileError> {
        self.loader().asset_paths(handles)
    }

    pub(crate) fn resolve(&mut self, path: &AssetPath) -> Result<Option<UntypedHandle>> {
        self.loader().resolve(path)
    }

    pub(crate) fn new() -> Self {
        Self {
            server: AssetServer::default(),
            render: RenderAssets::new(Textures::new()),
            sounds: Sounds::default(),
        }
    }
}
