//! The convex parts of all colliders, by the keys that they have in the index.

use std::sync::{Arc, LazyLock};

use super::collider::{Role, Traits};
use super::crowd::Discs;
use crate::base::cloning::clone_in_place;
use crate::base::collections::{SparseSet, grown, warm};
use crate::base::math::{Convex, Piece, Placed, Rect, Vec2};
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
pub(crate) struct Part {
    /// At the object's scale.
    pub(crate) piece: Piece,
    pub(crate) traits: Traits,
    pub(in crate::world) unscaled: Piece,
}

/// Parts are most of a collider's bytes and slow to clone, so snapshots share them until one changes.
#[derive(Clone)]
struct Shared(Arc<Vec<Part>>);

impl Default for Shared {
    fn default() -> Self {
        static EMPTY: LazyLock<Arc<Vec<Part>>> = LazyLock::new(Arc::default);
        Self(Arc::clone(&EMPTY))
    }
}

/// What moving a part touches.
#[derive(Clone, Copy)]
struct Entry {
    /// The bounds around the object's position.
    extent: Rect,
    /// How far an awake body is expected to go in the next step.
    lead: Vec2,
    /// The key of the object's next part.
    next: u32,
    /// `None` once it is dropped, and while its object is disabled.
    lane: Option<Lane>,
    stirred: bool,
    /// Whether it is a circle around the object's position, which turning does not change.
    round: bool,
}

impl Entry {
    /// What an awake body's part may meet in the next step, around the object's position.
    #[inline]
    fn reach(&self) -> Rect {
        self.extent.swept(Rect::from_corners(Vec2::ZERO, self.lead)).expanded(CONTACT_MARGIN)
    }
}

/// An object's newest part, and how many colliders it has been given.
#[derive(Clone, Copy)]
struct Head {
    first: u32,
    issued: u32,
}

impl Head {
    const EMPTY: Self = Self { first: NONE, issued: 0 };
}

#[derive(Default)]
pub(crate) struct Parts {
    entries: Vec<Entry>,
    ids: Vec<ColliderId>,
    parts: Shared,
    /// The key of the oldest part of the same collider.
    eldest: Vec<u32>,
    /// The key whose `next` each is, so that one of a tilemap's many parts can be dropped at once.
    previous: Vec<u32>,
    /// By slot.
    heads: Vec<Head>,
    free: Vec<u32>,
    /// Keys dropped since physics last ran. They keep their ids until it has ended their contacts.
    retired: Vec<u32>,
    /// Keys that were added, dropped or roused since physics last ran.
    stirred: Vec<u32>,
    /// How many parts are sensors. Physics looks after them and the crowds even where there is no body.
    pub(crate) sensors: usize,
    pub(crate) discs: Discs,
    /// Keys that have entered or left the resting lane, so that what is known of it can be mended.
    /// `None` while nobody wants to know, and once there are too many for that to pay.
    pub(crate) resting_changes: Option<Vec<u32>>,
    /// The keys in the moving lane, and how far through them the search for still ones has come.
    moving: SparseSet<()>,
    cursor: usize,
}

clone_in_place!(Parts {
    entries,
    ids,
    parts,
    eldest,
    previous,
    heads,
    free,
    retired,
    stirred,
    sensors,
    discs,
    resting_changes,
    moving,
    cursor
});

impl Parts {
    #[inline]
    pub(crate) fn id(&self, key: u32) -> ColliderId {
        self.ids[key as usize]
    }

    /// The one key that stands for all parts of the same collider.
    #[inline]
    pub(crate) fn eldest(&self, key: u32) -> u32 {
        self.eldest[key as usize]
    }

    #[inline]
    pub(crate) fn part(&self, key: u32) -> &Part {
        &self.parts.0[key as usize]
    }

    #[inline]
    pub(crate) fn lane(&self, key: u32) -> Option<Lane> {
        self.entries[key as usize].lane
    }

