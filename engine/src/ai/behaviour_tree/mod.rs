//! Running agents' behaviour trees. Only the agents that have something to do are queued in a step.

pub(super) mod description;
mod evaluate;
pub(super) mod progress;
mod set_up_trees;
pub(super) mod task;
pub(super) mod trace;

use std::any::TypeId;
use std::mem::{replace, take};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use evaluate::{NodeMemory, NodeState, TreeEvaluation, TreeState};
pub(super) use set_up_trees::SetUpTrees;
use trace::TreeTrace;

use super::blackboard::FactTypes;
use super::{Status, Task, Tree};
use crate::api::GameManager;
use crate::base::cloning::clone_in_place;
use crate::base::closure_origin::ClosureOrigin;
use crate::base::collections::PagedMap;
use crate::base::math::TIME_EPSILON;
use crate::world::ObjectId;

/// Stands for one run of a [`Tree::job`]. It goes stale when the tree turns from that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ticket {
    pub(super) agent: ObjectId,
    pub(crate) number: u64,
}

/// The component of an agent.
#[derive(Clone)]
pub(crate) struct TreeAgent {
    pub(crate) tree: Tree,
    /// It tells this tree from one that takes its place while it runs.
    pub(crate) number: u64,
    /// Whether saves and the hash leave it out.
    pub(crate) is_transient: bool,
    /// `None` while the tree is being updated.
    pub(crate) state: Option<TreeState>,
    /// The facts that the last evaluation read.
    watched: FactTypes,
    tickets: Vec<(u64, Status)>,
    /// Whether the tree needs evaluating, and whether the agent is in the queue.
    stale: bool,
    queued: bool,
}

#[derive(Default)]
pub(crate) struct TreeSchedule {
    queue: Vec<ObjectId>,
    spare: Vec<ObjectId>,
    /// When sleeping agents must wake, as the bits of the time, which sort as it does.
    wake_times: PagedMap<(u64, ObjectId), ()>,
    pub(crate) evaluations: u32,
}

clone_in_place!(TreeSchedule { queue, wake_times, evaluations } scratch { spare });

impl TreeSchedule {
    pub(crate) fn run(game: &mut GameManager) {
        if game.sim.scene.agents.trees.is_none() {
            return;
        }
        puffin::profile_scope!("trees");
        let mut due = take(&mut game.sim.scene.agents.trees_mut().spare);
        due.extend(game.sim.scene.world.woken());
        due.drain(..).for_each(|id| TreeAgent::enqueue(game, id, false));
        let now = (game.sim.scene.world.time + TIME_EPSILON).to_bits();
        while let Some((&(time, id), ())) =
            game.sim.scene.agents.trees_mut().wake_times.first().filter(|(wake, ())| wake.0 <= now)
        {
            game.sim.scene.agents.trees_mut().wake_times.remove(&(time, id));
            TreeAgent::enqueue(game, id, true);
        }
        let trees = game.sim.scene.agents.trees_mut();
        (due, trees.evaluations) = (replace(&mut trees.queue, due), 0);
        due.sort_unstable();
        due.dedup();
        for id in due.drain(..) {
            game.with_turn(id, |game| _ = TreeAgent::update(game, id));
            game.get_mut::<TreeAgent>(id).into_iter().for_each(|agent| agent.queued = false);
            TreeAgent::enqueue(game, id, false);
        }
        game.sim.scene.agents.trees_mut().spare = due;
    }
}

impl TreeAgent {
    fn new(tree: Tree, number: u64, state: TreeState) -> Self {
        Self {
            tree,
            number,
            is_transient: false,
            state: Some(state),
            watched: FactTypes::new(),
            tickets: Vec::new(),
            stale: true,
            queued: false,
        }
    }

    /// Wakes the tree if its last evaluation read this type of fact.
    pub(crate) fn on_fact_changed(game: &mut GameManager, id: ObjectId, fact: TypeId) {
        if game.get::<Self>(id).is_some_and(|agent| agent.watched.contains(&fact)) {
            Self::enqueue(game, id, true);
        }
    }

    pub(crate) fn watch(game: &mut GameManager, id: ObjectId, facts: &[TypeId]) {
        let Some(Self { watched, .. }) = game.get_mut(id) else { return };
        facts.iter().for_each(|fact| watched.extend((!watched.contains(fact)).then_some(*fact)));
    }

    pub(crate) fn new_ticket(game: &mut GameManager, agent: ObjectId, number: u64) -> Ticket {
        game.get_mut::<Self>(agent)
            .into_iter()
            .for_each(|own| own.tickets.push((number, Status::Running)));
        Ticket { agent, number }
    }

    /// The status of a job. One that has ended is forgotten.
    pub(crate) fn take_job_status(game: &mut GameManager, id: ObjectId, number: u64) -> Status {
        let status = job_status(game, Ticket { agent: id, number }).unwrap_or(Status::Failure);
        if status != Status::Running {
            Self::drop_ticket(game, id, number);
        }
        status
    }

    pub(crate) fn drop_ticket(game: &mut GameManager, id: ObjectId, number: u64) {
        game.get_mut::<Self>(id)
            .into_iter()
            .for_each(|agent| agent.tickets.retain(|ticket| ticket.0 != number));
    }

    /// Queues an active agent, if it has anything to do.
    fn enqueue(game: &mut GameManager, id: ObjectId, stale: bool) {
        let is_active = game.sim.scene.world.is_active(id);
        let Some(agent) = game.get_mut::<Self>(id) else { return };
        agent.stale |= stale;
        let busy =
            agent.state.as_ref().is_some_and(|own| !(own.tasks.is_empty() && own.polls.is_empty()));
        if is_active && (agent.stale || busy) && !replace(&mut agent.queued, true) {
            game.sim.scene.agents.trees_mut().queue.push(id);
        }
    }

