//! The character mover.

use crate::api::GameManager;
use crate::base::math::Vec2;
use crate::physics;
use crate::physics::{Motion, Mover};
use crate::sim::{Scene, Streams};
use crate::world::ObjectId;

/// The character mover.
impl GameManager {
    /// Moves the object for [`Self::dt`] seconds at `velocity`, at once, sliding along what its colliders meet.
    /// It walks slopes and steps, rides what it stands on, and pushes dynamic bodies. Gravity is the
    /// game's to add. See [`Mover`].
    pub fn move_and_slide(&mut self, id: ObjectId, velocity: Vec2) -> Motion {
        let supported = Streams::support_move(self, id, velocity * self.sim.scene.clock.dt);
        let Scene { world, physics, clock, .. } = &mut self.sim.scene;
        physics::move_and_slide(world, physics, id, velocity, clock.dt * supported, clock.turn)
    }

    /// Lets a mover fall through the one-way platform that it stands on.
    pub fn drop_through(&mut self, id: ObjectId) {
        if let Some(mover) = self.get_mut::<Mover>(id) {
            mover.drop_through();
        }
    }
}
