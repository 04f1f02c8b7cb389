//! Requests that wait their turn within a step's budget of work.

use std::collections::VecDeque;

use dyn_clone::DynClone;

use crate::api::GameManager;

/// What is done with the answer to a request.
pub(crate) trait AnswerFn<T>: DynClone + Send + Sync {
    fn call(self: Box<Self>, game: &mut GameManager, answer: T);
}

impl<T, F: FnOnce(&mut GameManager, T) + Clone + Send + Sync> AnswerFn<T> for F {
    fn call(self: Box<Self>, game: &mut GameManager, answer: T) {
        self(game, answer);
    }
}

dyn_clone::clone_trait_object!(<T> AnswerFn<T>);

#[derive(Clone)]
pub(crate) struct RequestQueue<Q> {
    /// Oldest first, each with its handle's number.
    pub(crate) waiting: VecDeque<(u64, Q)>,
    pub(crate) budget: u64,
    /// In the last step.
    pub(crate) spent: u64,
}

impl<Q> RequestQueue<Q> {
    pub(crate) fn new(budget: u64) -> Self {
        Self { waiting: VecDeque::new(), budget, spent: 0 }
    }

    pub(crate) fn push(&mut self, number: u64, request: Q) {
        self.waiting.push_back((number, request));
    }

    pub(crate) fn cancel(&mut self, number: u64) {
        if let Ok(index) = self.waiting.binary_search_by_key(&number, |&(own, _)| own) {
            self.waiting.remove(index);
        }
    }

    /// The work of the last step, and how many requests wait.
    pub(crate) fn usage(&self) -> (u64, usize) {
        (self.spent, self.waiting.len())
    }
}
