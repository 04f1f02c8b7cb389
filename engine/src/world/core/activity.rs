//! Which objects are lively: enabled, and not dormant for want of an activator.

use std::collections::VecDeque;
use std::mem::{replace, take};

use serde::{Deserialize, Serialize};

use super::slots::{Has, Place};
use crate::base::cloning::clone_in_place;
use crate::base::collections::SparseSet;
use crate::base::math::{Circle, Rect, Vec2, is_sane};
use crate::quadtree::Lane;
use crate::world::{ObjectId, World};

/// The most objects that go dormant in one step.
const LULLED_PER_STEP: usize = 256;
const USUAL_INTERVAL: u32 = 8;

/// Keeps the [sleepy](crate::Object::sleepy) objects around it going. Distances are between positions.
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
    /// With its two radii.
    pub const fn new(near: f32, far: f32) -> Self {
        Self { near, far, interval: USUAL_INTERVAL }
    }

    crate::base::macros::setters! {
        interval: u32,
    }

    fn is_sound(&self) -> bool {
        (0.0..=self.far).contains(&self.near) && is_sane(self.far) && self.interval > 0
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

/// What the present step holds for an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::world) enum Pulse {
    Always,
    Near,
    Due,
    Waiting,
    Dormant,
}

impl Place {
    #[inline]
    pub(in crate::world) fn is_lively(&self) -> bool {
        self.pulse != Pulse::Dormant && !self.has.contains(Has::DISABLED)
    }
}

/// What a sleepy object has while it is awake.
#[derive(Clone, Copy)]
struct Pace {
    /// The seconds of the steps that it has sat out.
    owed: f32,
    /// It spreads the far objects evenly over the steps.
    phase: u32,
    /// Whether it is out of every activator's reach, and whether it is among the drowsy.
    astray: bool,
    queued: bool,
}

#[derive(Default)]
pub(in crate::world) struct Waking {
    activators: SparseSet<Activator>,
    awake: SparseSet<Pace>,
    woken: u32,
    drowsy: VecDeque<ObjectId>,
    /// What has become lively, or been destroyed while it was not: in the last step, and since.
    roused: [Vec<ObjectId>; 2],
    found: Vec<ObjectId>,
}

clone_in_place!(Waking { activators, awake, woken, drowsy, roused } scratch { found });

impl World {
    #[inline]
    pub(crate) fn is_lively(&self, id: ObjectId) -> bool {
        self.places.get(id).is_some_and(Place::is_lively)
    }

    pub(crate) fn activity(&self, id: ObjectId) -> Option<Activity> {
        let place = self.places.get(id)?;
        Some(match place.pulse {
            _ if place.has.contains(Has::DISABLED) => Activity::Disabled,
            Pulse::Always => Activity::Always,
            Pulse::Near => Activity::Near,
            Pulse::Due | Pulse::Waiting => Activity::Far,
            Pulse::Dormant => Activity::Dormant,
        })
    }

    /// If the object is to be updated in a step of `dt` seconds, the time that has passed for it.
    #[inline]
    pub(crate) fn turn_of(&self, id: ObjectId, dt: f32) -> Option<f32> {
        match self.places.get(id).filter(|place| place.is_lively())?.pulse {
            Pulse::Always => Some(dt),
            _ if dt == 0.0 => Some(0.0),
            Pulse::Waiting => None,
            _ => Some(dt + self.waking.awake[id.slot()].owed),
        }
    }

    /// Those that may have been set aside as not lively, and need a second look. Each is listed through two steps.
    pub(crate) fn roused(&self) -> impl Iterator<Item = ObjectId> {
        self.waking.roused.iter().flatten().copied()
    }

    pub(crate) fn active_count(&self) -> usize {
        self.waking.awake.slots().len()
    }

    pub(crate) fn activator(&self, id: ObjectId) -> Option<Activator> {
        self.waking.activators.get(self.slot_of(id)?).copied()
    }

    /// Where those that are enabled are.
    pub(crate) fn activators(&self) -> impl Iterator<Item = Vec2> + Clone {
        let places = self.waking.activators.slots().iter().map(|&slot| &self.places[slot]);
        places.filter(|place| !place.has.contains(Has::DISABLED)).map(|place| place.position)
    }

    pub(crate) fn set_activator(&mut self, id: ObjectId, activator: Option<Activator>) {
        let Some(slot) = self.slot_of(id) else { return };
        match activator {
            Some(activator) if !activator.is_sound() => self.refuse(
                id,
                format_args!(
                    "an activator: its radii must be finite and in order, and its interval above 0"
                ),
            ),
            Some(activator) => {
                self.waking.activators.insert(slot, activator);
                self.index_activator(slot);
                self.wake_found();
            }
            None => self.drop_activator(slot),
        }
    }

    pub(crate) fn is_sleepy(&self, id: ObjectId) -> bool {
        self.places.get(id).is_some_and(|place| place.pulse != Pulse::Always)
    }

    pub(crate) fn set_sleepy(&mut self, id: ObjectId, sleepy: bool) {
        if let Some(slot) = self.slot_of(id).filter(|_| self.is_sleepy(id) != sleepy) {
            self.set_pulse(slot, if sleepy { self.first_pulse(slot) } else { Pulse::Always });
        }
    }

