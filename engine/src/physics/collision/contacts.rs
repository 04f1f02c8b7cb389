//! Contacts, which persist from step to step for warm starting and events.

use serde::{Deserialize, Serialize};

use super::contact_events::{ContactEvent, ContactEvents};
use super::contact_review::ContactReview;
use super::ghost_contacts::face_normal;
use super::lone_shapes::{LoneShape, LoneShapes};
use super::narrowphase::{passes_through_one_way, swept_manifold};
use super::owned_shape::OwnedShape;
use super::sleeping_contacts::SleepingContacts;
use crate::base::cloning::clone_in_place;
use crate::base::collections::{prefetch, sort_pairs};
use crate::base::math::{Convex, Displacement, Manifold, SweptConvex, Vec2};
use crate::physics::LINEAR_SLOP;
use crate::physics::dynamics::{BodySet, SLEEP_THRESHOLD};
use crate::quadtree::Lane;
use crate::world::{ObjectId, ShapeDef, World};

/// How the solver treats a contact.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::physics) enum ContactResponse {
    Solve,
    /// Not solved, because one shape is a sensor.
    Sensor,
    /// Not solved in this step, because it is a false contact or involves no awake dynamic body.
    Skip,
    /// Not solved for as long as it lasts, because a body is passing through a one-way platform.
    PassThrough,
}

/// Two shapes that are within the contact margin of each other, or will meet in this step.
#[derive(Clone, Copy)]
pub(in crate::physics) struct Contact {
    /// The shapes' keys, the smaller first. The manifold's normal points from the first to the
    /// second.
    pub(in crate::physics) keys: [u32; 2],
    /// The manifold and the centres are measured from here, which keeps them precise far from the world's origin.
    pub(in crate::physics) origin: Vec2,
    /// The fraction of the step after which they are as the manifold and the centres say.
    pub(in crate::physics) fraction: f32,
    pub(in crate::physics) manifold: Manifold,
    /// The points about which the two shapes turn.
    pub(in crate::physics) centers: [Vec2; 2],
    /// For each point, the last sub-step's normal force (x) and tangent force (y).
    pub(in crate::physics) forces: [Vec2; 2],
    /// The normal force, smoothed over the last several steps.
    pub(in crate::physics) load: f32,
    /// The normal impulse, summed over the whole step.
    pub(in crate::physics) total_impulse: f32,
    /// For each shape, the solver index of its body or of the guest that stands for it, or 0 if it is still.
    pub(in crate::physics) solver_indices: [u32; 2],
    pub(in crate::physics) dynamic: [bool; 2],
    pub(in crate::physics) friction: f32,
    pub(in crate::physics) restitution: f32,
    pub(in crate::physics) response: ContactResponse,
    /// Whether its begin event has been reported.
    pub(super) touching: bool,
}

impl Contact {
    /// A contact with nothing for the solver.
    pub(super) fn unsolved(
        keys: [u32; 2],
        origin: Vec2,
        manifold: Manifold,
        response: ContactResponse,
        touching: bool,
    ) -> Self {
        Self {
            keys,
            origin,
            fraction: 0.0,
            manifold,
            centers: [Vec2::ZERO; 2],
            forces: [Vec2::ZERO; 2],
            load: 0.0,
            total_impulse: 0.0,
            solver_indices: [0; 2],
            dynamic: [false; 2],
            friction: 0.0,
            restitution: 0.0,
            response,
            touching,
        }
    }

