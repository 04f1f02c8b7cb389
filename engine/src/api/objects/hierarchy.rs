//! Parents and children.

use crate::api::GameManager;
use crate::base::error::Result;
use crate::base::math::Transform;
use crate::world::{List, ObjectId};

/// The hierarchy. Children follow their parent, and are destroyed with it.
impl GameManager {
    /// The object's transform within its parent, or in the world if it has none.
    pub fn local_transform(&self, id: ObjectId) -> Option<Transform> {
        self.sim.scene.world.local_transform(id)
    }

    /// Sets the object's transform within its parent, or in the world if it has none.
    ///
    /// # Performance
    ///
    /// Like any move, it moves all the descendants at once. To bend every link of a long chain, use
    /// [`Self::query`] or tweens, which move each link only once.
    pub fn set_local_transform(&mut self, id: ObjectId, transform: Transform) {
        self.sim.scene.world.set_local_transform(id, transform);
    }

    /// The object's parent.
    pub fn parent(&self, id: ObjectId) -> Option<ObjectId> {
        self.sim.scene.world.parent(id)
    }

    /// The object's children, oldest first.
    pub fn children(&self, id: ObjectId) -> List {
        self.sim.scene.world.children(id)
    }

    /// Gives `child` a new parent, or with `None`, no parent. It keeps its transform in the world.
    ///
    /// # Errors
    ///
    /// If `child` would become its own ancestor, or the parent is gone or has a scale of zero.
    pub fn set_parent(&mut self, child: ObjectId, parent: impl Into<Option<ObjectId>>) -> Result {
        self.sim.scene.world.set_parent(child, parent.into())
    }
}
