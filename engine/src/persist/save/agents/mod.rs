//! A scene's agents, as a save holds them: their senses, their trees, their paths and their searches.

mod named_trees;
mod tasks;
mod trees;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub(crate) use named_trees::NamedTrees;
use tasks::TaskCodec;
use trees::StoredTrees;

use crate::ai::{
    Agents, PathPlanner, StoredFollowers, StoredPath, StoredRequests, StoredSearch, StoredSight,
    TreeAgent, hash_sight,
};
use crate::api::GameManager;
use crate::base::error::{FileError, Unstorable};
use crate::base::hash::StableHasher;
use crate::persist::migration::Migrator;
use crate::sim::Scene;
use crate::world::{ObjectId, World};

/// The default is that of format 1, which has no agents and leaves the budgets as the set-up made them.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct StoredAgents {
    sight: Option<StoredSight>,
    searches: Option<StoredRequests<StoredSearch>>,
    paths: Option<StoredRequests<StoredPath>>,
    planner: Option<PathPlanner>,
    followers: Option<StoredFollowers>,
    trees: Option<StoredTrees>,
}

impl StoredAgents {
    /// Those of the scene on top.
    pub(in crate::persist) fn capture(game: &GameManager) -> Result<Self, FileError> {
        let Scene { agents, world, .. } = &game.sim.scene;
        let Agents {
            searches,
            paths,
            planner,
            // `StoredSight` and `StoredTrees` take these apart.
            sight: _,
            trees: _,
            set_up_trees: _,
            // It is set only while a tree or an answer runs.
            running_job: _,
        } = &**agents;
        Ok(Self {
            sight: StoredSight::capture(agents, world),
            searches: Some(StoredRequests::capture(searches, world)?),
            paths: Some(StoredRequests::capture(paths, world)?),
            planner: (!planner.is_idle()).then(|| planner.clone()),
            followers: StoredFollowers::capture(world)?,
            trees: StoredTrees::capture(game)?,
        })
    }

    /// Fills the scene on top, which has its objects, their activity and their facts, but no agents yet. `made`
    /// is what the scene's set-up made.
    pub(in crate::persist) fn restore(
        self,
        game: &mut GameManager,
        made: &Agents,
        migrator: Migrator<'_>,
    ) -> Result<(), FileError> {
        let Self { sight, searches, paths, planner, followers, trees } = self;
        let mut agents = Agents { set_up_trees: made.set_up_trees.clone(), ..Agents::default() };
        (agents.searches.budget, agents.paths.budget) = (made.searches.budget, made.paths.budget);
        if let Some(searches) = searches {
            agents.searches = searches.restore()?;
        }
        if let Some(paths) = paths {
            agents.paths = paths.restore()?;
            agents.paths.budget = agents.paths.budget.max(1);
        }
        agents.planner = planner.unwrap_or_default().restore(&mut agents.paths)?;
        *game.sim.scene.agents = agents;
        followers.map_or(Ok(()), |followers| followers.restore(game))?;
        sight.map_or(Ok(()), |sight| sight.restore(game))?;
        trees.map_or(Ok(()), |trees| trees.restore(game, migrator))
    }

    /// Adds to `found`, once each, the trees, tasks and requests of a scene that no save can hold.
    pub(in crate::persist) fn unstorable(
        game: &GameManager,
        scene: &Scene,
        found: &mut Vec<Unstorable>,
    ) {
        let (Scene { agents, world, .. }, named) = (scene, &game.host.save_format.trees);
        let trees = saved_agents(world).filter_map(|(_, agent)| named.unstorable(agent, agents));
        let requests = agents.searches.unstorable(world).chain(agents.paths.unstorable(world));
        let followers = StoredFollowers::unstorable(world);
        found.extend(trees.chain(requests).chain(followers).collect::<BTreeSet<_>>());
    }

    /// Takes in the progress of a scene's agents, but for what is transient. A save and a load do not change it.
    pub(in crate::persist) fn hash(scene: &Scene, hasher: &mut StableHasher) {
        let Scene { agents, world, .. } = scene;
        hash_sight(agents, world, hasher);
        StoredRequests::<StoredSearch>::hash(&agents.searches, world, hasher);
        StoredRequests::<StoredPath>::hash(&agents.paths, world, hasher);
        agents.planner.hash_into(&agents.paths, world, hasher);
        StoredFollowers::hash(world, hasher);
        hasher.write_u64(world.sum_over_components(|agent: &TreeAgent, own| {
            agent.hash_into(own, |codec, task, own| (TaskCodec::of(codec).hash)(task, own));
            !agent.is_transient
        }));
    }
}

/// The agents whose trees are not transient, in no particular order.
fn saved_agents(world: &World) -> impl Iterator<Item = (ObjectId, &TreeAgent)> {
    let all = world.each_with::<TreeAgent>().filter_map(|id| Some((id, world.component(id)?)));
    all.filter(|(_, agent): &(_, &TreeAgent)| !agent.is_transient)
}