    /// A contact to be solved between two dynamic bodies, whose solver indices are yet to be filled in.
    #[inline(always)]
    fn of_sweeps(
        keys: [u32; 2],
        origin: Vec2,
        (manifold, fraction): (Manifold, f32),
        sweeps: [&SweptConvex<'_>; 2],
        [a, b]: [&ShapeDef; 2],
        previous: Option<&Self>,
    ) -> Self {
        Self {
            keys,
            origin,
            fraction,
            manifold,
            centers: [sweeps[0].pivot_at(fraction), sweeps[1].pivot_at(fraction)],
            forces: previous
                .map_or([Vec2::ZERO; 2], |previous| warm_start_forces(previous, &manifold)),
            load: previous.map_or(0.0, |previous| previous.load),
            total_impulse: 0.0,
            solver_indices: [0; 2],
            dynamic: [true; 2],
            friction: (a.friction * b.friction).sqrt(),
            restitution: a.restitution.max(b.restitution),
            response: ContactResponse::Solve,
            touching: previous.is_some_and(|previous| previous.touching),
        }
    }

    pub(super) fn skip(&mut self) {
        (self.response, self.forces) = (ContactResponse::Skip, [Vec2::ZERO; 2]);
    }

    pub(super) fn event(&self, world: &World, began: bool) -> ContactEvent {
        let event = ContactEvent::of_shapes(
            world,
            self.keys,
            &self.manifold.translated(self.origin),
            self.fraction > 0.0,
            self.response == ContactResponse::Sensor,
        );
        ContactEvent { began, impulse: if began { self.total_impulse } else { 0.0 }, ..event }
    }
}

/// Stands in the solver, for one step, for what has no body: a wall that the game has moved, or a mover that a body bears.
/// The guests' solver indices follow those of the awake bodies.
#[derive(Clone, Copy)]
pub(in crate::physics) struct GuestBody {
    /// Its motion in a second.
    pub(in crate::physics) velocity: Displacement,
    /// If it is not 0, the guest falls and is pushed, but does not turn.
    pub(in crate::physics) inverse_mass: f32,
}

#[derive(Default)]
pub(in crate::physics) struct ContactSet {
    /// Sorted by keys, so that the order does not depend on the broadphase.
    pub(in crate::physics) active: Vec<Contact>,
    pub(super) sleeping: SleepingContacts,
    /// The slots of the bodies that the last update wants woken.
    pub(in crate::physics) to_wake: Vec<u32>,
    /// The far objects whose moves have met a body, and so should be made step by step.
    pub(in crate::physics) to_hasten: Vec<ObjectId>,
    pub(in crate::physics) guests: Vec<GuestBody>,
    pub(in crate::physics) review: ContactReview,
    /// The pairs with a sensor that do not touch now, and may in the course of the step.
    pub(in crate::physics) near_sensors: Vec<[u32; 2]>,
    pub(in crate::physics) lone: LoneShapes,
    pub(super) previous: Vec<Contact>,
    /// The contacts whose events are about to be reported.
    pub(super) changed: Vec<Contact>,
    pub(in crate::physics) sort_scratch: Vec<[u32; 2]>,
}

clone_in_place!(ContactSet {
    active, sleeping
} scratch {
    to_wake, to_hasten, guests, review, near_sensors, lone, previous, changed, sort_scratch
});

impl ContactSet {
    pub(in crate::physics) fn is_empty(&self) -> bool {
        self.active.is_empty() && self.sleeping.by_keys.is_empty()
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
        self.guests.clear();
        self.review.clear();
        self.near_sensors.clear();
        sort_pairs(pairs, &mut self.sort_scratch, world.shapes.key_count());
        let mut old_contacts = std::mem::take(&mut self.previous);
        std::mem::swap(&mut old_contacts, &mut self.active);
        let mut rest = &old_contacts[..];
        for &keys in pairs.iter() {
            while let [first, after @ ..] = rest
                && pair_key(first.keys) < pair_key(keys)
            {
                self.sleep_or_destroy(world, first);
                rest = after;
            }
            let previous = rest.first().filter(|first| first.keys == keys);
            rest = &rest[usize::from(previous.is_some())..];
            let found = match self.lone.pair(keys) {
                Some([a, b]) if !a.def.masks_match(&b.def) => None,
                Some(lone @ [a, b]) if a.is_centered_circle() && b.is_centered_circle() => {
                    let circles = [Convex::circle(a.inner_radius), Convex::circle(b.inner_radius)];
                    let sweeps = [
                        &a.circle_sweep(&circles[0], a.position),
                        &b.circle_sweep(&circles[1], a.position),
                    ];
                    collide_lone(
                        &mut self.active,
                        &mut self.review,
                        (keys, lone),
                        (sweeps, 0.0),
                        previous,
                    )
                }
                Some(lone @ [a, b]) => {
                    let (first, second) = (
                        self.lone.sweep(world, a, a.position),
                        self.lone.sweep(world, b, a.position),
                    );
                    let sweeps = ([&first.0, &second.0], first.1 + second.1);
                    collide_lone(&mut self.active, &mut self.review, (keys, lone), sweeps, previous)
                }
                None => self.collide(world, bodies, keys, previous, dt),
            };
            if found.is_none()
                && let Some(previous) = previous
            {
                self.destroy(world, previous);
            }
        }
        rest.iter().for_each(|lost| self.sleep_or_destroy(world, lost));
        self.report_changed(world, false, events);
        old_contacts.clear();
        self.previous = old_contacts;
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
            if contact.total_impulse > 0.0
                || contact.fraction == 0.0 && contact.manifold.separation() <= LINEAR_SLOP
            {
                contact.touching = true;
                self.changed.push(*contact);
            }
        }
        self.report_changed(world, true, events);
    }

