//! Saving and loading a game's own data, and whole worlds.

mod agents;
mod attachments;
mod file;
mod format;
mod menus;
mod named_scenes;
pub(crate) mod objects;
mod recorded_error;
mod state;
mod world;

use std::any::{type_name, type_name_of_val};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) use agents::StoredAgents;
use file::{SaveContent, SaveHeader};
use format::ENGINE_PREFIX;
pub use format::SaveFormat;
use recorded_error::RecordedError;
pub(crate) use state::SaveState;
#[cfg(all(test, feature = "app"))]
pub(crate) use world::publish_save_results;
pub(crate) use world::{
    finish_background_save, load_world, make_requested_saves, request_save, save_world,
    set_save_format, warn_of_unstorable,
};
#[cfg(all(feature = "app", feature = "watch", not(target_arch = "wasm32")))]
pub(super) use world::{world_from_bytes, world_to_bytes};

use crate::api::GameManager;
use crate::assets::UntypedHandle;
use crate::assets::server::Assets;
use crate::base::error::{FileError, Result};
use crate::persist::answers::ask_about;
use crate::persist::file::{Blob, SAVE, check_readable, encode};
use crate::persist::migration::Migrator;
use crate::platform::{SavePlace, SaveStore, validate_save_name};
use crate::world::List;

/// A whole save that this game can read.
struct OpenSave {
    path: PathBuf,
    header: SaveHeader,
    is_format_1: bool,
    /// Inflated, and still encoded.
    value: Vec<u8>,
}

impl OpenSave {
    fn new(
        bytes: &[u8],
        format: &SaveFormat,
        wanted: SaveContent,
        path: PathBuf,
    ) -> Result<Self, FileError> {
        let (header, deflated) = SaveHeader::open(bytes, format)?;
        if header.content != wanted {
            return Err(FileError::mismatch(match header.content {
                SaveContent::World => "it holds a world; use load_world",
                SaveContent::Data => "it holds no world; use load_save",
            }));
        }
        let (value, is_format_1) = (header.inflate(deflated)?, SAVE.is_format_1(bytes));
        Ok(Self { path, header, is_format_1, value })
    }

    /// Loads up to `count` of its assets, and runs `read`, in which handles to those can be decoded.
    fn with_assets<T>(
        &self,
        game: &mut GameManager,
        count: usize,
        read: impl FnOnce(&mut GameManager, &SaveFormat, Migrator<'_>) -> Result<T, FileError>,
    ) -> Result<T, FileError> {
        let (format, assets) = (game.host.save_format.clone(), &self.header.assets);
        let handles = game
            .assets
            .resolve_saved_assets(&assets[..count.min(assets.len())], &format.asset_renames)?;
        UntypedHandle::deserialize_with(handles, || {
            read(game, &format, format.migrator(self.header.version))
        })
    }
}

/// A value that is ready to be saved, but for the paths of its assets.
struct EncodedValue {
    size: u64,
    deflated: Vec<u8>,
    handles: Vec<UntypedHandle>,
}

impl EncodedValue {
    fn new(encode: impl FnOnce() -> Result<Blob, FileError>) -> Result<Self, FileError> {
        let (value, handles) = UntypedHandle::collect_serialized(encode);
        let value = value?;
        Ok(Self { size: value.len() as u64, deflated: file::deflate(&value)?, handles })
    }

    fn header(
        &self,
        content: SaveContent,
        assets: &Assets,
        format: &SaveFormat,
    ) -> Result<SaveHeader, FileError> {
        let assets = assets.saved_assets(&self.handles, &format.asset_renames)?;
        Ok(SaveHeader {
            game: format.game.clone(),
            version: format.version,
            content,
            assets,
            size: self.size,
        })
    }
}

pub(crate) fn save_data(
    game: &mut GameManager,
    name: &str,
    value: &(impl Serialize + ?Sized),
) -> Result {
    write_save(game, name, SaveContent::Data, |game| {
        let (blob, check) =
            (encode(value)?, game.host.saves.data_checks.get(type_name_of_val(value)));
        check.map_or(Ok(()), |check| check(&blob)).map(|()| blob)
    })
}

pub(crate) fn load_data<T: DeserializeOwned + 'static>(
    game: &mut GameManager,
    name: &str,
) -> Result<Option<T>> {
    game.host.saves.data_checks.insert(type_name::<T>(), check_readable::<T>);
    read_save(game, name, SaveContent::Data, |game, save| {
        save.with_assets(game, usize::MAX, |_, _, migrator| migrator.read(&save.value))
    })
}

