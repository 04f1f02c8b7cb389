//! Updating an object that may skip steps.

use std::mem::replace;

use crate::api::GameManager;
use crate::sim::Scene;
use crate::world::ObjectId;

/// If the object updates in this step, runs `update` with the clock's `dt` as the time since it last did.
#[inline]
pub(crate) fn with_turn(
    game: &mut GameManager,
    id: ObjectId,
    update: impl FnOnce(&mut GameManager),
) {
    let Scene { world, clock, .. } = &mut game.sim.scene;
    if let Some(dt) = world.update_dt(id, clock.step_dt) {
        let outer = replace(&mut clock.dt, dt);
        update(game);
        game.sim.scene.clock.dt = outer;
    }
}
