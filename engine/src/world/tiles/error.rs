//! Why a tilemap is rejected.

use crate::base::error::{FileError, InvalidValue};

/// What is wrong with a tilemap or its tileset. Unlike an [`InvalidValue`], it can name a number.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum TilemapError {
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
    #[error("its tileset has no tile {0}")]
    MissingTile(u32),
    #[error("a tile's collider: {0}")]
    TileCollider(InvalidValue),
    #[error("a tile's animation: {0}")]
    TileAnimation(FileError),
    #[error("a tile's sort offset is {0}")]
    SortOffset(f32),
}
