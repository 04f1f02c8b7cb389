//! Activity as a save holds it: which sleepy objects are awake, and when each is next updated.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::turns::UpdateSchedule;
use super::{Activation, Stride, UpdateState};
use crate::base::collections::SetOrder;
use crate::base::error::FileError;
use crate::base::math::{MAX_MAGNITUDE, Rect};
use crate::quadtree::Lane;
use crate::world::{ObjectId, World};

/// A sleepy object that is neither `awake` nor `stranded` is dormant.
#[derive(Serialize, Deserialize)]
pub(in crate::world) struct StoredActivity {
    /// In order, each with the area that it reached when it was last looked at.
    activators: Vec<(ObjectId, Option<Rect>)>,
    /// In the order in which they are scheduled.
    awake: Vec<(ObjectId, StoredUpdateState, UpdateSchedule)>,
    awake_order: SetOrder,
    stranded: Vec<ObjectId>,
    last_dt: f32,
    backlog_steps: u32,
    wake_count: u32,
    deactivation_queue: VecDeque<ObjectId>,
    woken: [Vec<ObjectId>; 2],
    #[serde(default)]
    strides: Vec<(ObjectId, Stride)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredUpdateState {
    Near,
    Due,
    Waiting,
}

impl World {
    /// The activators in order, each with its entry in the index, which lags behind it within a step.
    pub(in crate::world) fn activator_reaches(&self) -> Vec<(ObjectId, Option<Rect>)> {
        let reach = |&slot: &u32| {
            Some((self.id_in(slot)?, self.index.tree().entry(Lane::Activators, slot)))
        };
        self.activation.activators.slots().iter().filter_map(reach).collect()
    }

    pub(in crate::world) fn set_activator_reaches(&mut self, reaches: &[(ObjectId, Option<Rect>)]) {
        for &(id, reach) in reaches {
            match reach {
                Some(reach) => self.index.put(Lane::Activators, id.slot(), reach),
                None => self.index.remove(Lane::Activators, id.slot()),
            }
        }
    }

    pub(in crate::world) fn stored_activity(&self) -> StoredActivity {
        let Activation {
            // Each is stored with its object.
            activators: _,
            awake,
            stranded,
            last_dt,
            backlog_steps,
            wake_count,
            deactivation_queue,
            woken,
            strides,
            // These are scratch space.
            to_wake: _,
            stride_starts: _,
        } = &self.activation;
        let scheduled = |&slot: &u32| {
            let state = match self.slots[slot].update_state() {
                UpdateState::FarDue => StoredUpdateState::Due,
                UpdateState::FarWaiting => StoredUpdateState::Waiting,
                _ => StoredUpdateState::Near,
            };
            Some((self.id_in(slot)?, state, awake[slot]))
        };
        let stride = |&slot: &u32| Some((self.id_in(slot)?, strides[slot]));
        StoredActivity {
            activators: self.activator_reaches(),
            awake: awake.slots().iter().filter_map(scheduled).collect(),
            awake_order: awake.order(),
            stranded: stranded.slots().iter().filter_map(|&slot| self.id_in(slot)).collect(),
            last_dt: *last_dt,
            backlog_steps: *backlog_steps,
            wake_count: *wake_count,
            deactivation_queue: deactivation_queue.clone(),
            woken: woken.clone(),
            strides: strides.slots().iter().filter_map(stride).collect(),
        }
    }

    /// Call this on a world that has its activators, and no sleepy object, body or component yet. `sleepy` is sorted.
    pub(in crate::world) fn restore_activity(
        &mut self,
        stored: StoredActivity,
        sleepy: &[ObjectId],
    ) -> Result<(), FileError> {
        let StoredActivity {
            activators,
            awake,
            awake_order,
            stranded,
            last_dt,
            backlog_steps,
            wake_count,
            deactivation_queue,
            woken,
            strides,
        } = stored;
        let faulty = || FileError::damaged("its record of which objects are active is faulty");
        let is_sleepy = |id| sleepy.binary_search(&id).is_ok();
        let unlisted_slot = |world: &Self, id| {
            let Activation { awake, stranded, .. } = &world.activation;
            let slot = world
                .slot_of(id)
                .filter(|&slot| awake.get(slot).is_none() && stranded.get(slot).is_none());
            slot.ok_or_else(faulty)
        };

        for (id, state, mut schedule) in awake {
            let slot = unlisted_slot(self, id)?;
            if !schedule.is_valid() {
                return Err(faulty());
            }
            schedule.ending = !is_sleepy(id);
            self.activation.awake.insert(slot, schedule);
            let state = match state {
                StoredUpdateState::Near => UpdateState::Near,
                StoredUpdateState::Due => UpdateState::FarDue,
                StoredUpdateState::Waiting => UpdateState::FarWaiting,
            };
            self.slots.set_update_state(slot, state);
        }
        for id in stranded {
            let slot = unlisted_slot(self, id)?;
            self.activation.stranded.insert(slot, is_sleepy(id));
            self.slots.set_update_state(slot, UpdateState::Dormant);
        }
        for (id, stride) in strides {
            let slot = self.slot_of(id).filter(|_| stride.is_valid()).ok_or_else(faulty)?;
            self.activation.strides.insert(slot, stride);
        }
        for slot in sleepy.iter().map(|id| id.slot()) {
            if self.activation.awake.get(slot).is_none() {
                self.slots.set_update_state(slot, UpdateState::Dormant);
                self.index_dormant(slot);
            }
        }

        let is_area = |area: Rect| {
            area.min.cmple(area.max).all()
                && Rect::default().expanded(4.0 * MAX_MAGNITUDE).encloses(area)
        };
        let activator_slots: Vec<_> = activators.iter().map(|(id, _)| id.slot()).collect();
        let awake_slots = self.activation.awake.slots().to_vec();
        let is_valid = activators.iter().all(|&(_, reach)| reach.is_none_or(is_area))
            && (0.0..=1.0).contains(&last_dt)
            && woken.iter().flatten().all(|id| id.slot() < self.slot_count())
            && self.activation.activators.reorder(&activator_slots, SetOrder::default())
            && self.activation.awake.reorder(&awake_slots, awake_order);
        if !is_valid {
            return Err(faulty());
        }
        self.set_activator_reaches(&activators);
        let activation = &mut self.activation;
        (activation.last_dt, activation.backlog_steps) = (last_dt, backlog_steps);
        (activation.wake_count, activation.woken) = (wake_count, woken);
        activation.deactivation_queue = deactivation_queue;
        Ok(())
    }
}
