//! Saving a game's own data, and whole worlds.

mod file;
mod format;
mod recorded_error;
mod scene;
mod visuals;

use serde::Serialize;
use serde::de::DeserializeOwned;

use file::{SaveContent, SaveHeader};
pub use format::{Old, SaveFormat};
use recorded_error::RecordedError;
use scene::StoredScene;

use crate::api::GameManager;
use crate::assets::UntypedHandle;
use crate::assets::server::Asset;
use crate::base::error::{FileError, Result};
use crate::persist::file::{Blob, damaged, decode, encode};
use crate::platform::{SavePlace, SaveStore, validate_save_name};
use crate::world::List;

/// Saves. Each has a name that could be a file's, and takes the place of the last of that name whole or not at
/// all, whenever the process dies. Saving returns once the file is on the disk.
///
/// ```
/// # use quadrille::prelude::*;
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Progress { level: u32 }
///
/// let mut game = GameManager::new();
/// game.set_save_place(SavePlace::Memory); // `App` chooses the player's data folder.
/// let progress: Progress = game.load_save("progress")?.unwrap_or_default();
/// game.save("progress", &Progress { level: progress.level + 1 })?;
/// # Ok::<(), Error>(())
/// ```
impl GameManager {
    /// Chooses where saves are kept. A bare manager has no such place.
    pub fn set_save_place(&mut self, place: SavePlace) {
        self.shelf = place.into();
    }

    /// Sets the game's name and version, its migrations, and the types that a saved world holds.
    pub fn set_save_format(&mut self, format: SaveFormat) {
        self.save_format = format;
    }

    /// Lets a save refer to a texture or a font that was made in code, and so has no path. Give it the same
    /// name before that save is loaded.
    pub fn name_asset(&mut self, name: &str, asset: impl Into<Asset>) {
        self.library.named.insert(name.to_owned(), asset.into().into());
    }

    /// Saves any serde value. Handles to assets in it are stored by their paths.
    ///
    /// # Errors
    ///
    /// If the disk is full or read-only, the name is no good, the value cannot be serialised, or the file in
    /// its place is not this game's or is from a newer version. What was saved before is then as it was.
    pub fn save(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Result {
        self.write_save(name, SaveContent::Data, |_| encode(value))
    }

    /// Loads what [`Self::save`] saved, and the assets that it refers to. It is `None` if there is no such save.
    ///
    /// # Errors
    ///
    /// If it is truncated, damaged, not this game's, from a newer version, or not a `T`, or an asset fails to
    /// load. The file is left as it is: see [`Self::revert_save`].
    pub fn load_save<T: DeserializeOwned + 'static>(&mut self, name: &str) -> Result<Option<T>> {
        self.read_save(name, SaveContent::Data, |game, value| game.save_format.read(value))
    }

    /// Saves the scene on top, or the one under the overlays: its objects with all that the engine gives them,
    /// its joints, cameras and time, the [`rng`](Self::rng), and the components, behaviours and state that the
    /// [`SaveFormat`] names. Other types, closures, events and sounds are left out.
    ///
    /// # Errors
    ///
    /// As for [`Self::save`], in a behaviour, or if it shows something that needs [`Self::name_asset`].
    pub fn save_world(&mut self, name: &str) -> Result {
        self.write_save(name, SaveContent::World, |game| {
            game.under_overlays(|game| encode(&StoredScene::of(game)?))
        })
    }

