//! A behaviour tree, as a game describes it.

use std::sync::Arc;

use crate::ai::{Board, Ticket};
use crate::api::GameManager;
use crate::base::cloning::AnyClone;
use crate::base::error::InvalidValue;
use crate::base::macros::opaque_debug;
use crate::world::ObjectId;

const MAX_NODES: usize = 4096;
const MAX_DEPTH: usize = 64;

/// How a node or a task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// It goes on.
    Running,
    /// It has ended well.
    Success,
    /// It has ended badly, or could not begin.
    Failure,
}

impl From<bool> for Status {
    fn from(success: bool) -> Self {
        if success { Self::Success } else { Self::Failure }
    }
}

/// What an agent does over several steps, such as walking. Each run works on a clone of it. Any
/// `FnMut(ObjectId, &mut GameManager) -> Status` is one.
pub trait Task: AnyClone + Send + Sync + 'static {
    /// Runs in each of the agent's steps, until it returns something other than [`Status::Running`].
    fn update(&mut self, me: ObjectId, game: &mut GameManager) -> Status;

    /// Runs if the tree turns from it before that, though not if the agent is destroyed.
    fn cancel(&mut self, _me: ObjectId, _game: &mut GameManager) {}
}

dyn_clone::clone_trait_object!(Task);

impl<F: FnMut(ObjectId, &mut GameManager) -> Status + Clone + Send + Sync + 'static> Task for F {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) -> Status {
        self(me, game)
    }
}

pub(crate) type PolledCondition = Arc<dyn Fn(ObjectId, &GameManager) -> bool + Send + Sync>;
type ActFn = Arc<dyn Fn(ObjectId, &mut GameManager) + Send + Sync>;
type JobFn = Arc<dyn Fn(ObjectId, &mut GameManager, Ticket) + Send + Sync>;

