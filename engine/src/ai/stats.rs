//! What agents cost.

use super::behaviour_tree::TreeSchedule;
use super::pathfinding::Paths;
use super::searches::Searches;
use super::sight::SightSchedule;
use crate::api::GameManager;

/// The work that the scene's agents did in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AiStats {
    /// How often a tree was evaluated.
    pub evaluations: u32,
    /// How many objects looked.
    pub looks: u32,
    /// The rays that those cast.
    pub rays: u32,
    /// What searches spent of their budget.
    pub search_work: u64,
    /// The searches that are yet to be answered.
    pub searches_waiting: usize,
    /// What paths spent of theirs.
    pub path_work: u64,
    /// The paths that are yet to be answered.
    pub paths_waiting: usize,
}

/// Agents' costs.
impl GameManager {
    /// The work that trees, senses, searches and paths did in the last step.
    pub fn ai_stats(&self) -> AiStats {
        let (looks, rays) =
            self.system().map_or((0, 0), |own: &SightSchedule| (own.looks, own.rays));
        let (search_work, searches_waiting) = self.system().map_or((0, 0), Searches::usage);
        let (path_work, paths_waiting) = self.system().map_or((0, 0), Paths::usage);
        let evaluations = self.system().map_or(0, |own: &TreeSchedule| own.evaluations);
        AiStats {
            evaluations,
            looks,
            rays,
            search_work,
            searches_waiting,
            path_work,
            paths_waiting,
        }
    }
}