    /// Puts a saved world in the place of that scene's, and returns whether there was one. The scene keeps its
    /// rules and its timers. Bodies start awake, and contacts begin afresh.
    ///
    /// Ids mean what they meant when it was saved, so those in components and state still hold. Drop any other.
    ///
    /// # Errors
    ///
    /// As for [`Self::load_save`], in a behaviour, a timer or a tween, or if it holds a name that the
    /// [`SaveFormat`] lacks. The game is then as it was.
    pub fn load_world(&mut self, name: &str) -> Result<bool> {
        let revive = |game: &mut Self, Old { version, bytes }: Old<'_>| {
            if game.simulating {
                return Err(FileError::invalid(
                    "a behaviour, a timer or a tween is running; load in Game::update",
                ));
            }
            let scene: StoredScene = decode(bytes).map_err(damaged)?;
            game.under_overlays(|game| scene.revive(game, version))
        };
        Ok(self.read_save(name, SaveContent::World, revive)?.is_some())
    }

    /// The names of the saves that there are, sorted.
    ///
    /// # Errors
    ///
    /// If their folder cannot be read.
    pub fn saves(&mut self) -> Result<List<String>> {
        let files = self.with_store(|store, _| store.files())?;
        let files = files.map_err(|cause| cause.into_load_error(self.shelf.path("")))?;
        let names = files.iter().filter_map(|file| file.strip_suffix(file::EXTENSION));
        Ok(List::sorted(
            names.filter(|name| validate_save_name(name).is_ok()).map(str::to_owned).collect(),
        ))
    }

    /// Puts a save's previous good copy in its place: for one that is damaged, or to take back the last saving.
    ///
    /// # Errors
    ///
    /// If there is no such copy, or as for [`Self::save`].
    pub fn revert_save(&mut self, name: &str) -> Result {
        self.change_save(name, |store, format| file::revert(store, name, format))
    }

    /// Deletes a save and its copies, whatever is in them.
    ///
    /// # Errors
    ///
    /// If the name is no good, or the folder is read-only.
    pub fn delete_save(&mut self, name: &str) -> Result {
        self.change_save(name, |store, _| file::delete(store, name))
    }
}

impl GameManager {
    fn write_save(
        &mut self,
        name: &str,
        content: SaveContent,
        value: impl FnOnce(&mut Self) -> Result<Blob, FileError>,
    ) -> Result {
        puffin::profile_scope!("save");
        let (value, handles) = UntypedHandle::collect_serialized(|| value(self));
        let sealed = value.and_then(|value| {
            let (game, version) = (self.save_format.game.clone(), self.save_format.version);
            let assets = self.loader().asset_paths(&handles)?;
            SaveHeader { game, version, content, assets, size: value.len() as u64 }.seal(&value)
        });
        self.change_save(name, |store, format| file::replace(store, name, &sealed?, format))
    }

    fn change_save(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut SaveStore, &SaveFormat) -> Result<(), FileError>,
    ) -> Result {
        validate_save_name(name)
            .map_err(|cause| FileError::invalid(cause).into_write_error(name))?;
        self.with_store(change)?
            .map_err(|cause| cause.into_write_error(self.shelf.path(&file::file_name(name))))
    }

    fn read_save<T>(
        &mut self,
        name: &str,
        wanted: SaveContent,
        read: impl FnOnce(&mut Self, Old<'_>) -> Result<T, FileError>,
    ) -> Result<Option<T>> {
        puffin::profile_scope!("load save");
        validate_save_name(name)
            .map_err(|cause| FileError::invalid(cause).into_load_error(name))?;
        let file = file::file_name(name);
        let bytes = self.with_store(|store, _| Ok(file::read(store, &file)?.map(Blob::from)))?;
        let open = |bytes: Blob| {
            let (header, deflated) = SaveHeader::open(&bytes, &self.save_format)?;
            if header.content != wanted {
                return Err(FileError::mismatch(match header.content {
                    SaveContent::World => "it holds a world; use load_world",
                    SaveContent::Data => "it holds no world; use load_save",
                }));
            }
            let value = header.inflate(deflated)?;
            let handles = header.assets.iter().map(|path| self.loader().resolve(path));
            let handles = handles.collect::<Result<_>>()?;
            let old = Old { version: header.version, bytes: &value };
            UntypedHandle::deserialize_with(handles, || read(self, old))
        };
        let value = bytes.and_then(|bytes| bytes.map(open).transpose());
        value.map_err(|cause| cause.into_load_error(self.shelf.path(&file)))
    }

    /// Runs `act` on the save store. A recording keeps its result, and a replay gives that again and keeps off the
    /// player's saves. The outer error is the recording's or the replay's.
    fn with_store<T: Serialize + DeserializeOwned>(
        &mut self,
        act: impl FnOnce(&mut SaveStore, &SaveFormat) -> Result<T, FileError>,
    ) -> Result<Result<T, FileError>> {
        if self.deck.has_played && !matches!(self.shelf, SaveStore::Memory(_)) {
            self.set_save_place(SavePlace::Memory);
        }
        let answer =
            self.ask(|game| act(&mut game.shelf, &game.save_format).map_err(RecordedError::from))?;
        Ok(answer.map_err(FileError::from))
    }
}
