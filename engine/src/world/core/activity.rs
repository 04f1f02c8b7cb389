//! Which objects are active: enabled, and either not sleepy or in range of an activator.

use std::collections::VecDeque;
use std::mem::{replace, take};

use serde::{Deserialize, Serialize};

use super::flags::ObjectFlags;
use super::slots::Slot;
use crate::base::cloning::clone_in_place;
use crate::base::collections::SparseSet;
use crate::base::math::{Circle, Rect, Vec2, is_in_range};
use crate::quadtree::Lane;
use crate::world::{ObjectId, World};

/// The most objects that go dormant in one step.
const MAX_DEACTIVATIONS_PER_STEP: usize = 256;
const DEFAULT_INTERVAL: u32 = 8;

/// Keeps the [sleepy](crate::Object::sleepy) objects around it awake. Distances are measured
/// between positions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Activator {
    /// Within this many pixels, they update in every step.
    pub near: f32,
    /// Beyond this many, they are dormant.
    pub far: f32,
    /// In between, they update once in this many steps. The default is 8.
    pub interval: u32,
}

impl Activator {
    /// An activator with the given radii, in pixels.
    pub const fn new(near: f32, far: f32) -> Self {
        Self { near, far, interval: DEFAULT_INTERVAL }
    }

    crate::base::macros::setters! {
        interval: u32,
    }

    fn is_valid(&self) -> bool {
        (0.0..=self.far).contains(&self.near) && is_in_range(self.far) && self.interval > 0
    }
}

/// How often an object is updated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// In every step, since it is not sleepy.
    Always,
    /// In every step, since an activator is near.
    Near,
    /// Now and then, with a longer `dt`. Its body still moves in every step.
    Far,
    /// Never. It is still drawn and found, and its body stands as a wall until it wakes.
    Dormant,
    /// Never, and it is not drawn or found either: it has been disabled.
    Disabled,
}

/// Whether an object is updated in the present step. It is stored in three bits of the object's
/// flags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UpdateState {
    Always = 0,
    Near = 1,
    /// It is far, and is updated in this step.
    FarDue = 2,
    /// It is far, and skips this step.
    FarWaiting = 3,
    Dormant = 4,
}

/// When a sleepy object that is awake gets its updates.
#[derive(Clone, Copy)]
struct UpdateSchedule {
    /// The seconds that it has skipped since its last update.
    skipped_time: f32,
    /// An offset in steps, which spreads the far objects' updates evenly.
    phase: u32,
    /// Whether it is out of every activator's range.
    out_of_range: bool,
    /// Whether it is in the deactivation queue.
    queued: bool,
}

#[derive(Default)]
pub(in crate::world) struct Activation {
    activators: SparseSet<Activator>,
    awake: SparseSet<UpdateSchedule>,
    wake_count: u32,
    deactivation_queue: VecDeque<ObjectId>,
    /// The objects that became active, or were destroyed while inactive: in the last step, and in
    /// this one.
    woken: [Vec<ObjectId>; 2],
    to_wake: Vec<ObjectId>,
}

clone_in_place!(Activation { activators, awake, wake_count, deactivation_queue, woken } scratch { to_wake });

impl World {
    #[inline]
    pub(crate) fn is_active(&self, id: ObjectId) -> bool {
        self.slots.get(id).is_some_and(Slot::is_active)
    }

    pub(crate) fn activity(&self, id: ObjectId) -> Option<Activity> {
        let object = self.slots.get(id)?;
        Some(match object.update_state() {
            _ if object.flags.contains(ObjectFlags::DISABLED) => Activity::Disabled,
            UpdateState::Always => Activity::Always,
            UpdateState::Near => Activity::Near,
            UpdateState::FarDue | UpdateState::FarWaiting => Activity::Far,
            UpdateState::Dormant => Activity::Dormant,
        })
    }

    /// The time that has passed for the object, if it is due in this step of `dt` seconds.
    #[inline]
    pub(crate) fn update_dt(&self, id: ObjectId, dt: f32) -> Option<f32> {
        match self.slots.get(id).filter(|object| object.is_active())?.update_state() {
            UpdateState::Always => Some(dt),
            _ if dt == 0.0 => Some(0.0),
            UpdateState::FarWaiting => None,
            _ => Some(dt + self.activation.awake[id.slot()].skipped_time),
        }
    }

