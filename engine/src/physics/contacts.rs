//! The narrowphase: from pairs of parts to contacts that last from step to step.

use std::collections::{BTreeMap, BTreeSet};

use super::SLOP;
use super::bodies::{Bodies, Record, State};
use super::events::Events;
use super::seams::{PARALLEL, Touch, hide_seams};
use crate::base::cloning::clone_in_place;
use crate::base::collections::sort_pairs;
use crate::base::math::{Manifold, Placed, Vec2};
use crate::quadtree::Lane;
use crate::world::{CONTACT_MARGIN, Role, Traits, World};

/// A surface is a one-way platform's top if its normal rises at least this steeply.
pub(super) const ONE_WAY_TOP: f32 = -0.5;

/// What the solver is to do about a contact.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Duty {
    Solve,
    /// Nothing: it is a sensor's.
    Report,
    /// Nothing, in this step: it is a hidden corner, or no awake body has a part in it.
    Skip,
    /// Nothing, for as long as it lasts: a body is passing through a one-way platform.
    Pass,
}

/// Two parts within the contact margin of each other.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The lesser first. The manifold's normal points from that one to the other.
    pub(super) keys: [u32; 2],
    pub(super) manifold: Manifold,
    /// For each point, the last sub-step's impulses along the normal and across it.
    pub(super) impulses: [Vec2; 2],
    /// The whole step's, along the normal.
    pub(super) total_impulse: f32,
    /// For each side, its place among the awake bodies plus one, or 0.
    pub(super) bodies: [u32; 2],
    pub(super) dynamic: [bool; 2],
    pub(super) friction: f32,
    pub(super) restitution: f32,
    pub(super) duty: Duty,
    /// Whether its beginning has been reported.
    touching: bool,
}

#[derive(Default)]
pub(super) struct Contacts {
    /// Sorted by keys, which no broadphase has a say in.
    pub(super) active: Vec<Contact>,
    /// Contacts between two resting parts. They cost nothing until one of those is stirred.
    dormant: BTreeMap<[u32; 2], Contact>,
    /// The keys of those, the greater first.
    dormant_reversed: BTreeSet<[u32; 2]>,
    /// Slots whose bodies must be awake.
    pub(super) to_wake: Vec<u32>,
    earlier: Vec<Contact>,
    unsorted: Vec<[u32; 2]>,
    touches: Vec<Touch<(u32, u32)>>,
}

clone_in_place!(Contacts {
    active, dormant, dormant_reversed, to_wake
} scratch {
    earlier, unsorted, touches
});

/// One part of a pair.
struct Side<'a> {
    key: u32,
    slot: u32,
    traits: &'a Traits,
    record: Option<&'a Record>,
}

impl<'a> Side<'a> {
    #[inline]
    fn of(world: &'a World, bodies: &'a Bodies, key: u32) -> Self {
        let slot = world.parts.id(key).object.slot();
        Self { key, slot, traits: &world.parts.part(key).traits, record: bodies.records.get(slot) }
    }

    #[inline]
    fn is_dynamic(&self) -> bool {
        self.record.is_some_and(Record::is_dynamic)
    }

    #[inline]
    fn lead(&self, dt: f32) -> Vec2 {
        self.record.map_or(Vec2::ZERO, |record| record.lead(dt))
    }

    #[inline]
    fn solver_index(&self) -> u32 {
        match self.record.map(|record| record.state) {
            Some(State::Awake(index)) => index + 1,
            _ => 0,
        }
    }
}

/// Whether two parts may touch at all: they are in each other's masks, and their objects are not
/// the same, nor an ancestor and its descendant, nor joined.
#[inline]
pub(super) fn may_touch(world: &World, bodies: &Bodies, a: u32, b: u32) -> bool {
    sides_may_touch(world, &Side::of(world, bodies, a), &Side::of(world, bodies, b))
}

#[inline(always)]
fn sides_may_touch(world: &World, a: &Side<'_>, b: &Side<'_>) -> bool {
    let joined = || {
        a.record.zip(b.record).is_some_and(|(a, b)| {
            a.joints.iter().any(|joint| !joint.collides() && b.joints.contains(joint))
        })
    };
    a.slot != b.slot && a.traits.meets(b.traits) && !world.are_in_line(a.slot, b.slot) && !joined()
}

impl Contacts {
    pub(super) fn is_empty(&self) -> bool {
        self.active.is_empty() && self.dormant.is_empty()
    }

