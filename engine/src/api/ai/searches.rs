//! Asking for searches.

use crate::ai::{Search, SearchId, SearchRequest, Spot};
use crate::api::GameManager;
use crate::base::error::Result;
use crate::world::List;

/// Searches.
impl GameManager {
    /// Asks for a search. `answer` gets the spots that pass, best first, in this step or a later one. Searches
    /// run oldest first, as many in a step as the budget covers, and at least one.
    ///
    /// # Errors
    ///
    /// If its numbers are not finite, or it has more than 65,536 points.
    pub fn search(
        &mut self,
        search: Search,
        answer: impl FnOnce(&mut Self, List<Spot>) + Clone + Send + Sync + 'static,
    ) -> Result<SearchId> {
        search.validate()?;
        let id = SearchId(self.sim.new_handle());
        self.sim
            .scene
            .agents
            .searches
            .push(id.0, SearchRequest { search, answer: Box::new(answer) });
        Ok(id)
    }

    /// Drops a search that is yet to be answered.
    pub fn cancel_search(&mut self, id: SearchId) {
        self.sim.scene.agents.searches.cancel(id.0);
    }

    /// Sets the work that the scene's searches may do in a step. It starts at 10,000, which is about a thousand rays.
    pub fn set_search_budget(&mut self, work: u32) {
        self.sim.scene.agents.searches.budget = work.into();
    }
}
