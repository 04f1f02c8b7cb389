//! Colliders, their contacts, and queries among them.

use super::GameManager;
use crate::base::math::Vec2;
use crate::physics::{self, Area, ContactEvent, Filter, Hit};
use crate::world::{Collider, ColliderId, List, ObjectId, with_sorted_ids};

/// Colliders and their contacts.
impl GameManager {
    /// Gives the object another collider. A degenerate one is refused with a warning.
    pub fn add_collider(&mut self, id: ObjectId, collider: Collider) -> Option<ColliderId> {
        self.world.add_collider(id, &collider)
    }

    /// Puts `collider` in the place of another, under the same id.
    pub fn set_collider(&mut self, id: ColliderId, collider: Collider) {
        self.world.replace_collider(id, Some(&collider));
    }

    /// Takes a collider away, which ends its contacts.
    pub fn remove_collider(&mut self, id: ColliderId) {
        self.world.replace_collider(id, None);
    }

    /// The object's colliders, oldest first.
    pub fn colliders(&self, id: ObjectId) -> List<ColliderId> {
        self.world.colliders_of(id)
    }

    /// The contacts that began or ended when physics last ran, sorted by their colliders. Reading
    /// them once in every step, in an update or a late update, sees each one once.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let mut game = GameManager::new();
    /// let hero = game.spawn(Object::new().collider(Collider::circle(8.0)));
    /// let coin = game.spawn(Object::at(vec2(10.0, 0.0)).collider(Collider::circle(4.0).sensor()));
    /// game.step();
    /// for event in game.contact_events() {
    ///     if let Some(event) = event.for_object(hero) && event.began {
    ///         game.destroy(event.b.object);
    ///     }
    /// }
    /// assert!(!game.is_alive(coin));
    /// ```
    pub fn contact_events(&self) -> List<ContactEvent> {
        List::from_ordered(self.contact_news().to_vec())
    }

    /// The events that `id` has a part in, each with its own collider as `a`.
    ///
    /// # Performance
    ///
    /// It reads through all of the step's events. With many objects, read those once instead.
    pub fn contact_events_of(&self, id: ObjectId) -> List<ContactEvent> {
        List::from_ordered(
            self.contact_news().iter().filter_map(|event| event.for_object(id)).collect(),
        )
    }

    /// They wait out a pause, as the game's own events do.
    fn contact_news(&self) -> &[ContactEvent] {
        if self.scene.clock.running { self.physics.events() } else { &[] }
    }

    /// The broadphase's pairs: every two colliders of different objects whose bounds touch, whatever
    /// their layers. The older comes first in each pair, and the pairs are sorted. An awake dynamic
    /// body's bounds have half a pixel to spare.
    ///
    /// # Performance
    ///
    /// Pairs among colliders that stand still are remembered, and cost only their copying.
    pub fn collider_pairs(&mut self) -> List<(ColliderId, ColliderId)> {
        let mut pairs = Vec::with_capacity(self.physics.pair_count());
        self.for_each_collider_pair(|a, b| pairs.push((a, b)));
        List::sorted(pairs)
    }

    /// Visits the pairs that [`Self::collider_pairs`] would return, without allocating. They are not sorted by age,
    /// but their order is the same in every run and under either broadphase.
    pub fn for_each_collider_pair(&mut self, visit: impl FnMut(ColliderId, ColliderId)) {
        let broadphase = self.settings().broadphase;
        self.physics.visit_pairs(&mut self.world, broadphase, visit);
    }
}

/// Queries among colliders. They test the real shapes, and of equal answers give the oldest.
impl GameManager {
    /// The objects with a collider that touches a point, a `Rect`, a `Circle` or another [`Area`].
    pub fn overlapping(&self, area: impl Into<Area>, filter: Filter) -> List {
        let mut found = Vec::new();
        physics::overlapping(&self.world, &area.into(), filter, |collider| {
            found.push(collider.object)
        });
        List::sorted(found)
    }

    /// Whether [`Self::overlapping`] would find nothing.
    pub fn is_clear(&self, area: impl Into<Area>, filter: Filter) -> bool {
        let mut clear = true;
        physics::overlapping(&self.world, &area.into(), filter, |_| clear = false);
        clear
    }

    /// The other objects whose colliders touch those of `id` now, sensors included, where their layers and
    /// masks let them meet. It needs no body, and no step to have run.
    pub fn touching(&self, id: ObjectId) -> List {
        let mut found = Vec::new();
        physics::touching(&self.world, id, |other| found.push(other));
        List::sorted(found)
    }

    /// What [`Self::overlapping`] finds, naming the colliders.
    pub fn overlapping_colliders(&self, area: impl Into<Area>, filter: Filter) -> List<ColliderId> {
        let mut found = Vec::new();
        physics::overlapping(&self.world, &area.into(), filter, |collider| found.push(collider));
        List::sorted(found)
    }

    /// Visits what [`Self::overlapping`] would return, without allocating.
    pub fn for_each_overlapping(
        &self,
        area: impl Into<Area>,
        filter: Filter,
        visit: impl FnMut(ObjectId),
    ) {
        let find = |found: &mut Vec<_>| {
            physics::overlapping(&self.world, &area.into(), filter, |collider| {
                found.push(collider.object)
            })
        };
        with_sorted_ids(find, |found| found.iter().copied().for_each(visit));
    }

    /// The collider whose surface is nearest to `point`, if any is `within` that many pixels, which
    /// may be infinite.
    pub fn nearest(&self, point: Vec2, within: f32, filter: Filter) -> Option<Hit> {
        physics::nearest(&self.world, point, within, filter)
    }

    /// The first collider on the line from `from` to `to`.
    pub fn raycast(&self, from: Vec2, to: Vec2, filter: Filter) -> Option<Hit> {
        self.shape_cast(from, to - from, filter)
    }

    /// Every collider on the line from `from` to `to`, nearest first.
    pub fn raycast_all(&self, from: Vec2, to: Vec2, filter: Filter) -> List<Hit> {
        physics::cast_all(&self.world, &from.into(), to - from, filter)
    }

    /// The first collider that `area` meets as it goes by `motion`.
    pub fn shape_cast(&self, area: impl Into<Area>, motion: Vec2, filter: Filter) -> Option<Hit> {
        physics::cast(&self.world, &area.into(), motion, filter)
    }
}
