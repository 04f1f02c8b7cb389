//! The state of one scene's agents, and the order in which they run.

use super::AiStats;
use super::behaviour_tree::TreeSchedule;
use super::pathfinding::Paths;
use super::searches::Searches;
use super::sight::SightSchedule;
use crate::api::GameManager;

/// A schedule is `None`, and costs nothing, until the scene first uses it.
#[derive(Clone, Default)]
pub(crate) struct Agents {
    pub(super) sight: Option<SightSchedule>,
    pub(crate) searches: Searches,
    pub(crate) paths: Paths,
    pub(super) trees: Option<TreeSchedule>,
}

impl Agents {
    /// Trees come last, so that they act in the same step on what was seen and found.
    pub(crate) fn run(game: &mut GameManager) {
        SightSchedule::run(game);
        Searches::run(game);
        Paths::run(game);
        TreeSchedule::run(game);
    }

    pub(super) fn trees_mut(&mut self) -> &mut TreeSchedule {
        self.trees.get_or_insert_default()
    }

    /// Drops all that refers to objects, since a saved world has taken their place. The budgets stay.
    pub(crate) fn forget_objects(&mut self) {
        let Self { sight, searches, paths, trees } = self;
        *sight = sight.as_ref().map(|_| SightSchedule::default());
        searches.waiting.clear();
        paths.waiting.clear();
        *trees = None;
    }

    pub(crate) fn stats(&self) -> AiStats {
        let (looks, rays) = self.sight.as_ref().map_or((0, 0), |sight| (sight.looks, sight.rays));
        let (search_work, searches_waiting) = self.searches.usage();
        let (path_work, paths_waiting) = self.paths.usage();
        let evaluations = self.trees.as_ref().map_or(0, |trees| trees.evaluations);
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