#[derive(Clone)]
pub(crate) enum Condition {
    Watched(Arc<dyn Fn(&Board<'_>) -> bool + Send + Sync>),
    Polled(PolledCondition),
}

#[derive(Clone)]
pub(crate) enum NodeKind {
    Sequence,
    Select,
    Parallel,
    Race,
    When(Condition),
    Invert,
    Optional,
    Repeat,
    Timeout(f32),
    Cooldown(f32),
    Wait(f32),
    Act(ActFn),
    Task(Box<dyn Task>),
    Job(JobFn),
}

#[derive(Clone)]
pub(crate) struct NodeDef {
    pub(crate) kind: NodeKind,
    pub(crate) name: Arc<str>,
    pub(crate) children: Vec<Tree>,
    /// Itself and all below it, which are numbered in that order.
    pub(crate) size: usize,
    depth: usize,
}

/// What an agent does. It sleeps, and costs nothing, until a fact that it read changes, a wait ends or a
/// task finishes. Any number of agents share one, and cloning it copies nothing.
///
/// ```
/// # use quadrille::prelude::*;
/// #[derive(Clone, PartialEq)]
/// struct Scared;
///
/// let flee = Tree::task(|me, game: &mut GameManager| {
///     game.translate(me, Vec2::X * 60.0 * game.dt());
///     Status::Running
/// });
/// let graze = Tree::sequence([Tree::wait(2.0), Tree::act(|me, game| game.rotate(me, 1.0))]);
/// let mind = Tree::select([flee.when(|board| board.has::<Scared>()), graze.repeat()]);
///
/// let mut game = GameManager::new();
/// let sheep = game.spawn(Object::new().tree(mind));
/// game.step();
/// game.set_fact(sheep, Scared);
/// game.step();
/// assert!(game.position(sheep).unwrap().x > 0.0);
/// ```
#[derive(Clone)]
#[must_use = "a Tree does nothing until it is given to an object"]
pub struct Tree(pub(crate) Arc<NodeDef>);

opaque_debug!(Tree);

/// Nodes of several.
impl Tree {
    /// Runs its children one after another, and fails with the first that fails.
    pub fn sequence(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(NodeKind::Sequence, "sequence", children)
    }

    /// Tries its children in order, and succeeds with the first that succeeds. While a later one runs, an
    /// earlier one takes over when the condition or the cooldown that it begins with opens.
    pub fn select(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(NodeKind::Select, "select", children)
    }

    /// Runs its children together, until all have succeeded or one has failed.
    pub fn parallel(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(NodeKind::Parallel, "parallel", children)
    }

    /// Runs its children together, and ends as the first of them does.
    pub fn race(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(NodeKind::Race, "race", children)
    }
}

/// Leaves.
impl Tree {
    /// Does something at once, and succeeds.
    pub fn act(act: impl Fn(ObjectId, &mut GameManager) + Send + Sync + 'static) -> Self {
        Self::new(NodeKind::Act(Arc::new(act)), "act", [])
    }

    /// Runs a task in every step. The rest of the tree sleeps meanwhile.
    pub fn task(task: impl Task) -> Self {
        Self::new(NodeKind::Task(Box::new(task)), "task", [])
    }

    /// Calls `start`, and sleeps until [`GameManager::finish_job`] is given the ticket: for a path or a search.
    /// If asking for that fails, finish the job at once, or it sleeps for good.
    pub fn job(start: impl Fn(ObjectId, &mut GameManager, Ticket) + Send + Sync + 'static) -> Self {
        Self::new(NodeKind::Job(Arc::new(start)), "job", [])
    }

    /// Succeeds after so many seconds.
    pub fn wait(seconds: f32) -> Self {
        Self::new(NodeKind::Wait(seconds), "wait", [])
    }

    /// Never ends.
    pub fn idle() -> Self {
        Self::new(NodeKind::Wait(f32::INFINITY), "idle", [])
    }

    /// Succeeds or fails at once, as the condition holds or not.
    pub fn check(condition: impl Fn(&Board<'_>) -> bool + Send + Sync + 'static) -> Self {
        Self::sequence([]).when(condition).named("check")
    }

    /// Succeeds once the condition holds.
    pub fn until(condition: impl Fn(&Board<'_>) -> bool + Send + Sync + 'static) -> Self {
        Self::idle().when(move |board| !condition(board)).optional().named("until")
    }
}

/// Decorators.
impl Tree {
    /// Runs it only while a condition on the blackboard holds, and fails otherwise.
    pub fn when(self, condition: impl Fn(&Board<'_>) -> bool + Send + Sync + 'static) -> Self {
        Self::new(NodeKind::When(Condition::Watched(Arc::new(condition))), "when", [self])
    }

    /// The same for a condition on anything in the game, which has to be asked in every step.
    pub fn when_polled(
        self,
        condition: impl Fn(ObjectId, &GameManager) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self::new(NodeKind::When(Condition::Polled(Arc::new(condition))), "when polled", [self])
    }

    /// Swaps its success and its failure.
    pub fn invert(self) -> Self {
        Self::new(NodeKind::Invert, "invert", [self])
    }

    /// Makes its failure a success.
    pub fn optional(self) -> Self {
        Self::new(NodeKind::Optional, "optional", [self])
    }

    /// Starts it again whenever it ends. If it succeeds as soon as it starts, that is in the next step, and if
    /// it fails as soon, when the tree next wakes.
    pub fn repeat(self) -> Self {
        Self::new(NodeKind::Repeat, "repeat", [self])
    }

    /// Makes it fail once it has run for so many seconds.
    pub fn timeout(self, seconds: f32) -> Self {
        Self::new(NodeKind::Timeout(seconds), "timeout", [self])
    }

    /// Makes it fail without starting, for so many seconds after it has run.
    pub fn cooldown(self, seconds: f32) -> Self {
        Self::new(NodeKind::Cooldown(seconds), "cooldown", [self])
    }

    /// Names it in a trace.
    pub fn named(mut self, name: &str) -> Self {
        Arc::make_mut(&mut self.0).name = name.into();
        self
    }

    fn new(kind: NodeKind, name: &str, children: impl IntoIterator<Item = Self>) -> Self {
        let children: Vec<_> = children.into_iter().collect();
        let size = children.iter().fold(1, |size: usize, child| size.saturating_add(child.0.size));
        let depth = 1 + children.iter().map(|child| child.0.depth).max().unwrap_or(0);
        Self(Arc::new(NodeDef { kind, name: name.into(), children, size, depth }))
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        let fits = self.0.size <= MAX_NODES && self.0.depth <= MAX_DEPTH;
        InvalidValue::unless(fits, "the limit is 4,096 nodes, and 64 within each other")
    }
}

impl NodeDef {
    /// Each with its number, if this node's is `at`.
    pub(crate) fn children(&self, at: usize) -> impl Iterator<Item = (&Self, usize)> + Clone {
        self.children.iter().scan(at + 1, |next, Tree(child)| {
            Some((&**child, std::mem::replace(next, *next + child.size)))
        })
    }
}
