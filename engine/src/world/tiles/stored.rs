//! Tilemaps as a save holds them, with each shared tileset stored once.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{TileDef, Tilemap, Tileset};
use crate::assets::{Textures, TileGrid, Tiling};
use crate::base::error::FileError;
use crate::base::math::Color;
use crate::draw::{Blend, Sampling};
use crate::world::{Collider, ObjectId, World};

#[derive(Default, Serialize, Deserialize)]
pub(in crate::world) struct StoredTilemaps {
    tilesets: Vec<StoredTileset>,
    tilemaps: Vec<StoredTilemap>,
}

#[derive(Serialize, Deserialize)]
struct StoredTileset {
    tiles: Vec<TileDef>,
    #[serde(rename = "parts")]
    sources: Vec<(String, u32)>,
    #[serde(rename = "of_textures")]
    whole_textures: bool,
}

/// Defines `StoredTilemap` and its conversions from one list of the fields that are stored
/// unchanged.
macro_rules! stored_tilemap {
    ($($field:ident: $type:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        struct StoredTilemap {
            object: ObjectId,
            tileset: usize,
            $($field: $type,)*
        }

        impl StoredTilemap {
            fn new(object: ObjectId, tileset: usize, map: Tilemap) -> Self {
                Self { object, tileset, $($field: map.$field,)* }
            }

            fn into_tilemap(self, tileset: Tileset) -> Tilemap {
                Tilemap { tileset, $($field: self.$field,)* }
            }
        }
    };
}

stored_tilemap! {
    tiling: Tiling,
    tint: Color,
    layer: i16,
    depth: f32,
    sampling: Sampling,
    blend: Blend,
    visible: bool,
    solid: Option<Collider>,
    collides: bool,
    cells: TileGrid,
    repeat: [bool; 2],
    began: f64,
}

impl StoredTilemaps {
    pub(in crate::world) fn capture(world: &World, ids: impl Iterator<Item = ObjectId>) -> Self {
        let (mut stored, mut indices) = (Self::default(), FxHashMap::default());
        for (id, map) in ids.filter_map(|id| Some((id, world.tilemap(id.slot())?))) {
            let Tileset { tiles, sources, whole_textures, .. } = &map.tileset;
            let index = *indices.entry(Arc::as_ptr(tiles)).or_insert_with(|| {
                let (tiles, sources) = (tiles.to_vec(), sources.to_vec());
                stored.tilesets.push(StoredTileset {
                    tiles,
                    sources,
                    whole_textures: *whole_textures,
                });
                stored.tilesets.len() - 1
            });
            stored.tilemaps.push(StoredTilemap::new(id, index, map.clone()));
        }
        stored
    }

    pub(in crate::world) fn restore(
        self,
        world: &mut World,
        textures: &Textures,
    ) -> Result<(), FileError> {
        if !self.tilesets.iter().flat_map(|tileset| &tileset.tiles).all(TileDef::is_valid) {
            return Err(FileError::damaged(
                "a tile's numbers are out of range, or its animation is empty",
            ));
        }
        let restore = |StoredTileset { tiles, sources, whole_textures }| Tileset {
            whole_textures,
            ..Tileset::new(tiles, sources)
        };
        let tilesets: Vec<_> = self.tilesets.into_iter().map(restore).collect();
        for stored in self.tilemaps {
            let (id, tileset) = (
                stored.object,
                tilesets
                    .get(stored.tileset)
                    .ok_or_else(|| FileError::damaged("a tilemap has no tileset"))?,
            );
            let map = stored.into_tilemap(tileset.clone());
            if let Err(error) = map.validate() {
                return Err(FileError::damaged(format!("the tilemap of {id}: {error}")));
            }
            world.set_tilemap(id, Some(map.with_current_sizes(textures).unwrap_or(map)));
        }
        Ok(())
    }
}
