//! A layer's cells, in chunks that are shared until one is changed.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Tile;
use super::tile::Bits;
use crate::base::math::{IVec2, Vec2, are_sane, ivec2};

/// Cells along a chunk's side. At four bytes a cell, a chunk is one page of memory.
pub(crate) const CHUNK: i32 = 32;
const AREA: usize = (CHUNK * CHUNK) as usize;
/// No cell's column or row is further from 0 than this.
pub(crate) const MOST_CELL: i32 = 1 << 24;

const _: () = assert!(size_of::<Option<Tile>>() == 4);

/// A tile that shares its cell with others, lies off it, or is translucent, as LDtk's may.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Piled {
    pub(crate) cell: IVec2,
    pub(crate) tile: Tile,
    pub(crate) offset: Vec2,
    pub(crate) alpha: u8,
    /// Its place in the drawing order, among all of the layer's.
    pub(crate) order: u32,
}

#[derive(Clone)]
pub(crate) struct Chunk {
    /// Row by row.
    pub(crate) tiles: [Option<Tile>; AREA],
    pub(crate) pile: Vec<Piled>,
    filled: u16,
}

impl Chunk {
    fn empty() -> Arc<Self> {
        Arc::new(Self { tiles: [None; AREA], pile: Vec::new(), filled: 0 })
    }
}

/// The column and row of the chunk that holds a cell.
pub(crate) fn chunk_of(cell: IVec2) -> IVec2 {
    cell.div_euclid(IVec2::splat(CHUNK))
}

fn place_in_chunk(cell: IVec2) -> usize {
    (cell.y.rem_euclid(CHUNK) * CHUNK + cell.x.rem_euclid(CHUNK)) as usize
}

/// Only chunks that hold a tile exist.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "Vec<StoredChunk>", try_from = "Vec<StoredChunk>")]
pub(crate) struct Cells {
    /// By row and column.
    chunks: BTreeMap<[i32; 2], Arc<Chunk>>,
    /// How far any piled tile lies off its cell.
    pub(crate) stray: f32,
}

impl Cells {
    pub(crate) fn get(&self, cell: IVec2) -> Option<Tile> {
        self.chunk(chunk_of(cell))?.tiles[place_in_chunk(cell)].map(|tile| tile.piled(false))
    }

    /// Returns whether that changed anything. The cell must be within [`MOST_CELL`].
    pub(crate) fn set(&mut self, cell: IVec2, tile: Option<Tile>) -> bool {
        let (at, place) = (chunk_of(cell), place_in_chunk(cell));
        let mut entry = match self.chunks.entry([at.y, at.x]) {
            Entry::Occupied(entry) if entry.get().tiles[place] != tile => entry,
            Entry::Vacant(entry) if tile.is_some() => entry.insert_entry(Chunk::empty()),
            _ => return false,
        };
        let chunk = Arc::make_mut(entry.get_mut());
        let old = std::mem::replace(&mut chunk.tiles[place], tile);
        chunk.filled = chunk.filled + u16::from(tile.is_some()) - u16::from(old.is_some());
        if old.is_some_and(Tile::is_piled) {
            chunk.pile.retain(|piled| piled.cell != cell);
        }
        if chunk.filled == 0 {
            entry.remove();
        }
        true
    }

    /// Fills cells from `first` to the right, leaving as they are those for which `row` has no tile.
    pub(crate) fn fill_row(&mut self, mut first: IVec2, mut row: &[Option<Tile>]) {
        while !row.is_empty() {
            let room = (CHUNK - first.x.rem_euclid(CHUNK)) as usize;
            let (run, rest) = row.split_at(room.min(row.len()));
            if run.iter().any(Option::is_some) {
                let Chunk { tiles, filled, .. } = self.chunk_mut(chunk_of(first));
                for (old, new) in tiles[place_in_chunk(first)..].iter_mut().zip(run) {
                    *filled += u16::from(old.is_none() && new.is_some());
                    *old = new.or(*old);
                }
            }
            (first.x, row) = (first.x + room as i32, rest);
        }
    }

