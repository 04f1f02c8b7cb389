//! Objects' tilemaps, with their chunks in the index and their shapes among the colliders.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Tilemap;
use super::shapes::{Block, Shaper};
use crate::assets::{Tile, chunk_of};
use crate::base::collections::{SparseSet, grown};
use crate::base::hash::StableHasher;
use crate::base::math::{IVec2, Quad, Rect, Vec2};
use crate::quadtree::Lane;
use crate::world::core::slots::Has;
use crate::world::{ColliderId, ObjectId, World};

/// The most convex shapes in one tilemap, after merging. Each takes some 250 bytes.
const MOST_SHAPES: usize = 1 << 21;

#[derive(Clone)]
struct Laid {
    map: Tilemap,
    shaper: Shaper,
    /// By column and row.
    chunks: BTreeMap<[i32; 2], LaidChunk>,
    shapes: usize,
}

#[derive(Clone)]
struct LaidChunk {
    /// In the index.
    key: u32,
    /// In order, each with the key of its part.
    shapes: Vec<(Block, u32)>,
}

#[derive(Clone, Default)]
pub(in crate::world) struct Tiles {
    /// By slot.
    laid: SparseSet<Laid>,
    /// By key: a chunk's slot, and its column and row.
    chunks: Vec<(u32, IVec2)>,
    free: Vec<u32>,
    /// By a part's key: the first and last of the cells that it stands for.
    spans: SparseSet<[IVec2; 2]>,
}

impl World {
    #[inline]
    pub(crate) fn tilemap(&self, slot: u32) -> Option<&Tilemap> {
        self.tiles.laid.get(slot).map(|laid| &laid.map)
    }

    pub(crate) fn has_tilemaps(&self) -> bool {
        !self.tiles.laid.slots().is_empty()
    }

    pub(in crate::world) fn chunk_count(&self) -> usize {
        self.tiles.chunks.len() - self.tiles.free.len()
    }

    /// The slot, and the column and row, of the chunk that has a key in the index.
    pub(crate) fn chunk(&self, key: u32) -> (u32, IVec2) {
        self.tiles.chunks[key as usize]
    }

