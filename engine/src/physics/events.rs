//! Contacts that begin and end.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::base::cloning::clone_in_place;
use crate::base::math::{IVec2, Manifold, Vec2};
use crate::world::{ColliderId, ObjectId, ShapeRole, World};

/// Two colliders began or ceased to touch. One of them is a sensor, or belongs to a dynamic body.
///
/// Every beginning is followed by exactly one end, also when an object is destroyed or disabled, so
/// the ids in an end may be stale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// The older object's collider, unless [`Self::for_object`] chose another.
    pub a: ColliderId,
    /// The other collider.
    pub b: ColliderId,
    /// Whether the contact began, and not ended.
    pub began: bool,
    /// Whether either collider is a sensor.
    pub sensor: bool,
    /// Where they touch, or last did.
    pub point: Vec2,
    /// The unit vector from `a` towards `b` there.
    pub normal: Vec2,
    /// How hard they met: the mass times the change of speed along the normal, in the step that
    /// began the contact. It is 0 for an end and for a sensor.
    pub impulse: f32,
    /// Where one of the two is a tilemap, the cell whose tile the other meets most squarely. An end has none if the tile is gone.
    pub cell: Option<IVec2>,
}

impl ContactEvent {
    /// The event with `object`'s collider as `a`, or `None` if it has no part in it.
    pub fn for_object(&self, object: ObjectId) -> Option<Self> {
        [*self, self.flipped()].into_iter().find(|event| event.a.object == object)
    }

    fn flipped(&self) -> Self {
        Self { a: self.b, b: self.a, normal: -self.normal, ..*self }
    }
}

#[derive(Default)]
pub(super) struct ContactEvents {
    /// The last step's.
    pub(super) list: Vec<ContactEvent>,
    /// For each two colliders that touch, how many of their parts do.
    touching: FxHashMap<(ColliderId, ColliderId), u32>,
}

clone_in_place!(ContactEvents { list, touching });

impl ContactEvents {
    /// Notes that two parts began or ceased to touch.
    pub(super) fn push(
        &mut self,
        world: &World,
        keys: [u32; 2],
        manifold: &Manifold,
        began: bool,
        impulse: f32,
    ) {
        let [a, b] = keys.map(|key| world.shapes.id(key));
        let sensor = keys.iter().any(|&key| world.shapes.shape(key).def.role == ShapeRole::Sensor);
        let event = ContactEvent {
            a,
            b,
            began,
            sensor,
            point: manifold.midpoint(),
            normal: manifold.normal,
            impulse,
            cell: [keys, [keys[1], keys[0]]].into_iter().find_map(|[tiles, other]| {
                world.cell_of_shape(tiles, || world.world_shape(other).position)
            }),
        };
        self.list.push(if a < b { event } else { event.flipped() });
    }

    /// Turns the parts' events into the colliders', in order. Beginnings count first, so that
    /// sliding from one part of a collider to the next is no event at all.
    pub(super) fn merge_by_collider(&mut self) {
        // Of one collider's parts, the hardest hit speaks for it. A stable sort would allocate.
        let place = |event: &ContactEvent| {
            [event.point, event.normal].map(|vector| vector.to_array().map(f32::to_bits))
        };
        self.list.sort_unstable_by(|x, y| {
            let order = (x.a, x.b, !x.began).cmp(&(y.a, y.b, !y.began));
            order.then_with(|| y.impulse.total_cmp(&x.impulse).then(place(x).cmp(&place(y))))
        });
        self.list.retain(|event| match self.touching.entry((event.a, event.b)) {
            Entry::Vacant(none) => *none.insert(1) == 1,
            Entry::Occupied(last) if !event.began && *last.get() == 1 => last.remove() == 1,
            Entry::Occupied(mut some) => {
                *some.get_mut() = if event.began { some.get() + 1 } else { some.get() - 1 };
                false
            }
        });
    }
}
