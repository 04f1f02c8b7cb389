//! When a game gave the engine a closure, which decides what a save does with it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ClosureOrigin {
    /// In its scene's set-up, which makes it again. A save holds its number among those of its kind.
    SetUp,
    /// Within `GameManager::transient`. A save leaves it out.
    Transient,
    /// Anywhere else. No save can be made while it exists, unless it is registered by name.
    #[default]
    Play,
}
