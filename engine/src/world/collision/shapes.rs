//! The convex shapes of all colliders. A shape's key indexes these columns and names it in the
//! quadtree.

use super::collider::{ShapeDef, ShapeRole};
use super::crowd::CrowdCircles;
use super::proxies::ShapeProxy;
use crate::base::cloning::clone_in_place;
use crate::base::collections::{Column, SparseSet, Versioned, prefetch};
use crate::base::math::{Convex, Layers, OffsetConvex, Rect, Vec2, WorldConvex};
use crate::quadtree::{Lane, PairFilter};
use crate::world::core::changes::ChangeLog;
use crate::world::{ColliderId, World};

/// The key that ends an object's list of shapes.
pub(super) const NONE: u32 = u32::MAX;

/// The distance, in pixels, within which two shapes have a contact. An awake body's bounds in the
/// quadtree are larger by this much.
pub(crate) const CONTACT_MARGIN: f32 = 0.5;

/// One convex piece of a collider.
#[derive(Clone)]
pub(crate) struct ColliderShape {
    /// The geometry at the object's scale.
    pub(crate) convex: OffsetConvex,
    pub(crate) def: ShapeDef,
    /// The collider's own piece, and the collider's offset.
    pub(in crate::world) unscaled: OffsetConvex,
    pub(in crate::world) offset: Vec2,
}

/// The key of an object's newest shape, and the index of its next collider.
#[derive(Clone, Copy)]
pub(super) struct ShapeListHead {
    pub(super) first: u32,
    next_collider_index: u32,
}

impl ShapeListHead {
    const EMPTY: Self = Self { first: NONE, next_collider_index: 0 };
}

#[derive(Default)]
pub(crate) struct Shapes {
    pub(super) proxies: Column<ShapeProxy>,
    pub(super) ids: Column<ColliderId>,
    pub(super) shapes: Column<ColliderShape>,
    /// A compact copy of the shapes' layers and masks, and how many of the masks leave out a layer.
    pub(super) filters: Column<PairFilter>,
    pub(super) masked_count: usize,
    /// For each shape, the key of the oldest shape of the same collider.
    pub(super) primary_keys: Column<u32>,
    /// The backward links of each object's list, so that one of a tilemap's many shapes can be
    /// removed in constant time.
    pub(super) previous: Column<u32>,
    /// By slot. A change to one of an object's shapes marks its slot here too.
    pub(super) heads: Column<ShapeListHead>,
    pub(super) free: Column<u32>,
    /// Keys removed since physics last ran. They keep their ids until it has ended their contacts.
    pub(super) pending_free: Vec<u32>,
    /// Keys that were added, removed or woken since physics last ran.
    pub(super) dirty: Vec<u32>,
    /// How many shapes are sensors. Physics runs for sensors and crowds even in a scene with no
    /// bodies.
    pub(crate) sensor_count: usize,
    pub(crate) crowd: CrowdCircles,
    /// Keys that have entered or left the resting lane, for updating the cached resting pairs. It
    /// is `None` while there is no such cache, and once so many have changed that a rebuild is
    /// cheaper.
    pub(crate) resting_changes: Option<Vec<u32>>,
    /// The same keys, for drawing to read. A resting shape changes in no other way.
    pub(crate) resting_log: ChangeLog,
    /// The keys in the moving lane.
    pub(super) moving: SparseSet<()>,
    /// Where in `moving` the search for still shapes continues.
    pub(super) rest_cursor: usize,
}

clone_in_place!(Shapes {
    proxies,
    ids,
    shapes,
    filters,
    masked_count,
    primary_keys,
    previous,
    heads,
    free,
    pending_free,
    dirty,
    sensor_count,
    crowd,
    resting_changes,
    resting_log,
    moving,
    rest_cursor
});

impl Shapes {
    #[inline]
    pub(crate) fn id(&self, key: u32) -> ColliderId {
        self.ids[key as usize]
    }

    /// The key that represents all shapes of the same collider.
    #[inline]
    pub(crate) fn primary_key(&self, key: u32) -> u32 {
        self.primary_keys[key as usize]
    }

    #[inline]
    pub(crate) fn shape(&self, key: u32) -> &ColliderShape {
        &self.shapes[key as usize]
    }

    #[inline]
    pub(crate) fn lane(&self, key: u32) -> Option<Lane> {
        self.proxies[key as usize].lane
    }

