//! What a step needs only while it runs.

use crate::base::math::Vec2;
use crate::world::ObjectId;

/// Buffers that are kept so that a steady step allocates nothing, and which part of a frame is running. No
/// snapshot can be taken while any of that matters, so none holds it.
#[derive(Default)]
pub(crate) struct Scratch {
    /// Lists for `for_each`, which may run within itself.
    pub(super) id_lists: Vec<Vec<ObjectId>>,
    pub(super) listener_positions: Vec<Vec2>,
    /// Whether the part of a step that a pause stops is running.
    pub(crate) simulating: bool,
    /// Whether a scene's set-up is running, and so one scene is out of the stack.
    pub(crate) setting_up: bool,
    /// While `Game::draw` runs: how far through the last step the frame is.
    pub(crate) draw_alpha: Option<f32>,
}
