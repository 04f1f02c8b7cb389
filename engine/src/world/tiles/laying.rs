//! Objects' tilemaps, with their chunks in the index and their shapes among the colliders.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Tilemap;
use super::shapes::{MergedShape, TileShapeCache};
use crate::assets::{Tile, chunk_of};
use crate::base::collections::{SparseSet, get_or_grow};
use crate::base::hash::StableHasher;
use crate::base::math::{IVec2, Quad, Rect, Vec2};
use crate::quadtree::Lane;
use crate::world::core::slots::ObjectFlags;
use crate::world::{ColliderId, ObjectId, World};

/// The most convex shapes in one tilemap, after merging. Each takes some 250 bytes.
const MAX_TILEMAP_SHAPES: usize = 1 << 21;

#[derive(Clone)]
struct TilemapState {
    map: Tilemap,
    shape_cache: TileShapeCache,
    /// By column and row.
    chunks: BTreeMap<[i32; 2], ChunkState>,
    shape_count: usize,
}

#[derive(Clone)]
struct ChunkState {
    /// In the index.
    key: u32,
    /// In order, each with the key of its part.
    shapes: Vec<(MergedShape, u32)>,
}

#[derive(Clone, Default)]
pub(in crate::world) struct Tilemaps {
    /// By slot.
    by_slot: SparseSet<TilemapState>,
    /// By key: a chunk's slot, and its column and row.
    chunks: Vec<(u32, IVec2)>,
    free_keys: Vec<u32>,
    /// By a part's key: the first and last of the cells that it stands for.
    shape_cells: SparseSet<[IVec2; 2]>,
}

impl World {
    #[inline]
    pub(crate) fn tilemap(&self, slot: u32) -> Option<&Tilemap> {
        self.tiles.by_slot.get(slot).map(|laid| &laid.map)
    }

    pub(crate) fn has_tilemaps(&self) -> bool {
        !self.tiles.by_slot.slots().is_empty()
    }

    pub(in crate::world) fn tile_chunk_count(&self) -> usize {
        self.tiles.chunks.len() - self.tiles.free_keys.len()
    }

    /// The slot, and the column and row, of the chunk that has a key in the index.
    pub(crate) fn tile_chunk(&self, key: u32) -> (u32, IVec2) {
        self.tiles.chunks[key as usize]
    }

    /// Gives an object a tilemap or takes it away. Only the chunks that differ are laid again.
    pub(crate) fn set_tilemap(&mut self, id: ObjectId, map: Option<Tilemap>) {
        let Some(slot) = self.slot_of(id) else { return };
        if let Some(fault) = map.as_ref().and_then(Tilemap::validate) {
            return self.warn_rejected(id, format_args!("a tilemap: {fault}"));
        }
        let alike = self
            .tilemap(slot)
            .zip(map.as_ref())
            .is_some_and(|(old, new)| old.has_same_geometry(new));
        if !alike {
            let old_lane = self.slots[slot].flags.lane();
            self.remove_tilemap(slot);
            let any_parts = self.shapes.keys_of(slot).next().is_some();
            self.set_flag(slot, ObjectFlags::COLLIDERS, any_parts);
            self.slots[slot]
                .flags
                .set(ObjectFlags::ATTACHED, map.is_some() || self.attachments.any_on(slot));
            self.change_lane(slot, old_lane);
        }
        let Some(map) = map else { return };
        let changed: Vec<_> = match self.tiles.by_slot.get_mut(slot) {
            Some(laid) => {
                let (old, new) = (std::mem::replace(&mut laid.map, map).cells, &laid.map.cells);
                let gone = old.chunks().filter(|&(at, _)| new.chunk(at).is_none());
                let other = new.chunks().filter(|&(at, chunk)| {
                    old.chunk(at).is_none_or(|old| !Arc::ptr_eq(old, chunk))
                });
                gone.chain(other).map(|(at, _)| at).collect()
            }
            None => {
                let all = map.cells.chunks().map(|(at, _)| at).collect();
                let (shaper, chunks) = Default::default();
                self.tiles.by_slot.insert(
                    slot,
                    TilemapState { map, shape_cache: shaper, chunks, shape_count: 0 },
                );
                all
            }
        };
        changed.into_iter().for_each(|at| self.rebuild_chunk(id, at));
    }

