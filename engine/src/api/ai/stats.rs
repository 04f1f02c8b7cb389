//! What agents cost.

use crate::ai::AiStats;
use crate::api::GameManager;

/// Agents' costs.
impl GameManager {
    /// The work that trees, senses, searches and paths did in the last step.
    pub fn ai_stats(&self) -> AiStats {
        self.sim.scene.agents.stats()
    }
}
