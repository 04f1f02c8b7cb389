//! The components of which a loop holds a copy, so that a write to the original is noticed.

use std::any::TypeId;

use crate::base::type_info::TypeInfo;
use crate::world::ObjectId;

struct ComponentVisit {
    component: TypeInfo,
    object: ObjectId,
    is_written: bool,
}

/// One for each `for_each` that is running, the outermost first.
#[derive(Default)]
pub(crate) struct ComponentVisits(Vec<ComponentVisit>);

impl ComponentVisits {
    /// Returns the loop's depth.
    pub(crate) fn begin_loop<T: 'static>(&mut self) -> usize {
        let component = TypeInfo::of::<T>();
        self.0.push(ComponentVisit { component, object: ObjectId::NONE, is_written: false });
        self.0.len() - 1
    }

    /// Ends the loop at `depth`, and any within it.
    pub(crate) fn end_loop(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    #[inline]
    pub(crate) fn begin(&mut self, depth: usize, object: ObjectId) {
        if let Some(visit) = self.0.get_mut(depth) {
            (visit.object, visit.is_written) = (object, false);
        }
    }

    /// Returns whether the original has been handed out to be changed.
    #[inline]
    pub(crate) fn end(&mut self, depth: usize) -> bool {
        self.0.get_mut(depth).is_some_and(|visit| {
            visit.object = ObjectId::NONE;
            visit.is_written
        })
    }

    /// A type that holds no data has no write to lose.
    #[inline]
    pub(super) fn note_write<T: 'static>(&mut self, object: ObjectId) {
        for visit in &mut self.0 {
            if size_of::<T>() > 0
                && visit.object == object
                && visit.component.id == TypeId::of::<T>()
            {
                visit.is_written = true;
            }
        }
    }

    /// The name of the type that the innermost loop visits.
    pub(crate) fn innermost(&self) -> Option<&'static str> {
        self.0.last().map(|visit| visit.component.name)
    }
}