    pub(crate) fn set_tiles(
        &mut self,
        id: ObjectId,
        tiles: impl IntoIterator<Item = (IVec2, Option<Tile>)>,
    ) {
        let Some(TilemapState { map, shape_cache: shaper, chunks, .. }) =
            self.slot_of(id).and_then(|slot| self.tiles.by_slot.get_mut(slot))
        else {
            return;
        };
        let mut changed = BTreeSet::new();
        for (cell, tile) in tiles {
            let (old, at) = (map.get(cell), chunk_of(cell));
            let exists = |map: &Tilemap| map.cells.chunk(at).is_some();
            if map.set_cell(cell, tile)
                && (exists(map) != chunks.contains_key(&at.to_array())
                    || shaper.shapes_differ(map, [old, tile]))
            {
                changed.insert(at.to_array());
            }
        }
        changed.into_iter().for_each(|at| self.rebuild_chunk(id, at.into()));
    }

    /// Makes it so that the tilemap's animations are `seconds` in.
    pub(crate) fn seek_tile_animations(&mut self, slot: u32, seconds: f64) {
        if let Some(laid) = self.tiles.by_slot.get_mut(slot) {
            laid.map.began = self.time - seconds;
        }
    }

    /// If the part stands for tiles, the one of their cells that is nearest to `point`.
    #[inline]
    pub(crate) fn cell_of_shape(&self, key: u32, point: impl FnOnce() -> Vec2) -> Option<IVec2> {
        let (&[first, last], slot) =
            (self.tiles.shape_cells.get(key)?, self.shapes.id(key).object.slot());
        Some(
            self.tilemap(slot)?
                .tiling
                .cell_at(self.transform(slot).to_local(point())?)
                .clamp(first, last),
        )
    }

    pub(in crate::world) fn is_tile_shape(&self, key: u32) -> bool {
        self.tiles.shape_cells.get(key).is_some()
    }

    /// Takes a tilemap's chunks and shapes out of the world, and drops it.
    pub(in crate::world) fn remove_tilemap(&mut self, slot: u32) {
        for chunk in
            self.tiles.by_slot.remove(slot).into_iter().flat_map(|laid| laid.chunks.into_values())
        {
            self.unindex_chunk(chunk.key);
            chunk.shapes.into_iter().for_each(|(_, key)| self.remove_tile_shape(key));
        }
    }

    /// Gives each of a tilemap's chunks its entry, or takes it away if the object is disabled.
    pub(in crate::world) fn index_tile_chunks(&mut self, slot: u32) {
        let keys = self.tiles.by_slot.get(slot).into_iter().flat_map(|laid| laid.chunks.values());
        for key in keys.map(|chunk| chunk.key) {
            match self.chunk_fat_bounds(key) {
                Some(bounds) => self.index.put(Lane::Tiles, key, bounds),
                None => self.index.remove(Lane::Tiles, key),
            }
        }
    }

    pub(in crate::world) fn hash_tiles(&self, slot: u32, hasher: &mut StableHasher) {
        for (cell, tile) in self.tilemap(slot).into_iter().flat_map(Tilemap::tiles) {
            hasher.write_vec2(cell.as_vec2());
            hasher.write_u64(tile.bits().into());
        }
    }

    /// All that a chunk can cover in this step, and while its object stays within its slack.
    fn chunk_fat_bounds(&self, key: u32) -> Option<Rect> {
        let (slot, at) = self.tile_chunk(key);
        self.slots[slot].flags.lane()?;
        let (own, now) = (self.tilemap(slot)?.chunk_bounds(at), self.axes(slot));
        let start = self.orientations.get(slot).map_or(now, |turn| turn.axes_at_start(self.step));
        let scales = [start.scale.copysign(now.scale), now.scale];
        let [from, to] = scales.map(|scale| {
            Quad::axis_aligned(own.min, own.size()).scaled_and_rotated(now.facing, scale).bounds()
        });
        let both = from.union(to);
        let corner = both.min.abs().max(both.max.abs());
        let swing = libm::hypotf(corner.x, corner.y) * start.facing.distance(now.facing);
        Some(both.expanded(swing).swept(self.fat_bounds[slot as usize]))
    }

