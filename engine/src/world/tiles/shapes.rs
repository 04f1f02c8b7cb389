//! From a chunk's tiles to as few collision shapes as will do.

use rustc_hash::FxHashMap;

use super::Tilemap;
use crate::assets::{CHUNK_SIDE, Tile, TileChunk};
use crate::base::math::{IVec2, OffsetConvex, Rect, Vec2, ivec2};
use crate::world::{Collider, ShapeDef, ShapeRole};

const SIDE: usize = CHUNK_SIDE as usize;
/// Tiles merge only if their box is among the first so many different ones, which are looked through.
const MAX_MERGEABLE_BOXES: usize = 256;

/// One convex piece of a tile, from the top left corner of its cell's box.
#[derive(Clone)]
pub(super) struct TileShape {
    piece: OffsetConvex,
    pub(super) def: ShapeDef,
    /// Which of the tile's colliders it belongs to.
    pub(super) collider: usize,
}

/// The shapes that some tiles have in common.
#[derive(Clone, Default)]
struct TileShapeSet {
    shapes: Vec<TileShape>,
    /// Whether it is one box that meets its like in the next column, and in the next row.
    merges: [bool; 2],
}

/// One shape in a chunk. They compare in the order in which they are found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MergedShape {
    /// Its first cell, row by row.
    pub(super) first_cell: u16,
    size: [u8; 2],
    set: u32,
    shape: u32,
}

impl MergedShape {
    /// Its first and last cells, in the chunk at `at`.
    pub(super) fn cells(&self, at: IVec2) -> [IVec2; 2] {
        let first = at * CHUNK_SIDE
            + ivec2(
                i32::from(self.first_cell) % CHUNK_SIDE,
                i32::from(self.first_cell) / CHUNK_SIDE,
            );
        [first, first + IVec2::from(self.size.map(i32::from)) - 1]
    }
}

/// Remembers each tile's shapes, for as long as a tilemap's tileset and tiling stay.
#[derive(Clone, Default)]
pub(super) struct TileShapeCache {
    sets: Vec<TileShapeSet>,
    by_tile: FxHashMap<Tile, Option<u32>>,
    boxes: Vec<(Rect, ShapeDef, u32)>,
}

impl TileShapeCache {
    /// Boxes that join are merged along their row, and then down.
    pub(super) fn merge_chunk(&mut self, map: &Tilemap, chunk: &TileChunk) -> Vec<MergedShape> {
        let (mut blocks, mut last) = (Vec::new(), (None, None));
        let mut builds = chunk.tiles.map(|tile| {
            if tile != last.0 {
                last = (tile, self.set_of(map, tile));
            }
            last.1
        });
        for place in 0..builds.len() {
            let Some(build) = builds[place] else { continue };
            let TileShapeSet { shapes: solids, merges: joins } = &self.sets[build as usize];
            let alike = |cells: &[Option<u32>]| {
                cells.iter().take_while(|&&other| other == Some(build)).count()
            };
            let width = if joins[0] { alike(&builds[place..][..SIDE - place % SIDE]) } else { 1 };
            let rows = builds[place..].chunks_mut(SIDE).take(if joins[1] { SIDE } else { 1 });
            let height = rows
                .take_while(|row| alike(&row[..width]) == width)
                .map(|row| row[..width].fill(None))
                .count();
            let (place, size) = (place as u16, [width as u8, height as u8]);
            blocks.extend((0..solids.len() as u32).map(|solid| MergedShape {
                first_cell: place,
                size,
                set: build,
                shape: solid,
            }));
        }
        blocks
    }

    /// Whether changing the one tile for the other changes any shape.
    pub(super) fn shapes_differ(&mut self, map: &Tilemap, tiles: [Option<Tile>; 2]) -> bool {
        map.can_collide() && self.set_of(map, tiles[0]) != self.set_of(map, tiles[1])
    }

    /// A block's piece in the object's own space, and what else it has.
    pub(super) fn shape(
        &self,
        map: &Tilemap,
        at: IVec2,
        block: MergedShape,
    ) -> (OffsetConvex, &TileShape) {
        let solid = &self.sets[block.set as usize].shapes[block.shape as usize];
        let [first, last] = block.cells(at).map(|cell| map.tiling.bounds(cell).min);
        let piece = match solid.piece.as_rect() {
            Some(area) => OffsetConvex::rect(area.swept(Rect { min: first, max: last })),
            None => OffsetConvex { center: solid.piece.center + first, ..solid.piece.clone() },
        };
        (piece, solid)
    }

    fn set_of(&mut self, map: &Tilemap, tile: Option<Tile>) -> Option<u32> {
        let tile = tile?.with_stacked(false);
        self.by_tile.get(&tile).copied().unwrap_or_else(|| {
            let build = self.add_set(map, tile_shapes(map, tile));
            self.by_tile.insert(tile, build);
            build
        })
    }

    fn add_set(&mut self, map: &Tilemap, solids: Vec<TileShape>) -> Option<u32> {
        let (build, mut joins) = (self.sets.len() as u32, [false; 2]);
        if let [TileShape { piece, def: traits, .. }] = &solids[..]
            && let Some(area) = piece.as_rect().filter(|_| map.tiling.is_rectangular())
        {
            if let Some(&(.., known)) =
                self.boxes.iter().find(|known| (known.0, known.1) == (area, *traits))
            {
                return Some(known);
            }
            self.boxes
                .extend((self.boxes.len() < MAX_MERGEABLE_BOXES).then_some((area, *traits, build)));
            let spans = area.size().cmpge(map.tiling.cell_size());
            // Each row of one-way tiles has a top of its own, and each sensor its own events.
            joins = [
                spans.x && traits.role != ShapeRole::Sensor,
                spans.y && traits.role == ShapeRole::Solid,
            ];
        }
        (!solids.is_empty()).then(|| {
            self.sets.push(TileShapeSet { shapes: solids, merges: joins });
            build
        })
    }
}

fn tile_shapes(map: &Tilemap, tile: Tile) -> Vec<TileShape> {
    let own = map
        .tileset
        .details(tile.index())
        .map(|details| &details.colliders[..])
        .filter(|own| !own.is_empty());
    let (size, axes) = (map.tiling.cell_size(), tile.axes(map.tiling.is_hexagonal()));
    let cell = || {
        if map.tiling.is_rectangular() {
            Collider::rect(size)
        } else {
            Collider::polygon(map.tiling.outline())
        }
    };
    let picture =
        map.tileset.sprite(tile.index()).map(|face| face.center(axes[0]) + size.with_x(0.0));
    let mut solids = Vec::new();
    for (number, collider) in own.unwrap_or(map.solid.as_slice()).iter().enumerate() {
        let (middle, axes) = match picture.filter(|_| !collider.is_cell()) {
            Some(middle) => (middle, axes),
            None => (size / 2.0, [Vec2::X, Vec2::Y]),
        };
        let collider = collider.in_cell(cell);
        let pieces = collider.pieces().unwrap_or_default().iter();
        let pieces = pieces.filter_map(|piece| {
            OffsetConvex { center: piece.center + collider.offset, ..piece.clone() }.with_axes(axes)
        });
        solids.extend(pieces.map(|piece| TileShape {
            piece: OffsetConvex { center: piece.center + middle, ..piece },
            def: collider.def,
            collider: number,
        }));
    }
    solids
}