    /// Brings the contacts up to date with `pairs`, and lists the bodies that this should wake.
    /// After waking any, it must be run again.
    pub(super) fn update(
        &mut self,
        world: &World,
        bodies: &Bodies,
        pairs: &mut Vec<[u32; 2]>,
        events: &mut Events,
        dt: f32,
    ) {
        self.revive(world);
        sort_pairs(pairs, &mut self.unsorted, world.parts.key_count());
        let mut earlier = std::mem::take(&mut self.earlier);
        std::mem::swap(&mut earlier, &mut self.active);
        let mut rest = &earlier[..];
        for &keys in pairs.iter() {
            while let [first, after @ ..] = rest
                && order(first.keys) < order(keys)
            {
                self.lose(world, first, events);
                rest = after;
            }
            let before = rest.first().filter(|first| first.keys == keys);
            rest = &rest[usize::from(before.is_some())..];
            if self.collide(world, bodies, keys, before, dt).is_none()
                && let Some(before) = before
            {
                self.end(world, before, events);
            }
        }
        rest.iter().for_each(|lost| self.lose(world, lost, events));
        earlier.clear();
        self.earlier = earlier;
    }

    /// Tells the solver to skip the contacts that dynamic bodies have with hidden corners.
    pub(super) fn skip_seams(&mut self) {
        for (contact, index) in self.active.iter().zip(0..) {
            if contact.duty == Duty::Solve && contact.dynamic[0] != contact.dynamic[1] {
                let manifold =
                    if contact.dynamic[1] { contact.manifold } else { contact.manifold.flipped() };
                self.touches.push(Touch {
                    manifold,
                    hidden: false,
                    tag: (contact.keys[usize::from(contact.dynamic[1])], index),
                });
            }
        }
        self.touches.sort_unstable_by_key(|touch| touch.tag);
        self.touches
            .chunk_by_mut(|a, b| a.tag.0 == b.tag.0)
            .filter(|of_one| of_one.len() > 1)
            .for_each(hide_seams);
        for touch in self.touches.drain(..).filter(|touch| touch.hidden) {
            let contact = &mut self.active[touch.tag.1 as usize];
            (contact.duty, contact.impulses) = (Duty::Skip, [Vec2::ZERO; 2]);
        }
    }

    /// Reports the contacts that began, now that the solver has found their impulses.
    pub(super) fn report_beginnings(&mut self, world: &World, events: &mut Events) {
        for contact in
            self.active.iter_mut().filter(|contact| !contact.touching && contact.duty != Duty::Pass)
        {
            if contact.total_impulse > 0.0 || contact.manifold.separation() <= SLOP {
                contact.touching = true;
                events.note(world, contact.keys, &contact.manifold, true, contact.total_impulse);
            }
        }
    }

    /// Adds the contact between two parts, if they have one.
    #[inline]
    fn collide(
        &mut self,
        world: &World,
        bodies: &Bodies,
        keys: [u32; 2],
        before: Option<&Contact>,
        dt: f32,
    ) -> Option<()> {
        let (a, b) = (Side::of(world, bodies, keys[0]), Side::of(world, bodies, keys[1]));
        let (sensor, dynamic) = (
            a.traits.role == Role::Sensor || b.traits.role == Role::Sensor,
            [a.is_dynamic(), b.is_dynamic()],
        );
        if !(sensor || dynamic[0] || dynamic[1]) || !sides_may_touch(world, &a, &b) {
            return None;
        }
        let (of_a, of_b) = (world.placed_part(a.key), world.placed_part(b.key));
        let mut manifold = if sensor {
            of_a.manifold(&of_b, 0.0)?
        } else {
            meeting(&of_a, &of_b, b.lead(dt) - a.lead(dt))?
        };
        if dynamic[0] != dynamic[1] {
            // A box on tiles tilts by a hair. With its own normal, each join would brake it.
            let side = if dynamic[0] { of_b } else { of_a }.nearest_side(manifold.normal);
            manifold.normal =
                side.filter(|side| side.dot(manifold.normal) > PARALLEL).unwrap_or(manifold.normal);
        }
        let indices = [a.solver_index(), b.solver_index()];
        let duty = if sensor {
            Duty::Report
        } else if passes_through(world, &a, &b, &manifold, before) {
            Duty::Pass
        } else if dynamic == [true; 2] && indices[0] != 0 && indices[1] != 0 {
            Duty::Solve
        } else {
            self.rouse(world, &a, &b);
            self.rouse(world, &b, &a);
            if (0..2).any(|side| dynamic[side] && indices[side] != 0) {
                Duty::Solve
            } else {
                Duty::Skip
            }
        };
        self.active.push(Contact {
            keys,
            manifold,
            impulses: before.map_or([Vec2::ZERO; 2], |before| carried_impulses(before, &manifold)),
            total_impulse: 0.0,
            bodies: indices,
            dynamic,
            friction: (a.traits.friction * b.traits.friction).sqrt(),
            restitution: a.traits.restitution.max(b.traits.restitution),
            duty,
            touching: before.is_some_and(|before| before.touching),
        });
        Some(())
    }

