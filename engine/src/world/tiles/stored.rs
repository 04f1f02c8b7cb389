//! Tilemaps as a save holds them, with each shared tileset stored once.

use std::mem::take;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{TileDef, TileSprite, Tilemap, Tileset};
use crate::assets::{Textures, Tile, TileGrid, Tiling};
use crate::base::error::FileError;
use crate::base::math::{Color, IVec2};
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
            /// The tiles whose boxes merge with equal ones, in the order in which they were first used.
            #[serde(default)]
            merging: Vec<Tile>,
            /// For each shape: its first cell, which of that tile's shapes it is, and its collider's index.
            #[serde(default)]
            colliders: Vec<(IVec2, u32, u32)>,
            $($field: $type,)*
        }

        impl StoredTilemap {
            fn new(object: ObjectId, tileset: usize, world: &World) -> Self {
                let state = &world.tiles.by_slot[object.slot()];
                let Tilemap { tileset: _, has_refused_tile: _, $($field,)* } = state.map.clone();
                let merging = state.shape_cache.box_tiles.clone();
                let index = |(cell, shape, key)| (cell, shape, world.shapes.id(key).index);
                Self { object, tileset, merging, colliders: state.shapes().map(index).collect(), $($field,)* }
            }

            fn into_tilemap(self, tileset: Tileset) -> Tilemap {
                Tilemap { tileset, has_refused_tile: false, $($field: self.$field,)* }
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
            stored.tilemaps.push(StoredTilemap::new(id, index, world));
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
        let restore = |StoredTileset { mut tiles, sources, whole_textures }| {
            if whole_textures {
                // An image that has changed is stretched to the size that its tile had.
                for sprite in tiles.iter_mut().filter_map(|def| def.sprite.as_mut()) {
                    let now = TileSprite::from_texture(sprite.texture, textures);
                    sprite.frame = now.map_or(sprite.frame, |now| now.frame);
                }
            }
            Tileset { whole_textures, ..Tileset::new(tiles, sources) }
        };
        let tilesets: Vec<_> = self.tilesets.into_iter().map(restore).collect();
        for mut stored in self.tilemaps {
            let (id, tileset) = (
                stored.object,
                tilesets
                    .get(stored.tileset)
                    .ok_or_else(|| FileError::damaged("a tilemap has no tileset"))?,
            );
            let (merging, colliders) = (take(&mut stored.merging), take(&mut stored.colliders));
            let map = stored.into_tilemap(tileset.clone());
            if let Err(error) = map.validate() {
                return Err(FileError::damaged(format!("the tilemap of {id}: {error}")));
            }
            if world.slot_of(id).is_none_or(|slot| world.tilemap(slot).is_some()) {
                return Err(FileError::damaged(format!("{id} cannot have a tilemap")));
            }
            world.restore_tilemap(id, map, &merging, &colliders);
        }
        Ok(())
    }
}

impl World {
    fn restore_tilemap(
        &mut self,
        id: ObjectId,
        map: Tilemap,
        merging: &[Tile],
        colliders: &[(IVec2, u32, u32)],
    ) {
        let (slot, mut empty) = (id.slot(), Tilemap { cells: TileGrid::default(), ..map.clone() });
        empty.cells.max_stack_offset = map.cells.max_stack_offset;
        self.set_tilemap(id, Some(empty));
        let cache = &mut self.tiles.by_slot[slot].shape_cache;
        merging.iter().for_each(|&tile| _ = cache.set_of(&map, Some(tile)));
        let next_index = self.shapes.next_collider_index(slot);
        self.set_tilemap(id, Some(map));

        // The colliders keep their indices, unless the tiles merge otherwise than they did.
        let shapes = || self.tiles.by_slot[slot].shapes();
        if shapes()
            .map(|(cell, shape, _)| (cell, shape))
            .eq(colliders.iter().map(|&(cell, shape, _)| (cell, shape)))
        {
            for ((.., key), &(.., index)) in shapes().zip(colliders) {
                self.shapes.set_collider_index(key, index);
            }
            self.shapes.set_next_collider_index(slot, next_index);
        }
    }
}
