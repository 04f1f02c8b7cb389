//! The limits that the importers share, so that a small or damaged file cannot use up the memory.

use crate::base::error::FileError;

/// The most bytes in all of the files that one file refers to.
pub(super) const MAX_REFERENCED_BYTES: usize = 512 << 20;
/// The most files that one file may refer to.
pub(super) const MAX_REFERENCED_FILES: usize = 65_536;

/// The most cells in all of a file's layers, counted in whole chunks: eight layers of 4096x4096.
pub(super) const MAX_MAP_CELLS: usize = 1 << 27;
/// The most layers in a map. Each takes one sprite layer when it is spawned.
pub(super) const MAX_MAP_LAYERS: usize = 4096;

pub(super) fn too_many_cells() -> FileError {
    FileError::too_large(format!(
        "its layers pass the limit of {MAX_MAP_CELLS} cells in all; split it"
    ))
}
