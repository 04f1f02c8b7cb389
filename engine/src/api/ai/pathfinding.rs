//! Asking for paths.

use crate::ai::{PathId, PathQuery, PathSearch, Paths, Reply};
use crate::api::GameManager;
use crate::base::error::{IntoResult, Result};
use crate::base::math::Vec2;
use crate::world::List;

/// Paths.
impl GameManager {
    /// Asks for a path. `answer` gets the middles of its cells after the first, or `None` if there is no way within
    /// the limit. Paths are found oldest first, and one that uses up a step's budget goes on in the next.
    ///
    /// `answer` may return an error, which the step then returns. It is a closure, so no world can be saved while
    /// the path waits, unless that is [transient](PathQuery::transient). [`Self::request_path`] has no such limit.
    ///
    /// # Errors
    ///
    /// If its numbers are not finite, or its object has no tilemap.
    pub fn find_path<R: IntoResult>(
        &mut self,
        query: PathQuery,
        answer: impl FnOnce(&mut Self, Option<List<Vec2>>) -> R + Clone + Send + Sync + 'static,
    ) -> Result<PathId> {
        let search = PathSearch::new(query, self)?;
        Ok(PathId(Paths::ask(self, search, Reply::Call(Box::new(answer)))))
    }

    /// As [`Self::find_path`], but the answer is the event [`PathFound`](crate::PathFound). A saved world holds the
    /// request, with the work that has been done on it.
    ///
    /// # Errors
    ///
    /// As for [`Self::find_path`].
    pub fn request_path(&mut self, query: PathQuery) -> Result<PathId> {
        let search = PathSearch::new(query, self)?;
        Ok(PathId(Paths::ask(self, search, Reply::Event)))
    }

    /// Drops a path that is yet to be answered.
    pub fn cancel_path(&mut self, id: PathId) {
        self.sim.scene.agents.paths.cancel(id.0);
    }

    /// Sets how many cells the scene's paths may go through in a step, at least 1. It starts at 1,000.
    pub fn set_path_budget(&mut self, cells: u32) {
        self.sim.scene.agents.paths.budget = cells.max(1);
    }
}
