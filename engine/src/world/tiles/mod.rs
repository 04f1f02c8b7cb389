//! Tilemaps: cells that are drawn and collided with, and are not objects.

mod autotiler;
mod laying;
mod shapes;
mod stored;
mod tilemap;
mod tileset;

pub use autotiler::Autotiler;
pub(super) use laying::Tilemaps;
pub(super) use stored::StoredTilemaps;
pub use tilemap::Tilemap;
pub(crate) use tileset::{TileDef, TileDetails, TileSprite};
pub use tileset::{TileInfo, Tileset};