    /// Whether it rests, as it did when physics last ran, so that nothing about it can have changed.
    #[inline]
    pub(crate) fn is_settled(&self, key: u32) -> bool {
        let entry = &self.entries[key as usize];
        entry.lane == Some(Lane::Resting) && !entry.stirred
    }

    pub(crate) fn stirred(&self) -> &[u32] {
        &self.stirred
    }

    /// One more than the highest key.
    pub(crate) fn key_count(&self) -> u32 {
        self.entries.len() as u32
    }

    pub(crate) fn keys_of(&self, slot: u32) -> impl Iterator<Item = u32> {
        let key = |key: u32| (key != NONE).then_some(key);
        std::iter::successors(key(self.first(slot)), move |&before| {
            key(self.entries[before as usize].next)
        })
    }

    /// Physics has dealt with all that was stirred.
    pub(crate) fn acknowledge(&mut self) {
        for key in self.stirred.drain(..) {
            self.entries[key as usize].stirred = false;
        }
        self.free.append(&mut self.retired);
    }

    /// Leaves nothing of an object that has no parts left to the next one in its slot.
    pub(in crate::world) fn forget(&mut self, slot: u32) {
        if let Some(head) = self.heads.get_mut(slot as usize) {
            *head = Head::EMPTY;
        }
    }

    pub(in crate::world) fn issued(&self, slot: u32) -> u32 {
        self.heads.get(slot as usize).map_or(0, |head| head.issued)
    }

    pub(in crate::world) fn set_issued(&mut self, slot: u32, issued: u32) {
        self.head_mut(slot).issued = issued;
    }

    /// The index of an object's next collider.
    pub(in crate::world) fn issue(&mut self, slot: u32) -> u32 {
        let head = self.head_mut(slot);
        head.issued = head.issued.wrapping_add(1);
        head.issued.wrapping_sub(1)
    }

    fn head_mut(&mut self, slot: u32) -> &mut Head {
        grown(&mut self.heads, slot as usize, Head::EMPTY)
    }

    #[inline]
    fn first(&self, slot: u32) -> u32 {
        self.heads.get(slot as usize).map_or(NONE, |head| head.first)
    }

    fn stir(&mut self, key: u32) {
        if !std::mem::replace(&mut self.entries[key as usize].stirred, true) {
            self.stirred.push(key);
        }
    }
}

