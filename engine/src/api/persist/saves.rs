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
        persist::finish_background_save(self);
        self.host.save_store = place.into();
    }

    /// Sets the game's name and version, its migrations, and the types that a saved world holds.
    pub fn set_save_format(&mut self, format: SaveFormat) {
        persist::set_save_format(self, format);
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
    /// If it is truncated, damaged, not this game's, from a newer version, or not a `T`, or an asset's file is damaged or
    /// cannot be read. The file is left as it is: see [`Self::revert_save`].
    pub fn load_save<T: DeserializeOwned + 'static>(&mut self, name: &str) -> Result<Option<T>> {
        persist::load_data(self, name)
    }

    /// Saves the whole game: every scene with all that runs in it, the [`rng`](Self::rng), what is playing, and the
    /// values of the types that the [`SaveFormat`] names. Loaded, it goes on exactly as it would have. An overlay that the
    /// format does not name is taken for a menu, and left out.
    ///
    /// Call it between steps, in a timer, or last in [`Game::update`](crate::Game::update): the code after the call is no
    /// part of the save. Anywhere else, use [`Self::save_world_after_step`].
    ///
    /// # Errors
    ///
    /// As for [`Self::save`], and if the game has anything that a save cannot hold and that is not
    /// [transient](Self::transient): a type that the format does not name, a closure that no set-up makes again, or an
    /// asset that needs [`Self::name_asset`]. The error names each, with its remedy. Also while a part of the game is in use:
    /// in a behaviour, a tween, a tree, [`Self::for_each`], or rules whose own fields are saved.
    pub fn save_world(&mut self, name: &str) -> Result {
        persist::save_world(self, name)
    }

    /// Saves the world as it is when the present step has ended, or between steps, the next one. It can be called from
    /// anywhere, and the game goes on while other threads encode and write the file. A failure is logged, and
    /// [`Self::take_save_result`] gives it.
    ///
    /// Any other call about saves first waits for that file, and so does dropping the manager.
    ///
    /// # Performance
    ///
    /// The manager keeps a copy of the world from then on, so that the next such save copies only what has changed.
    /// Like a [snapshot](Self::snapshot), it therefore needs components to be changed through `&mut`, and not through a lock.
    pub fn save_world_after_step(&mut self, name: &str) {
        persist::request_save(self, name);
    }

    /// The result of the oldest save of [`Self::save_world_after_step`] that has not yet been asked about. It is there 15
    /// steps after the save, and one more for every 500 objects, on any machine. The last 16 are kept.
    pub fn take_save_result(&mut self) -> Option<Result> {
        self.host.saves.background.results.pop_front()
    }

    /// Puts a saved game in the place of this one, and returns whether there was one. Nothing of this one is left
    /// but the menus on top, and state whose type is transient.
    ///
    /// A scene that [`SaveFormat::scene`] names is set up again. Any other takes its rules and its set-up's closures from
    /// a scene that is there, so load it in that scene or in its set-up.
    ///
    /// Ids mean what they meant when it was saved, so those in components and state still hold. Drop any other.
    ///
    /// # Errors
    ///
    /// As for [`Self::load_save`], in a behaviour, a timer or a tween, if it holds a name that the [`SaveFormat`] lacks,
    /// or if one of its scenes cannot be made again. The game is then as it was.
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

    /// Whether there is a save of this name, as for a Continue button. It lists them all, so ask once, in the menu's set-up.
    ///
    /// # Errors
    ///
    /// If no save can have this name, or as for [`Self::saves`].
    pub fn has_save(&mut self, name: &str) -> Result<bool> {
        persist::has_save(self, name)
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
