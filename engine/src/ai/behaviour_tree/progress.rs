//! An agent's progress through its tree, as a save holds it and as the state hash takes it in.

use std::any::Any;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::description::{Condition, NodeKind, Tree};
use super::evaluate::{NodeMemory, NodeState, TreeState};
use super::task::{Status, Task, TaskData};
use super::{Ticket, TreeAgent};
use crate::ai::Board;
use crate::api::GameManager;
use crate::base::error::FileError;
use crate::base::hash::StableHasher;
use crate::world::ObjectId;

/// Nodes are numbered from the root, each before its children.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct StoredProgress {
    /// Whether the tree is to be evaluated at the agent's next turn.
    #[serde(default, skip_serializing_if = "is_false")]
    awake: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wake_at: Option<f64>,
    /// Those that run or remember something.
    nodes: Vec<StoredTreeNode>,
    /// The conditions that the last evaluation asked, each with its node and its result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    conditions: Vec<(u16, bool)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    polls: Vec<(u16, bool)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tickets: Vec<(u64, Status)>,
}

#[derive(Serialize, Deserialize)]
struct StoredTreeNode {
    node: u16,
    #[serde(default, skip_serializing_if = "is_false")]
    running: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    open: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    memory: Option<StoredMemory>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredMemory {
    Child(usize),
    Until(f64),
    Task(ByteBuf),
    Ticket(u64),
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl NodeState {
    /// The part of its memory that can still matter. A node that has ended needs only the time of its cooldown.
    fn live_memory(&self) -> &NodeMemory {
        let is_live = self.running || matches!(self.memory, NodeMemory::Until(_));
        if is_live { &self.memory } else { &NodeMemory::Nothing }
    }

    fn matters(&self) -> bool {
        self.running || self.open || !matches!(self.live_memory(), NodeMemory::Nothing)
    }
}

/// The codec of the task at a node, if that has data to save.
fn codec_at(tree: &Tree, index: usize) -> Option<&dyn Any> {
    match &tree.0.descendant(index)?.kind {
        NodeKind::Task(_, TaskData::Saved(codec)) => Some(&**codec),
        _ => None,
    }
}

impl StoredProgress {
    /// That of an agent which has just been given its tree.
    pub(crate) fn fresh() -> Self {
        Self { awake: true, ..Self::default() }
    }

    /// `is_lost` tells the tickets of the jobs whose requests the save leaves out, and which therefore fail.
    pub(crate) fn capture(
        id: ObjectId,
        agent: &TreeAgent,
        is_lost: impl Fn(Ticket) -> bool,
        write_task: impl Fn(&dyn Any, &dyn Task) -> Result<ByteBuf, FileError>,
    ) -> Result<Self, FileError> {
        let TreeAgent {
            tree,
            state,
            tickets,
            stale,
            // The caller stores these.
            number: _,
            is_transient: _,
            // Asking the conditions again finds these, whether or not their types have names.
            watched: _,
            // It follows from the rest.
            queued: _,
        } = agent;
        // The tasks are those of the task nodes that are running.
        let Some(TreeState { nodes, conditions, polls, wake_at, tasks: _ }) = state else {
            return Err(FileError::invalid("a tree is running; save in Game::update"));
        };
        let mut stored = Self {
            awake: *stale,
            wake_at: *wake_at,
            nodes: Vec::new(),
            conditions: conditions.to_vec(),
            polls: polls.iter().map(|&(index, _, held)| (index as u16, held)).collect(),
            tickets: tickets.clone(),
        };
        for (number, status) in &mut stored.tickets {
            if *status == Status::Running && is_lost(Ticket { agent: id, number: *number }) {
                (*status, stored.awake) = (Status::Failure, true);
            }
        }
        for (index, state) in nodes.iter().enumerate().filter(|(_, node)| node.matters()) {
            let NodeState { running, open, memory: _ } = *state;
            let memory = match state.live_memory() {
                // The update in which a task ends also reads its status.
                NodeMemory::Nothing | NodeMemory::Ended(_) => None,
                &NodeMemory::Child(position) => Some(StoredMemory::Child(position)),
                &NodeMemory::Until(end) => Some(StoredMemory::Until(end)),
                &NodeMemory::Ticket(number) => Some(StoredMemory::Ticket(number)),
                NodeMemory::Task(task) => codec_at(tree, index)
                    .map(|codec| write_task(codec, &**task).map(StoredMemory::Task))
                    .transpose()?,
            };
            stored.nodes.push(StoredTreeNode { node: index as u16, running, open, memory });
        }
        Ok(stored)
    }

    /// Gives an object of the scene on top the tree, with this progress. Its facts must be in place.
    pub(crate) fn restore(
        self,
        game: &mut GameManager,
        id: ObjectId,
        (tree, number): (&Tree, u64),
        read_task: impl Fn(&dyn Any, &[u8]) -> Result<Box<dyn Task>, FileError>,
    ) -> Result<(), FileError> {
        let Self { awake, wake_at, nodes, conditions, polls, tickets } = self;
        let misfit = || FileError::damaged("an agent's progress does not fit its tree");
        let kind_at =
            |index: u16| tree.0.descendant(index.into()).map(|node| &node.kind).ok_or_else(misfit);
        let mut state = TreeState { wake_at, ..TreeState::new(tree) };

        for StoredTreeNode { node, running, open, memory } in nodes {
            let memory = match (memory, kind_at(node)?) {
                (Some(StoredMemory::Task(bytes)), NodeKind::Task(_, TaskData::Saved(codec))) => {
                    NodeMemory::Task(read_task(&**codec, &bytes)?)
                }
                (None, NodeKind::Task(task, _)) if running => NodeMemory::Task(task.clone()),
                (Some(StoredMemory::Task(_)), _) | (Some(_), NodeKind::Task(..)) => {
                    return Err(misfit());
                }
                (Some(StoredMemory::Child(position)), _) => NodeMemory::Child(position),
                (Some(StoredMemory::Until(end)), _) => NodeMemory::Until(end),
                (Some(StoredMemory::Ticket(number)), _) => NodeMemory::Ticket(number),
                (None, _) => NodeMemory::Nothing,
            };
            state.nodes[usize::from(node)] = NodeState { running, open, memory };
        }
        let runs_task =
            |node: &NodeState| node.running && matches!(node.memory, NodeMemory::Task(_));
        state.tasks = (0..state.nodes.len()).filter(|&at| runs_task(&state.nodes[at])).collect();
        for (node, held) in polls {
            let NodeKind::When(Condition::Polled(poll)) = kind_at(node)? else {
                return Err(misfit());
            };
            state.polls.push((node.into(), poll.clone(), held));
        }

        // While a tree sleeps, no fact that it read has changed, so its conditions read the same facts again. One
        // that answers otherwise has lost a transient fact or been patched, and wakes the tree.
        let (board, mut stale) = (Board::new(game, id), awake);
        for &(node, held) in &conditions {
            let NodeKind::When(Condition::Watched(condition)) = kind_at(node)? else {
                return Err(misfit());
            };
            stale = stale || condition(&board) != held;
        }
        let watched = board.into_reads();
        state.conditions = conditions.into();

        let agent = TreeAgent { tickets, stale, ..TreeAgent::new(tree.clone(), number, state) };
        game.insert(id, agent);
        TreeAgent::watch(game, id, &watched);
        game.sim
            .scene
            .agents
            .trees_mut()
            .wake_times
            .extend(wake_at.map(|at| ((at.to_bits(), id), ())));
        TreeAgent::enqueue(game, id, false);
        Ok(())
    }
}

impl TreeAgent {
    /// Whether the tree is about to wake, and how its jobs have ended, are left out: a load changes those where it
    /// leaves something transient out, and they show in the nodes at the agent's next turn.
    pub(crate) fn hash_into(
        &self,
        hasher: &mut StableHasher,
        hash_task: impl Fn(&dyn Any, &dyn Task, &mut StableHasher),
    ) {
        hasher.write_u64(self.number);
        hasher.write_u64(self.tree.0.shape);
        let Some(TreeState { nodes, conditions, polls, wake_at, tasks: _ }) = &self.state else {
            return;
        };
        hasher.write_u64(wake_at.map_or(u64::MAX, f64::to_bits));
        let asked = conditions.iter().map(|&(index, held)| (index.into(), held));
        for (index, held) in asked.chain(polls.iter().map(|&(index, _, held)| (index, held))) {
            hasher.write_u64((index as u64) << 1 | u64::from(held));
        }
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.matters()) {
            hasher.write_u64(
                (index as u64) << 2 | u64::from(node.running) << 1 | u64::from(node.open),
            );
            match node.live_memory() {
                NodeMemory::Nothing | NodeMemory::Ended(_) => {}
                &NodeMemory::Child(position) => hasher.write_u64(position as u64),
                NodeMemory::Until(end) => hasher.write_u64(end.to_bits()),
                &NodeMemory::Ticket(number) => hasher.write_u64(number),
                NodeMemory::Task(task) => codec_at(&self.tree, index)
                    .into_iter()
                    .for_each(|codec| hash_task(codec, &**task, hasher)),
            }
        }
    }
}