    /// Gives an object a tilemap or takes it away. Only the chunks that differ are laid again.
    pub(crate) fn set_tilemap(&mut self, id: ObjectId, map: Option<Tilemap>) {
        let Some(slot) = self.slot_of(id) else { return };
        if let Some(fault) = map.as_ref().and_then(Tilemap::fault) {
            return self.refuse(id, format_args!("a tilemap: {fault}"));
        }
        let alike =
            self.tilemap(slot).zip(map.as_ref()).is_some_and(|(old, new)| old.is_laid_like(new));
        if !alike {
            let old_lane = self.places[slot].has.lane();
            self.lift_tilemap(slot);
            let any_parts = self.parts.keys_of(slot).next().is_some();
            self.places[slot].has.set(Has::COLLIDERS, any_parts);
            self.places[slot]
                .has
                .set(Has::ATTACHED, map.is_some() || self.attachments.any_on(slot));
            self.change_lane(slot, old_lane);
        }
        let Some(map) = map else { return };
        let changed: Vec<_> = match self.tiles.laid.get_mut(slot) {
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
                self.tiles.laid.insert(slot, Laid { map, shaper, chunks, shapes: 0 });
                all
            }
        };
        changed.into_iter().for_each(|at| self.lay_chunk(id, at));
    }

    pub(crate) fn set_tiles(
        &mut self,
        id: ObjectId,
        tiles: impl IntoIterator<Item = (IVec2, Option<Tile>)>,
    ) {
        let Some(Laid { map, shaper, chunks, .. }) =
            self.slot_of(id).and_then(|slot| self.tiles.laid.get_mut(slot))
        else {
            return;
        };
        let mut changed = BTreeSet::new();
        for (cell, tile) in tiles {
            let (old, at) = (map.get(cell), chunk_of(cell));
            let exists = |map: &Tilemap| map.cells.chunk(at).is_some();
            if map.put(cell, tile)
                && (exists(map) != chunks.contains_key(&at.to_array())
                    || shaper.tells_apart(map, [old, tile]))
            {
                changed.insert(at.to_array());
            }
        }
        changed.into_iter().for_each(|at| self.lay_chunk(id, at.into()));
    }

    /// Makes it so that the tilemap's animations are `seconds` in.
    pub(crate) fn seek_tiles(&mut self, slot: u32, seconds: f64) {
        if let Some(laid) = self.tiles.laid.get_mut(slot) {
            laid.map.began = self.time - seconds;
        }
    }

    /// If the part stands for tiles, the one of their cells that is nearest to `point`.
    #[inline]
    pub(crate) fn cell_of_part(&self, key: u32, point: impl FnOnce() -> Vec2) -> Option<IVec2> {
        let (&[first, last], slot) = (self.tiles.spans.get(key)?, self.parts.id(key).object.slot());
        Some(
            self.tilemap(slot)?
                .tiling
                .cell_at(self.pose(slot).to_local(point())?)
                .clamp(first, last),
        )
    }

    pub(in crate::world) fn is_tile_part(&self, key: u32) -> bool {
        self.tiles.spans.get(key).is_some()
    }

    /// Takes a tilemap's chunks and shapes out of the world, and drops it.
    pub(in crate::world) fn lift_tilemap(&mut self, slot: u32) {
        for chunk in
            self.tiles.laid.remove(slot).into_iter().flat_map(|laid| laid.chunks.into_values())
        {
            self.unindex_chunk(chunk.key);
            chunk.shapes.into_iter().for_each(|(_, key)| self.drop_shape(key));
        }
    }

    /// Gives each of a tilemap's chunks its entry, or takes it away if the object is disabled.
    pub(in crate::world) fn index_chunks(&mut self, slot: u32) {
        let keys = self.tiles.laid.get(slot).into_iter().flat_map(|laid| laid.chunks.values());
        for key in keys.map(|chunk| chunk.key) {
            match self.chunk_entry(key) {
                Some(bounds) => self.index.put(Lane::Tiles, key, bounds),
                None => self.index.remove(Lane::Tiles, key),
            }
        }
    }

    pub(in crate::world) fn hash_tiles(&self, slot: u32, hasher: &mut StableHasher) {
        for (cell, tile) in self.tilemap(slot).into_iter().flat_map(Tilemap::tiles) {
            hasher.vector(cell.as_vec2());
            hasher.word(tile.bits().into());
        }
    }

    /// All that a chunk can cover in this step, and while its object stays within its slack.
    fn chunk_entry(&self, key: u32) -> Option<Rect> {
        let (slot, at) = self.chunk(key);
        self.places[slot].has.lane()?;
        let (own, now) = (self.tilemap(slot)?.chunk_bounds(at), self.axes(slot));
        let start = self.turns.get(slot).map_or(now, |turn| turn.start_of(self.step));
        let scales = [start.scale.copysign(now.scale), now.scale];
        let [from, to] = scales
            .map(|scale| Quad::upright(own.min, own.size()).turned(now.facing, scale).bounds());
        let both = from.union(to);
        let corner = both.min.abs().max(both.max.abs());
        let swing = libm::hypotf(corner.x, corner.y) * start.facing.distance(now.facing);
        Some(both.expanded(swing).swept(self.slack[slot as usize]))
    }

    /// Brings one chunk's entry and shapes into line with its cells.
    fn lay_chunk(&mut self, id: ObjectId, at: IVec2) {
        let (slot, Tiles { laid, chunks, free, .. }) = (id.slot(), &mut self.tiles);
        let Laid { map, shaper, chunks: own, .. } = &mut laid[slot];
        let cells = map.cells.chunk(at);
        let (exists, wanted) = (cells.is_some(), cells.filter(|_| map.can_collide()));
        let wanted = wanted.map_or_else(Vec::new, |cells| shaper.blocks(map, cells));
        let LaidChunk { key, shapes } = own.remove(&at.to_array()).unwrap_or_else(|| {
            let key = free.pop().unwrap_or(chunks.len() as u32);
            *grown(chunks, key as usize, (slot, at)) = (slot, at);
            LaidChunk { key, shapes: Vec::new() }
        });
        let shapes = self.change_shapes(id, at, shapes, wanted);
        if !exists {
            return self.unindex_chunk(key);
        }
        self.tiles.laid[slot].chunks.insert(at.to_array(), LaidChunk { key, shapes });
        self.chunk_entry(key)
            .into_iter()
            .for_each(|bounds| self.index.put(Lane::Tiles, key, bounds));
    }

    /// Shapes that stay keep their parts, and so their contacts.
    fn change_shapes(
        &mut self,
        object: ObjectId,
        at: IVec2,
        mut shapes: Vec<(Block, u32)>,
        wanted: Vec<Block>,
    ) -> Vec<(Block, u32)> {
        let (slot, before) = (object.slot(), shapes.len());
        shapes.retain(|&(block, key)| {
            wanted.binary_search(&block).inspect_err(|_| self.drop_shape(key)).is_ok()
        });
        let (kept, others) = (shapes.len(), self.tiles.laid[slot].shapes - before);
        let (mut collider, mut index) = (None, 0);
        for block in wanted {
            if shapes[..kept].binary_search_by_key(&block, |&(block, _)| block).is_ok() {
                continue;
            } else if others + shapes.len() == MOST_SHAPES {
                self.refuse(
                    object,
                    format_args!("some of its tiles' shapes: the limit is {MOST_SHAPES}"),
                );
                break;
            }
            let Laid { map, shaper, .. } = &self.tiles.laid[slot];
            let (piece, solid) = shaper.shape(map, at, block);
            if collider.replace((block.place, solid.collider))
                != Some((block.place, solid.collider))
            {
                index = self.parts.issue(slot);
            }
            let key = self.add_part(ColliderId { object, index }, piece, solid.traits);
            self.tiles.spans.insert(key, block.cells(at));
            self.places[slot].has |= Has::COLLIDERS;
            shapes.push((block, key));
        }
        if (kept, shapes.len()) != (before, before) {
            self.disturb(slot);
        }
        self.tiles.laid[slot].shapes = others + shapes.len();
        shapes.sort_unstable();
        shapes.shrink_to_fit();
        shapes
    }

    fn drop_shape(&mut self, key: u32) {
        self.tiles.spans.remove(key);
        self.drop_part(key);
    }

    fn unindex_chunk(&mut self, key: u32) {
        self.index.remove(Lane::Tiles, key);
        self.tiles.free.push(key);
    }
}
