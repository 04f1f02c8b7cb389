//! Tiles as plain data: what is in a cell, where cells lie, and how they are kept.

mod cells;
mod tile;
mod tiling;

pub(crate) use cells::{CHUNK_SIDE, MAX_CELL, StackedTile, TileChunk, TileGrid, chunk_of};
pub(crate) use tile::MAX_TILES;
pub use tile::Tile;
pub use tiling::{Stagger, Tiling};
