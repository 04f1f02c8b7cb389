//! Events for contacts that begin and end.

use serde::{Deserialize, Serialize};

use super::missed_contacts::MissedContacts;
use super::touching_pairs::TouchingPairs;
use crate::base::cloning::clone_in_place;
use crate::base::collections::prefetch;
use crate::base::math::{IVec2, Manifold, Vec2};
use crate::world::{Backlog, ColliderId, EventIndex, ObjectId, World};

/// Two colliders began or stopped touching. One of them is a sensor, or belongs to a dynamic body.
///
/// Every begin event is followed by exactly one end event, even when an object is destroyed or
/// disabled, so the ids in an end event may be stale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ContactEvent {
    /// The older object's collider, unless [`Self::for_object`] chose another.
    pub a: ColliderId,
    /// The other collider.
    pub b: ColliderId,
    /// True if the contact began, and false if it ended.
    pub began: bool,
    /// Whether either collider is a sensor.
    pub sensor: bool,
    /// Where they touch, or last did.
    pub point: Vec2,
    /// The unit vector from `a` towards `b` there.
    pub normal: Vec2,
    /// How hard they collided: the mass times the change of speed along the normal, in the step
    /// that began the contact. It is 0 for an end event and for a sensor.
    pub impulse: f32,
    /// If one collider is a tilemap, the cell that the other hits most directly. An end event has
    /// none if the tile is gone.
    pub cell: Option<IVec2>,
}

impl ContactEvent {
    /// The event with `object`'s collider as `a`, or `None` if the object is not involved.
    pub fn for_object(&self, object: ObjectId) -> Option<Self> {
        [*self, self.flipped()].into_iter().find(|event| event.a.object == object)
    }

    /// The end event of two shapes. If it `is_swept`, the manifold is of where they meet in the course of a step, and not of where they are.
    pub(in crate::physics) fn of_shapes(
        world: &World,
        keys: [u32; 2],
        manifold: &Manifold,
        is_swept: bool,
        sensor: bool,
    ) -> Self {
        let [a, b] = keys.map(|key| world.shapes.id(key));
        let event = Self {
            a,
            b,
            began: false,
            sensor,
            point: manifold.midpoint(),
            normal: manifold.normal,
            impulse: 0.0,
            cell: [keys, [keys[1], keys[0]]].into_iter().find_map(|[tiles, other]| {
                world.cell_of_shape(tiles, || {
                    if is_swept { manifold.midpoint() } else { world.world_shape(other).position }
                })
            }),
        };
        if a < b { event } else { event.flipped() }
    }

    fn flipped(&self) -> Self {
        Self { a: self.b, b: self.a, normal: -self.normal, ..*self }
    }
}

#[derive(Default)]
pub(in crate::physics) struct ContactEvents {
    /// The events of the last step.
    pub(in crate::physics) list: Vec<ContactEvent>,
    pub(in crate::physics) backlog: Backlog<ContactEvent>,
    /// Of those two.
    pub(in crate::physics) index: EventIndex,
    pub(in crate::physics) missed: MissedContacts,
    pub(in crate::physics) touching: TouchingPairs,
    /// The end events of the pairs that touch but have no contact: those that a sweep has found, and those of a save whose
    /// contacts were not loaded. The next step reports these for the pairs that still have none.
    pub(in crate::physics) unconfirmed: Vec<ContactEvent>,
    /// Those that this step's sweeps add to `unconfirmed`.
    crossed: Vec<ContactEvent>,
}

clone_in_place!(ContactEvents { list, backlog, index, missed, touching, unconfirmed } scratch { crossed });

impl ContactEvents {
    /// Records that two shapes have touched in the course of this step. `end` is the event that ends that, at once if it `is_over`.
    pub(in crate::physics) fn push_crossing(&mut self, end: ContactEvent, is_over: bool) {
        self.list.push(ContactEvent { began: true, ..end });
        if is_over { &mut self.list } else { &mut self.crossed }.push(end);
    }

    /// Merges the events of shapes into sorted events of colliders. Begin events are counted first,
    /// so that sliding from one shape of a collider to the next gives no event.
    pub(in crate::physics) fn merge_by_collider(&mut self) {
        self.list.append(&mut self.unconfirmed);
        self.unconfirmed.append(&mut self.crossed);
        // The hardest hit represents its collider. A stable sort would allocate.
        let tie_break = |event: &ContactEvent| {
            [event.point, event.normal].map(|vector| vector.to_array().map(f32::to_bits))
        };
        self.list.sort_unstable_by(|x, y| {
            let order = (x.a, x.b, !x.began).cmp(&(y.a, y.b, !y.began));
            order
                .then_with(|| y.impulse.total_cmp(&x.impulse).then(tie_break(x).cmp(&tie_break(y))))
        });
        prefetch(self.list.iter().map(|event| self.touching.prefetch_word(event.b)));
        self.list.retain(|&ContactEvent { a, b, began, .. }| match began {
            true => self.touching.add(a, b),
            false => self.touching.remove(a, b),
        });
    }
}
