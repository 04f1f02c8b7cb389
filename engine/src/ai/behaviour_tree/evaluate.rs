//! One evaluation of an agent's tree, from the root.

use std::cell::RefCell;
use std::mem::replace;

use super::Brain;
use super::description::{Condition, Kind, Node, Poll};
use crate::ai::{Board, Status, Task};
use crate::api::GameManager;
use crate::base::math::INSTANT;
use crate::world::ObjectId;

/// What an agent remembers of one node.
#[derive(Clone, Default)]
pub(crate) struct Slot {
    pub(crate) running: bool,
    /// In a select's child: whether what it begins with was open when that was last looked at.
    open: bool,
    pub(crate) memo: Memo,
}

#[derive(Clone, Default)]
pub(crate) enum Memo {
    #[default]
    Nothing,
    /// Which of its children runs.
    Child(usize),
    /// When a wait, a timeout or a cooldown ends.
    Until(f64),
    Task(Box<dyn Task>),
    /// What a task returned, until the tree has heard of it.
    Ended(Status),
    Ticket(u64),
}

/// An agent's progress through its tree, and what the last evaluation left it waiting for.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    /// By node.
    pub(crate) slots: Vec<Slot>,
    /// The nodes whose tasks are to be updated.
    pub(crate) tasks: Vec<usize>,
    /// With their nodes, and what they last said.
    pub(crate) polls: Vec<(usize, Poll, bool)>,
    /// The time of the next evaluation, if nothing else calls for one.
    pub(crate) alarm: Option<f64>,
}

pub(crate) struct Walk<'a> {
    pub(crate) me: ObjectId,
    pub(crate) game: &'a mut GameManager,
    pub(crate) progress: &'a mut Progress,
    pub(crate) traced: bool,
}

