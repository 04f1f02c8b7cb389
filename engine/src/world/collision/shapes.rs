//! The convex parts of all colliders, by the keys that they have in the index.

use std::sync::{Arc, LazyLock};

use super::collider::{ShapeDef, ShapeRole};
use super::crowd::CrowdCircles;
use crate::base::cloning::clone_in_place;
use crate::base::collections::{SparseSet, get_or_grow, prefetch};
use crate::base::math::{Convex, OffsetConvex, Rect, Vec2, WorldConvex};
use crate::quadtree::Lane;
use crate::world::{ColliderId, World};

const NONE: u32 = u32::MAX;

/// How near two shapes come, in pixels, before the solver hears of them. An awake body's entries
/// are larger by this much.
pub(crate) const CONTACT_MARGIN: f32 = 0.5;
/// A part that has not moved for this many steps goes to the resting lane. Each step looks at this
/// share of the moving ones, so it takes up to twice as long.
const REST_AFTER: u32 = 32;

/// One convex piece of a collider.
#[derive(Clone)]
pub(crate) struct ColliderShape {
    /// At the object's scale.
    pub(crate) convex: OffsetConvex,
    pub(crate) def: ShapeDef,
    pub(in crate::world) unscaled: OffsetConvex,
}

/// Parts are most of a collider's bytes and slow to clone, so snapshots share them until one changes.
#[derive(Clone)]
struct SharedShapes(Arc<Vec<ColliderShape>>);

impl Default for SharedShapes {
    fn default() -> Self {
        static EMPTY: LazyLock<Arc<Vec<ColliderShape>>> = LazyLock::new(Arc::default);
        Self(Arc::clone(&EMPTY))
    }
}

/// What moving a part touches.
#[derive(Clone, Copy)]
struct ShapeProxy {
    /// The bounds around the object's position.
    local_bounds: Rect,
    /// How far an awake body is expected to go in the next step.
    speculative_motion: Vec2,
    /// The key of the object's next part.
    next: u32,
    /// `None` once it is dropped, and while its object is disabled.
    lane: Option<Lane>,
    dirty: bool,
    /// Whether it is a circle around the object's position, which turning does not change.
    is_centered_circle: bool,
}

impl ShapeProxy {
    /// What an awake body's part may meet in the next step, around the object's position.
    #[inline]
    fn speculative_bounds(&self) -> Rect {
        self.local_bounds
            .swept(Rect::from_corners(Vec2::ZERO, self.speculative_motion))
            .expanded(CONTACT_MARGIN)
    }
}

/// An object's newest part, and how many colliders it has been given.
#[derive(Clone, Copy)]
struct ShapeListHead {
    first: u32,
    next_collider_index: u32,
}

impl ShapeListHead {
    const EMPTY: Self = Self { first: NONE, next_collider_index: 0 };
}

#[derive(Default)]
pub(crate) struct Shapes {
    proxies: Vec<ShapeProxy>,
    ids: Vec<ColliderId>,
    shapes: SharedShapes,
    /// The key of the oldest part of the same collider.
    primary_keys: Vec<u32>,
    /// The key whose `next` each is, so that one of a tilemap's many parts can be dropped at once.
    previous: Vec<u32>,
    /// By slot.
    heads: Vec<ShapeListHead>,
    free: Vec<u32>,
    /// Keys dropped since physics last ran. They keep their ids until it has ended their contacts.
    pending_free: Vec<u32>,
    /// Keys that were added, dropped or roused since physics last ran.
    dirty: Vec<u32>,
    /// How many parts are sensors. Physics looks after them and the crowds even where there is no body.
    pub(crate) sensor_count: usize,
    pub(crate) crowd: CrowdCircles,
    /// Keys that have entered or left the resting lane, so that what is known of it can be mended.
    /// `None` while nobody wants to know, and once there are too many for that to pay.
    pub(crate) resting_changes: Option<Vec<u32>>,
    /// The keys in the moving lane, and how far through them the search for still ones has come.
    moving: SparseSet<()>,
    rest_cursor: usize,
}

clone_in_place!(Shapes {
    proxies,
    ids,
    shapes,
    primary_keys,
    previous,
    heads,
    free,
    pending_free,
    dirty,
    sensor_count,
    crowd,
    resting_changes,
    moving,
    rest_cursor
});

impl Shapes {
    #[inline]
    pub(crate) fn id(&self, key: u32) -> ColliderId {
        self.ids[key as usize]
    }

