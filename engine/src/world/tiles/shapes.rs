//! From a chunk's tiles to as few collision shapes as will do.

use rustc_hash::FxHashMap;

use super::Tilemap;
use crate::assets::{CHUNK, Chunk, Tile};
use crate::base::math::{IVec2, Piece, Rect, Vec2, ivec2};
use crate::world::{Collider, Role, Traits};

const SIDE: usize = CHUNK as usize;
/// Tiles merge only if their box is among the first so many different ones, which are looked through.
const MOST_BOXES: usize = 256;

/// One convex piece of a tile, from the top left corner of its cell's box.
#[derive(Clone)]
pub(super) struct Solid {
    piece: Piece,
    pub(super) traits: Traits,
    /// Which of the tile's colliders it belongs to.
    pub(super) collider: usize,
}

/// The shapes that some tiles have in common.
#[derive(Clone, Default)]
struct Build {
    solids: Vec<Solid>,
    /// Whether it is one box that meets its like in the next column, and in the next row.
    joins: [bool; 2],
}

/// One shape in a chunk. They compare in the order in which they are found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Block {
    /// Its first cell, row by row.
    pub(super) place: u16,
    size: [u8; 2],
    build: u32,
    solid: u32,
}

impl Block {
    /// Its first and last cells, in the chunk at `at`.
    pub(super) fn cells(&self, at: IVec2) -> [IVec2; 2] {
        let first =
            at * CHUNK + ivec2(i32::from(self.place) % CHUNK, i32::from(self.place) / CHUNK);
        [first, first + IVec2::from(self.size.map(i32::from)) - 1]
    }
}

/// Remembers each tile's shapes, for as long as a tilemap's tileset and tiling stay.
#[derive(Clone, Default)]
pub(super) struct Shaper {
    builds: Vec<Build>,
    by_tile: FxHashMap<Tile, Option<u32>>,
    boxes: Vec<(Rect, Traits, u32)>,
}

impl Shaper {
    /// Boxes that join are merged along their row, and then down.
    pub(super) fn blocks(&mut self, map: &Tilemap, chunk: &Chunk) -> Vec<Block> {
        let (mut blocks, mut last) = (Vec::new(), (None, None));
        let mut builds = chunk.tiles.map(|tile| {
            if tile != last.0 {
                last = (tile, self.build_of(map, tile));
            }
            last.1
        });
        for place in 0..builds.len() {
            let Some(build) = builds[place] else { continue };
            let Build { solids, joins } = &self.builds[build as usize];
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
            blocks.extend((0..solids.len() as u32).map(|solid| Block {
                place,
                size,
                build,
                solid,
            }));
        }
        blocks
    }

    /// Whether changing the one tile for the other changes any shape.
    pub(super) fn tells_apart(&mut self, map: &Tilemap, tiles: [Option<Tile>; 2]) -> bool {
        map.can_collide() && self.build_of(map, tiles[0]) != self.build_of(map, tiles[1])
    }

    /// A block's piece in the object's own space, and what else it has.
    pub(super) fn shape(&self, map: &Tilemap, at: IVec2, block: Block) -> (Piece, &Solid) {
        let solid = &self.builds[block.build as usize].solids[block.solid as usize];
        let [first, last] = block.cells(at).map(|cell| map.tiling.bounds(cell).min);
        let piece = match solid.piece.as_rect() {
            Some(area) => Piece::rect(area.swept(Rect { min: first, max: last })),
            None => Piece { center: solid.piece.center + first, ..solid.piece.clone() },
        };
        (piece, solid)
    }

    fn build_of(&mut self, map: &Tilemap, tile: Option<Tile>) -> Option<u32> {
        let tile = tile?.piled(false);
        self.by_tile.get(&tile).copied().unwrap_or_else(|| {
            let build = self.add(map, solids(map, tile));
            self.by_tile.insert(tile, build);
            build
        })
    }

    fn add(&mut self, map: &Tilemap, solids: Vec<Solid>) -> Option<u32> {
        let (build, mut joins) = (self.builds.len() as u32, [false; 2]);
        if let [Solid { piece, traits, .. }] = &solids[..]
            && let Some(area) = piece.as_rect().filter(|_| map.tiling.is_rectangular())
        {
            if let Some(&(.., known)) =
                self.boxes.iter().find(|known| (known.0, known.1) == (area, *traits))
            {
                return Some(known);
            }
            self.boxes.extend((self.boxes.len() < MOST_BOXES).then_some((area, *traits, build)));
            let spans = area.size().cmpge(map.tiling.cell_size());
            // Each row of one-way tiles has a top of its own, and each sensor its own events.
            joins = [spans.x && traits.role != Role::Sensor, spans.y && traits.role == Role::Solid];
        }
        (!solids.is_empty()).then(|| {
            self.builds.push(Build { solids, joins });
            build
        })
    }
}

fn solids(map: &Tilemap, tile: Tile) -> Vec<Solid> {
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
        map.tileset.face(tile.index()).map(|face| face.center(axes[0]) + size.with_x(0.0));
    let mut solids = Vec::new();
    for (number, collider) in own.unwrap_or(map.solid.as_slice()).iter().enumerate() {
        let (middle, axes) = match picture.filter(|_| !collider.is_cell()) {
            Some(middle) => (middle, axes),
            None => (size / 2.0, [Vec2::X, Vec2::Y]),
        };
        let collider = collider.in_cell(cell);
        let pieces = collider.pieces().unwrap_or_default().iter();
        let pieces = pieces.filter_map(|piece| {
            Piece { center: piece.center + collider.offset, ..piece.clone() }.along(axes)
        });
        solids.extend(pieces.map(|piece| Solid {
            piece: Piece { center: piece.center + middle, ..piece },
            traits: collider.traits,
            collider: number,
        }));
    }
    solids
}
