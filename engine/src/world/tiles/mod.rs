//! Tilemaps: cells that are drawn and collided with, and are not objects.

mod autotiler;
mod chunks;
mod colliders;
mod error;
mod shape_merging;
mod stored;
mod tile_def;
mod tilemap;
mod tileset;

pub use autotiler::Autotiler;
pub(super) use chunks::Tilemaps;
use error::TilemapError;
pub(super) use stored::StoredTilemaps;
pub use tile_def::TileInfo;
pub(crate) use tile_def::{TileDef, TileDetails, TileSprite};
pub use tilemap::Tilemap;
pub use tileset::Tileset;
