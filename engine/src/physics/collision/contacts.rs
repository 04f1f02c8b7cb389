//! Contacts, which persist from step to step for warm starting and events.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::contact_events::ContactEvents;
use super::ghost_contacts::{PARALLEL_COSINE, SurfaceContact, mark_ghost_contacts};
use super::narrowphase::{
    PairShape, pair_should_collide, passes_through_one_way, speculative_manifold,
};
use crate::base::cloning::clone_in_place;
use crate::base::collections::sort_pairs;
use crate::base::math::{Manifold, Vec2};
use crate::physics::LINEAR_SLOP;
use crate::physics::dynamics::BodySet;
use crate::quadtree::Lane;
use crate::world::{ShapeRole, World};

/// How the solver treats a contact.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::physics) enum ContactResponse {
    Solve,
    /// Not solved, because one shape is a sensor.
    Sensor,
    /// Not solved in this step, because it is a ghost contact or involves no awake dynamic body.
    Skip,
    /// Not solved for as long as it lasts, because a body is passing through a one-way platform.
    PassThrough,
}

/// Two shapes that are within the contact margin of each other.
#[derive(Clone, Copy)]
pub(in crate::physics) struct Contact {
    /// The shapes' keys, the smaller first. The manifold's normal points from the first to the
    /// second.
    pub(in crate::physics) keys: [u32; 2],
    pub(in crate::physics) manifold: Manifold,
    /// For each point, the last sub-step's normal impulse (x) and tangent impulse (y).
    pub(in crate::physics) impulses: [Vec2; 2],
    /// The normal impulse, summed over the whole step.
    pub(in crate::physics) total_impulse: f32,
    /// For each shape, its body's index among the awake bodies plus one, or 0 if it has no awake
    /// body.
    pub(in crate::physics) solver_indices: [u32; 2],
    pub(in crate::physics) dynamic: [bool; 2],
    pub(in crate::physics) friction: f32,
    pub(in crate::physics) restitution: f32,
    pub(in crate::physics) response: ContactResponse,
    /// Whether its begin event has been reported.
    pub(super) touching: bool,
}

#[derive(Default)]
pub(in crate::physics) struct ContactSet {
    /// Sorted by keys, so that the order does not depend on the broadphase.
    pub(in crate::physics) active: Vec<Contact>,
    /// Contacts between two resting shapes. They cost nothing until one of the shapes is marked
    /// dirty.
    pub(super) sleeping: BTreeMap<[u32; 2], Contact>,
    /// The keys of `sleeping`, swapped, so that a contact can be found by its second shape.
    pub(super) sleeping_reversed: BTreeSet<[u32; 2]>,
    /// The slots of the bodies that the last update wants woken.
    pub(in crate::physics) to_wake: Vec<u32>,
    pub(super) previous: Vec<Contact>,
    pub(super) sort_scratch: Vec<[u32; 2]>,
    pub(super) surfaces: Vec<SurfaceContact<(u32, u32)>>,
}

clone_in_place!(ContactSet {
    active, sleeping, sleeping_reversed, to_wake
} scratch {
    previous, sort_scratch, surfaces
});

impl ContactSet {
    pub(in crate::physics) fn is_empty(&self) -> bool {
        self.active.is_empty() && self.sleeping.is_empty()
    }

    /// Creates, updates and destroys contacts to match `pairs`, and fills `to_wake`. Call it again
    /// after waking any of those bodies.
    pub(in crate::physics) fn update(
        &mut self,
        world: &World,
        bodies: &BodySet,
        pairs: &mut Vec<[u32; 2]>,
        events: &mut ContactEvents,
        dt: f32,
    ) {
        self.wake_sleeping(world);
        sort_pairs(pairs, &mut self.sort_scratch, world.shapes.key_count());
        let mut old_contacts = std::mem::take(&mut self.previous);
        std::mem::swap(&mut old_contacts, &mut self.active);
        let mut rest = &old_contacts[..];
        for &keys in pairs.iter() {
            while let [first, after @ ..] = rest
                && pair_key(first.keys) < pair_key(keys)
            {
                self.sleep_or_destroy(world, first, events);
                rest = after;
            }
            let previous = rest.first().filter(|first| first.keys == keys);
            rest = &rest[usize::from(previous.is_some())..];
            if self.collide(world, bodies, keys, previous, dt).is_none()
                && let Some(previous) = previous
            {
                self.destroy(world, previous, events);
            }
        }
        rest.iter().for_each(|lost| self.sleep_or_destroy(world, lost, events));
        old_contacts.clear();
        self.previous = old_contacts;
    }

