//! The pass over all objects that have one type of component.

use std::any::type_name;

use crate::api::GameManager;
use crate::base::collections::PREFETCH_BATCH;
use crate::base::error::Error;
use crate::sim::StepStage;
use crate::world::{Component, ObjectId};

/// Which objects a loop visits. To pass over a far object is right only if the same loop runs again in that object's turn,
/// which only the game can know.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Visits {
    /// All that are active, with the caller's time and events.
    Active,
    /// Those whose turn it is, each with its own.
    Due,
}

/// Visits the active objects that have a `T`. Each gets a clone of its `T`, so that `visit` can have the whole game.
pub(crate) fn for_each<T: Component>(
    game: &mut GameManager,
    visits: Visits,
    mut visit: impl FnMut(&mut T, ObjectId, &mut GameManager),
) {
    game.sim.scene.world.sort_components::<T>();
    let mut ids = game.scratch.id_lists.pop().unwrap_or_default();
    ids.clear();
    ids.extend(game.sim.scene.world.each_active_with::<T>());
    // Only the rules are sure to run in every step.
    let outer = game.sim.scene.clock.turn;
    let takes_turns =
        visits == Visits::Due && game.scratch.stage == StepStage::Rules && outer.sleeper.is_none();
    let (depth, timeline) = (game.sim.scene.world.visits.begin_loop::<T>(), game.scratch.timeline);
    'all: for batch in ids.chunks(PREFETCH_BATCH) {
        game.sim.scene.world.prefetch_for_move(batch.iter().map(|id| id.slot()));
        for &id in batch {
            let mut update = |game: &mut GameManager| {
                let Some(mut value) = game.get::<T>(id).cloned() else { return };
                game.sim.scene.world.visits.begin(depth, id);
                visit(&mut value, id, game);
                if game.scratch.timeline == timeline {
                    write_back(game, depth, id, value);
                }
            };
            if takes_turns {
                game.with_turn(id, update);
            } else if game.sim.scene.world.is_active(id) {
                game.sim.scene.clock.turn.object = Some(id);
                update(game);
            }
            if game.scratch.timeline != timeline {
                break 'all;
            }
        }
    }
    if game.scratch.timeline == timeline {
        game.sim.scene.clock.turn.object = outer.object;
    }
    game.sim.scene.world.visits.end_loop(depth);
    game.scratch.id_lists.push(ids);
}

#[inline]
fn write_back<T: Component>(game: &mut GameManager, depth: usize, id: ObjectId, value: T) {
    let is_written = game.sim.scene.world.visits.end(depth);
    match game.get_mut::<T>(id) {
        Some(_) if is_written => report_clash(game, id, type_name::<T>()),
        Some(kept) => *kept = value,
        None => {}
    }
}

#[cold]
fn report_clash(game: &mut GameManager, id: ObjectId, component: &str) {
    game.fail(Error::Invalid(format!(
        "the `{component}` of {id} was reached in two ways at once: as the value that for_each was visiting, and by \
         get_mut, insert, a command or another loop. Change it through the visited value alone, or loop over `ids`"
    )));
}
