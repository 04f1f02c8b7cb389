//! Which of the paths that wait has the next turn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::planner::Paths;
use crate::ai::request_queue::WaitingRequest;
use crate::base::hash::StableHasher;

/// The newest request goes first until it has done this much work.
const HEAD_START: u64 = 1024;
/// The least work in a turn of the shortest request.
const MIN_TURN: u64 = 32;

/// The three priorities are served in rounds, each of a little less than a step's budget.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum PathPriority {
    /// So that every request is answered in the end, and in order while there is budget to spare.
    #[default]
    Oldest,
    /// So that a short request is answered at once, however many came before it.
    Newest,
    /// The one with the least work, counting what it has done and what is expected. A hopeless one soon has much.
    Shortest,
}

impl PathPriority {
    /// Its work in a round, and the priority after it.
    fn share(self, budget: u64) -> (u64, Self) {
        match self {
            Self::Oldest => (budget.div_ceil(4), Self::Newest),
            Self::Newest => (budget.div_ceil(8), Self::Shortest),
            Self::Shortest => (budget.div_ceil(2), Self::Oldest),
        }
    }
}

/// A request's turn.
pub(super) struct TimeSlice {
    /// Its place in the queue.
    pub(super) index: usize,
    /// The most work that it may do for itself, and the most with that of making chunks.
    pub(super) own_work: u64,
    pub(super) work: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct PathSchedule {
    priority: PathPriority,
    /// The work that this priority has had in this round.
    pub(super) served: u64,
    #[serde(skip)]
    orders: RequestOrders,
}

impl PathSchedule {
    /// The queue must not be empty.
    pub(super) fn next(&mut self, paths: &Paths) -> TimeSlice {
        self.orders.update(paths);
        loop {
            let (share, following) = self.priority.share(paths.budget.max(1).into());
            let chosen = match self.priority {
                _ if self.served >= share => None,
                PathPriority::Oldest => Some((0, u64::MAX)),
                PathPriority::Newest => self.orders.newest(paths),
                PathPriority::Shortest => self.orders.shortest(paths),
            };
            if let Some((index, own_work)) = chosen {
                return TimeSlice { index, own_work, work: share - self.served };
            }
            (self.priority, self.served) = (following, 0);
        }
    }

    pub(super) fn hash_into(&self, hasher: &mut StableHasher) {
        hasher.write_u64(self.priority as u64);
        hasher.write_u64(self.served);
    }
}

/// The requests in two orders, so that a step does not visit all that wait. What it answers follows from the queue
/// alone, so a save leaves it out. Entries that have gone stale are put right when they come to the top.
#[derive(Clone, Default)]
struct RequestOrders {
    /// The highest number that is in it.
    last: Option<u64>,
    by_age: Vec<u64>,
    /// Each number after its request's expected work, which only grows.
    by_work: BinaryHeap<Reverse<(u64, u64)>>,
}

impl RequestOrders {
    /// Takes in the requests that have come since it was last called. It starts afresh if most entries are stale.
    fn update(&mut self, paths: &Paths) {
        if self.by_age.len().max(self.by_work.len()) > 2 * paths.waiting.len() + 16 {
            *self = Self::default();
        }
        let first = paths.waiting.partition_point(|request| Some(request.number) <= self.last);
        for WaitingRequest { number, question, .. } in paths.waiting.range(first..) {
            self.by_age.push(*number);
            self.by_work.push(Reverse((question.expected_work(), *number)));
            self.last = Some(*number);
        }
    }

    /// The place of the newest request that has some of its head start left, and how much that is.
    fn newest(&mut self, paths: &Paths) -> Option<(usize, u64)> {
        loop {
            if let Some(index) = paths.index_of(*self.by_age.last()?)
                && let spent @ ..HEAD_START = paths.waiting[index].question.progress.spent
            {
                return Some((index, HEAD_START - spent));
            }
            self.by_age.pop();
        }
    }

    /// The place of the request with the least expected work, and how much it may do: enough to double that.
    fn shortest(&mut self, paths: &Paths) -> Option<(usize, u64)> {
        loop {
            let &Reverse((listed, number)) = self.by_work.peek()?;
            let index = paths.index_of(number);
            let expected = index.map(|index| paths.waiting[index].question.expected_work());
            if expected == Some(listed) {
                return index.zip(Some(listed.max(MIN_TURN)));
            }
            self.by_work.pop();
            self.by_work.extend(expected.map(|expected| Reverse((expected, number))));
        }
    }
}