impl Walk<'_> {
    pub(crate) fn visit(&mut self, node: &Node, at: usize) -> Status {
        let fresh = !replace(&mut self.progress.slots[at].running, true);
        let status = self.decide(node, at, fresh);
        self.progress.slots[at].running = status == Status::Running;
        if fresh || status != Status::Running {
            self.note(at, Some(status));
        }
        status
    }

    /// Stops a node and all that runs below it.
    pub(crate) fn abort(&mut self, node: &Node, at: usize) {
        if !replace(&mut self.progress.slots[at].running, false) {
            return;
        }
        node.children(at).for_each(|(child, at)| self.abort(child, at));
        match (std::mem::take(&mut self.progress.slots[at].memo), &node.kind) {
            (Memo::Task(mut task), _) => task.cancel(self.me, self.game),
            (Memo::Ticket(ticket), _) => Brain::drop_ticket(self.game, self.me, ticket),
            (_, &Kind::Cooldown(seconds)) => self.start_clock(at, seconds),
            _ => {}
        }
        self.note(at, None);
    }

    fn decide(&mut self, node: &Node, at: usize, fresh: bool) -> Status {
        let inner = || (&*node.children[0].0, at + 1);
        match node.kind {
            Kind::Sequence => self.sequence(node, at, fresh),
            Kind::Select => self.select(node, at, fresh),
            Kind::Parallel => self.together(node, at, fresh, |status| status == Status::Failure),
            Kind::Race => self.together(node, at, fresh, |status| status != Status::Running),
            Kind::When(ref condition) if self.holds(condition, at) => self.pass(inner()),
            Kind::When(_) => self.fail(inner()),
            Kind::Invert => match self.pass(inner()) {
                Status::Running => Status::Running,
                ended => (ended == Status::Failure).into(),
            },
            Kind::Optional if self.pass(inner()) == Status::Running => Status::Running,
            Kind::Optional => Status::Success,
            Kind::Repeat => self.repeat(inner()),
            Kind::Timeout(seconds) if self.lasts(at, fresh, seconds) => self.pass(inner()),
            Kind::Timeout(_) => self.fail(inner()),
            Kind::Cooldown(_) if fresh && self.clock_runs(at) => Status::Failure,
            Kind::Cooldown(seconds) => {
                let status = self.pass(inner());
                if status == Status::Success || status == Status::Failure && !fresh {
                    self.start_clock(at, seconds);
                }
                status
            }
            Kind::Wait(seconds) if self.lasts(at, fresh, seconds) => Status::Running,
            Kind::Wait(_) => Status::Success,
            Kind::Act(ref act) => {
                act(self.me, self.game);
                Status::Success
            }
            Kind::Task(ref task) => self.task(at, fresh.then(|| task.clone())),
            Kind::Job(ref start) => {
                if fresh {
                    let ticket = Brain::new_ticket(self.game, self.me);
                    self.progress.slots[at].memo = Memo::Ticket(ticket.number);
                    start(self.me, self.game, ticket);
                }
                match self.progress.slots[at].memo {
                    Memo::Ticket(ticket) => Brain::redeem(self.game, self.me, ticket),
                    _ => Status::Failure,
                }
            }
        }
    }

    fn pass(&mut self, (node, at): (&Node, usize)) -> Status {
        self.visit(node, at)
    }

    fn fail(&mut self, (node, at): (&Node, usize)) -> Status {
        self.abort(node, at);
        Status::Failure
    }

    fn running_child(&self, at: usize, fresh: bool) -> usize {
        match self.progress.slots[at].memo {
            Memo::Child(place) if !fresh => place,
            _ => 0,
        }
    }

    fn sequence(&mut self, node: &Node, at: usize, fresh: bool) -> Status {
        for (place, child) in node.children(at).enumerate().skip(self.running_child(at, fresh)) {
            self.progress.slots[at].memo = Memo::Child(place);
            match self.pass(child) {
                Status::Success => {}
                other => return other,
            }
        }
        Status::Success
    }

    fn select(&mut self, node: &Node, at: usize, fresh: bool) -> Status {
        let mut first = self.running_child(at, fresh);
        if let Some(earlier) =
            node.children(at).take(first).position(|child| self.has_opened(child))
        {
            node.children(at).for_each(|(child, at)| self.abort(child, at));
            first = earlier;
        }
        for (place, child) in node.children(at).enumerate().skip(first) {
            if !self.progress.slots[child.1].running && self.gate(child) == Some(false) {
                self.progress.slots[child.1].open = false;
                continue;
            }
            self.progress.slots[at].memo = Memo::Child(place);
            match self.pass(child) {
                Status::Failure => _ = self.has_opened(child),
                other => return other,
            }
        }
        Status::Failure
    }

    /// Whether a branch's gate is open now, and was not when this was last asked.
    fn has_opened(&mut self, child: (&Node, usize)) -> bool {
        let open = self.gate(child) == Some(true);
        !replace(&mut self.progress.slots[child.1].open, open) && open
    }

    /// Whether the conditions and cooldowns that a branch begins with let it in. It is `None` if it begins with none.
    fn gate(&mut self, (node, at): (&Node, usize)) -> Option<bool> {
        let open = match &node.kind {
            Kind::When(condition) => self.holds(condition, at),
            Kind::Cooldown(_) => !self.clock_runs(at),
            Kind::Sequence | Kind::Timeout(_) => return self.gate(node.children(at).next()?),
            Kind::Select => {
                let any_open = |any, child| Some(any || self.gate(child)?);
                return node.children(at).try_fold(false, any_open);
            }
            _ => return None,
        };
        Some(open && self.gate(node.children(at).next()?) != Some(false))
    }

    fn together(
        &mut self,
        node: &Node,
        at: usize,
        fresh: bool,
        decides: fn(Status) -> bool,
    ) -> Status {
        let mut outcome = Status::Success;
        for child in node.children(at) {
            let status = if fresh || self.progress.slots[child.1].running {
                self.pass(child)
            } else {
                continue;
            };
            if decides(status) {
                node.children(at).for_each(|(child, at)| self.abort(child, at));
                return status;
            } else if status == Status::Running {
                outcome = status;
            }
        }
        outcome
    }

    fn repeat(&mut self, child: (&Node, usize)) -> Status {
        let goes_on = self.progress.slots[child.1].running && self.pass(child) == Status::Running;
        if !goes_on && self.pass(child) == Status::Success {
            self.progress.alarm = Some(0.0);
        }
        Status::Running
    }

    fn task(&mut self, at: usize, new: Option<Box<dyn Task>>) -> Status {
        let memo = &mut self.progress.slots[at].memo;
        match (new, &memo) {
            (Some(task), _) => *memo = Memo::Task(task),
            (None, Memo::Ended(status)) => return *status,
            (None, _) => {}
        }
        self.progress.tasks.push(at);
        Status::Running
    }

    fn holds(&mut self, condition: &Condition, at: usize) -> bool {
        match condition {
            Condition::Watched(condition) => {
                let board = Board { game: self.game, me: self.me, reads: RefCell::default() };
                let (holds, reads) = (condition(&board), board.reads.into_inner());
                Brain::watch(self.game, self.me, &reads);
                holds
            }
            Condition::Polled(poll) => {
                let holds = poll(self.me, self.game);
                self.progress.polls.retain(|(other, ..)| *other != at);
                self.progress.polls.push((at, poll.clone(), holds));
                holds
            }
        }
    }

    /// Whether under `seconds` have passed since the node began.
    fn lasts(&mut self, at: usize, fresh: bool, seconds: f32) -> bool {
        if fresh {
            self.start_clock(at, seconds);
        }
        self.clock_runs(at)
    }

    fn start_clock(&mut self, at: usize, seconds: f32) {
        self.progress.slots[at].memo = Memo::Until(self.game.world.time + f64::from(seconds));
    }

    /// If it does, the tree will wake when it ends.
    fn clock_runs(&mut self, at: usize) -> bool {
        let Memo::Until(end) = self.progress.slots[at].memo else { return false };
        let runs = end > self.game.world.time + INSTANT;
        if runs && end.is_finite() {
            self.progress.alarm = Some(self.progress.alarm.map_or(end, |other| other.min(end)));
        }
        runs
    }

    fn note(&mut self, at: usize, status: Option<Status>) {
        if self.traced {
            super::trace::note(self.game, self.me, at, status);
        }
    }
}