    /// Whether the shape is resting and has not changed since physics last ran.
    #[inline]
    pub(crate) fn is_unchanged(&self, key: u32) -> bool {
        let proxy = &self.proxies[key as usize];
        proxy.lane == Some(Lane::Resting) && !proxy.dirty
    }

    /// By key, unless every mask has every layer.
    pub(crate) fn filters(&self) -> Option<&[PairFilter]> {
        (self.masked_count > 0).then_some(&self.filters)
    }

    /// The keys in the moving lane, in no set order.
    pub(crate) fn moving_keys(&self) -> &[u32] {
        self.moving.slots()
    }

    pub(crate) fn dirty(&self) -> &[u32] {
        &self.dirty
    }

    /// One more than the highest key.
    pub(crate) fn key_count(&self) -> u32 {
        self.proxies.len() as u32
    }

    /// The first of [`Self::keys_of`].
    #[inline]
    pub(crate) fn newest_key(&self, slot: u32) -> Option<u32> {
        Some(self.first_key(slot)).filter(|&key| key != NONE)
    }

    pub(crate) fn keys_of(&self, slot: u32) -> impl Iterator<Item = u32> {
        let key = |key: u32| (key != NONE).then_some(key);
        std::iter::successors(key(self.first_key(slot)), move |&before| {
            key(self.proxies[before as usize].next)
        })
    }

    /// Call it once physics has handled the dirty shapes. Removed keys can then be reused.
    pub(crate) fn clear_dirty(&mut self) {
        for key in self.dirty.drain(..) {
            self.proxies[key as usize].dirty = false;
        }
        self.free.extend(self.pending_free.drain(..));
    }

    /// Resets the slot of an object that has no shapes left, for the next object to use.
    pub(in crate::world) fn reset_slot(&mut self, slot: u32) {
        if let Some(head) = self.heads.get_mut(slot as usize) {
            *head = ShapeListHead::EMPTY;
        }
    }

    pub(in crate::world) fn next_collider_index(&self, slot: u32) -> u32 {
        self.heads.get(slot as usize).map_or(0, |head| head.next_collider_index)
    }

    pub(in crate::world) fn set_next_collider_index(&mut self, slot: u32, index: u32) {
        self.head_mut(slot).next_collider_index = index;
    }

    pub(in crate::world) fn set_collider_index(&mut self, key: u32, index: u32) {
        self.ids[key as usize].index = index;
        self.mark_owner(key);
    }

    /// Allocates the index for an object's next collider.
    pub(in crate::world) fn take_collider_index(&mut self, slot: u32) -> u32 {
        let head = self.head_mut(slot);
        head.next_collider_index = head.next_collider_index.wrapping_add(1);
        head.next_collider_index.wrapping_sub(1)
    }

    pub(super) fn shape_mut(&mut self, key: u32) -> &mut ColliderShape {
        self.mark_owner(key);
        &mut self.shapes[key as usize]
    }

    /// Its page of slots changes with the shapes of each of those objects.
    pub(in crate::world) fn by_slot(&self) -> &dyn Versioned {
        &self.heads
    }

    fn mark_owner(&mut self, key: u32) {
        self.heads.mark(self.id(key).object.slot() as usize);
    }

    pub(super) fn head_mut(&mut self, slot: u32) -> &mut ShapeListHead {
        self.heads.get_or_grow(slot as usize, ShapeListHead::EMPTY)
    }

    #[inline]
    pub(super) fn first_key(&self, slot: u32) -> u32 {
        self.heads.get(slot as usize).map_or(NONE, |head| head.first)
    }

    pub(super) fn mark_dirty(&mut self, key: u32) {
        if !std::mem::replace(&mut self.proxies[key as usize].dirty, true) {
            self.dirty.push(key);
        }
    }
}

