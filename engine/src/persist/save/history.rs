//! What the host remembers of a game's calls about saves.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::error::{FileError, Result};

type ReadCheck = fn(&[u8]) -> Result<(), FileError>;

#[derive(Default)]
pub(crate) struct SaveHistory {
    /// Whether the game has shown that it saves worlds. Until then nothing warns of what a save cannot hold.
    pub(crate) are_worlds_used: bool,
    /// The noun and the name of each thing that has had its warning.
    pub(super) warned: FxHashSet<(&'static str, &'static str)>,
    /// The names to save the world under when the step ends.
    pub(super) requested: Vec<String>,
    pub(crate) results: VecDeque<Result>,
    /// By name, the types that the game has asked to load. `save` is not told how to read what it is given, and
    /// learns that from here.
    pub(super) data_checks: FxHashMap<&'static str, ReadCheck>,
}
