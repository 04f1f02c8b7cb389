//! Changing the transforms of many relatives at once, so that each descendant is moved only once.
//!
//! One at a time, every link of a chain would move all the links after it.

use std::mem::{replace, take};

use super::flags::ObjectFlags;
use super::warnings::OUT_OF_RANGE;
use crate::base::math::Transform;
use crate::world::{ObjectId, World};

/// An object whose descendants have yet to follow it.
#[derive(Clone, Copy)]
pub(in crate::world) struct PendingPose {
    slot: u32,
    /// Its new transform in the world, unless an ancestor takes it along. It is `None` if only its local one was given.
    in_world: Option<Transform>,
}

/// Nothing but local transforms may be read or changed between the first of these and [`Self::apply_poses`].
impl World {
    /// Gives an object that has relatives a transform in the world, from where its parent may take it along. Each object
    /// may be given only one.
    pub(crate) fn pose_in_world(&mut self, id: ObjectId, transform: Transform) {
        if !transform.is_in_range() {
            return self.warn_rejected(id, format_args!("{transform:?}: {OUT_OF_RANGE}"));
        }
        let (slot, old) = (id.slot(), self.transform(id.slot()));
        if transform != old {
            self.update_local_to(slot, old, transform);
            self.add_pose(PendingPose { slot, in_world: Some(transform) });
        }
    }

    /// Like [`Self::set_local_transform`].
    pub(crate) fn pose_in_parent(&mut self, id: ObjectId, local: Transform) {
        let slot = id.slot();
        if self.parent(id).is_none() || !local.is_in_range() {
            self.set_local_transform(id, local);
        } else if self.hierarchy[slot].local.scale.signum() != local.scale.signum() {
            // A move of its root would apply the flip before the descendants could be told of it.
            self.apply_poses();
            self.set_local_transform(id, local);
        } else if replace(&mut self.hierarchy[slot].local, local) != local {
            self.add_pose(PendingPose { slot, in_world: None });
        }
    }

    pub(crate) fn apply_poses(&mut self) {
        if self.posed.is_empty() {
            return;
        }
        let mut posed = take(&mut self.posed);
        posed.iter().for_each(|pose| self.mark_descendants(pose.slot));
        posed.retain(|pose| !self.has_flag(pose.slot, ObjectFlags::UNDER_POSED));
        for PendingPose { slot, in_world } in posed.drain(..) {
            self.apply_pose(slot, in_world);
        }
        self.posed = posed;
    }

    fn add_pose(&mut self, pose: PendingPose) {
        if !self.has_flag(pose.slot, ObjectFlags::POSED) {
            self.set_flag(pose.slot, ObjectFlags::POSED, true);
            self.posed.push(pose);
        }
    }

    /// It passes over those that are marked already, whose descendants are too.
    fn mark_descendants(&mut self, root: u32) {
        let mut slot = root;
        while let Some(next) = self
            .next_descendant(root, slot, |child| !self.has_flag(child, ObjectFlags::UNDER_POSED))
        {
            self.set_flag(next, ObjectFlags::UNDER_POSED, true);
            slot = next;
        }
    }

    /// Moves an object that has no posed ancestor, and all its descendants.
    fn apply_pose(&mut self, root: u32, in_world: Option<Transform>) {
        let mut stack = take(&mut self.pose_stack);
        stack.push(PoseVisit { slot: root, is_shifted: false, is_mirrored: false });
        while let Some(PoseVisit { slot, is_shifted, is_mirrored }) = stack.pop() {
            let is_shifted =
                (is_shifted || self.has_flag(slot, ObjectFlags::POSED)) && !self.has_body(slot);
            self.set_flag(slot, ObjectFlags::POSED | ObjectFlags::UNDER_POSED, false);
            let old_scale = self.axes(slot).scale;
            match in_world.filter(|_| slot == root) {
                Some(transform) => self.write_transform(slot, transform),
                None => self.update_from_parent(slot),
            };
            if is_mirrored {
                self.inherit_previous_transform(slot);
            }
            if is_shifted {
                self.on_shapes_shifted(slot);
            }
            let is_mirrored = is_mirrored || self.axes(slot).scale.signum() != old_scale.signum();
            stack.extend(self.child_slots(slot).map(|slot| PoseVisit {
                slot,
                is_shifted,
                is_mirrored,
            }));
        }
        self.pose_stack = stack;
    }

    fn has_flag(&self, slot: u32, flag: ObjectFlags) -> bool {
        self.slots[slot].flags.contains(flag)
    }
}

/// An object that is about to follow its parent.
#[derive(Clone, Copy)]
pub(in crate::world) struct PoseVisit {
    slot: u32,
    /// Whether an ancestor has moved within the body above both.
    is_shifted: bool,
    /// Whether an ancestor has been flipped, which is not interpolated.
    is_mirrored: bool,
}