impl World {
    /// The part under a key that is in a lane.
    #[inline]
    pub(crate) fn placed_part(&self, key: u32) -> Placed<'_> {
        let slot = self.parts.id(key).object.slot();
        self.parts.part(key).piece.at(self.places[slot].position, self.axes(slot).facing)
    }

    /// The same, `alpha` of the way through the present step.
    pub(crate) fn interpolated_part(&self, key: u32, alpha: f32) -> Placed<'_> {
        let slot = self.parts.id(key).object.slot();
        let facing =
            self.turns.get(slot).map_or(Vec2::X, |turn| turn.interpolated(self.step, alpha).facing);
        self.parts.part(key).piece.at(self.places[slot].interpolated(self.step, alpha), facing)
    }

    /// A part's entry in the index, worked out without the index.
    #[inline]
    pub(crate) fn part_bounds(&self, key: u32) -> Option<(Lane, Rect)> {
        let entry = &self.parts.entries[key as usize];
        let (lane, position) =
            (entry.lane?, self.places[self.parts.id(key).object.slot()].position);
        Some((
            lane,
            if lane == Lane::Bodies { entry.reach() } else { entry.extent }.translated(position),
        ))
    }

    /// Gives a living object a part, in the lane that suits it, and returns its key.
    pub(in crate::world) fn add_part(
        &mut self,
        id: ColliderId,
        unscaled: Piece,
        traits: Traits,
    ) -> u32 {
        let (slot, all) = (id.object.slot(), &mut self.parts);
        let key = all.free.pop().unwrap_or(all.key_count());
        let next = std::mem::replace(&mut all.head_mut(slot).first, key);
        let round = unscaled.center == Vec2::ZERO && matches!(unscaled.shape, Convex::Circle(_));
        let entry = Entry {
            extent: Rect::NOTHING,
            lead: Vec2::ZERO,
            next,
            lane: None,
            stirred: false,
            round,
        };
        set_or_push(&mut all.entries, key, entry);
        let eldest = if all.ids.get(next as usize) == Some(&id) { all.eldest(next) } else { key };
        set_or_push(&mut all.eldest, key, eldest);
        set_or_push(&mut all.ids, key, id);
        set_or_push(&mut all.previous, key, NONE);
        all.previous.get_mut(next as usize).into_iter().for_each(|previous| *previous = key);
        let part = Part { piece: unscaled.clone(), traits, unscaled };
        set_or_push(Arc::make_mut(&mut all.parts.0), key, part);
        all.sensors += usize::from(traits.role == Role::Sensor);

        self.fit_part(key, true);
        self.set_lane(key, self.places[slot].has.part_lane());
        self.parts.stir(key);
        key
    }

    /// Drops those of an object's parts that `doomed` picks. Returns whether there were any.
    pub(in crate::world) fn drop_parts(
        &mut self,
        slot: u32,
        doomed: impl Fn(ColliderId) -> bool,
    ) -> bool {
        let before = self.parts.retired.len();
        self.for_each_part(slot, |world, key| {
            if doomed(world.parts.id(key)) {
                world.drop_part(key);
            }
        });
        self.parts.retired.len() > before
    }

    pub(in crate::world) fn drop_part(&mut self, key: u32) {
        self.set_lane(key, None);
        let all = &mut self.parts;
        let (previous, next) = (all.previous[key as usize], all.entries[key as usize].next);
        match all.entries.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => all.head_mut(all.id(key).object.slot()).first = next,
        }
        all.previous.get_mut(next as usize).into_iter().for_each(|own| *own = previous);
        let mut younger = previous;
        while all.eldest.get(younger as usize) == Some(&key) {
            all.eldest[younger as usize] = previous;
            younger = all.previous[younger as usize];
        }
        all.sensors -= usize::from(all.part(key).traits.role == Role::Sensor);
        all.discs.remove(key);
        all.stir(key);
        all.retired.push(key);
    }

    /// Brings what moving these objects will read into the cache.
    #[inline]
    pub(crate) fn warm_for_moving(&self, slots: impl Iterator<Item = u32> + Clone) {
        let slack = |slot| self.slack.get(slot as usize).map_or(0, |slack| slack.min.x.to_bits());
        warm(
            slots
                .clone()
                .map(|slot| self.places[slot].moved_at ^ slack(slot) ^ self.parts.first(slot)),
        );
        warm(slots.map(|slot| self.parts.first(slot)).filter(|&key| key != NONE).map(|key| {
            self.parts.entries[key as usize].next ^ self.index.tree().glance(Lane::Moving, key)
        }));
    }

    /// The same for placing these parts.
    #[inline]
    pub(crate) fn warm_parts(&self, keys: &[u32]) {
        warm(keys.iter().map(|&key| {
            let (part, slot) = (self.parts.part(key), self.parts.id(key).object.slot());
            part.traits.density.to_bits()
                ^ part.piece.center.x.to_bits()
                ^ self.places[slot].moved_at
        }));
    }

    /// Follows a change of an object's position.
    #[inline(always)]
    pub(in crate::world) fn move_parts(&mut self, slot: u32, position: Vec2) {
        self.for_each_part(
            slot,
            #[inline(always)]
            |world, key| world.move_part(key, position),
        );
    }

    /// The same for an awake body, which is heading `lead` further.
    #[inline(always)]
    pub(in crate::world) fn lead_parts(&mut self, slot: u32, position: Vec2, lead: Vec2) {
        self.for_each_part(
            slot,
            #[inline(always)]
            |world, key| {
                world.parts.entries[key as usize].lead = lead;
                world.move_part(key, position);
            },
        );
    }

    #[inline(always)]
    fn move_part(&mut self, key: u32, position: Vec2) {
        let entry = &self.parts.entries[key as usize];
        match entry.lane {
            Some(Lane::Moving) => {
                self.index.put(Lane::Moving, key, entry.extent.translated(position))
            }
            Some(Lane::Bodies) => {
                self.index.put(Lane::Bodies, key, entry.reach().translated(position))
            }
            Some(_) => self.rouse_part(key),
            None => {}
        }
    }

    /// Follows a change of an object's rotation or scale. [`Self::move_parts`] must come next.
    #[inline]
    pub(in crate::world) fn turn_parts(&mut self, slot: u32, rescaled: bool) {
        self.for_each_part(slot, |world, key| {
            if rescaled || !world.parts.entries[key as usize].round {
                world.fit_part(key, rescaled);
            }
        });
    }

    /// Puts an object's parts in the lane that its flags now call for.
    pub(in crate::world) fn rehome_parts(&mut self, slot: u32, stir: bool) {
        let lane = self.places[slot].has.part_lane();
        self.for_each_part(slot, |world, key| {
            world.set_lane(key, lane);
            if stir {
                world.parts.stir(key);
            }
        });
    }

    /// Puts a part in the index, in the lane that it has.
    pub(in crate::world) fn index_part(&mut self, key: u32) {
        if let Some((lane, bounds)) = self.part_bounds(key) {
            self.index.put(lane, key, bounds);
        }
    }

    /// Looks at a share of the moving parts, and rests those that have stopped.
    pub(in crate::world) fn rest_still_parts(&mut self) {
        for _ in 0..self.parts.moving.slots().len().div_ceil(REST_AFTER as usize) {
            let (all, count) = (&self.parts, self.parts.moving.slots().len());
            let cursor = all.cursor.min(count).checked_sub(1).unwrap_or(count - 1);
            let key = all.moving.slots()[cursor];
            if self.step.wrapping_sub(self.places[all.id(key).object.slot()].moved_at) > REST_AFTER
            {
                self.set_lane(key, Some(Lane::Resting));
            }
            self.parts.cursor = cursor;
        }
    }

    fn fit_part(&mut self, key: u32, rescale: bool) {
        let axes = self.axes(self.parts.id(key).object.slot());
        if rescale {
            let part = &mut Arc::make_mut(&mut self.parts.parts.0)[key as usize];
            // A shape scaled to nothing, or out of range, would have no normals.
            let scale =
                axes.scale.abs().clamp(Vec2::splat(1e-3), Vec2::splat(1e5)).copysign(axes.scale);
            part.piece = Piece {
                shape: part.unscaled.shape.scaled(scale),
                center: part.unscaled.center * scale,
            };
        }
        self.parts.entries[key as usize].extent =
            self.parts.part(key).piece.at(Vec2::ZERO, axes.facing).bounds();
        self.fit_disc(key);
    }

    #[cold]
    fn rouse_part(&mut self, key: u32) {
        self.set_lane(key, Some(Lane::Moving));
        self.parts.stir(key);
    }

    fn set_lane(&mut self, key: u32, lane: Option<Lane>) {
        let all = &mut self.parts;
        let old = std::mem::replace(&mut all.entries[key as usize].lane, lane);
        if let Some(old) = old.filter(|_| old != lane) {
            self.index.remove(old, key);
        }
        if [old, lane].contains(&Some(Lane::Resting))
            && let Some(changes) = &mut all.resting_changes
        {
            changes.push(key);
            all.resting_changes.take_if(|changes| changes.len() > 64 + all.entries.len() / 8);
        }
        match lane {
            Some(Lane::Moving) => all.moving.insert(key, ()),
            _ => _ = all.moving.remove(key),
        }
        self.index_part(key);
    }

    #[inline(always)]
    fn for_each_part(&mut self, slot: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut key = self.parts.first(slot);
        while key != NONE {
            visit(self, key);
            key = self.parts.entries[key as usize].next;
        }
    }
}

fn set_or_push<T>(items: &mut Vec<T>, key: u32, item: T) {
    match items.get_mut(key as usize) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}
