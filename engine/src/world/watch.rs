//! Telling the prepare stage which of the sprites that it has kept have changed.

use super::World;
use super::places::Has;

#[derive(Clone, Default)]
pub(crate) struct Watch {
    /// The frame that last read this world. What was kept from any other frame is of no use, so
    /// setting this to `None` makes the next frame read everything afresh.
    pub(crate) frame: Option<u64>,
    /// Watched slots that have changed since, once each.
    pub(crate) changed: Vec<u32>,
}

impl World {
    /// Asks to hear of the next change to how the object in `slot` is drawn.
    #[inline]
    pub(crate) fn watch(&mut self, slot: u32) {
        self.places[slot].has |= Has::WATCHED;
    }

    /// Every change to a pose or a sprite must call this.
    #[inline]
    pub(super) fn report_change(&mut self, slot: u32) {
        let has = &mut self.places[slot].has;
        if has.contains(Has::WATCHED) {
            has.remove(Has::WATCHED);
            self.watch.changed.push(slot);
        }
    }
}
