//! What queries return.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::world::ObjectId;

/// A query's results, in the order in which their objects were made unless the query names another.
///
/// It is owned, so the game can be changed freely while looping over it. It reads as a slice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct List<T = ObjectId>(Vec<T>);

impl<T> List<T> {
    /// Wraps items that are already in order.
    pub(crate) fn from_ordered(items: Vec<T>) -> Self {
        Self(items)
    }

    /// Sorts the items, and keeps one of each.
    pub(crate) fn sorted(mut items: Vec<T>) -> Self
    where
        T: Ord,
    {
        items.sort_unstable();
        items.dedup();
        Self(items)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = ListIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        ListIter(self.0.into_iter())
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<T: PartialEq, const N: usize> PartialEq<[T; N]> for List<T> {
    fn eq(&self, other: &[T; N]) -> bool {
        self.0 == other
    }
}

/// The items of a [`List`], by value.
#[derive(Clone, Debug)]
pub struct ListIter<T>(std::vec::IntoIter<T>);

impl<T> Iterator for ListIter<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T> DoubleEndedIterator for ListIter<T> {
    fn next_back(&mut self) -> Option<T> {
        self.0.next_back()
    }
}

impl<T> ExactSizeIterator for ListIter<T> {}
