//! Making, destroying and finding objects.

use crate::api::GameManager;
use crate::base::math::Rect;
use crate::sim::{Object, spawn};
use crate::world::{List, ObjectId};

/// Making, destroying and finding objects.
impl GameManager {
    /// Makes an object, and its children.
    ///
    /// If its transform is not finite, or 33,554,432 objects are alive, nothing is made and the id is
    /// already stale. An invalid sprite, collider or body is left off. Each of these logs a warning.
    #[inline]
    pub fn spawn(&mut self, object: Object) -> ObjectId {
        spawn(self, None, object).unwrap_or(ObjectId::NONE)
    }

    /// Makes an object as a child of `parent`, with its transform taken as within that parent. If the
    /// parent is gone, so is the child.
    pub fn spawn_child(&mut self, parent: ObjectId, object: Object) -> ObjectId {
        let parent = self.sim.scene.world.slot_of(parent);
        parent.and_then(|slot| spawn(self, Some(slot), object)).unwrap_or(ObjectId::NONE)
    }

    /// Destroys an object and its descendants, at once. It is safe anywhere, and safe to repeat.
    pub fn destroy(&mut self, id: ObjectId) {
        self.sim.scene.world.destroy(id);
    }

    /// Destroys every object, as for a new level. Assets, game state, timers and the camera stay,
    /// and old ids stay stale.
    pub fn destroy_all(&mut self) {
        self.sim.scene.world.clear();
    }

    /// Whether the object still exists.
    #[inline]
    pub fn is_alive(&self, id: ObjectId) -> bool {
        self.sim.scene.world.slot_of(id).is_some()
    }

    /// Parks an object and its descendants, or brings them back. A disabled object costs nothing. It keeps
    /// its data and can be changed, but is not drawn, found by area, updated or simulated, and its
    /// contacts end.
    pub fn set_enabled(&mut self, id: ObjectId, enabled: bool) {
        self.sim.scene.world.set_enabled(id, enabled);
    }

    /// Whether the object exists and is in play.
    #[inline]
    pub fn is_enabled(&self, id: ObjectId) -> bool {
        self.sim.scene.world.is_enabled(id)
    }

    /// How many objects exist.
    pub fn object_count(&self) -> usize {
        self.sim.scene.world.object_count()
    }

    /// Every object whose sprite or collider touches `area`, or whose position does if it has
    /// neither or has a tilemap; once each, oldest first.
    pub fn objects_in_bounds(&self, area: Rect) -> List {
        self.sim.scene.world.with_objects_in(area, &self.assets.render.typesetter, |found| {
            List::from_ordered(found.to_vec())
        })
    }

    /// Visits what [`Self::objects_in_bounds`] would return, without allocating.
    pub fn for_each_in_bounds(&self, area: Rect, visit: impl FnMut(ObjectId)) {
        self.sim.scene.world.with_objects_in(area, &self.assets.render.typesetter, |found| {
            found.iter().copied().for_each(visit)
        });
    }

    /// Builds the quadtree afresh from the objects. No result depends on it, since the tree is
    /// always kept true, but it gives back the memory of a world that was once much larger.
    pub fn repopulate_quadtree(&mut self) {
        self.sim.scene.world.reindex_all();
    }
}
