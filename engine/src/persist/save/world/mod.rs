//! Saving and loading the whole game.

mod format_1;
mod load;
mod scene;
mod scene_sources;
mod stored;
mod timers;
mod unstorable;

use std::mem::take;

use stored::StoredOutline;
pub(crate) use unstorable::warn_of_unstorable;

use super::file::SaveContent;
use super::{SaveFormat, read_save, write_save};
use crate::api::GameManager;
use crate::base::error::{FileError, Result};
use crate::persist::file::encode;
use crate::sim::StepStage;

/// How many results of requested saves wait for the game to ask about them.
const RESULTS_KEPT: usize = 16;

pub(crate) fn set_save_format(game: &mut GameManager, format: SaveFormat) {
    game.host.saves.are_worlds_used |= format.describes_worlds();
    game.host.save_format = format;
    if cfg!(debug_assertions) && game.host.saves.are_worlds_used {
        unstorable::find_all(game).into_iter().for_each(|found| warn_of_unstorable(game, found));
    }
}

pub(crate) fn save_world(game: &mut GameManager, name: &str) -> Result {
    game.host.saves.are_worlds_used = true;
    write_save(game, name, SaveContent::World, |game| {
        check_can_save(game)?;
        game.host.save_format.check()?;
        unstorable::check(game)?;
        encode(&StoredOutline::capture(game)?)
    })
}

pub(crate) fn request_save(game: &mut GameManager, name: &str) {
    let requested = &mut game.host.saves.requested;
    if !game.scratch.setting_up_again && !requested.iter().any(|own| own == name) {
        requested.push(name.to_owned());
    }
}

/// Call it when a step has ended.
pub(crate) fn make_requested_saves(game: &mut GameManager) {
    if game.scratch.stage != StepStage::Between {
        return;
    }
    for name in take(&mut game.host.saves.requested) {
        let result = save_world(game, &name).inspect_err(|error| log::error!("{error}"));
        let results = &mut game.host.saves.results;
        results.drain(..results.len().saturating_sub(RESULTS_KEPT - 1));
        results.push_back(result);
    }
}

pub(crate) fn load_world(game: &mut GameManager, name: &str) -> Result<bool> {
    if game.scratch.setting_up_again {
        return Ok(false);
    }
    game.host.saves.are_worlds_used = true;
    let loaded = read_save(game, name, SaveContent::World, |game, save| {
        if game.scratch.stage.is_simulating() {
            return Err(FileError::invalid(
                "a behaviour, a timer or a tween is running; load in Game::update",
            ));
        }
        load::load(game, save)
    })?;
    Ok(loaded.is_some())
}

/// Fails while a part of the game is out of the simulation, being run.
fn check_can_save(game: &GameManager) -> Result<(), FileError> {
    let (scene, format) = (&game.sim.scene, &game.host.save_format);
    let in_use = match scene.world.visits.innermost() {
        _ if game.scratch.load_in_set_up.is_some() => {
            "a set-up that has loaded a world is running".into()
        }
        _ if format.is_menu(scene) => return Ok(()),
        Some(component) => format!("for_each is visiting `{component}`"),
        None if game.scratch.stage == StepStage::Objects => {
            "a behaviour is running, or a tween or a tree".into()
        }
        None if scene.lacks_rules()
            && !game.scratch.setting_up
            && format.names_rules(scene.set_up.rules) =>
        {
            "the scene's rules are running, so their fields cannot be read".into()
        }
        None => return Ok(()),
    };
    Err(FileError::invalid(format!("{in_use}; use save_world_after_step")))
}