    /// The one key that stands for all parts of the same collider.
    #[inline]
    pub(crate) fn primary_key(&self, key: u32) -> u32 {
        self.primary_keys[key as usize]
    }

    #[inline]
    pub(crate) fn shape(&self, key: u32) -> &ColliderShape {
        &self.shapes.0[key as usize]
    }

    #[inline]
    pub(crate) fn lane(&self, key: u32) -> Option<Lane> {
        self.proxies[key as usize].lane
    }

    /// Whether it rests, as it did when physics last ran, so that nothing about it can have changed.
    #[inline]
    pub(crate) fn is_unchanged(&self, key: u32) -> bool {
        let entry = &self.proxies[key as usize];
        entry.lane == Some(Lane::Resting) && !entry.dirty
    }

    pub(crate) fn dirty(&self) -> &[u32] {
        &self.dirty
    }

    /// One more than the highest key.
    pub(crate) fn key_count(&self) -> u32 {
        self.proxies.len() as u32
    }

    pub(crate) fn keys_of(&self, slot: u32) -> impl Iterator<Item = u32> {
        let key = |key: u32| (key != NONE).then_some(key);
        std::iter::successors(key(self.first_key(slot)), move |&before| {
            key(self.proxies[before as usize].next)
        })
    }

    /// Physics has dealt with all that was stirred.
    pub(crate) fn clear_dirty(&mut self) {
        for key in self.dirty.drain(..) {
            self.proxies[key as usize].dirty = false;
        }
        self.free.append(&mut self.pending_free);
    }

    /// Leaves nothing of an object that has no parts left to the next one in its slot.
    pub(in crate::world) fn reset_slot(&mut self, slot: u32) {
        if let Some(head) = self.heads.get_mut(slot as usize) {
            *head = ShapeListHead::EMPTY;
        }
    }

    pub(in crate::world) fn next_collider_index(&self, slot: u32) -> u32 {
        self.heads.get(slot as usize).map_or(0, |head| head.next_collider_index)
    }

    pub(in crate::world) fn set_next_collider_index(&mut self, slot: u32, issued: u32) {
        self.head_mut(slot).next_collider_index = issued;
    }

    /// The index of an object's next collider.
    pub(in crate::world) fn take_collider_index(&mut self, slot: u32) -> u32 {
        let head = self.head_mut(slot);
        head.next_collider_index = head.next_collider_index.wrapping_add(1);
        head.next_collider_index.wrapping_sub(1)
    }

    fn head_mut(&mut self, slot: u32) -> &mut ShapeListHead {
        get_or_grow(&mut self.heads, slot as usize, ShapeListHead::EMPTY)
    }

    #[inline]
    fn first_key(&self, slot: u32) -> u32 {
        self.heads.get(slot as usize).map_or(NONE, |head| head.first)
    }

    fn mark_dirty(&mut self, key: u32) {
        if !std::mem::replace(&mut self.proxies[key as usize].dirty, true) {
            self.dirty.push(key);
        }
    }
}