    /// The tree is evaluated before the tasks run, so that none runs once its reason is gone, and again if one ends.
    fn update(game: &mut GameManager, me: ObjectId) -> Option<()> {
        let agent = game.get_mut::<Self>(me)?;
        let (mut state, number, stale) = (agent.state.take()?, agent.number, agent.stale);
        let tree = agent.tree.clone();
        let is_own = |agent: &&mut Self| agent.number == number;
        if stale || state.polls.iter().any(|(_, poll, last)| poll(me, game) != *last) {
            evaluate(game, me, &tree, &mut state);
        }
        let mut ended = false;
        for &at in &state.tasks {
            if let NodeState { running: true, memory, .. } = &mut state.nodes[at]
                && let NodeMemory::Task(task) = memory
                && game.get_mut(me).filter(is_own).is_some()
                && let status @ (Status::Success | Status::Failure) =
                    update_task(game, me, &mut **task)
            {
                (*memory, ended) = (NodeMemory::Ended(status), true);
            }
        }
        if ended && game.get_mut(me).filter(is_own).is_some() {
            evaluate(game, me, &tree, &mut state);
        }
        match game.get_mut(me).filter(is_own) {
            Some(agent) => agent.state = Some(state),
            None => stop(game, me, &tree, state),
        }
        Some(())
    }
}

fn update_task(game: &mut GameManager, me: ObjectId, task: &mut dyn Task) -> Status {
    task.try_update(me, game).unwrap_or_else(|error| {
        game.fail(error);
        Status::Failure
    })
}

fn evaluate(game: &mut GameManager, me: ObjectId, tree: &Tree, state: &mut TreeState) {
    if let Some(agent) = game.get_mut::<TreeAgent>(me) {
        agent.stale = false;
        agent.watched.clear();
    }
    state.tasks.clear();
    state.conditions.clear();
    state.polls.clear();
    let (previous, traced) = (state.wake_at.take(), game.get::<TreeTrace>(me).is_some());
    TreeEvaluation { me, game, state, traced }.visit(&tree.0, 0);
    let trees = game.sim.scene.agents.trees_mut();
    trees.evaluations += 1;
    previous.into_iter().for_each(|time| _ = trees.wake_times.remove(&(time.to_bits(), me)));
    trees.wake_times.extend(state.wake_at.map(|time| ((time.to_bits(), me), ())));
}

fn stop(game: &mut GameManager, me: ObjectId, tree: &Tree, mut state: TreeState) {
    if let Some(time) = state.wake_at {
        game.sim.scene.agents.trees_mut().wake_times.remove(&(time.to_bits(), me));
    }
    if game.is_alive(me) {
        TreeEvaluation { me, game, state: &mut state, traced: false }.abort(&tree.0, 0);
    }
}

pub(crate) fn set_tree(game: &mut GameManager, id: ObjectId, tree: Tree) {
    if let Err(invalid) = tree.validate() {
        return game.sim.scene.world.warn_rejected(id, format_args!("a tree: {invalid}"));
    }
    remove_tree(game, id);
    let origin = if tree.0.is_transient { ClosureOrigin::Transient } else { game.closure_origin() };
    if origin == ClosureOrigin::SetUp {
        Arc::make_mut(&mut game.sim.scene.agents.set_up_trees).add(&tree);
    }
    let (number, state) = (game.sim.new_handle(), TreeState::new(&tree));
    let is_transient = origin == ClosureOrigin::Transient;
    game.insert(id, TreeAgent { is_transient, ..TreeAgent::new(tree, number, state) });
    game.get_mut::<TreeTrace>(id).into_iter().for_each(|trace| *trace = TreeTrace::default());
    // From now on the scene runs its trees, even if this one has yet to wake.
    game.sim.scene.agents.trees_mut();
    TreeAgent::enqueue(game, id, true);
}

/// Cancels the tasks that are running.
pub(crate) fn remove_tree(game: &mut GameManager, id: ObjectId) {
    if let Some(TreeAgent { tree, state: Some(state), .. }) = game.remove(id) {
        stop(game, id, &tree, state);
    }
}

pub(super) fn is_transient(game: &GameManager, id: ObjectId) -> bool {
    game.get::<TreeAgent>(id).is_some_and(|agent| agent.is_transient)
}

/// Runs `act`, and has the paths and searches that it asks for belong to `job`.
pub(super) fn within_job<R>(
    game: &mut GameManager,
    job: Option<Ticket>,
    act: impl FnOnce(&mut GameManager) -> R,
) -> R {
    let outer = replace(&mut game.sim.scene.agents.running_job, job);
    let result = act(game);
    game.sim.scene.agents.running_job = outer;
    result
}

pub(crate) fn finish_job(game: &mut GameManager, ticket: Ticket, success: bool) {
    let tickets =
        game.get_mut::<TreeAgent>(ticket.agent).into_iter().flat_map(|agent| &mut agent.tickets);
    if let Some(own) = { tickets }.find(|own| **own == (ticket.number, Status::Running)) {
        own.1 = success.into();
        TreeAgent::enqueue(game, ticket.agent, true);
    }
}

pub(crate) fn job_status(game: &GameManager, ticket: Ticket) -> Option<Status> {
    game.get::<TreeAgent>(ticket.agent)?
        .tickets
        .iter()
        .find(|own| own.0 == ticket.number)
        .map(|own| own.1)
}
