//! Questions that wait their turn within a step's budget of work.

use std::collections::VecDeque;

use dyn_clone::DynClone;

use crate::game::GameManager;

/// What is done with the answer to a question.
pub(super) trait Answer<T>: DynClone + Send + Sync {
    fn give(self: Box<Self>, game: &mut GameManager, answer: T);
}

impl<T, F: FnOnce(&mut GameManager, T) + Clone + Send + Sync> Answer<T> for F {
    fn give(self: Box<Self>, game: &mut GameManager, answer: T) {
        self(game, answer);
    }
}

dyn_clone::clone_trait_object!(<T> Answer<T>);

#[derive(Clone)]
pub(super) struct Queue<Q> {
    /// Oldest first, each with its handle's number.
    pub(super) waiting: VecDeque<(u64, Q)>,
    pub(super) budget: u64,
    /// In the last step.
    pub(super) spent: u64,
}

impl<Q> Queue<Q> {
    pub(super) fn new(budget: u64) -> Self {
        Self { waiting: VecDeque::new(), budget, spent: 0 }
    }

    pub(super) fn cancel(&mut self, number: u64) {
        if let Ok(place) = self.waiting.binary_search_by_key(&number, |&(own, _)| own) {
            self.waiting.remove(place);
        }
    }

    pub(super) fn load(&self) -> (u64, usize) {
        (self.spent, self.waiting.len())
    }
}
