//! What a save holds of the shapes besides their colliders, so that physics goes on exactly. Contacts are
//! solved in the order of their shapes' keys, and a shape's lane decides which contacts sleep.

use std::mem::replace;

use serde::{Deserialize, Serialize};

use super::collider::{ShapeDef, ShapeRole};
use super::moves::StoredMoves;
use super::proxies::ShapeProxy;
use super::shapes::{ColliderShape, NONE, Shapes};
use crate::base::collections::SparseSet;
use crate::base::math::{Convex, OffsetConvex, Rect, Vec2, vec_in_range};
use crate::quadtree::{Lane, PairFilter};
use crate::world::core::flags::ObjectFlags;
use crate::world::{Collider, ColliderId, ObjectId, World};

#[derive(Serialize, Deserialize)]
pub(crate) struct ShapesResume {
    /// The key of each shape, in the order in which a load makes them.
    keys: Vec<u32>,
    /// For each object with a tilemap, the keys of all its shapes, oldest first.
    tilemap_keys: Vec<u32>,
    free: Vec<u32>,
    removed: Vec<RemovedShape>,
    dirty: Vec<u32>,
    moving: Vec<u32>,
    rest_cursor: usize,
    moves: StoredMoves,
    dirty_bodies: Vec<ObjectId>,
}

/// A shape that has been removed since physics last ran, with what the end events of its contacts need.
#[derive(Serialize, Deserialize)]
struct RemovedShape {
    key: u32,
    collider: ColliderId,
    sensor: bool,
    center: Vec2,
    position: Vec2,
}

impl ShapesResume {
    /// `ids` are those of all the objects, oldest first.
    pub(crate) fn capture(world: &World, ids: impl Iterator<Item = ObjectId>) -> Self {
        let Shapes {
            free,
            pending_free,
            dirty,
            moving,
            rest_cursor,
            resting_log: _,
            // These follow from the colliders and their keys.
            ids: _,
            shapes: _,
            filters: _,
            masked_count: _,
            primary_keys: _,
            previous: _,
            heads: _,
            sensor_count: _,
            crowd: _,
            // No result depends on these. A step sets the leads before it reads them.
            proxies: _,
            resting_changes: _,
        } = &world.shapes;
        let (mut keys, mut of_tiles, mut tilemap_keys) = (Vec::new(), Vec::new(), Vec::new());
        for slot in ids.map(ObjectId::slot) {
            let all = || world.shapes.keys_of(slot);
            extend_reversed(&mut keys, all().filter(|&key| !world.is_tile_shape(key)));
            if world.tilemap(slot).is_some() {
                of_tiles.extend(world.tile_shape_keys(slot));
                extend_reversed(&mut tilemap_keys, all());
            }
        }
        keys.append(&mut of_tiles);
        let removed = |&key: &u32| {
            let (collider, shape) = (world.shapes.id(key), world.shapes.shape(key));
            let (sensor, center) = (shape.def.role == ShapeRole::Sensor, shape.convex.center);
            RemovedShape {
                key,
                collider,
                sensor,
                center,
                position: world.slots[collider.object.slot()].position,
            }
        };
        Self {
            moves: StoredMoves::capture(world),
            keys,
            tilemap_keys,
            free: free.to_vec(),
            removed: pending_free.iter().map(removed).collect(),
            dirty: dirty.clone(),
            moving: moving.slots().to_vec(),
            rest_cursor: *rest_cursor,
            dirty_bodies: world.dirty_bodies.clone(),
        }
    }

    pub(crate) fn dirty_bodies(&self) -> &[ObjectId] {
        &self.dirty_bodies
    }

    /// By key, whether a contact may name it.
    pub(crate) fn keys_in_use(&self) -> Vec<bool> {
        let mut in_use = vec![true; self.key_count()];
        self.free.iter().for_each(|&key| in_use[key as usize] = false);
        in_use
    }

    /// Makes the shapes that a world without any is given next take their saved keys. Returns `None` if those
    /// are faulty.
    pub(crate) fn reserve_keys(&self, world: &mut World) -> Option<()> {
        let (count, removed) = (self.key_count(), self.removed.iter().map(|shape| &shape.key));
        let mut seen = vec![false; count];
        for &key in self.keys.iter().chain(&self.free).chain(removed) {
            (!replace(seen.get_mut(key as usize)?, true)).then_some(())?;
        }
        let proxy = ShapeProxy {
            local_bounds: Rect::EMPTY,
            lead: Rect::default(),
            next: NONE,
            lane: None,
            dirty: false,
            is_centered_circle: false,
        };
        let shapes = &mut world.shapes;
        shapes.proxies = vec![proxy; count].into();
        shapes.ids = vec![ColliderId { object: ObjectId::NONE, index: 0 }; count].into();
        shapes.shapes = vec![placeholder(Vec2::ZERO, ShapeRole::Solid); count].into();
        shapes.filters = vec![PairFilter::default(); count].into();
        (shapes.primary_keys, shapes.previous) =
            (vec![NONE; count].into(), vec![NONE; count].into());
        shapes.free = self.keys.iter().rev().copied().collect::<Vec<_>>().into();
        Some(())
    }