pub(crate) fn list_saves(game: &mut GameManager) -> Result<List<String>> {
    let files = with_store(game, "", |store, _| store.files())?;
    let files = files.map_err(|cause| cause.into_load_error(game.host.save_store.path("")))?;
    let names = files.iter().filter_map(|file| file.strip_suffix(file::EXTENSION));
    Ok(List::sorted(
        names.filter(|name| validate_save_name(name).is_ok()).map(str::to_owned).collect(),
    ))
}

pub(crate) fn has_save(game: &mut GameManager, name: &str) -> Result<bool> {
    validate_save_name(name).map_err(|cause| FileError::invalid(cause).into_load_error(name))?;
    Ok(list_saves(game)?.iter().any(|own| own == name))
}

pub(crate) fn revert_save(game: &mut GameManager, name: &str) -> Result {
    change_save(game, name, file::revert)
}

pub(crate) fn delete_save(game: &mut GameManager, name: &str) -> Result {
    change_save(game, name, |store, name, _| file::delete(store, name))
}

fn write_save(
    game: &mut GameManager,
    name: &str,
    content: SaveContent,
    value: impl FnOnce(&mut GameManager) -> Result<Blob, FileError>,
) -> Result {
    puffin::profile_scope!("save");
    let sealed = seal(game, content, value);
    change_save(game, name, |store, name, format| file::replace(store, name, &sealed?, format))
}

/// The bytes of a save's file.
fn seal(
    game: &mut GameManager,
    content: SaveContent,
    value: impl FnOnce(&mut GameManager) -> Result<Blob, FileError>,
) -> Result<Vec<u8>, FileError> {
    let value = EncodedValue::new(|| value(game))?;
    value.header(content, &game.assets, &game.host.save_format)?.seal(&value.deflated)
}

fn change_save(
    game: &mut GameManager,
    name: &str,
    change: impl FnOnce(&mut SaveStore, &str, &SaveFormat) -> Result<(), FileError>
    + Send
    + Sync
    + 'static,
) -> Result {
    validate_save_name(name).map_err(|cause| FileError::invalid(cause).into_write_error(name))?;
    if game.scratch.setting_up_again {
        return Ok(());
    }
    let (name, format) = (name.to_owned(), game.host.save_format.clone());
    let apply = move |game: &mut GameManager| {
        let is_repeated = game.host.answers.is_repeating();
        let once =
            |store: &mut _, _: &_| if is_repeated { Ok(()) } else { change(store, &name, &format) };
        with_store(game, &name, once)?.map_err(|cause| {
            cause.into_write_error(game.host.save_store.path(&file::file_name(&name)))
        })
    };
    if !game.host.is_match {
        return apply(game);
    }
    // The step that asked has long ended by then, so the error has no caller to go to.
    game.host.pending_effects.push(Box::new(|game| {
        apply(game).unwrap_or_else(|error| log::error!("{error}"));
        Ok(())
    }));
    Ok(())
}

fn read_save<T>(
    game: &mut GameManager,
    name: &str,
    wanted: SaveContent,
    read: impl FnOnce(&mut GameManager, OpenSave) -> Result<T, FileError>,
) -> Result<Option<T>> {
    puffin::profile_scope!("load save");
    validate_save_name(name).map_err(|cause| FileError::invalid(cause).into_load_error(name))?;
    let bytes = with_store(game, name, |store, format| {
        Ok(file::read(store, name, format)?.map(Blob::from))
    })?;
    let path = game.host.save_store.path(&file::file_name(name));
    let open = |bytes: Blob| {
        let save = OpenSave::new(&bytes, &game.host.save_format, wanted, path.clone())?;
        read(game, save)
    };
    let value = bytes.and_then(|bytes| bytes.map(open).transpose());
    value.map_err(|cause| cause.into_load_error(path))
}

/// Runs `act` on the save store. A recording keeps its result, and a replay gives that again and keeps off the
/// player's saves. The outer error is the recording's or the replay's.
fn with_store<T: Serialize + DeserializeOwned>(
    game: &mut GameManager,
    name: &str,
    act: impl FnOnce(&mut SaveStore, &SaveFormat) -> Result<T, FileError>,
) -> Result<Result<T, FileError>> {
    finish_background_save(game);
    keep_replay_off_saves(game);
    ask_store(game, name, |game| act(&mut game.host.save_store, &game.host.save_format))
}

fn keep_replay_off_saves(game: &mut GameManager) {
    if game.host.replay.has_played && !matches!(game.host.save_store, SaveStore::Memory(_)) {
        game.set_save_place(SavePlace::Memory);
    }
}

fn ask_store<T: Serialize + DeserializeOwned>(
    game: &mut GameManager,
    name: &str,
    ask: impl FnOnce(&mut GameManager) -> Result<T, FileError>,
) -> Result<Result<T, FileError>> {
    let answer = ask_about(game, name, |game| ask(game).map_err(RecordedError::from))?;
    Ok(answer.map_err(FileError::from))
}