    /// Lays a tile over all that was laid before. The cell goes on reading as its lowest tile.
    pub(crate) fn pile(&mut self, piled: Piled) {
        self.stray = self.stray.max(piled.offset.abs().max_element());
        let (chunk, place) = (self.chunk_mut(chunk_of(piled.cell)), place_in_chunk(piled.cell));
        match chunk.tiles[place] {
            Some(tile) if tile.is_piled() => {}
            Some(tile) => {
                let (offset, alpha) = (Vec2::ZERO, u8::MAX);
                chunk.pile.push(Piled { cell: piled.cell, tile, offset, alpha, order: 0 });
            }
            None => chunk.filled += 1,
        }
        chunk.tiles[place] = Some(chunk.tiles[place].unwrap_or(piled.tile).piled(true));
        chunk.pile.push(piled);
    }

    pub(crate) fn chunk(&self, at: IVec2) -> Option<&Arc<Chunk>> {
        self.chunks.get(&[at.y, at.x])
    }

    /// Each chunk with its column and row, row by row.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = (IVec2, &Arc<Chunk>)> {
        self.chunks.iter().map(|(&[y, x], chunk)| (ivec2(x, y), chunk))
    }

    /// Every cell that has a tile, chunk by chunk.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.chunks().flat_map(|(at, chunk)| {
            chunk.tiles.iter().zip(0..).filter_map(move |(tile, place)| {
                Some((at * CHUNK + ivec2(place % CHUNK, place / CHUNK), (*tile)?.piled(false)))
            })
        })
    }

    /// The least and the greatest column and row that have a tile.
    pub(crate) fn bounds(&self) -> Option<[IVec2; 2]> {
        self.iter()
            .map(|(cell, _)| [cell; 2])
            .reduce(|[min, max], [cell, _]| [min.min(cell), max.max(cell)])
    }

    fn chunk_mut(&mut self, at: IVec2) -> &mut Chunk {
        Arc::make_mut(self.chunks.entry([at.y, at.x]).or_insert_with(Chunk::empty))
    }
}

/// A chunk as a save holds it.
#[derive(Serialize, Deserialize)]
struct StoredChunk {
    at: IVec2,
    /// Four bytes for each cell.
    tiles: ByteBuf,
    pile: Vec<Piled>,
}

impl From<Cells> for Vec<StoredChunk> {
    fn from(cells: Cells) -> Self {
        let store = |(at, chunk): (IVec2, &Arc<Chunk>)| {
            let tiles = chunk.tiles.map(|tile| tile.map_or(0, Tile::bits).to_le_bytes());
            StoredChunk {
                at,
                tiles: tiles.as_flattened().to_vec().into(),
                pile: chunk.pile.clone(),
            }
        };
        cells.chunks().map(store).collect()
    }
}

impl TryFrom<Vec<StoredChunk>> for Cells {
    type Error = &'static str;

    fn try_from(chunks: Vec<StoredChunk>) -> Result<Self, Self::Error> {
        let (mut cells, most) = (Self::default(), IVec2::splat(MOST_CELL / CHUNK));
        for StoredChunk { at, tiles, pile } in chunks {
            let fits = |piled: &Piled| chunk_of(piled.cell) == at && are_sane(piled.offset);
            if tiles.len() != 4 * AREA || at.clamp(-most, most) != at || !pile.iter().all(fits) {
                return Err("a chunk of tiles has the wrong size, or is out of range");
            }
            let words = tiles.as_chunks().0;
            let tiles =
                std::array::from_fn(|place| Bits(u32::from_le_bytes(words[place])).try_into().ok());
            let filled = tiles.iter().flatten().count() as u16;
            cells.stray = pile
                .iter()
                .map(|piled| piled.offset.abs().max_element())
                .fold(cells.stray, f32::max);
            cells.chunks.extend(
                (filled > 0).then(|| ([at.y, at.x], Arc::new(Chunk { tiles, pile, filled }))),
            );
        }
        Ok(cells)
    }
}