    fn report_changed(&mut self, world: &World, began: bool, events: &mut ContactEvents) {
        let keys = self.changed.iter().flat_map(|contact| contact.keys);
        prefetch(keys.map(|key| world.shapes.id(key).index));
        events.list.extend(self.changed.drain(..).map(|contact| contact.event(world, began)));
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
        let (a, b) =
            (OwnedShape::of(world, bodies, keys[0]), OwnedShape::of(world, bodies, keys[1]));
        let (sensor, dynamic) = (a.is_sensor() || b.is_sensor(), [a.is_dynamic(), b.is_dynamic()]);
        if !(sensor || dynamic[0] || dynamic[1]) || !a.may_collide(world, bodies, &b) {
            return None;
        }
        let origin = world.position_in(if dynamic[0] { a.root() } else { b.root() });
        if sensor {
            return self.sense(world, [&a, &b], origin, previous);
        }
        let moves = if dynamic == [true; 2] {
            [None; 2]
        } else {
            [&a, &b].map(|shape| wall_move(world, shape))
        };
        let sweeps = [&a.sweep(world, origin, moves[0]), &b.sweep(world, origin, moves[1])];
        let reach = sweeps[0].relative_reach(sweeps[1]);
        let (mut manifold, fraction) =
            swept_manifold(sweeps[0], sweeps[1], reach, !a.has_joins() && !b.has_joins())?;
        if dynamic[0] != dynamic[1] {
            // A box that slides on tiles tilts very slightly. Using the tile's face normal instead
            // of the box's keeps each seam from braking it.
            let surface = sweeps[usize::from(dynamic[0])].at(fraction);
            manifold.normal =
                face_normal(&surface, manifold.normal, fraction > 0.0).unwrap_or(manifold.normal);
        }
        let mut solver_indices = [a.solver_index(), b.solver_index()];
        let response = if passes_through_one_way(world, &a, &b, &manifold, previous) {
            ContactResponse::PassThrough
        } else if dynamic == [true; 2] && !solver_indices.contains(&0) {
            ContactResponse::Solve
        } else {
            self.request_wake(world, &a, &b, dt);
            self.request_wake(world, &b, &a, dt);
            for (side, shape) in [(0, &a), (1, &b)] {
                if let Some(motion) = moves[side] {
                    self.guests
                        .push(GuestBody { velocity: motion * dt.recip(), inverse_mass: 0.0 });
                    solver_indices[side] = (bodies.awake.len() + self.guests.len()) as u32;
                    self.to_hasten.push(shape.object);
                }
            }
            match (0..2).any(|side| dynamic[side] && solver_indices[side] != 0) {
                true => ContactResponse::Solve,
                false => ContactResponse::Skip,
            }
        };
        let contact = Contact {
            solver_indices,
            dynamic,
            response,
            ..Contact::of_sweeps(
                keys,
                origin,
                (manifold, fraction),
                sweeps,
                [a.def, b.def],
                previous,
            )
        };
        if response == ContactResponse::Solve {
            self.review.note(world, (self.active.len() as u32, &contact), [&a, &b], sweeps, reach);
        }
        self.active.push(contact);
        Some(())
    }

