//! What a world needs besides its objects to go on exactly as it would have: the present step's moves, the
//! order of siblings and of free slots, the cameras' motion, and activity.

use serde::{Deserialize, Serialize};

use super::activity::StoredActivity;
use super::flags::ObjectFlags;
use super::id::MAX_OBJECTS;
use super::orientations::Axes;
use crate::base::error::FileError;
use crate::base::math::{Rect, Vec2, vec_in_range};
use crate::world::view::camera_state::StoredCameraMotion;
use crate::world::{ObjectId, World};

/// Nothing tells a move of this many steps ago from an older one.
const LONG_AGO: u32 = 64;

#[derive(Serialize, Deserialize)]
pub(super) struct WorldProgress {
    step: u32,
    /// The scene's time at the start of that step.
    previous_time: f64,
    /// In the order in which they will be used.
    free_slots: Vec<u32>,
    /// The objects that have moved lately, each with how many steps ago. For this step and the last, it has
    /// where the object came from.
    moves: Vec<(ObjectId, u32, Option<Vec2>)>,
    /// The objects that have rotated or scaled in this step, each with what it began with.
    turns: Vec<(ObjectId, Axes)>,
    /// The children of each parent that did not get them oldest first, in the order in which it did.
    adoptions: Vec<ObjectId>,
    /// One for each viewport.
    cameras: Vec<StoredCameraMotion>,
    activity: StoredActivity,
}

impl World {
    pub(super) fn stored_progress(&self) -> WorldProgress {
        let (mut moves, mut turns, mut adoptions) = (Vec::new(), Vec::new(), Vec::new());
        for id in self.slots.ids() {
            let (slot, object) = (id.slot(), &self.slots[id.slot()]);
            let age = self.step.wrapping_sub(object.moved_at);
            if age < LONG_AGO {
                let from = object.position_at_start(object.moved_at);
                moves.push((id, age, (age <= 1 && from != object.position).then_some(from)));
            }
            if let Some(orientation) = self.orientations.get(slot) {
                let start = orientation.axes_at_start(self.step);
                turns.extend((start != orientation.current).then_some((id, start)));
            }
            let first = adoptions.len();
            adoptions.extend(self.child_slots(slot).filter_map(|child| self.id_in(child)));
            adoptions[first..].reverse();
            if adoptions[first..].is_sorted() {
                adoptions.truncate(first);
            }
        }
        WorldProgress {
            step: self.step,
            previous_time: self.previous_time,
            free_slots: self.slots.free_list(),
            moves,
            turns,
            adoptions,
            cameras: self.render_settings.cameras().map(|camera| camera.motion()).collect(),
            activity: self.stored_activity(),
        }
    }
}

impl WorldProgress {
    /// Call this before the objects with these ids are made, and [`Self::finish`] after.
    pub(super) fn begin(
        &self,
        world: &mut World,
        ids: impl ExactSizeIterator<Item = ObjectId>,
    ) -> Result<(), FileError> {
        let mut used = vec![false; ids.len() + self.free_slots.len()];
        let is_valid = used.len() <= MAX_OBJECTS
            && ids.map(ObjectId::slot).chain(self.free_slots.iter().copied()).all(|slot| {
                used.get_mut(slot as usize).is_some_and(|used| !std::mem::replace(used, true))
            });
        if !is_valid {
            return Err(FileError::damaged(
                "an object is in another's slot, or its free slots are faulty",
            ));
        }
        world.step = self.step;
        world.previous_time = self.previous_time.max(world.time - 1.0).min(world.time).max(0.0);
        Ok(())
    }

    /// `sleepy` is sorted.
    pub(super) fn finish(self, world: &mut World, sleepy: &[ObjectId]) -> Result<(), FileError> {
        let Self { step, previous_time: _, free_slots, moves, turns, adoptions, cameras, activity } =
            self;
        let faulty = |id| FileError::damaged(format!("the last move of {id} is faulty"));
        let slot_count = world.slots.ids().count() + free_slots.len();
        world.slots.set_free_list(free_slots, slot_count);
        world.fat_bounds.resize(slot_count, Rect::EMPTY);
        for slot in 0..world.slot_count() {
            // No object has a sprite yet.
            world.sprites.set(slot, None, &mut world.changes);
            world.slots.restore_motion(
                slot,
                step.wrapping_sub(LONG_AGO),
                world.slots[slot].position,
            );
        }
        for (id, age, from) in moves {
            let position = world
                .position(id)
                .filter(|_| from.is_none_or(vec_in_range))
                .ok_or_else(|| faulty(id))?;
            world.slots.restore_motion(id.slot(), step.wrapping_sub(age), from.unwrap_or(position));
            if from.is_some() {
                world.reindex(id.slot());
            }
        }
        for (id, start) in turns {
            let is_valid = start.facing.is_normalized() && vec_in_range(start.scale);
            let slot = world.slot_of(id).filter(|_| is_valid).ok_or_else(|| faulty(id))?;
            world.give_orientation(slot, world.transform(slot));
            world.orientations.restore_previous(slot, start, step);
            world.set_flag(slot, ObjectFlags::ROUND_ENTRY, true);
            world.reindex(slot);
        }
        for id in adoptions {
            if let Some((parent, local)) = world.parent(id).zip(world.local_transform(id)) {
                world.unlink(id.slot());
                world.link(id.slot(), parent.slot(), local);
            }
        }
        world
            .render_settings
            .cameras_mut()
            .zip(cameras)
            .for_each(|(camera, motion)| camera.resume(motion));
        world.restore_activity(activity, sleepy)
    }
}
