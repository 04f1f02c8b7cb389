//! The state of one scene's agents, and the order in which they run.

use std::sync::Arc;

use super::AiStats;
use super::behaviour_tree::{SetUpTrees, Ticket, TreeSchedule};
use super::following::PathFollower;
use super::paths::{PathPlanner, Paths};
use super::searches::Searches;
use super::sight::SightSchedule;
use crate::api::GameManager;
use crate::base::cloning::clone_in_place;

/// A schedule is `None`, and costs nothing, until the scene first uses it.
#[derive(Default)]
pub(crate) struct Agents {
    pub(crate) sight: Option<SightSchedule>,
    pub(crate) searches: Searches,
    pub(crate) paths: Paths,
    pub(crate) planner: PathPlanner,
    pub(crate) trees: Option<TreeSchedule>,
    /// It changes only in the set-up, so snapshots share it.
    pub(crate) set_up_trees: Arc<SetUpTrees>,
    /// The job whose start, or the answer to whose request, is running.
    pub(crate) running_job: Option<Ticket>,
}

clone_in_place!(Agents { sight, searches, paths, planner, trees, set_up_trees, running_job });

impl Agents {
    /// Trees act in the same step on what was seen and found, and followers on what the trees decided.
    pub(crate) fn step(game: &mut GameManager) {
        SightSchedule::run(game);
        Searches::run(game);
        PathPlanner::run(game);
        TreeSchedule::run(game);
        PathFollower::run(game);
    }

    pub(crate) fn trees_mut(&mut self) -> &mut TreeSchedule {
        self.trees.get_or_insert_default()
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
