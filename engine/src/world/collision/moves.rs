//! The moves that the game makes of objects with colliders, which physics sweeps.

use serde::{Deserialize, Serialize};

use super::collider::ShapeRole;
use crate::base::cloning::clone_in_place;
use crate::base::collections::SparseSet;
use crate::base::math::{Displacement, Vec2, is_in_range, vec_in_range, wrap_angle};
use crate::world::World;
use crate::world::core::flags::ObjectFlags;

/// An object that goes further than this in a step, in pixels, has been put there. No body is so fast.
const MAX_SWEPT_DISTANCE: f32 = 20_000.0 / 60.0;
/// The same for a turn, in radians. It is under the quarter turn with which a character faces another way.
const MAX_SWEPT_TURN: f32 = 1.5;

/// A position and a rotation.
type Pose = (Vec2, f32);

#[derive(Clone, Copy, Serialize, Deserialize)]
enum LoggedMove {
    /// The object has just appeared, so its next move puts it in its place.
    Unplaced,
    /// It has moved from `start`. `unpushed` is where it was when it last pushed movers, if it has moved since.
    Moved { start: Pose, unpushed: Option<Pose> },
}

/// The moves since physics last ran.
#[derive(Default)]
pub(in crate::world) struct MoveLog {
    by_slot: SparseSet<LoggedMove>,
    /// The slots that have had an `unpushed` since that was last taken.
    unpushed: Vec<u32>,
    /// Whether the scene has had no body and no mover since physics last ran.
    is_unread: bool,
    /// Whether time stands still. What the game moves then is put in its place.
    is_stopped: bool,
    /// It is set while physics makes moves of its own.
    is_suspended: bool,
}

clone_in_place!(MoveLog { by_slot, unpushed, is_unread, is_stopped, is_suspended });

/// The log as a save holds it.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredMoves {
    by_slot: Vec<(u32, LoggedMove)>,
    unpushed: Vec<u32>,
    is_unread: bool,
    is_stopped: bool,
}

impl World {
    /// Call this before a change to the position or rotation of an object that has colliders.
    #[inline(always)]
    pub(crate) fn log_move(&mut self, slot: u32) {
        if self.logs_moves() {
            self.log_move_from_here(slot);
        }
    }

    /// Makes the next move of an object not be swept.
    pub(in crate::world) fn mark_unplaced(&mut self, slot: u32) {
        if self.slots[slot].flags.contains(ObjectFlags::COLLIDERS) {
            self.moves.by_slot.insert(slot, LoggedMove::Unplaced);
        }
    }

    /// Makes the moves of an object so far not be swept.
    #[inline]
    pub(crate) fn forget_move(&mut self, slot: u32) {
        self.moves.by_slot.remove(slot);
    }

    /// The slots that may have a [`Self::logged_move`], in no set order.
    pub(crate) fn moved_slots(&self) -> &[u32] {
        self.moves.by_slot.slots()
    }

    /// How the game has moved an object since physics last ran, turning it about its position.
    #[inline]
    pub(crate) fn logged_move(&self, slot: u32) -> Option<Displacement> {
        match *self.moves.by_slot.get(slot)? {
            LoggedMove::Moved { start, .. } => self.swept_move(slot, start),
            LoggedMove::Unplaced => None,
        }
    }

    /// An object with a solid collider that has moved since this last gave it, and how it has.
    pub(crate) fn pop_unpushed_move(&mut self) -> Option<(u32, Displacement)> {
        loop {
            let slot = self.moves.unpushed.pop()?;
            if let Some(LoggedMove::Moved { unpushed, .. }) = self.moves.by_slot.get_mut(slot)
                && let Some(motion) = unpushed.take().and_then(|start| self.swept_move(slot, start))
            {
                return Some((slot, motion));
            }
        }
    }

    /// `is_read` tells whether the scene has a body or a mover.
    pub(crate) fn clear_moves(&mut self, is_read: bool) {
        self.moves.by_slot.clear();
        self.moves.unpushed.clear();
        self.moves.is_unread = !is_read;
    }

    /// Call this when the scene may have gained its first body or mover.
    #[inline]
    pub(crate) fn start_logging_moves(&mut self) {
        self.moves.is_unread = false;
    }

    /// Call this as a step begins.
    pub(crate) fn set_time_stopped(&mut self, is_stopped: bool) {
        self.moves.is_stopped = is_stopped;
    }

    /// Runs `work` without logging its moves.
    pub(crate) fn without_logging<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.moves.is_suspended, true);
        let result = work(self);
        self.moves.is_suspended = outer;
        result
    }

    #[inline]
    fn logs_moves(&self) -> bool {
        !self.moves.is_suspended
            && (!self.moves.is_unread || self.shapes.sensor_count + self.shapes.crowd.count > 0)
    }

    #[inline(never)]
    fn log_move_from_here(&mut self, slot: u32) {
        let start = match self.moves.by_slot.get(slot) {
            _ if self.moves.is_stopped => return self.forget_move(slot),
            Some(LoggedMove::Unplaced) => return self.forget_move(slot),
            Some(LoggedMove::Moved { unpushed: Some(_), .. }) => return,
            Some(&LoggedMove::Moved { start, .. }) => Some(start),
            None => None,
        };
        let here = self.pose(slot);
        let is_wall = |key| {
            self.crowd_member(key).is_none() && self.shapes.shape(key).def.role != ShapeRole::Sensor
        };
        if !self.moves.is_unread && self.shapes.keys_of(slot).any(is_wall) {
            self.moves.unpushed.push(slot);
        }
        let logged = LoggedMove::Moved { start: start.unwrap_or(here), unpushed: Some(here) };
        self.moves.by_slot.insert(slot, logged);
    }

    #[inline]
    fn pose(&self, slot: u32) -> Pose {
        let transform = self.transform(slot);
        (transform.position, transform.rotation)
    }

    fn swept_move(&self, slot: u32, start: Pose) -> Option<Displacement> {
        let end = self.pose(slot);
        let motion =
            Displacement { translation: end.0 - start.0, rotation: wrap_angle(end.1 - start.1) };
        let step = motion * (self.steps_of_move(slot) as f32).recip();
        let is_swept = step.translation.abs().max_element() <= MAX_SWEPT_DISTANCE
            && step.rotation.abs() <= MAX_SWEPT_TURN;
        (is_swept && motion != Displacement::ZERO).then_some(motion)
    }
}

impl StoredMoves {
    pub(super) fn capture(world: &World) -> Self {
        let MoveLog { by_slot, unpushed, is_unread, is_stopped, is_suspended: _ } = &world.moves;
        Self {
            by_slot: by_slot.slots().iter().map(|&slot| (slot, by_slot[slot])).collect(),
            unpushed: unpushed.clone(),
            is_unread: *is_unread,
            is_stopped: *is_stopped,
        }
    }

    /// Returns `None` if it does not fit the world.
    pub(super) fn restore(&self, world: &mut World) -> Option<()> {
        world.clear_moves(!self.is_unread);
        world.set_time_stopped(self.is_stopped);
        let is_valid = |(position, rotation): Pose| vec_in_range(position) && is_in_range(rotation);
        for &(slot, logged) in &self.by_slot {
            (slot < world.slot_count() && world.id_in(slot).is_some()).then_some(())?;
            if let LoggedMove::Moved { start, unpushed } = logged {
                (is_valid(start) && unpushed.is_none_or(is_valid)).then_some(())?;
            }
            world.moves.by_slot.insert(slot, logged);
        }
        world.moves.unpushed.clone_from(&self.unpushed);
        Some(())
    }
}