    /// Brings one chunk's entry and shapes into line with its cells.
    fn rebuild_chunk(&mut self, id: ObjectId, at: IVec2) {
        let (slot, Tilemaps { by_slot: laid, chunks, free_keys: free, .. }) =
            (id.slot(), &mut self.tiles);
        let TilemapState { map, shape_cache: shaper, chunks: own, .. } = &mut laid[slot];
        let cells = map.cells.chunk(at);
        let (exists, wanted) = (cells.is_some(), cells.filter(|_| map.can_collide()));
        let wanted = wanted.map_or_else(Vec::new, |cells| shaper.merge_chunk(map, cells));
        let ChunkState { key, shapes } = own.remove(&at.to_array()).unwrap_or_else(|| {
            let key = free.pop().unwrap_or(chunks.len() as u32);
            *get_or_grow(chunks, key as usize, (slot, at)) = (slot, at);
            ChunkState { key, shapes: Vec::new() }
        });
        let shapes = self.update_chunk_shapes(id, at, shapes, wanted);
        if !exists {
            return self.unindex_chunk(key);
        }
        self.tiles.by_slot[slot].chunks.insert(at.to_array(), ChunkState { key, shapes });
        self.chunk_fat_bounds(key)
            .into_iter()
            .for_each(|bounds| self.index.put(Lane::Tiles, key, bounds));
    }

    /// Shapes that stay keep their parts, and so their contacts.
    fn update_chunk_shapes(
        &mut self,
        object: ObjectId,
        at: IVec2,
        mut shapes: Vec<(MergedShape, u32)>,
        wanted: Vec<MergedShape>,
    ) -> Vec<(MergedShape, u32)> {
        let (slot, before) = (object.slot(), shapes.len());
        shapes.retain(|&(block, key)| {
            wanted.binary_search(&block).inspect_err(|_| self.remove_tile_shape(key)).is_ok()
        });
        let (kept, others) = (shapes.len(), self.tiles.by_slot[slot].shape_count - before);
        let (mut collider, mut index) = (None, 0);
        for block in wanted {
            if shapes[..kept].binary_search_by_key(&block, |&(block, _)| block).is_ok() {
                continue;
            } else if others + shapes.len() == MAX_TILEMAP_SHAPES {
                self.warn_rejected(
                    object,
                    format_args!("some of its tiles' shapes: the limit is {MAX_TILEMAP_SHAPES}"),
                );
                break;
            }
            let TilemapState { map, shape_cache: shaper, .. } = &self.tiles.by_slot[slot];
            let (piece, solid) = shaper.shape(map, at, block);
            if collider.replace((block.first_cell, solid.collider))
                != Some((block.first_cell, solid.collider))
            {
                index = self.shapes.take_collider_index(slot);
            }
            let key = self.add_shape(ColliderId { object, index }, piece, solid.def);
            self.tiles.shape_cells.insert(key, block.cells(at));
            self.set_flag(slot, ObjectFlags::COLLIDERS, true);
            shapes.push((block, key));
        }
        if (kept, shapes.len()) != (before, before) {
            self.mark_body_dirty(slot);
        }
        self.tiles.by_slot[slot].shape_count = others + shapes.len();
        shapes.sort_unstable();
        shapes.shrink_to_fit();
        shapes
    }

    fn remove_tile_shape(&mut self, key: u32) {
        self.tiles.shape_cells.remove(key);
        self.remove_shape(key);
    }

    fn unindex_chunk(&mut self, key: u32) {
        self.index.remove(Lane::Tiles, key);
        self.tiles.free_keys.push(key);
    }
}
