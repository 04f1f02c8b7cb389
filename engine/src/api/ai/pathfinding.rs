//! Asking for paths.

use crate::ai::{PathId, PathQuery, PathSearch};
use crate::api::GameManager;
use crate::base::error::Result;
use crate::base::math::Vec2;
use crate::world::List;

/// Paths.
impl GameManager {
    /// Asks for a path. `answer` gets the middles of its cells after the first, or `None` if there is no way within
    /// the limit. Paths are found oldest first, and one that uses up a step's budget goes on in the next.
    ///
    /// # Errors
    ///
    /// If its numbers are not finite, or its object has no tilemap.
    pub fn find_path(
        &mut self,
        query: PathQuery,
        answer: impl FnOnce(&mut Self, Option<List<Vec2>>) + Clone + Send + Sync + 'static,
    ) -> Result<PathId> {
        let search = PathSearch::new(query, Box::new(answer), self)?;
        let id = PathId(self.sim.new_handle());
        self.sim.scene.agents.paths.push(id.0, search);
        Ok(id)
    }

    /// Drops a path that is yet to be answered.
    pub fn cancel_path(&mut self, id: PathId) {
        self.sim.scene.agents.paths.cancel(id.0);
    }

    /// Sets how many cells the scene's paths may go through in a step, at least 1. It starts at 1,000.
    pub fn set_path_budget(&mut self, cells: u32) {
        self.sim.scene.agents.paths.budget = cells.max(1).into();
    }
}
