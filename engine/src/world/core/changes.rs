//! Telling the prepare stage which of the sprites that it has kept have changed.

use super::slots::ObjectFlags;
use crate::base::math::Vec2;
use crate::world::World;

#[derive(Clone, Default)]
pub(crate) struct Watch {
    /// The frame that last read this world. What was kept from any other frame is of no use, so
    /// setting this to `None` makes the next frame read everything afresh.
    pub(crate) frame: Option<u64>,
    /// Watched slots that have changed since, once each.
    pub(crate) changed: Vec<u32>,
}

impl World {
    /// Makes the next frame read everything afresh, as it must once the world has been put back in time.
    pub(crate) fn forget_frames(&mut self) {
        (self.changes.frame, self.index.as_culled) = (None, false);
        self.changes.changed.clear();
    }

    /// Notes that how the sprite in `slot` looks is known, for [`Self::sight`].
    #[inline]
    pub(crate) fn know_look(&mut self, slot: u32) {
        self.slots[slot].flags |= ObjectFlags::SAME_LOOK;
    }

    /// Where a sprite whose look is still as it was known is drawn, and whether it stands there until
    /// it is next among the changed.
    #[inline(always)]
    pub(crate) fn sight(&mut self, slot: u32, alpha: f32) -> Option<(Vec2, bool)> {
        let place = &mut self.slots[slot];
        if !place.flags.contains(ObjectFlags::SAME_LOOK) {
            return None;
        }
        let still = place.moved_at != self.step;
        if still {
            place.flags |= ObjectFlags::WATCHED;
        }
        Some((self.render_settings.snap(place.interpolated(self.step, alpha)), still))
    }

    /// Every change to how an object is drawn must call this, except for a plain move.
    #[inline]
    pub(in crate::world) fn report_change(&mut self, slot: u32) {
        self.slots[slot].flags.remove(ObjectFlags::SAME_LOOK);
        self.report_move(slot);
    }

    #[inline]
    pub(in crate::world) fn report_move(&mut self, slot: u32) {
        let has = &mut self.slots[slot].flags;
        if has.contains(ObjectFlags::WATCHED) {
            has.remove(ObjectFlags::WATCHED);
            self.changes.changed.push(slot);
        }
    }
}
