//! Tilemaps as a save holds them, with each tileset once. Errors are causes alone.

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
    parts: Vec<(String, u32)>,
    of_textures: bool,
}

/// Names once the fields that a save holds as they are.
macro_rules! stored_tilemap {
    ($($field:ident: $type:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        struct StoredTilemap {
            object: ObjectId,
            tileset: usize,
            $($field: $type,)*
        }

        impl StoredTilemap {
            fn of(object: ObjectId, tileset: usize, map: Tilemap) -> Self {
                Self { object, tileset, $($field: map.$field,)* }
            }

            fn with(self, tileset: Tileset) -> Tilemap {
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
        let (mut stored, mut places) = (Self::default(), FxHashMap::default());
        for (id, map) in ids.filter_map(|id| Some((id, world.tilemap(id.slot())?))) {
            let Tileset { tiles: kinds, sources: parts, whole_textures: of_textures, .. } =
                &map.tileset;
            let place = *places.entry(Arc::as_ptr(kinds)).or_insert_with(|| {
                let (tiles, parts) = (kinds.to_vec(), parts.to_vec());
                stored.tilesets.push(StoredTileset { tiles, parts, of_textures: *of_textures });
                stored.tilesets.len() - 1
            });
            stored.tilemaps.push(StoredTilemap::of(id, place, map.clone()));
        }
        stored
    }

    pub(in crate::world) fn restore(
        self,
        world: &mut World,
        textures: &Textures,
    ) -> Result<(), FileError> {
        if !self.tilesets.iter().flat_map(|tileset| &tileset.tiles).all(TileDef::is_valid) {
            return Err("a tile's numbers are out of range, or its animation is empty".into());
        }
        let revive = |StoredTileset { tiles, parts, of_textures }| Tileset {
            whole_textures: of_textures,
            ..Tileset::new(tiles, parts)
        };
        let tilesets: Vec<_> = self.tilesets.into_iter().map(revive).collect();
        for stored in self.tilemaps {
            let (id, tileset) =
                (stored.object, tilesets.get(stored.tileset).ok_or("a tilemap has no tileset")?);
            let map = stored.with(tileset.clone());
            if let Some(fault) = map.validate() {
                return Err(format!("the tilemap of {id}: {fault}").into());
            }
            world.set_tilemap(id, Some(map.with_current_sizes(textures).unwrap_or(map)));
        }
        Ok(())
    }
}