    /// Marks the ghost contacts between dynamic bodies and immovable shapes, so that the solver
    /// skips them.
    pub(in crate::physics) fn skip_ghost_contacts(&mut self) {
        for (contact, index) in self.active.iter().zip(0..) {
            if contact.response == ContactResponse::Solve
                && contact.dynamic[0] != contact.dynamic[1]
            {
                let manifold =
                    if contact.dynamic[1] { contact.manifold } else { contact.manifold.flipped() };
                self.surfaces.push(SurfaceContact {
                    manifold,
                    is_ghost: false,
                    tag: (contact.keys[usize::from(contact.dynamic[1])], index),
                });
            }
        }
        self.surfaces.sort_unstable_by_key(|surface| surface.tag);
        self.surfaces
            .chunk_by_mut(|a, b| a.tag.0 == b.tag.0)
            .filter(|of_one_shape| of_one_shape.len() > 1)
            .for_each(mark_ghost_contacts);
        for surface in self.surfaces.drain(..).filter(|surface| surface.is_ghost) {
            let contact = &mut self.active[surface.tag.1 as usize];
            (contact.response, contact.impulses) = (ContactResponse::Skip, [Vec2::ZERO; 2]);
        }
    }

    /// Reports the contacts that began, now that the solver has found their impulses.
    pub(in crate::physics) fn report_begin_events(
        &mut self,
        world: &World,
        events: &mut ContactEvents,
    ) {
        for contact in self
            .active
            .iter_mut()
            .filter(|contact| !contact.touching && contact.response != ContactResponse::PassThrough)
        {
            if contact.total_impulse > 0.0 || contact.manifold.separation() <= LINEAR_SLOP {
                contact.touching = true;
                events.push(world, contact.keys, &contact.manifold, true, contact.total_impulse);
            }
        }
    }

    /// Adds the contact between two shapes, or returns `None` if they have none.
    #[inline]
    fn collide(
        &mut self,
        world: &World,
        bodies: &BodySet,
        keys: [u32; 2],
        previous: Option<&Contact>,
        dt: f32,
    ) -> Option<()> {
        let (a, b) = (PairShape::of(world, bodies, keys[0]), PairShape::of(world, bodies, keys[1]));
        let (sensor, dynamic) = (
            a.def.role == ShapeRole::Sensor || b.def.role == ShapeRole::Sensor,
            [a.is_dynamic(), b.is_dynamic()],
        );
        if !(sensor || dynamic[0] || dynamic[1]) || !pair_should_collide(world, bodies, &a, &b) {
            return None;
        }
        let (shape_a, shape_b) = (world.world_shape(a.key), world.world_shape(b.key));
        let mut manifold = if sensor {
            shape_a.manifold(&shape_b, 0.0)?
        } else {
            speculative_manifold(
                &shape_a,
                &shape_b,
                b.speculative_motion(dt) - a.speculative_motion(dt),
            )?
        };
        if dynamic[0] != dynamic[1] {
            // A box that slides on tiles tilts very slightly. Using the tile's face normal instead
            // of the box's keeps each seam from braking it.
            let side =
                if dynamic[0] { shape_b } else { shape_a }.nearest_face_normal(manifold.normal);
            manifold.normal = side
                .filter(|side| side.dot(manifold.normal) > PARALLEL_COSINE)
                .unwrap_or(manifold.normal);
        }
        let indices = [a.solver_index(), b.solver_index()];
        let response = if sensor {
            ContactResponse::Sensor
        } else if passes_through_one_way(world, &a, &b, &manifold, previous) {
            ContactResponse::PassThrough
        } else if dynamic == [true; 2] && indices[0] != 0 && indices[1] != 0 {
            ContactResponse::Solve
        } else {
            self.request_wake(world, &a, &b);
            self.request_wake(world, &b, &a);
            if (0..2).any(|side| dynamic[side] && indices[side] != 0) {
                ContactResponse::Solve
            } else {
                ContactResponse::Skip
            }
        };
        self.active.push(Contact {
            keys,
            manifold,
            impulses: previous
                .map_or([Vec2::ZERO; 2], |previous| warm_start_impulses(previous, &manifold)),
            total_impulse: 0.0,
            solver_indices: indices,
            dynamic,
            friction: (a.def.friction * b.def.friction).sqrt(),
            restitution: a.def.restitution.max(b.def.restitution),
            response,
            touching: previous.is_some_and(|previous| previous.touching),
        });
        Some(())
    }