    /// A dynamic body must be awake while an awake one, or anything that moves, is against it.
    fn rouse(&mut self, world: &World, side: &Side<'_>, by: &Side<'_>) {
        let busy = if by.is_dynamic() {
            by.solver_index() != 0 && side.solver_index() == 0
        } else {
            world.recent_motion(by.slot).is_some()
        };
        if side.is_dynamic() && busy {
            self.to_wake.push(side.slot);
        }
    }

    /// Deals with a contact that the broadphase no longer lists.
    fn lose(&mut self, world: &World, contact: &Contact, events: &mut Events) {
        let [a, b] = contact.keys;
        if world.parts.is_settled(a) && world.parts.is_settled(b) {
            self.dormant.insert([a, b], *contact);
            self.dormant_reversed.insert([b, a]);
        } else {
            self.end(world, contact, events);
        }
    }

    fn end(&mut self, world: &World, contact: &Contact, events: &mut Events) {
        if contact.touching {
            events.note(world, contact.keys, &contact.manifold, false, 0.0);
        }
        // What slept on it may have lost its support.
        if contact.touching && contact.duty != Duty::Report {
            let resting = contact
                .keys
                .into_iter()
                .filter(|&key| world.parts.lane(key) == Some(Lane::Resting));
            self.to_wake.extend(resting.map(|key| world.parts.id(key).object.slot()));
        }
    }

    /// Makes the dormant contacts of stirred parts active again.
    fn revive(&mut self, world: &World) {
        let count = self.active.len();
        for &key in world.parts.stirred() {
            let of_key = [key, 0]..=[key, u32::MAX];
            while let Some(keys) =
                self.dormant.range(of_key.clone()).next().map(|(&keys, _)| keys).or_else(|| {
                    self.dormant_reversed.range(of_key.clone()).next().map(|&[b, a]| [a, b])
                })
            {
                self.dormant_reversed.remove(&[keys[1], keys[0]]);
                self.active.extend(self.dormant.remove(&keys));
            }
        }
        if self.active.len() > count {
            self.active.sort_unstable_by_key(|contact| order(contact.keys));
        }
    }
}

#[inline]
fn order([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

/// Where two solid shapes are within the margin, or will meet as `b` goes by `motion`.
#[inline]
fn meeting(a: &Placed<'_>, b: &Placed<'_>, motion: Vec2) -> Option<Manifold> {
    let manifold = a.manifold(b, CONTACT_MARGIN + motion.length())?;
    let gap = manifold.separation() - CONTACT_MARGIN;
    // The solver takes a surface for a plane, and would stop what only passes near.
    (gap <= 0.0 || gap < -motion.dot(manifold.normal) && a.hit_by(b, motion * 1.25).is_some())
        .then_some(manifold)
}

/// A contact with a one-way platform holds only if it starts on top, and no deeper than one step's
/// approach can explain.
#[inline]
fn passes_through(
    world: &World,
    a: &Side<'_>,
    b: &Side<'_>,
    manifold: &Manifold,
    before: Option<&Contact>,
) -> bool {
    let (normal, sides) = match (a.traits.role, b.traits.role) {
        (Role::OneWay, _) => (manifold.normal, [a, b]),
        (_, Role::OneWay) => (-manifold.normal, [b, a]),
        _ => return false,
    };
    // What slides on from a neighbour meets its side first, and is still on top.
    let sunk = || {
        let [platform, other] = sides.map(|side| world.placed_part(side.key).bounds());
        other.max.y - platform.min.y > CONTACT_MARGIN
    };
    if let Some(before) = before.filter(|before| {
        before.touching || before.duty == Duty::Pass && manifold.separation() < 0.0 && sunk()
    }) {
        return before.duty == Duty::Pass;
    }
    let motion = |side: &Side<'_>| world.recent_motion(side.slot).unwrap_or_default();
    let approach = (motion(a) - motion(b)).dot(manifold.normal).max(0.0);
    normal.y > ONE_WAY_TOP || manifold.separation() < -approach - CONTACT_MARGIN
}

/// Warm starting: each point takes the impulses of the one that was on the same features.
#[inline]
fn carried_impulses(before: &Contact, now: &Manifold) -> [Vec2; 2] {
    let mut carried = [Vec2::ZERO; 2];
    match (before.manifold.points(), now.points()) {
        ([_], [_]) => carried[0] = before.impulses[0],
        (old, new) => {
            for (impulse, point) in carried.iter_mut().zip(new) {
                *impulse = old
                    .iter()
                    .position(|old| old.feature == point.feature)
                    .map_or(Vec2::ZERO, |i| before.impulses[i]);
            }
        }
    }
    carried
}
