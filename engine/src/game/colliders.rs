//! Colliders, and the pairs among them.

use super::GameManager;
use crate::physics::PhysicsManager;
use crate::world::{Collider, ColliderId, List, ObjectId};

/// Colliders and physics.
impl GameManager {
    /// Gives the object another collider. A degenerate one is refused with a warning.
    pub fn add_collider(&mut self, id: ObjectId, collider: Collider) -> Option<ColliderId> {
        self.world.add_collider(id, &collider)
    }

    /// The object's colliders, oldest first.
    pub fn colliders(&self, id: ObjectId) -> List<ColliderId> {
        self.world.colliders_of(id)
    }

    /// The physics manager.
    pub fn physics(&self) -> &PhysicsManager {
        &self.physics
    }

    /// The broadphase's pairs: every two colliders of different objects whose bounds touch. The
    /// older comes first in each pair, and the pairs are sorted.
    ///
    /// # Performance
    ///
    /// Pairs among colliders that have stood still for a second are remembered, until one of those
    /// is added, moved or destroyed.
    pub fn collider_pairs(&mut self) -> List<(ColliderId, ColliderId)> {
        let mut pairs = Vec::with_capacity(self.physics.pair_count());
        self.for_each_collider_pair(|a, b| pairs.push((a, b)));
        List::in_order(pairs)
    }

    /// Visits what [`Self::collider_pairs`] would return, without allocating.
    pub fn for_each_collider_pair(&mut self, visit: impl FnMut(ColliderId, ColliderId)) {
        let broadphase = self.settings().broadphase;
        self.physics.for_each_pair(&self.world, broadphase, visit);
    }
}