impl World {
    /// The part under a key that is in a lane.
    #[inline]
    pub(crate) fn world_shape(&self, key: u32) -> WorldConvex<'_> {
        let slot = self.shapes.id(key).object.slot();
        self.shapes.shape(key).convex.at(self.slots[slot].position, self.axes(slot).facing)
    }

    /// The same, `alpha` of the way through the present step.
    pub(crate) fn interpolated_shape(&self, key: u32, alpha: f32) -> WorldConvex<'_> {
        let slot = self.shapes.id(key).object.slot();
        let facing = self
            .orientations
            .get(slot)
            .map_or(Vec2::X, |turn| turn.interpolated(self.step, alpha).facing);
        self.shapes.shape(key).convex.at(self.slots[slot].interpolated(self.step, alpha), facing)
    }

    /// A part's entry in the index, worked out without the index.
    #[inline]
    pub(crate) fn shape_bounds(&self, key: u32) -> Option<(Lane, Rect)> {
        let entry = &self.shapes.proxies[key as usize];
        let (lane, position) =
            (entry.lane?, self.slots[self.shapes.id(key).object.slot()].position);
        Some((
            lane,
            if lane == Lane::Bodies { entry.speculative_bounds() } else { entry.local_bounds }
                .translated(position),
        ))
    }

    /// Gives a living object a part, in the lane that suits it, and returns its key.
    pub(in crate::world) fn add_shape(
        &mut self,
        id: ColliderId,
        unscaled: OffsetConvex,
        traits: ShapeDef,
    ) -> u32 {
        let (slot, all) = (id.object.slot(), &mut self.shapes);
        let key = all.free.pop().unwrap_or(all.key_count());
        let next = std::mem::replace(&mut all.head_mut(slot).first, key);
        let round = unscaled.center == Vec2::ZERO && matches!(unscaled.shape, Convex::Circle(_));
        let entry = ShapeProxy {
            local_bounds: Rect::EMPTY,
            speculative_motion: Vec2::ZERO,
            next,
            lane: None,
            dirty: false,
            is_centered_circle: round,
        };
        set_or_push(&mut all.proxies, key, entry);
        let eldest =
            if all.ids.get(next as usize) == Some(&id) { all.primary_key(next) } else { key };
        set_or_push(&mut all.primary_keys, key, eldest);
        set_or_push(&mut all.ids, key, id);
        set_or_push(&mut all.previous, key, NONE);
        all.previous.get_mut(next as usize).into_iter().for_each(|previous| *previous = key);
        let part = ColliderShape { convex: unscaled.clone(), def: traits, unscaled };
        set_or_push(Arc::make_mut(&mut all.shapes.0), key, part);
        all.sensor_count += usize::from(traits.role == ShapeRole::Sensor);

        self.refit_shape(key, true);
        self.set_shape_lane(key, self.slots[slot].flags.shape_lane());
        self.shapes.mark_dirty(key);
        key
    }

    /// Drops those of an object's parts that `doomed` picks. Returns whether there were any.
    pub(in crate::world) fn remove_shapes(
        &mut self,
        slot: u32,
        doomed: impl Fn(ColliderId) -> bool,
    ) -> bool {
        let before = self.shapes.pending_free.len();
        self.for_each_shape(slot, |world, key| {
            if doomed(world.shapes.id(key)) {
                world.remove_shape(key);
            }
        });
        self.shapes.pending_free.len() > before
    }

    pub(in crate::world) fn remove_shape(&mut self, key: u32) {
        self.set_shape_lane(key, None);
        let all = &mut self.shapes;
        let (previous, next) = (all.previous[key as usize], all.proxies[key as usize].next);
        match all.proxies.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => all.head_mut(all.id(key).object.slot()).first = next,
        }
        all.previous.get_mut(next as usize).into_iter().for_each(|own| *own = previous);
        let mut younger = previous;
        while all.primary_keys.get(younger as usize) == Some(&key) {
            all.primary_keys[younger as usize] = previous;
            younger = all.previous[younger as usize];
        }
        all.sensor_count -= usize::from(all.shape(key).def.role == ShapeRole::Sensor);
        all.crowd.remove(key);
        all.mark_dirty(key);
        all.pending_free.push(key);
    }

    /// Brings what moving these objects will read into the cache.
    #[inline]
    pub(crate) fn prefetch_for_move(&self, slots: impl Iterator<Item = u32> + Clone) {
        let slack =
            |slot| self.fat_bounds.get(slot as usize).map_or(0, |slack| slack.min.x.to_bits());
        prefetch(
            slots
                .clone()
                .map(|slot| self.slots[slot].moved_at ^ slack(slot) ^ self.shapes.first_key(slot)),
        );
        prefetch(slots.map(|slot| self.shapes.first_key(slot)).filter(|&key| key != NONE).map(
            |key| {
                self.shapes.proxies[key as usize].next
                    ^ self.index.tree().prefetch_word(Lane::Moving, key)
            },
        ));
    }

    /// The same for placing these parts.
    #[inline]
    pub(crate) fn prefetch_shapes(&self, keys: &[u32]) {
        prefetch(keys.iter().map(|&key| {
            let (part, slot) = (self.shapes.shape(key), self.shapes.id(key).object.slot());
            part.def.density.to_bits() ^ part.convex.center.x.to_bits() ^ self.slots[slot].moved_at
        }));
    }

    /// Follows a change of an object's position.
    #[inline(always)]
    pub(in crate::world) fn move_shapes(&mut self, slot: u32, position: Vec2) {
        self.for_each_shape(
            slot,
            #[inline(always)]
            |world, key| world.move_shape(key, position),
        );
    }

    /// The same for an awake body, which is heading `lead` further.
    #[inline(always)]
    pub(in crate::world) fn move_body_shapes(&mut self, slot: u32, position: Vec2, lead: Vec2) {
        self.for_each_shape(
            slot,
            #[inline(always)]
            |world, key| {
                world.shapes.proxies[key as usize].speculative_motion = lead;
                world.move_shape(key, position);
            },
        );
    }

    #[inline(always)]
    fn move_shape(&mut self, key: u32, position: Vec2) {
        let entry = &self.shapes.proxies[key as usize];
        match entry.lane {
            Some(Lane::Moving) => {
                self.index.put(Lane::Moving, key, entry.local_bounds.translated(position))
            }
            Some(Lane::Bodies) => {
                self.index.put(Lane::Bodies, key, entry.speculative_bounds().translated(position))
            }
            Some(_) => self.wake_shape(key),
            None => {}
        }
    }

    /// Follows a change of an object's rotation or scale. [`Self::move_parts`] must come next.
    #[inline]
    pub(in crate::world) fn refit_shapes(&mut self, slot: u32, rescaled: bool) {
        self.for_each_shape(slot, |world, key| {
            if rescaled || !world.shapes.proxies[key as usize].is_centered_circle {
                world.refit_shape(key, rescaled);
            }
        });
    }

    /// Puts an object's parts in the lane that its flags now call for.
    pub(in crate::world) fn update_shape_lanes(&mut self, slot: u32, stir: bool) {
        let lane = self.slots[slot].flags.shape_lane();
        self.for_each_shape(slot, |world, key| {
            world.set_shape_lane(key, lane);
            if stir {
                world.shapes.mark_dirty(key);
            }
        });
    }

    /// Puts a part in the index, in the lane that it has.
    pub(in crate::world) fn index_shape(&mut self, key: u32) {
        if let Some((lane, bounds)) = self.shape_bounds(key) {
            self.index.put(lane, key, bounds);
        }
    }

    /// Looks at a share of the moving parts, and rests those that have stopped.
    pub(in crate::world) fn rest_still_shapes(&mut self) {
        for _ in 0..self.shapes.moving.slots().len().div_ceil(REST_AFTER as usize) {
            let (all, count) = (&self.shapes, self.shapes.moving.slots().len());
            let cursor = all.rest_cursor.min(count).checked_sub(1).unwrap_or(count - 1);
            let key = all.moving.slots()[cursor];
            if self.step.wrapping_sub(self.slots[all.id(key).object.slot()].moved_at) > REST_AFTER {
                self.set_shape_lane(key, Some(Lane::Resting));
            }
            self.shapes.rest_cursor = cursor;
        }
    }

    fn refit_shape(&mut self, key: u32, rescale: bool) {
        let axes = self.axes(self.shapes.id(key).object.slot());
        if rescale {
            let part = &mut Arc::make_mut(&mut self.shapes.shapes.0)[key as usize];
            // A shape scaled to nothing, or out of range, would have no normals.
            let scale =
                axes.scale.abs().clamp(Vec2::splat(1e-3), Vec2::splat(1e5)).copysign(axes.scale);
            part.convex = OffsetConvex {
                shape: part.unscaled.shape.scaled(scale),
                center: part.unscaled.center * scale,
            };
        }
        self.shapes.proxies[key as usize].local_bounds =
            self.shapes.shape(key).convex.at(Vec2::ZERO, axes.facing).bounds();
        self.update_crowd_circle(key);
    }

    #[cold]
    fn wake_shape(&mut self, key: u32) {
        self.set_shape_lane(key, Some(Lane::Moving));
        self.shapes.mark_dirty(key);
    }

    fn set_shape_lane(&mut self, key: u32, lane: Option<Lane>) {
        let all = &mut self.shapes;
        let old = std::mem::replace(&mut all.proxies[key as usize].lane, lane);
        if let Some(old) = old.filter(|_| old != lane) {
            self.index.remove(old, key);
        }
        if [old, lane].contains(&Some(Lane::Resting))
            && let Some(changes) = &mut all.resting_changes
        {
            changes.push(key);
            all.resting_changes.take_if(|changes| changes.len() > 64 + all.proxies.len() / 8);
        }
        match lane {
            Some(Lane::Moving) => all.moving.insert(key, ()),
            _ => _ = all.moving.remove(key),
        }
        self.index_shape(key);
    }

    #[inline(always)]
    fn for_each_shape(&mut self, slot: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut key = self.shapes.first_key(slot);
        while key != NONE {
            visit(self, key);
            key = self.shapes.proxies[key as usize].next;
        }
    }
}

fn set_or_push<T>(items: &mut Vec<T>, key: u32, item: T) {
    match items.get_mut(key as usize) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}
