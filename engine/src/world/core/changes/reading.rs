//! The reader's side of the change log.

use super::{ChangeKind, ChangeLog, ObjectChange};
use crate::world::World;

/// How far a reader has got in a log. The default belongs to no log.
#[derive(Clone, Copy, Default)]
pub(crate) struct ChangeCursor {
    epoch: u64,
    position: u64,
}

impl ObjectChange {
    #[inline]
    pub(crate) fn slot(self) -> u32 {
        self.0 >> 1
    }

    #[inline]
    pub(crate) fn kind(self) -> ChangeKind {
        if self.0 & 1 == 0 { ChangeKind::Position } else { ChangeKind::Appearance }
    }
}

impl ChangeLog {
    /// Moves `cursor` to the end of the log and returns what it has passed, oldest first and
    /// perhaps with repeats. `None` means that anything may have changed.
    pub(crate) fn read(
        &self,
        cursor: &mut ChangeCursor,
    ) -> Option<impl Iterator<Item = ObjectChange> + use<'_>> {
        let from =
            std::mem::replace(cursor, ChangeCursor { epoch: self.epoch, position: self.written });
        let complete =
            from.epoch == self.epoch && self.written - from.position <= self.ring.len() as u64;
        let mask = self.ring.len().wrapping_sub(1);
        complete.then(|| (from.position..self.written).map(move |at| self.ring[at as usize & mask]))
    }

    pub(in crate::world) fn epoch(&self) -> u64 {
        self.epoch
    }
}

impl World {
    #[inline]
    pub(crate) fn changes(&self) -> &ChangeLog {
        &self.changes
    }
}

#[cfg(test)]
mod tests {
    use super::super::MIN_CAPACITY;
    use super::*;

    fn log_with_reader() -> (ChangeLog, ChangeCursor) {
        let (mut log, mut cursor) = (ChangeLog::default(), ChangeCursor::default());
        log.reserve_for(0);
        assert!(log.read(&mut cursor).is_none());
        (log, cursor)
    }

    fn slots(log: &ChangeLog, cursor: &mut ChangeCursor) -> Option<Vec<u32>> {
        Some(log.read(cursor)?.map(ObjectChange::slot).collect())
    }

    #[test]
    fn each_reader_gets_what_it_has_not_seen() {
        let (mut log, mut early) = log_with_reader();
        let mut late = early;
        log.record(7, ChangeKind::Position);
        assert_eq!(slots(&log, &mut early), Some(vec![7]));
        log.record(3, ChangeKind::Appearance);
        assert_eq!(slots(&log, &mut early), Some(vec![3]));
        assert_eq!(slots(&log, &mut late), Some(vec![7, 3]));
    }

    #[test]
    fn an_unread_log_does_not_grow_and_tells_a_late_reader_to_start_again() {
        let (mut log, mut cursor) = log_with_reader();
        let capacity = MIN_CAPACITY as u32;
        (0..=capacity).for_each(|slot| log.record(slot, ChangeKind::Position));
        assert_eq!((slots(&log, &mut cursor), log.ring.len()), (None, MIN_CAPACITY));
        (0..capacity).for_each(|slot| log.record(slot, ChangeKind::Position));
        assert_eq!(slots(&log, &mut cursor), Some((0..capacity).collect()));
    }

    #[test]
    fn a_cursor_is_of_no_use_in_a_copy_or_after_a_restore() {
        let (mut log, cursor) = log_with_reader();
        let copy = log.clone();
        assert_eq!(slots(&copy, &mut { cursor }), None);
        log.clone_from(&copy);
        assert_eq!(slots(&log, &mut { cursor }), None);
    }
}