    /// [`Self::collide`], for two shapes of which one is a sensor.
    fn sense(
        &mut self,
        world: &World,
        [a, b]: [&OwnedShape<'_>; 2],
        origin: Vec2,
        previous: Option<&Contact>,
    ) -> Option<()> {
        let keys = [a.key, b.key];
        let Some(manifold) = a.present(world, origin).manifold(&b.present(world, origin), 0.0)
        else {
            self.near_sensors.push(keys);
            return None;
        };
        let touching = previous.is_some_and(|previous| previous.touching);
        self.active.push(Contact::unsolved(
            keys,
            origin,
            manifold,
            ContactResponse::Sensor,
            touching,
        ));
        Some(())
    }

    /// Queues `shape`'s dynamic body to wake if `other` is an awake dynamic body, or anything else that moves.
    fn request_wake(
        &mut self,
        world: &World,
        shape: &OwnedShape<'_>,
        other: &OwnedShape<'_>,
        dt: f32,
    ) {
        // A mover goes with the body that it stands on, and must not keep that awake by doing so.
        let counts =
            |way: Vec2| way.length() > 2.0 * SLEEP_THRESHOLD * dt || !other.is_walker(world);
        let disturbs = || match other.is_dynamic() {
            true => other.solver_index() != 0 && shape.solver_index() == 0,
            false => {
                other.solver_index() != 0
                    || world.recent_motion(other.object.slot()).is_some_and(counts)
            }
        };
        if shape.is_dynamic() && disturbs() {
            self.to_wake.push(shape.root());
        }
    }

    /// Handles a contact that the broadphase no longer lists. It sleeps if both shapes are at rest.
    fn sleep_or_destroy(&mut self, world: &World, contact: &Contact) {
        match contact.keys.into_iter().all(|key| world.shapes.is_unchanged(key)) {
            true => self.sleeping.insert(*contact),
            false => self.destroy(world, contact),
        }
    }

    fn destroy(&mut self, world: &World, contact: &Contact) {
        if contact.touching {
            self.changed.push(*contact);
        }
        // A body that slept on this contact may have lost its support.
        if contact.response != ContactResponse::Sensor {
            let resting = contact
                .keys
                .into_iter()
                .filter(|&key| world.shapes.lane(key) == Some(Lane::Resting));
            self.to_wake.extend(
                resting.filter_map(|key| world.owner_of(world.shapes.id(key).object.slot())),
            );
        }
    }

    /// Makes the sleeping contacts of dirty shapes active again.
    fn wake_sleeping(&mut self, world: &World) {
        let count = self.active.len();
        for &key in world.shapes.dirty() {
            self.active.extend(std::iter::from_fn(|| self.sleeping.pop(key)));
        }
        if self.active.len() > count {
            self.active.sort_unstable_by_key(|contact| pair_key(contact.keys));
        }
    }
}

/// [`ContactSet::collide`], for two lone shapes. Their sweeps are measured from the first one's position.
#[inline(always)]
fn collide_lone(
    active: &mut Vec<Contact>,
    review: &mut ContactReview,
    (keys, [a, b]): ([u32; 2], [&LoneShape; 2]),
    (sweeps, turn_reach): ([&SweptConvex<'_>; 2], f32),
    previous: Option<&Contact>,
) -> Option<()> {
    let (origin, reach) = (
        a.position,
        sweeps[0].motion.translation.distance(sweeps[1].motion.translation) + turn_reach,
    );
    let touch = swept_manifold(sweeps[0], sweeps[1], reach, true)?;
    let solver_indices = [a.solver_index, b.solver_index];
    active.push(Contact {
        solver_indices,
        ..Contact::of_sweeps(keys, origin, touch, sweeps, [&a.def, &b.def], previous)
    });
    review.note_lone((active.len() as u32 - 1, active.last()?), [a, b], sweeps, reach);
    Some(())
}

/// One step's share of the move that the game has made of a wall.
fn wall_move(world: &World, shape: &OwnedShape<'_>) -> Option<Displacement> {
    let motion = shape.game_move(world).filter(|_| !shape.is_walker(world))?;
    Some(motion * (world.steps_of_move(shape.object.slot()) as f32).recip())
}

#[inline]
fn pair_key([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

/// Gives each new point the forces of the previous point with the same feature id.
#[inline]
fn warm_start_forces(previous: &Contact, now: &Manifold) -> [Vec2; 2] {
    let mut forces = [Vec2::ZERO; 2];
    match (previous.manifold.points(), now.points()) {
        ([_], [_]) => forces[0] = previous.forces[0],
        (old, new) => {
            for (force, point) in forces.iter_mut().zip(new) {
                *force = old
                    .iter()
                    .position(|old| old.feature_id == point.feature_id)
                    .map_or(Vec2::ZERO, |i| previous.forces[i]);
            }
        }
    }
    forces
}
