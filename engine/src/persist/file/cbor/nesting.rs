//! How deep a value may be. Writing and reading count alike, so what is written is never too deep to read.

use crate::base::error::FileError;

/// Each level takes room on the stack while it is written or read.
const MAX_COLLECTIONS: u32 = 256;
const MAX_WRAPPERS: u32 = 1024;

/// What is open around the present place in a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    /// Arrays and maps.
    collections: u32,
    /// `Some` and newtype structs. A type can recurse through these alone.
    wrappers: u32,
}

impl Nesting {
    pub(super) fn in_collection(self) -> Result<Self, FileError> {
        match self.collections {
            MAX_COLLECTIONS => Err(too_deep("lists, maps, structs and variants", MAX_COLLECTIONS)),
            open => Ok(Self { collections: open + 1, ..self }),
        }
    }

    pub(super) fn in_wrapper(self) -> Result<Self, FileError> {
        match self.wrappers {
            MAX_WRAPPERS => Err(too_deep("options and newtypes", MAX_WRAPPERS)),
            open => Ok(Self { wrappers: open + 1, ..self }),
        }
    }
}

fn too_deep(what: &str, limit: u32) -> FileError {
    FileError::too_large(format!(
        "its {what} nest past the limit of {limit}; keep a long chain in a Vec"
    ))
}