impl World {
    /// The shape with this key, in world space. The key must be in a lane.
    #[inline]
    pub(crate) fn world_shape(&self, key: u32) -> WorldConvex<'_> {
        let slot = self.shapes.id(key).object.slot();
        self.shapes.shape(key).convex.at(self.slots[slot].position, self.axes(slot).facing)
    }

    /// A shape in world space, `alpha` of the way through the present step.
    #[cfg(feature = "app")]
    pub(crate) fn interpolated_shape(&self, key: u32, alpha: f32) -> WorldConvex<'_> {
        let slot = self.shapes.id(key).object.slot();
        let facing = self
            .orientations
            .get(slot)
            .map_or(Vec2::X, |orientation| orientation.interpolated(self.step, alpha).facing);
        self.shapes.shape(key).convex.at(self.slots[slot].interpolated(self.step, alpha), facing)
    }

    /// Gives a living object a shape, and returns its key.
    pub(in crate::world) fn add_shape(
        &mut self,
        id: ColliderId,
        unscaled: OffsetConvex,
        offset: Vec2,
        def: ShapeDef,
    ) -> u32 {
        let (slot, shapes) = (id.object.slot(), &mut self.shapes);
        let key = shapes.free.pop().unwrap_or(shapes.key_count());
        let next = std::mem::replace(&mut shapes.head_mut(slot).first, key);
        let is_centered_circle =
            unscaled.center + offset == Vec2::ZERO && matches!(unscaled.shape, Convex::Circle(_));
        let proxy = ShapeProxy {
            local_bounds: Rect::EMPTY,
            lead: Rect::default(),
            next,
            lane: None,
            dirty: false,
            is_centered_circle,
        };
        set_or_push(&mut shapes.proxies, key, proxy);
        shapes.resting_log.reserve_for(0);
        let primary =
            if shapes.ids.get(next as usize) == Some(&id) { shapes.primary_key(next) } else { key };
        set_or_push(&mut shapes.primary_keys, key, primary);
        set_or_push(&mut shapes.ids, key, id);
        set_or_push(&mut shapes.previous, key, NONE);
        shapes.previous.get_mut(next as usize).into_iter().for_each(|previous| *previous = key);
        let shape = ColliderShape { convex: unscaled.clone(), def, unscaled, offset };
        set_or_push(&mut shapes.shapes, key, shape);
        set_or_push(&mut shapes.filters, key, PairFilter::new(def.layers, def.mask));
        shapes.masked_count += usize::from(def.mask != Layers::ALL);
        shapes.sensor_count += usize::from(def.role == ShapeRole::Sensor);

        self.refit_shape(key, true);
        self.set_shape_lane(key, self.slots[slot].flags.shape_lane());
        self.shapes.mark_dirty(key);
        key
    }

    /// Removes those of an object's shapes that `should_remove` selects. Returns whether there were
    /// any.
    pub(in crate::world) fn remove_shapes(
        &mut self,
        slot: u32,
        should_remove: impl Fn(ColliderId) -> bool,
    ) -> bool {
        let before = self.shapes.pending_free.len();
        self.for_each_shape(slot, |world, key| {
            if should_remove(world.shapes.id(key)) {
                world.remove_shape(key);
            }
        });
        self.shapes.pending_free.len() > before
    }

    pub(in crate::world) fn remove_shape(&mut self, key: u32) {
        self.set_shape_lane(key, None);
        let shapes = &mut self.shapes;
        let (previous, next) = (shapes.previous[key as usize], shapes.proxies[key as usize].next);
        match shapes.proxies.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => shapes.head_mut(shapes.id(key).object.slot()).first = next,
        }
        shapes.previous.get_mut(next as usize).into_iter().for_each(|own| *own = previous);
        let mut younger = previous;
        while shapes.primary_keys.get(younger as usize) == Some(&key) {
            shapes.primary_keys[younger as usize] = previous;
            younger = shapes.previous[younger as usize];
        }
        shapes.masked_count -= usize::from(shapes.shape(key).def.mask != Layers::ALL);
        shapes.sensor_count -= usize::from(shapes.shape(key).def.role == ShapeRole::Sensor);
        shapes.crowd.remove(key);
        shapes.mark_owner(key);
        shapes.mark_dirty(key);
        shapes.pending_free.push(key);
    }

    /// Brings what [`Self::world_shape`] will read for these keys into the cache.
    #[inline]
    pub(crate) fn prefetch_shapes(&self, keys: &[u32]) {
        prefetch(keys.iter().map(|&key| {
            let (shape, slot) = (self.shapes.shape(key), self.shapes.id(key).object.slot());
            shape.def.density.to_bits()
                ^ shape.convex.center.x.to_bits()
                ^ self.slots[slot].moved_at
        }));
    }

    #[inline(always)]
    pub(super) fn for_each_shape(&mut self, slot: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut key = self.shapes.first_key(slot);
        while key != NONE {
            visit(self, key);
            key = self.shapes.proxies[key as usize].next;
        }
    }
}

fn set_or_push<T>(items: &mut Column<T>, key: u32, item: T) {
    match items.get_mut(key as usize) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}
