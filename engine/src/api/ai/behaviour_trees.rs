//! Giving objects behaviour trees, and tracing them.

use crate::ai::{
    Status, Ticket, Tree, TreeAgent, TreeNode, TreeTrace, finish_job, job_status, remove_tree,
    set_tree, tree_nodes,
};
use crate::api::GameManager;
use crate::persist::SaveFormat;
use crate::sim::Object;
use crate::world::{List, ObjectId};

/// Behaviour trees. They run after the tweens, oldest agent first.
impl GameManager {
    /// Gives the object a tree in place of any that it has. One that ends starts again when a fact that it
    /// read changes; use [`Tree::repeat`] to have it go on.
    pub fn set_tree(&mut self, id: ObjectId, tree: Tree) {
        set_tree(self, id, tree);
        self.warn_if_unstorable(|game| {
            game.host
                .save_format
                .trees
                .unstorable(game.get::<TreeAgent>(id)?, &game.sim.scene.agents)
        });
    }

    /// Takes the object's tree away, and cuts its running tasks short.
    pub fn remove_tree(&mut self, id: ObjectId) {
        remove_tree(self, id);
    }

    /// Ends a [`Tree::job`], well or badly. With a stale ticket it does nothing.
    pub fn finish_job(&mut self, ticket: Ticket, success: bool) {
        finish_job(self, ticket, success);
    }

    /// Whether a tree still waits for a job.
    pub fn is_awaited(&self, ticket: Ticket) -> bool {
        job_status(self, ticket) == Some(Status::Running)
    }
}

impl Object {
    /// Sets the behaviour tree.
    pub fn tree(self, tree: Tree) -> Self {
        self.on_spawn(move |id, game| game.set_tree(id, tree.clone()))
    }
}

impl SaveFormat {
    /// Names a tree and all its clones, so that worlds can be saved with the agents that have it. A tree that the
    /// scene's set-up gives to an object needs no name. A tree with several names is read under any, and written
    /// under the last.
    ///
    /// If the tree has another shape when a world is loaded, its agents start it afresh. If its name is
    /// [retired](Self::retired), they have no tree.
    pub fn tree(mut self, name: &str, tree: &Tree) -> Self {
        self.trees.add(name, tree);
        self
    }
}

/// Tracing trees. The inspector (F8) shows the same.
impl GameManager {
    /// Chooses whether an agent notes when each of its tree's nodes began and ended.
    pub fn set_traced(&mut self, id: ObjectId, traced: bool) {
        match traced {
            true if self.is_traced(id) => {}
            true => self.insert(id, TreeTrace::default()),
            false => _ = self.remove::<TreeTrace>(id),
        }
    }

    /// Whether an agent is traced.
    pub fn is_traced(&self, id: ObjectId) -> bool {
        self.get::<TreeTrace>(id).is_some()
    }

    /// The nodes of an agent's tree, each before its children. While that tree is running the caller, there are none.
    pub fn tree_nodes(&self, id: ObjectId) -> List<TreeNode> {
        tree_nodes(self, id)
    }
}
