//! A value whose default is made only when it is needed.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

/// Unlike `LazyLock`, it holds no pointer to the code that makes the value, so a program that never reads it does not link that.
pub(crate) struct LazyDefault<T>(OnceLock<T>);

impl<T> LazyDefault<T> {
    /// `None` if it has been neither set nor read.
    pub(crate) fn get(&self) -> Option<&T> {
        self.0.get()
    }
}

impl<T> Default for LazyDefault<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T: Default> Deref for LazyDefault<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get_or_init(T::default)
    }
}

impl<T: Default> DerefMut for LazyDefault<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_init(T::default);
        self.0.get_mut().expect("it has just been made")
    }
}
