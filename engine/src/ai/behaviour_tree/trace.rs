//! What one agent's tree has been doing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::TreeAgent;
use super::description::NodeDef;
use crate::ai::Status;
use crate::api::GameManager;
use crate::world::{List, ObjectId};

/// The component of an agent that is traced. By node, it has [`TreeNode::changed`] and [`TreeNode::status`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TreeTrace(Vec<Option<(u64, Option<Status>)>>);

/// One node of an agent's tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeNode {
    /// What [`Tree::named`](crate::Tree::named) gave it, or else its kind.
    pub name: Arc<str>,
    /// How many nodes it is within.
    pub depth: usize,
    /// Whether the agent is in it.
    pub running: bool,
    /// While the agent is traced: the last step in which the node began or ended.
    pub changed: Option<u64>,
    /// Its status in that step. One that was cut short has none.
    pub status: Option<Status>,
}

pub(crate) fn record(game: &mut GameManager, id: ObjectId, at: usize, status: Option<Status>) {
    let step = game.steps();
    if let Some(TreeTrace(nodes)) = game.get_mut(id) {
        *crate::base::collections::get_or_grow(nodes, at, None) = Some((step, status));
    }
}

/// The nodes of an agent's tree, each before its children.
pub(crate) fn tree_nodes(game: &GameManager, id: ObjectId) -> List<TreeNode> {
    let Some(TreeAgent { tree, state: Some(state), .. }) = game.get(id) else {
        return List::default();
    };
    let (mut nodes, mut waiting): (Vec<_>, Vec<(&NodeDef, _)>) = (Vec::new(), vec![(&tree.0, 0)]);
    while let Some((node, depth)) = waiting.pop() {
        let last = game.get::<TreeTrace>(id).and_then(|trace| *trace.0.get(nodes.len())?);
        nodes.push(TreeNode {
            name: node.name.clone(),
            depth,
            running: state.nodes[nodes.len()].running,
            changed: last.map(|(step, _)| step),
            status: last.and_then(|(_, status)| status),
        });
        waiting.extend(node.children.iter().rev().map(|child| (&*child.0, depth + 1)));
    }
    List::from_ordered(nodes)
}