    /// Queues `shape`'s dynamic body to wake if `other` is an awake dynamic body, or anything else
    /// that has just moved.
    fn request_wake(&mut self, world: &World, shape: &PairShape<'_>, other: &PairShape<'_>) {
        let disturbs = if other.is_dynamic() {
            other.solver_index() != 0 && shape.solver_index() == 0
        } else {
            world.recent_motion(other.slot).is_some()
        };
        if shape.is_dynamic() && disturbs {
            self.to_wake.push(shape.slot);
        }
    }

    /// Handles a contact that the broadphase no longer lists. It sleeps if both shapes are at rest.
    fn sleep_or_destroy(&mut self, world: &World, contact: &Contact, events: &mut ContactEvents) {
        let [a, b] = contact.keys;
        if world.shapes.is_unchanged(a) && world.shapes.is_unchanged(b) {
            self.sleeping.insert([a, b], *contact);
            self.sleeping_reversed.insert([b, a]);
        } else {
            self.destroy(world, contact, events);
        }
    }

    fn destroy(&mut self, world: &World, contact: &Contact, events: &mut ContactEvents) {
        if contact.touching {
            events.push(world, contact.keys, &contact.manifold, false, 0.0);
        }
        // A body that slept on this contact may have lost its support.
        if contact.touching && contact.response != ContactResponse::Sensor {
            let resting = contact
                .keys
                .into_iter()
                .filter(|&key| world.shapes.lane(key) == Some(Lane::Resting));
            self.to_wake.extend(resting.map(|key| world.shapes.id(key).object.slot()));
        }
    }

    /// Makes the sleeping contacts of dirty shapes active again.
    fn wake_sleeping(&mut self, world: &World) {
        let count = self.active.len();
        for &key in world.shapes.dirty() {
            let of_key = [key, 0]..=[key, u32::MAX];
            while let Some(keys) =
                self.sleeping.range(of_key.clone()).next().map(|(&keys, _)| keys).or_else(|| {
                    self.sleeping_reversed.range(of_key.clone()).next().map(|&[b, a]| [a, b])
                })
            {
                self.sleeping_reversed.remove(&[keys[1], keys[0]]);
                self.active.extend(self.sleeping.remove(&keys));
            }
        }
        if self.active.len() > count {
            self.active.sort_unstable_by_key(|contact| pair_key(contact.keys));
        }
    }
}

#[inline]
fn pair_key([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

/// Gives each new point the impulses of the previous point with the same feature id.
#[inline]
fn warm_start_impulses(previous: &Contact, now: &Manifold) -> [Vec2; 2] {
    let mut impulses = [Vec2::ZERO; 2];
    match (previous.manifold.points(), now.points()) {
        ([_], [_]) => impulses[0] = previous.impulses[0],
        (old, new) => {
            for (impulse, point) in impulses.iter_mut().zip(new) {
                *impulse = old
                    .iter()
                    .position(|old| old.feature_id == point.feature_id)
                    .map_or(Vec2::ZERO, |i| previous.impulses[i]);
            }
        }
    }
    impulses
}
