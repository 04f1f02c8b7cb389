//! The switches that change how a frame is made, and not what happens in the game.

use crate::physics::Broadphase;
use crate::render::{Culling, PrepareMode};

/// Modes and debug views. Any of them can change while the game runs, and none changes its course.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// How the sprites in view are found.
    pub culling: Culling,
    /// Where and when a frame is prepared.
    pub prepare: PrepareMode,
    /// Where physics gets its pairs.
    pub broadphase: Broadphase,
    /// The threads that share the work of a frame, up to 256, and as many again that load in the background. At 0, the default,
    /// there is one for each core.
    pub workers: u32,
    /// Shows frame times and counts in a window (F1).
    pub show_stats: bool,
    /// Shows the flame graph in a window (F2).
    pub show_profiler: bool,
    /// Draws the quadtree's cells over the scene (F3).
    pub show_cells: bool,
    /// Draws the colliders over the scene (F4).
    pub show_colliders: bool,
    /// Zooms out three times, to show what the camera culls (F5).
    pub pull_back: bool,
    /// Prepares frames but neither uploads nor draws their sprites, to show what that costs (F6).
    pub skip_drawing: bool,
    /// Shows a slider for each [`tweak`](crate::GameManager::tweak) in a window (F7).
    pub show_tweaks: bool,
    /// Shows the inspector, which takes clicks from the game to select an object (F8).
    pub show_inspector: bool,
    /// Keeps the last ten seconds, and shows a window to pause, step and scrub through them (F9).
    pub show_rewind: bool,
}
