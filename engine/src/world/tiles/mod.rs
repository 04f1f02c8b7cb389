//! Tilemaps: cells that are drawn and collided with, and are not objects.

mod autotiler;
mod laying;
mod shapes;
mod stored;
mod tilemap;
mod tileset;

pub use autotiler::Autotiler;
pub(super) use laying::Tiles;
pub(super) use stored::StoredTiles;
pub use tilemap::Tilemap;
pub(crate) use tileset::{Details, Face, Kind};
pub use tileset::{TileInfo, Tileset};
