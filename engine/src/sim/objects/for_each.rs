//! The pass over all objects that have one type of component.

use crate::api::GameManager;
use crate::base::collections::PREFETCH_BATCH;
use crate::world::{Component, ObjectId};

/// Visits the active objects that have a `T`. Each gets a clone of its `T`, so that `visit` can have the whole game.
pub(crate) fn for_each<T: Component>(
    game: &mut GameManager,
    mut visit: impl FnMut(&mut T, ObjectId, &mut GameManager),
) {
    game.sim.scene.world.sort_components::<T>();
    let mut ids = game.scratch.id_lists.pop().unwrap_or_default();
    ids.clear();
    ids.extend(game.sim.scene.world.each_active_with::<T>());
    // A loop in a far object's update runs only now and then, so it has that object's turn for all that it visits.
    let shares_turn = game.sim.scene.clock.turn.skipped_steps > 0 && game.sim.scene.clock.running;
    for batch in ids.chunks(PREFETCH_BATCH) {
        game.sim.scene.world.prefetch_for_move(batch.iter().map(|id| id.slot()));
        for &id in batch {
            let mut update = |game: &mut GameManager| {
                let Some(mut value) = game.get::<T>(id).cloned() else { return };
                visit(&mut value, id, game);
                if let Some(kept) = game.get_mut(id) {
                    *kept = value;
                }
            };
            if !shares_turn {
                game.with_turn(id, update);
            } else if game.sim.scene.world.is_active(id) {
                update(game);
            }
        }
    }
    game.scratch.id_lists.push(ids);
}