    /// The objects that update lists may have put aside as inactive, and must check again. Each
    /// stays listed for two steps.
    pub(crate) fn woken(&self) -> impl Iterator<Item = ObjectId> {
        self.activation.woken.iter().flatten().copied()
    }

    pub(crate) fn awake_sleepy_count(&self) -> usize {
        self.activation.awake.slots().len()
    }

    pub(crate) fn activator(&self, id: ObjectId) -> Option<Activator> {
        self.activation.activators.get(self.slot_of(id)?).copied()
    }

    /// The positions of the enabled activators.
    pub(crate) fn activator_positions(&self) -> impl Iterator<Item = Vec2> + Clone {
        let objects = self.activation.activators.slots().iter().map(|&slot| &self.slots[slot]);
        objects
            .filter(|object| !object.flags.contains(ObjectFlags::DISABLED))
            .map(|object| object.position)
    }

    pub(crate) fn set_activator(&mut self, id: ObjectId, activator: Option<Activator>) {
        let Some(slot) = self.slot_of(id) else { return };
        match activator {
            Some(activator) if !activator.is_valid() => self.warn_rejected(
                id,
                format_args!(
                    "an activator: its radii must be finite and in order, and its interval above 0"
                ),
            ),
            Some(activator) => {
                self.activation.activators.insert(slot, activator);
                self.index_activator(slot);
                self.wake_reached();
            }
            None => self.remove_activator(slot),
        }
    }

    pub(crate) fn is_sleepy(&self, id: ObjectId) -> bool {
        self.slots.get(id).is_some_and(|object| object.update_state() != UpdateState::Always)
    }

    pub(crate) fn set_sleepy(&mut self, id: ObjectId, sleepy: bool) {
        if let Some(slot) = self.slot_of(id).filter(|_| self.is_sleepy(id) != sleepy) {
            self.set_update_state(
                slot,
                if sleepy { self.initial_update_state(slot) } else { UpdateState::Always },
            );
        }
    }

    /// Wakes the objects that activators reach, decides which are updated in this step, and makes
    /// some of those that are out of range dormant.
    pub(crate) fn update_activity(&mut self, dt: f32) {
        self.activation.woken.swap(0, 1);
        self.activation.woken[1].clear();
        if self.activation.activators.slots().is_empty() && self.awake_sleepy_count() == 0 {
            return;
        }
        puffin::profile_scope!("activity");
        for index in 0..self.activation.activators.slots().len() {
            self.index_activator(self.activation.activators.slots()[index]);
        }
        self.wake_reached();
        self.activation.awake.defragment();
        for index in 0..self.awake_sleepy_count() {
            self.schedule_update(self.activation.awake.slots()[index], dt);
        }
        for _ in 0..MAX_DEACTIVATIONS_PER_STEP {
            let Some(id) = self.activation.deactivation_queue.pop_front() else { return };
            if let Some(schedule) =
                self.slot_of(id).and_then(|slot| self.activation.awake.get_mut(slot))
                && replace(&mut schedule.queued, false)
                && schedule.out_of_range
            {
                self.set_update_state(id.slot(), UpdateState::Dormant);
            }
        }
    }

    /// Call this after an object has been enabled or disabled.
    pub(in crate::world) fn on_enabled_changed(&mut self, slot: u32) {
        if self.slots[slot].update_state() == UpdateState::Always {
            return self.on_active_changed(slot);
        }
        self.set_update_state(slot, self.initial_update_state(slot));
        self.on_active_changed(slot);
    }

    /// Call this before an object is destroyed.
    pub(in crate::world) fn remove_activity(&mut self, slot: u32) {
        let object = self.slots[slot];
        self.activation.woken[1].extend(object.id.filter(|_| !object.is_active()));
        self.remove_activator(slot);
        if object.update_state() != UpdateState::Always {
            self.activation.awake.remove(slot);
            self.index.remove(Lane::Dormant, slot);
        }
    }

    /// Gives a dormant object the entry by which activators find it, or removes the entry of any
    /// other.
    pub(in crate::world) fn index_dormant(&mut self, slot: u32) {
        let Slot { position, flags, .. } = self.slots[slot];
        if flags.contains(ObjectFlags::DORMANT) && !flags.contains(ObjectFlags::DISABLED) {
            self.index.put(Lane::Dormant, slot, Rect { min: position, max: position });
        } else {
            self.index.remove(Lane::Dormant, slot);
        }
    }