    /// Wakes what the activators reach, says whose turn it is, and lulls some of what they have left.
    pub(crate) fn pace_the_sleepy(&mut self, dt: f32) {
        self.waking.roused.swap(0, 1);
        self.waking.roused[1].clear();
        if self.waking.activators.slots().is_empty() && self.active_count() == 0 {
            return;
        }
        puffin::profile_scope!("activity");
        for index in 0..self.waking.activators.slots().len() {
            self.index_activator(self.waking.activators.slots()[index]);
        }
        self.wake_found();
        self.waking.awake.tidy();
        for index in 0..self.active_count() {
            self.pace(self.waking.awake.slots()[index], dt);
        }
        for _ in 0..LULLED_PER_STEP {
            let Some(id) = self.waking.drowsy.pop_front() else { return };
            if let Some(pace) = self.slot_of(id).and_then(|slot| self.waking.awake.get_mut(slot))
                && replace(&mut pace.queued, false)
                && pace.astray
            {
                self.set_pulse(id.slot(), Pulse::Dormant);
            }
        }
    }

    /// Follows an object's being enabled or disabled.
    pub(in crate::world) fn after_switching(&mut self, slot: u32) {
        if self.places[slot].pulse == Pulse::Always {
            return self.after_stirring(slot);
        }
        self.set_pulse(slot, self.first_pulse(slot));
        self.after_stirring(slot);
    }

    /// Follows an object's coming destruction.
    pub(in crate::world) fn drop_activity(&mut self, slot: u32) {
        let place = self.places[slot];
        self.waking.roused[1].extend(place.id.filter(|_| !place.is_lively()));
        self.drop_activator(slot);
        if place.pulse != Pulse::Always {
            self.waking.awake.remove(slot);
            self.index.remove(Lane::Dormant, slot);
        }
    }

    /// Gives a dormant object the entry by which activators find it, and any other none.
    pub(in crate::world) fn index_dormant(&mut self, slot: u32) {
        match self.places[slot] {
            Place { pulse: Pulse::Dormant, position, has, .. } if !has.contains(Has::DISABLED) => {
                self.index.put(Lane::Dormant, slot, Rect { min: position, max: position })
            }
            _ => self.index.remove(Lane::Dormant, slot),
        }
    }

    /// Follows a rebuilding of the index.
    pub(in crate::world) fn index_activators(&mut self) {
        for index in 0..self.waking.activators.slots().len() {
            self.index_activator(self.waking.activators.slots()[index]);
        }
        self.waking.found.clear();
    }

    fn drop_activator(&mut self, slot: u32) {
        if self.waking.activators.remove(slot).is_some() {
            self.index.remove(Lane::Activators, slot);
        }
    }

    /// Also lists the dormant objects that it reaches.
    fn index_activator(&mut self, slot: u32) {
        let Place { position, has, .. } = self.places[slot];
        if has.contains(Has::DISABLED) {
            return self.index.remove(Lane::Activators, slot);
        }
        let far = self.waking.activators[slot].far;
        let bounds = Circle::new(position, far * 1.001).bounds();
        self.index.put(Lane::Activators, slot, bounds);
        self.index.candidates(Lane::Dormant, bounds, |other| {
            let other = &self.places[other];
            self.waking.found.extend(
                other.id.filter(|_| other.position.distance_squared(position) <= far * far),
            );
        });
    }

    fn wake_found(&mut self) {
        let mut found = take(&mut self.waking.found);
        found.sort_unstable();
        found.dedup();
        found.drain(..).for_each(|id| self.set_pulse(id.slot(), Pulse::Near));
        self.waking.found = found;
    }

    /// Once in how many steps the activators would have the object update: 0 if it is near one.
    fn interval(&self, slot: u32) -> Option<u32> {
        let (at, mut least) = (self.places[slot].position, u64::MAX);
        self.index.tree().query(Lane::Activators, Rect { min: at, max: at }, |other| {
            let Activator { near, far, interval } = self.waking.activators[other];
            let squared = self.places[other].position.distance_squared(at);
            if squared <= far * far {
                least = least.min(if squared <= near * near { 0 } else { interval.into() });
            }
        });
        least.try_into().ok()
    }

    fn first_pulse(&self, slot: u32) -> Pulse {
        let enabled = !self.places[slot].has.contains(Has::DISABLED);
        if enabled && self.interval(slot).is_some() { Pulse::Near } else { Pulse::Dormant }
    }

    fn pace(&mut self, slot: u32, dt: f32) {
        let interval = self.interval(slot);
        let (place, pace) = (&mut self.places[slot], &mut self.waking.awake[slot]);
        if place.pulse != Pulse::Waiting {
            pace.owed = 0.0;
        }
        place.pulse = match interval.unwrap_or(USUAL_INTERVAL) {
            0 => Pulse::Near,
            steps if self.step.wrapping_add(pace.phase).is_multiple_of(steps) => Pulse::Due,
            _ => Pulse::Waiting,
        };
        if place.pulse == Pulse::Waiting {
            pace.owed += dt;
        }
        pace.astray = interval.is_none();
        if pace.astray && !replace(&mut pace.queued, true) {
            self.waking.drowsy.extend(place.id);
        }
    }

    fn set_pulse(&mut self, slot: u32, pulse: Pulse) {
        let before = self.places[slot].is_lively();
        self.places[slot].pulse = pulse;
        if pulse == Pulse::Near {
            self.waking.woken = self.waking.woken.wrapping_add(1);
            self.waking.awake.insert(
                slot,
                Pace { owed: 0.0, phase: self.waking.woken, astray: false, queued: false },
            );
        } else {
            self.waking.awake.remove(slot);
        }
        self.index_dormant(slot);
        if before != self.places[slot].is_lively() {
            self.after_stirring(slot);
        }
    }

    /// Tells all that keep lively objects apart that one may have changed sides.
    fn after_stirring(&mut self, slot: u32) {
        let place = self.places[slot];
        if place.has.contains(Has::COMPONENTS) {
            self.components.set_aside(slot, !place.is_lively());
        }
        self.waking.roused[1].extend(place.id.filter(|_| place.is_lively()));
        self.disturb(slot);
    }
}
