//! Saving and loading a game's own data, and whole worlds.

mod attachments;
mod file;
mod format;
mod recorded_error;
mod scene;

use serde::Serialize;
use serde::de::DeserializeOwned;

use file::{SaveContent, SaveHeader};
pub use format::SaveFormat;
use recorded_error::RecordedError;
use scene::StoredScene;

use crate::api::GameManager;
use crate::assets::UntypedHandle;
use crate::base::error::{FileError, Result};
use crate::persist::ask_outside;
use crate::persist::file::{Blob, damaged, decode, encode};
use crate::platform::{SavePlace, SaveStore, validate_save_name};
use crate::sim::under_overlays;
use crate::world::List;

pub(crate) fn save_data(
    game: &mut GameManager,
    name: &str,
    value: &(impl Serialize + ?Sized),
) -> Result {
    write_save(game, name, SaveContent::Data, |_| encode(value))
}

pub(crate) fn load_data<T: DeserializeOwned + 'static>(
    game: &mut GameManager,
    name: &str,
) -> Result<Option<T>> {
    read_save(game, name, SaveContent::Data, |game, version, bytes| {
        game.host.save_format.migrator(version).read(bytes)
    })
}

pub(crate) fn save_world(game: &mut GameManager, name: &str) -> Result {
    write_save(game, name, SaveContent::World, |game| {
        under_overlays(game, |game| encode(&StoredScene::capture(game)?))
    })
}

pub(crate) fn load_world(game: &mut GameManager, name: &str) -> Result<bool> {
    let restore = |game: &mut GameManager, version, bytes: &[u8]| {
        if game.scratch.simulating {
            return Err(FileError::invalid(
                "a behaviour, a timer or a tween is running; load in Game::update",
            ));
        }
        let scene: StoredScene = decode(bytes).map_err(damaged)?;
        under_overlays(game, |game| scene.restore(game, version))
    };
    Ok(read_save(game, name, SaveContent::World, restore)?.is_some())
}

pub(crate) fn list_saves(game: &mut GameManager) -> Result<List<String>> {
    let files = with_store(game, |store, _| store.files())?;
    let files = files.map_err(|cause| cause.into_load_error(game.host.save_store.path("")))?;
    let names = files.iter().filter_map(|file| file.strip_suffix(file::EXTENSION));
    Ok(List::sorted(
        names.filter(|name| validate_save_name(name).is_ok()).map(str::to_owned).collect(),
    ))
}

pub(crate) fn revert_save(game: &mut GameManager, name: &str) -> Result {
    change_save(game, name, |store, format| file::revert(store, name, format))
}

pub(crate) fn delete_save(game: &mut GameManager, name: &str) -> Result {
    change_save(game, name, |store, _| file::delete(store, name))
}

fn write_save(
    game: &mut GameManager,
    name: &str,
    content: SaveContent,
    value: impl FnOnce(&mut GameManager) -> Result<Blob, FileError>,
) -> Result {
    puffin::profile_scope!("save");
    let (value, handles) = UntypedHandle::collect_serialized(|| value(game));
    let sealed = value.and_then(|value| {
        let assets = game.assets.asset_paths(&handles)?;
        let SaveFormat { game, version, .. } = &game.host.save_format;
        SaveHeader {
            game: game.clone(),
            version: *version,
            content,
            assets,
            size: value.len() as u64,
        }
        .seal(&value)
    });
    change_save(game, name, |store, format| file::replace(store, name, &sealed?, format))
}

fn change_save(
    game: &mut GameManager,
    name: &str,
    change: impl FnOnce(&mut SaveStore, &SaveFormat) -> Result<(), FileError>,
) -> Result {
    validate_save_name(name).map_err(|cause| FileError::invalid(cause).into_write_error(name))?;
    with_store(game, change)?
        .map_err(|cause| cause.into_write_error(game.host.save_store.path(&file::file_name(name))))
}

/// `read` gets the version of the game that saved it, and the encoded value.
fn read_save<T>(
    game: &mut GameManager,
    name: &str,
    wanted: SaveContent,
    read: impl FnOnce(&mut GameManager, u32, &[u8]) -> Result<T, FileError>,
) -> Result<Option<T>> {
    puffin::profile_scope!("load save");
    validate_save_name(name).map_err(|cause| FileError::invalid(cause).into_load_error(name))?;
    let bytes =
        with_store(game, |store, format| Ok(file::read(store, name, format)?.map(Blob::from)))?;
    let open = |bytes: Blob| {
        let (header, deflated) = SaveHeader::open(&bytes, &game.host.save_format)?;
        if header.content != wanted {
            return Err(FileError::mismatch(match header.content {
                SaveContent::World => "it holds a world; use load_world",
                SaveContent::Data => "it holds no world; use load_save",
            }));
        }
        let value = header.inflate(deflated)?;
        let handles = header.assets.iter().map(|path| game.assets.resolve(path));
        let handles = handles.collect::<Result<_>>()?;

        UntypedHandle::deserialize_with(handles, || read(game, header.version, &value))
    };
    let value = bytes.and_then(|bytes| bytes.map(open).transpose());
    value.map_err(|cause| cause.into_load_error(game.host.save_store.path(&file::file_name(name))))
}

/// Runs `act` on the save store. A recording keeps its result, and a replay gives that again and keeps off the
/// player's saves. The outer error is the recording's or the replay's.
fn with_store<T: Serialize + DeserializeOwned>(
    game: &mut GameManager,
    act: impl FnOnce(&mut SaveStore, &SaveFormat) -> Result<T, FileError>,
) -> Result<Result<T, FileError>> {
    if game.host.replay.has_played && !matches!(game.host.save_store, SaveStore::Memory(_)) {
        game.set_save_place(SavePlace::Memory);
    }
    let answer = ask_outside(game, |game| {
        act(&mut game.host.save_store, &game.host.save_format).map_err(RecordedError::from)
    })?;
    Ok(answer.map_err(FileError::from))
}
