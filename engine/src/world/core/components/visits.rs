//! The components that a loop has copied or borrowed, so that a write to the original, or a read of what is out, is noticed.

use std::any::{TypeId, type_name};
use std::sync::OnceLock;

use crate::base::type_info::TypeInfo;
use crate::world::ObjectId;

struct ComponentVisit {
    component: TypeInfo,
    object: ObjectId,
    is_written: bool,
}

#[derive(Default)]
pub(crate) struct ComponentVisits {
    /// One for each `for_each` that is running, the outermost first.
    loops: Vec<ComponentVisit>,
    /// The name of the query that is running. Nothing can run within one.
    query: Option<&'static str>,
    /// A type that has been read while that had borrowed it to change.
    read_while_lent: OnceLock<&'static str>,
}

impl ComponentVisits {
    /// Returns the loop's depth.
    pub(crate) fn begin_loop<T: 'static>(&mut self) -> usize {
        let component = TypeInfo::of::<T>();
        self.loops.push(ComponentVisit { component, object: ObjectId::NONE, is_written: false });
        self.loops.len() - 1
    }

    /// Ends the loop at `depth`, and any within it.
    pub(crate) fn end_loop(&mut self, depth: usize) {
        self.loops.truncate(depth);
    }

    #[inline]
    pub(crate) fn begin(&mut self, depth: usize, object: ObjectId) {
        if let Some(visit) = self.loops.get_mut(depth) {
            (visit.object, visit.is_written) = (object, false);
        }
    }

    /// Returns whether the original has been handed out to be changed.
    #[inline]
    pub(crate) fn end(&mut self, depth: usize) -> bool {
        self.loops.get_mut(depth).is_some_and(|visit| {
            visit.object = ObjectId::NONE;
            visit.is_written
        })
    }

    /// A type that holds no data has no write to lose.
    #[inline]
    pub(super) fn note_write<T: 'static>(&mut self, object: ObjectId) {
        for visit in &mut self.loops {
            if size_of::<T>() > 0
                && visit.object == object
                && visit.component.id == TypeId::of::<T>()
            {
                visit.is_written = true;
            }
        }
    }

    /// Call this when the values of the objects that `is_lent` selects are lent to be changed.
    pub(crate) fn note_loan<T: 'static>(&mut self, is_lent: impl Fn(ObjectId) -> bool) {
        for depth in 0..self.loops.len() {
            let object = self.loops[depth].object;
            if is_lent(object) {
                self.note_write::<T>(object);
            }
        }
    }

    pub(crate) fn begin_query<Q>(&mut self) {
        self.query = Some(type_name::<Q>());
    }

    /// Returns the name of a type that was read while it was lent.
    pub(crate) fn end_query(&mut self) -> Option<&'static str> {
        self.query = None;
        self.read_while_lent.take()
    }

    pub(crate) fn is_in_query(&self) -> bool {
        self.query.is_some()
    }

    #[cold]
    pub(super) fn note_read_of_lent<T>(&self) {
        _ = self.read_while_lent.set(type_name::<T>());
    }

    /// The name of the type that the innermost loop visits.
    pub(crate) fn innermost(&self) -> Option<&'static str> {
        self.query.or(self.loops.last().map(|visit| visit.component.name))
    }
}
