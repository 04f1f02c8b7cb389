//! Keeps the world's collision shapes in step with the merged shapes of each chunk.

use super::chunks::TilemapState;
use super::shape_merging::MergedShape;
use crate::base::math::{IVec2, Vec2};
use crate::world::core::flags::ObjectFlags;
use crate::world::{ColliderId, ObjectId, World};

/// The most convex shapes in one tilemap, after merging. Each takes some 250 bytes.
const MAX_TILEMAP_SHAPES: usize = 1 << 21;

impl World {
    /// If the collision shape comes from tiles, the one of its cells that is nearest to `point`.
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

    pub(crate) fn is_tile_shape(&self, key: u32) -> bool {
        self.tiles.shape_cells.get(key).is_some()
    }

    /// Replaces a chunk's `shapes` with `wanted`. Those that are in both keep their keys, and so
    /// their contacts.
    pub(super) fn update_chunk_shapes(
        &mut self,
        object: ObjectId,
        at: IVec2,
        mut shapes: Vec<(MergedShape, u32)>,
        wanted: Vec<MergedShape>,
    ) -> Vec<(MergedShape, u32)> {
        let (slot, before) = (object.slot(), shapes.len());
        shapes.retain(|&(merged, key)| {
            wanted.binary_search(&merged).inspect_err(|_| self.remove_tile_shape(key)).is_ok()
        });
        let (kept, others) = (shapes.len(), self.tiles.by_slot[slot].shape_count - before);
        let (mut collider, mut index) = (None, 0);
        for merged in wanted {
            if shapes[..kept].binary_search_by_key(&merged, |&(merged, _)| merged).is_ok() {
                continue;
            } else if others + shapes.len() == MAX_TILEMAP_SHAPES {
                self.warn_rejected(
                    object,
                    format_args!("some of its tiles' shapes: the limit is {MAX_TILEMAP_SHAPES}"),
                );
                break;
            }
            let TilemapState { map, shape_cache, .. } = &self.tiles.by_slot[slot];
            let (piece, tile_shape) = shape_cache.shape(map, at, merged);
            if collider.replace((merged.first_cell, tile_shape.collider))
                != Some((merged.first_cell, tile_shape.collider))
            {
                index = self.shapes.take_collider_index(slot);
            }
            let key =
                self.add_shape(ColliderId { object, index }, piece, Vec2::ZERO, tile_shape.def);
            self.tiles.shape_cells.insert(key, merged.cells(at));
            shapes.push((merged, key));
        }
        if (kept, shapes.len()) != (before, before) {
            let has_shapes = self.shapes.keys_of(slot).next().is_some();
            self.set_flag(slot, ObjectFlags::COLLIDERS, has_shapes);
            self.mark_owner_dirty(slot);
        }
        self.tiles.by_slot[slot].shape_count = others + shapes.len();
        shapes.sort_unstable();
        shapes.shrink_to_fit();
        shapes
    }

    pub(super) fn remove_tile_shape(&mut self, key: u32) {
        self.tiles.shape_cells.remove(key);
        self.remove_shape(key);
    }
}