    /// Adds every activator to an index that has been reset.
    pub(in crate::world) fn index_activators(&mut self) {
        for index in 0..self.activation.activators.slots().len() {
            self.index_activator(self.activation.activators.slots()[index]);
        }
        self.activation.to_wake.clear();
    }

    fn remove_activator(&mut self, slot: u32) {
        if self.activation.activators.remove(slot).is_some() {
            self.index.remove(Lane::Activators, slot);
        }
    }

    /// Updates an activator's entry, and adds the dormant objects in its range to `to_wake`.
    fn index_activator(&mut self, slot: u32) {
        let Slot { position, flags, .. } = self.slots[slot];
        if flags.contains(ObjectFlags::DISABLED) {
            return self.index.remove(Lane::Activators, slot);
        }
        let far = self.activation.activators[slot].far;
        let bounds = Circle::new(position, far * 1.001).bounds();
        self.index.put(Lane::Activators, slot, bounds);
        self.index.candidates(Lane::Dormant, bounds, |other| {
            let other = &self.slots[other];
            self.activation.to_wake.extend(
                other.id.filter(|_| other.position.distance_squared(position) <= far * far),
            );
        });
    }

    fn wake_reached(&mut self) {
        let mut found = take(&mut self.activation.to_wake);
        found.sort_unstable();
        found.dedup();
        found.drain(..).for_each(|id| self.set_update_state(id.slot(), UpdateState::Near));
        self.activation.to_wake = found;
    }

    /// The steps between the object's updates: 0 if it is near an activator, and `None` if it is
    /// out of range of all.
    fn update_interval(&self, slot: u32) -> Option<u32> {
        let (at, mut shortest) = (self.slots[slot].position, u64::MAX);
        self.index.tree().query(Lane::Activators, Rect { min: at, max: at }, |other| {
            let Activator { near, far, interval } = self.activation.activators[other];
            let squared = self.slots[other].position.distance_squared(at);
            if squared <= far * far {
                shortest = shortest.min(if squared <= near * near { 0 } else { interval.into() });
            }
        });
        shortest.try_into().ok()
    }

    fn initial_update_state(&self, slot: u32) -> UpdateState {
        let enabled = !self.slots[slot].flags.contains(ObjectFlags::DISABLED);
        if enabled && self.update_interval(slot).is_some() {
            UpdateState::Near
        } else {
            UpdateState::Dormant
        }
    }

    fn schedule_update(&mut self, slot: u32, dt: f32) {
        let interval = self.update_interval(slot);
        let (object, schedule) = (self.slots[slot], &mut self.activation.awake[slot]);
        if object.update_state() != UpdateState::FarWaiting {
            schedule.skipped_time = 0.0;
        }
        let state = match interval.unwrap_or(DEFAULT_INTERVAL) {
            0 => UpdateState::Near,
            steps if self.step.wrapping_add(schedule.phase).is_multiple_of(steps) => {
                UpdateState::FarDue
            }
            _ => UpdateState::FarWaiting,
        };
        self.slots.set_update_state(slot, state);
        if state == UpdateState::FarWaiting {
            schedule.skipped_time += dt;
        }
        schedule.out_of_range = interval.is_none();
        if schedule.out_of_range && !replace(&mut schedule.queued, true) {
            self.activation.deactivation_queue.extend(object.id);
        }
    }

    fn set_update_state(&mut self, slot: u32, state: UpdateState) {
        let was_active = self.slots[slot].is_active();
        self.slots.set_update_state(slot, state);
        if state == UpdateState::Near {
            self.activation.wake_count = self.activation.wake_count.wrapping_add(1);
            self.activation.awake.insert(
                slot,
                UpdateSchedule {
                    skipped_time: 0.0,
                    phase: self.activation.wake_count,
                    out_of_range: false,
                    queued: false,
                },
            );
        } else {
            self.activation.awake.remove(slot);
        }
        self.index_dormant(slot);
        if was_active != self.slots[slot].is_active() {
            self.on_active_changed(slot);
        }
    }

    /// Tells the components, the update lists and physics that an object may have become active or
    /// inactive.
    fn on_active_changed(&mut self, slot: u32) {
        let object = self.slots[slot];
        if object.flags.contains(ObjectFlags::COMPONENTS) {
            self.components.set_inactive(slot, !object.is_active());
        }
        self.activation.woken[1].extend(object.id.filter(|_| object.is_active()));
        self.mark_body_dirty(slot);
    }
}
