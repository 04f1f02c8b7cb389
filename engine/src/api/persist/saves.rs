//! Saving and loading a game's own data, and whole worlds.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::api::GameManager;
use crate::base::error::Result;
use crate::persist;
use crate::persist::SaveFormat;
use crate::platform::SavePlace;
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
        self.host.save_store = place.into();
    }

    /// Sets the game's name and version, its migrations, and the types that a saved world holds.
    pub fn set_save_format(&mut self, format: SaveFormat) {
        self.host.save_format = format;
    }

    /// Saves any serde value. Handles to assets in it are stored by their paths.
    ///
    /// # Errors
    ///
    /// If the disk is full or read-only, the name is no good, or the file in its place is not this game's or is
    /// from a newer version. Also if the value cannot be serialised, nests more than 256 deep, or has two fields
    /// of one name. What was saved before is then as it was.
    pub fn save(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Result {
        persist::save_data(self, name, value)
    }

    /// Loads what [`Self::save`] saved, and the assets that it refers to. It is `None` if there is no such save.
    ///
    /// # Errors
    ///
    /// If it is truncated, damaged, not this game's, from a newer version, or not a `T`, or an asset fails to
    /// load. The file is left as it is: see [`Self::revert_save`].
    pub fn load_save<T: DeserializeOwned + 'static>(&mut self, name: &str) -> Result<Option<T>> {
        persist::load_data(self, name)
    }

    /// Saves the scene on top, or the one under the overlays: its objects with all that the engine gives them,
    /// its joints, cameras and time, the [`rng`](Self::rng), and the components, behaviours and state that the
    /// [`SaveFormat`] names. Other types, closures, events and sounds are left out.
    ///
    /// # Errors
    ///
    /// As for [`Self::save`], in a behaviour, if it shows something that needs [`Self::name_asset`], or if one of
    /// the game's types cannot deserialise what it serialises.
    pub fn save_world(&mut self, name: &str) -> Result {
        persist::save_world(self, name)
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
        persist::load_world(self, name)
    }

    /// The names of the saves that there are, sorted.
    ///
    /// # Errors
    ///
    /// If their folder cannot be read.
    pub fn saves(&mut self) -> Result<List<String>> {
        persist::list_saves(self)
    }

    /// Puts a save's previous good copy in its place: for one that is damaged, or to take back the last saving.
    /// A damaged file is set aside, and the good copy stays as the previous one too.
    ///
    /// # Errors
    ///
    /// If there is no such copy, or as for [`Self::save`].
    pub fn revert_save(&mut self, name: &str) -> Result {
        persist::revert_save(self, name)
    }

    /// Deletes a save and its copies, whatever is in them.
    ///
    /// # Errors
    ///
    /// If the name is no good, or the folder is read-only.
    pub fn delete_save(&mut self, name: &str) -> Result {
        persist::delete_save(self, name)
    }
}
