//! The sprites in and around a scene's views, kept from frame to frame.
//!
//! The index is searched a little ahead of a camera that moves. Until the camera leaves what was searched, the result is brought up
//! to date from the entries that have changed.

use crate::base::collections::SlotSet;
use crate::base::math::{Rect, Vec2};
use crate::world::World;

/// How many frames ahead of a moving camera to search.
const LEAD_FRAMES: f32 = 16.0;
/// The furthest ahead to search, as a share of the view.
const MAX_LEAD: f32 = 0.125;
/// An area that is this many times as wide as its view, as after zooming in, is searched again.
const MAX_EXCESS: f32 = 1.25;

#[derive(Default)]
pub(super) struct NearbySprites {
    /// In ascending order.
    pub(super) slots: Vec<u32>,
    /// The same slots.
    members: SlotSet,
    /// What was searched for each view.
    areas: Vec<Rect>,
    /// The middle of each view in the last frame.
    centers: Vec<Vec2>,
    /// The world's epoch and its count of changes to sprites' entries, when they were last read.
    cursor: Option<(u64, u64)>,
}

impl NearbySprites {
    /// Makes `slots` hold at least the sprites in the `views`, and adds the entries that it tests to `tested`. Returns
    /// whether they may have changed.
    pub(super) fn update(
        &mut self,
        world: &World,
        views: impl ExactSizeIterator<Item = Rect> + Clone,
        tested: &mut usize,
    ) -> bool {
        let (epoch, count) = (world.index_version().0, world.index.sprite_change_count());
        let last_read = self.cursor.replace((epoch, count)).filter(|last| last.0 == epoch);
        let is_covered = views.len() == self.areas.len()
            && views.clone().zip(&self.areas).all(|(view, area)| covers(*area, view));
        self.members.set_capacity(world.slot_count());
        let followed = last_read
            .filter(|_| is_covered)
            .and_then(|(_, count)| self.follow_changes(world, count, tested));
        if followed.is_none() {
            *tested += self.search(world, views.clone());
        }
        self.centers.clear();
        self.centers.extend(views.map(|view| view.center()));
        followed.unwrap_or(true)
    }

    /// Returns whether any sprite came or went, or `None` if that is not known.
    fn follow_changes(&mut self, world: &World, count: u64, tested: &mut usize) -> Option<bool> {
        let mut has_changed = false;
        for (slot, is_inside) in world.index.sprite_changes(count, &self.areas)? {
            has_changed |= self.members.set(slot, is_inside);
            *tested += 1;
        }
        if has_changed {
            self.slots.clear();
            self.members.list_into(&mut self.slots);
        }
        Some(has_changed)
    }

    fn search(&mut self, world: &World, views: impl Iterator<Item = Rect>) -> usize {
        self.areas.clear();
        self.areas.extend(views.enumerate().map(|(index, view)| {
            let motion = self.centers.get(index).map_or(Vec2::ZERO, |&last| view.center() - last);
            let most = view.size() * MAX_LEAD;
            view.union(view.translated((motion * LEAD_FRAMES).min(most).max(-most)))
        }));
        self.slots.clear();
        let tested =
            self.areas.iter().map(|&area| world.index.sprites_in(area, &mut self.slots)).sum();
        self.members.assign(&mut self.slots);
        tested
    }
}

fn covers(area: Rect, view: Rect) -> bool {
    area.encloses(view) && area.size().cmple(view.size() * MAX_EXCESS).all()
}
