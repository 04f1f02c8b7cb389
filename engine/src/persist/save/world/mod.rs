//! Saving and loading the whole game.

mod background;
mod format_1;
mod load;
mod resume;
mod scene;
mod scene_sources;
mod stored;
mod timers;
mod unstorable;

#[cfg(all(test, feature = "app"))]
pub(crate) use background::publish_save_results;
pub(crate) use background::{
    BackgroundSaves, finish_background_save, make_requested_saves, request_save,
};
use stored::StoredManifest;
pub(crate) use unstorable::warn_of_unstorable;

use super::file::SaveContent;
use super::{SaveFormat, read_save, write_save};
use crate::api::GameManager;
use crate::assets::UntypedHandle;
use crate::base::error::{FileError, Result};
use crate::persist::file::{Blob, encode};
use crate::sim::StepStage;

pub(crate) fn set_save_format(game: &mut GameManager, format: SaveFormat) {
    game.host.saves.are_worlds_used |= format.describes_worlds();
    (*game.host.save_format, game.host.is_save_format_new) = (format, true);
    if cfg!(debug_assertions) && game.host.saves.are_worlds_used {
        unstorable::warn_of_all(game);
    }
}

pub(crate) fn save_world(game: &mut GameManager, name: &str) -> Result {
    game.host.saves.are_worlds_used = true;
    write_save(game, name, SaveContent::World, check_and_encode)
}

/// A save of the world that goes to no store.
#[cfg(all(feature = "app", feature = "watch", not(target_arch = "wasm32")))]
pub(in crate::persist) fn world_to_bytes(game: &mut GameManager) -> Result<Vec<u8>, FileError> {
    super::seal(game, SaveContent::World, check_and_encode)
}

#[cfg(all(feature = "app", feature = "watch", not(target_arch = "wasm32")))]
pub(in crate::persist) fn world_from_bytes(
    game: &mut GameManager,
    bytes: &[u8],
) -> Result<(), FileError> {
    let save = super::OpenSave::new(
        bytes,
        &game.host.save_format,
        SaveContent::World,
        Default::default(),
    )?;
    load::load(game, save)
}

fn check_and_encode(game: &mut GameManager) -> Result<Blob, FileError> {
    check_can_save(game)?;
    note_unnamed_assets(game);
    encode_world(game)
}

/// Of the assets, it reads only the sheets and the materials.
fn encode_world(game: &mut GameManager) -> Result<Blob, FileError> {
    game.host.save_format.check()?;
    unstorable::check(game)?;
    encode(&StoredManifest::capture(game)?)
}

/// Finds the assets of the canvases and the skin that a save cannot refer to. What uses those is left out.
fn note_unnamed_assets(game: &mut GameManager) {
    let canvases = game.sim.scenes().map(|scene| &scene.world.render_settings.canvases);
    let commands: Vec<_> =
        canvases.map(|all| [&all.update.commands, &all.simulation.commands]).collect();
    let (_, mut handles) = UntypedHandle::collect_serialized(|| encode(&(commands, game.sim.skin)));
    match game.assets.asset_paths(&handles) {
        Ok(_) => handles.clear(),
        Err(_) => handles.retain(|&handle| game.assets.asset_paths(&[handle]).is_err()),
    }
    game.host.saves.unnamed_assets = handles.into_iter().collect();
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
        _ if game.scratch.in_shared_rules => "the rules for every scene are running".into(),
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
