//! Work that a browser finishes later, and every other system at once.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

/// A future that the game's loop looks at again from time to time, so that it needs no waking.
pub(crate) struct Pending<T>(Pin<Box<dyn Future<Output = T>>>);

impl<T> Pending<T> {
    pub(crate) fn new(work: impl Future<Output = T> + 'static) -> Self {
        Self(Box::pin(work))
    }

    /// The result, if it is ready. Drop this once it has given one.
    pub(crate) fn poll(&mut self) -> Option<T> {
        match self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }
}
