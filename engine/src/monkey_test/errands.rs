//! Has a game save, load or take a snapshot at a chosen place within a step.

use crate::prelude::*;

/// The name of the save that errands write and read.
pub(super) const SLOT: &str = "slot";
/// That of one made after a step. If the step fails it is made after a later one, and must not replace the other.
pub(super) const LATE_SLOT: &str = "late slot";

/// As transient state, it waits for the game to come to its place.
#[derive(Clone)]
pub(super) enum Errand {
    SaveInRules,
    SaveInTimer,
    /// With the input of the saved step, which rules that load where they saved go on with.
    LoadInRules(Box<Input>),
    LoadInSetUp,
    SnapshotInRules,
    RestoreInRules(Snapshot),
}

/// The transient state that an errand leaves.
#[derive(Clone)]
pub(super) enum ErrandDone {
    /// With the input that the step had.
    Saved(Box<Input>),
    Refused(String),
    Loaded,
    Snapshot(Snapshot),
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Last in rules that have no fields.
    Rules,
    /// Last in rules whose fields are saved.
    SavedRules,
    Timer,
    /// Last in a set-up.
    SetUp,
}

/// Runs the errand that waits for this place, if there is one.
pub(super) fn run_errand(game: &mut GameManager, place: Place) {
    let Some(errand) = game.remove_state::<Errand>() else { return };
    let done = match (errand, place) {
        (Errand::SaveInRules, Place::Rules) | (Errand::SaveInTimer, Place::Timer) => save(game),
        (Errand::SaveInRules, Place::SavedRules) => return game.save_world_after_step(LATE_SLOT),
        (Errand::LoadInRules(input), Place::Rules | Place::SavedRules) => {
            game.sim.input = *input;
            load(game)
        }
        (Errand::LoadInSetUp, Place::SetUp) => {
            // A call that was refused before would fail the set-up, and so undo the load.
            game.scratch.failure = None;
            // The screen's size is input, and the abandoned run or this set-up may have given it that of a resolution.
            game.sim.input.set_screen_size(Input::default().screen_size());
            load(game)
        }
        // The rules of any other scene are in no snapshot that they take.
        (Errand::SnapshotInRules, Place::Rules) if game.sim.scene.id == 0 => {
            ErrandDone::Snapshot(game.snapshot().unwrap())
        }
        (Errand::RestoreInRules(snapshot), Place::Rules) => {
            game.restore(&snapshot).unwrap();
            ErrandDone::Loaded
        }
        (errand, _) => return game.set_state(errand),
    };
    game.set_state(done);
}

pub(super) fn save(game: &mut GameManager) -> ErrandDone {
    match game.save_world(SLOT) {
        Ok(()) => ErrandDone::Saved(game.input().clone().into()),
        Err(error) => ErrandDone::Refused(error.to_string()),
    }
}

fn load(game: &mut GameManager) -> ErrandDone {
    // The abandoned run may have begun a fade, and a load lets the screen go on clearing.
    game.sim.fade = Default::default();
    assert!(game.load_world(SLOT).unwrap());
    ErrandDone::Loaded
}

/// Keeps an errand from being run in `act`.
pub(super) fn without_errand(game: &mut GameManager, act: impl FnOnce(&mut GameManager)) {
    let errand = game.remove_state::<Errand>();
    act(game);
    errand.into_iter().for_each(|errand| game.set_state(errand));
}
