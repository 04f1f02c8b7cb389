//! A scene's behaviour trees, as a save holds them.

use std::any::Any;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::named_trees::TreeSource;
use super::saved_agents;
use super::tasks::TaskCodec;
use crate::ai::{StoredFollowers, StoredProgress, Tree, TreeTrace};
use crate::api::GameManager;
use crate::base::error::{ErrorKind, FileError};
use crate::persist::migration::Migrator;
use crate::sim::Scene;
use crate::world::ObjectId;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTrees {
    /// The marks of the trees that the scene's set-up gave out, by their numbers.
    set_up: Vec<(u64, u64)>,
    /// The trees that agents have, each once.
    used: Vec<StoredTree>,
    agents: Vec<StoredAgent>,
    traces: Vec<(ObjectId, TreeTrace)>,
    evaluations: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredTree {
    source: TreeSource,
    shape: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredAgent {
    id: ObjectId,
    /// Its place in [`StoredTrees::used`].
    tree: usize,
    /// The handle that was given out when it got the tree.
    number: u64,
    progress: StoredProgress,
}

impl StoredTrees {
    /// It is `None` if the scene on top has nothing of these.
    pub(super) fn capture(game: &GameManager) -> Result<Option<Self>, FileError> {
        let (Scene { agents, world, .. }, named) = (&game.sim.scene, &game.host.save_format.trees);
        named.check_names()?;
        let traced = game.ids::<TreeTrace>();
        if saved_agents(world).next().is_none()
            && traced.is_empty()
            && agents.stats().evaluations == 0
        {
            return Ok(None);
        }
        let trace = |id| Some((id, game.get::<TreeTrace>(id)?.clone()));
        let mut stored = Self {
            set_up: agents.set_up_trees.marks(),
            used: Vec::new(),
            agents: Vec::new(),
            traces: traced.into_iter().filter_map(trace).collect(),
            // The schedule's queue and its times to wake follow from the agents.
            evaluations: agents.stats().evaluations,
        };
        let requests = agents.searches.lost_jobs().chain(agents.paths.lost_jobs());
        let lost: FxHashSet<_> = requests.chain(StoredFollowers::lost_jobs(world)).collect();
        let (mut all, mut places) = (saved_agents(world).collect::<Vec<_>>(), FxHashMap::default());
        all.sort_unstable_by_key(|&(id, _)| id);
        for (id, agent) in all {
            let source = named
                .source_of(&agent.tree, agents)
                .map_err(|cause| FileError::invalid(format!("it cannot hold {cause}")))?;
            // A snapshot from another manager brings its own copies of the named trees, so an address would not do as the key.
            let shape = agent.tree.0.shape;
            let tree = *places.entry((source, shape)).or_insert_with(|| {
                stored.used.push(StoredTree { source: source.into_owned(), shape });
                stored.used.len() - 1
            });
            let progress = StoredProgress::capture(
                id,
                agent,
                |ticket| lost.contains(&ticket),
                |codec, task| (TaskCodec::of(codec).write)(task),
            )?;
            stored.agents.push(StoredAgent { id, tree, number: agent.number, progress });
        }
        Ok(Some(stored))
    }

    pub(super) fn restore(
        self,
        game: &mut GameManager,
        migrator: Migrator<'_>,
    ) -> Result<(), FileError> {
        let Self { set_up, used, agents, traces, evaluations } = self;
        let counterparts = game.sim.scene.agents.set_up_trees.counterparts(&set_up);
        let trees = used.iter().map(|tree| tree.find(game, &counterparts));
        let trees = trees.collect::<Result<Vec<_>, _>>()?;
        game.sim.scene.agents.trees_mut().evaluations = evaluations;
        traces.into_iter().for_each(|(id, trace)| game.insert(id, trace));

        let read_task =
            |codec: &dyn Any, bytes: &[u8]| (TaskCodec::of(codec).read)(bytes, migrator);
        for StoredAgent { id, tree, number, progress } in agents {
            let (found, saved) =
                trees.get(tree).zip(used.get(tree)).filter(|_| game.is_alive(id)).ok_or_else(
                    || FileError::damaged("one of its agents has no object or no tree"),
                )?;
            let Some(tree) = found else { continue };
            if tree.0.shape == saved.shape {
                match progress.restore(game, id, (tree, number), read_task) {
                    Err(cause) if cause.kind == ErrorKind::Mismatch => {
                        let world = &mut game.sim.scene.world;
                        world.warn_once(format_args!(
                            "a saved task has changed, so its tree starts afresh: {cause}"
                        ));
                    }
                    restored => {
                        restored?;
                        continue;
                    }
                }
            } else {
                let name = match &saved.source {
                    TreeSource::Name(name) => format!("the tree {name:?}"),
                    TreeSource::SetUp(_) => "a tree of the scene's set-up".to_owned(),
                };
                game.sim.scene.world.warn_once(format_args!(
                    "{name} has changed its shape since the save, so its agents start afresh"
                ));
            }
            game.get_mut(id).into_iter().for_each(|trace| *trace = TreeTrace::default());
            StoredProgress::fresh().restore(game, id, (tree, number), read_task)?;
        }
        Ok(())
    }
}

impl StoredTree {
    /// The tree as the game has it now, or `None` if its name is retired.
    fn find(
        &self,
        game: &GameManager,
        set_up: &[Option<&Tree>],
    ) -> Result<Option<Tree>, FileError> {
        let format = &game.host.save_format;
        let tree = match &self.source {
            TreeSource::Name(name) => match format.trees.get(name) {
                Some(tree) => tree,
                None if format.types.is_retired(name) => return Ok(None),
                None => {
                    return Err(FileError::mismatch(format!(
                        "the save format has no tree {name:?}; add it, or retire it"
                    )));
                }
            },
            TreeSource::SetUp(number) => set_up
                .get(*number)
                .ok_or_else(|| FileError::damaged("one of its trees has no place in the set-up"))?
                .ok_or_else(|| {
                    FileError::mismatch(
                        "an agent has a tree that the scene's set-up no longer gives out; give it to an object \
                         there, even to one that is destroyed at once",
                    )
                })?,
        };
        tree.validate().map_err(|cause| {
            FileError::invalid(format!("one of its trees is too large: {cause}"))
        })?;
        Ok(Some(tree.clone()))
    }
}