    /// Call this once the world has its colliders and tilemaps, and before it has bodies, whose masses are
    /// summed in this order. Returns `None` if the shapes do not fit it.
    pub(crate) fn order_shapes(&self, world: &mut World) -> Option<()> {
        (world.shapes.free.is_empty() && world.shapes.proxies.len() == self.key_count())
            .then_some(())?;
        let mut rest = &self.tilemap_keys[..];
        while let Some(&first) = rest.first() {
            let slot = world.slot_of(world.shapes.ids.get(first as usize)?.object)?;
            let count = world.shapes.keys_of(slot).count().max(1);
            world.shapes.relink(slot, rest.split_off(..count)?)?;
        }
        Some(())
    }

    /// Call this once the world has its bodies too. Returns `None` if it does not fit them.
    pub(crate) fn restore(&self, world: &mut World) -> Option<()> {
        let Self {
            keys,
            tilemap_keys: _,
            free,
            removed,
            dirty,
            moving,
            rest_cursor,
            moves,
            dirty_bodies,
        } = self;
        let mut is_alive = vec![false; self.key_count()];
        keys.iter().for_each(|&key| is_alive[key as usize] = true);
        let alive = |key: u32| is_alive.get(key as usize)?.then_some(key);

        moves.restore(world)?;
        world.shapes.moving = SparseSet::default();
        for &key in moving {
            (world.shapes.lane(alive(key)?)? == Lane::Resting).then_some(())?;
            world.set_shape_lane(key, Some(Lane::Moving));
        }
        world.shapes.rest_cursor = *rest_cursor;

        world.shapes.clear_dirty();
        world.shapes.free = free.clone().into();
        for &key in dirty {
            world.shapes.mark_dirty((key < world.shapes.key_count()).then_some(key)?);
        }
        for &RemovedShape { key, collider, sensor, center, position } in removed {
            let slot = collider.object.slot();
            (slot < world.slot_count() && center.is_finite() && vec_in_range(position))
                .then_some(())?;
            let role = if sensor { ShapeRole::Sensor } else { ShapeRole::Solid };
            *world.shapes.shape_mut(key) = placeholder(center, role);
            world.shapes.ids[key as usize] = collider;
            world.shapes.mark_dirty(key);
            world.shapes.pending_free.push(key);
            world.slots.restore_last_position(slot, position);
        }

        while world.pop_dirty_body().is_some() {}
        for slot in dirty_bodies.iter().filter_map(|&id| world.slot_of(id)).collect::<Vec<_>>() {
            world.set_flag(slot, ObjectFlags::BODY_DIRTY, true);
        }
        world.dirty_bodies.clone_from(dirty_bodies);
        Some(())
    }

    fn key_count(&self) -> usize {
        self.keys.len() + self.free.len() + self.removed.len()
    }
}

impl Shapes {
    /// Puts an object's shapes in the order of `keys`, oldest first. Returns `None` if those are not its keys.
    fn relink(&mut self, slot: u32, keys: &[u32]) -> Option<()> {
        let mut sorted = [keys.to_vec(), self.keys_of(slot).collect()];
        sorted.iter_mut().for_each(|keys| keys.sort_unstable());
        (sorted[0] == sorted[1]).then_some(())?;
        let mut older = NONE;
        for &key in keys {
            let is_sibling = self.ids.get(older as usize) == Some(&self.id(key));
            self.primary_keys[key as usize] =
                if is_sibling { self.primary_key(older) } else { key };
            (self.proxies[key as usize].next, self.previous[key as usize]) = (older, NONE);
            self.previous.get_mut(older as usize).into_iter().for_each(|previous| *previous = key);
            older = key;
        }
        self.head_mut(slot).first = older;
        Some(())
    }
}

/// Stands for a shape that is in no lane, and so is never collided with.
fn placeholder(center: Vec2, role: ShapeRole) -> ColliderShape {
    let convex = OffsetConvex { shape: Convex::circle(1.0), center };
    ColliderShape {
        unscaled: convex.clone(),
        offset: Vec2::ZERO,
        convex,
        def: ShapeDef { role, ..Collider::cell().def },
    }
}

fn extend_reversed(list: &mut Vec<u32>, keys: impl Iterator<Item = u32>) {
    let first = list.len();
    list.extend(keys);
    list[first..].reverse();
}
