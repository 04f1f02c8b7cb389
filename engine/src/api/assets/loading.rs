//! Loading in the background, unloading and reloading.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::api::GameManager;
#[cfg(feature = "watch")]
use crate::assets::server::FileWatcher;
use crate::assets::server::{Asset, Progress};
use crate::base::error::{Error, Result};
use crate::persist::ask_outside;
use crate::platform::AssetSource;
use crate::sim::refresh_scenes;

/// The event of a saved file being reloaded, or failing to be. It reaches the next step, in any scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reloaded {
    /// The file, as the game or another file named it.
    pub path: PathBuf,
    /// Why it failed. The last good version is then still in use.
    pub error: Option<Arc<Error>>,
}

/// What the images that are loaded take up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AtlasStats {
    /// How many there are.
    pub images: usize,
    /// Their pixels, at four bytes each.
    pub pixels: u64,
    /// The atlas's pages of 2048x2048. They are filled again after an unloading, and never given back.
    pub pages: usize,
}

/// Files of any kind.
impl GameManager {
    /// Chooses where files are loaded from. Those that are loaded stay, under their paths.
    pub fn set_asset_source(&mut self, source: AssetSource) {
        self.assets.server.source = source.into();
    }

    /// Loads an image, a sheet, a map, a sound, a font or a material, by the end of its name.
    ///
    /// # Errors
    ///
    /// As for the `load_` method of that kind.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Asset> {
        self.assets.loader().load(path.as_ref())
    }

    /// Starts to decode files on worker threads, one for each core, and returns at once. Loading one
    /// of them then waits for whatever is left of its work. Sounds are decoded as for `load_sound`.
    ///
    /// ```no_run
    /// # use quadrille::prelude::*;
    /// # let mut game = GameManager::new();
    /// game.preload(["hero.aseprite", "cave.tmx", "jump.wav"]);
    /// // In every step of the loading screen:
    /// let progress = game.loading()?;
    /// game.ui().bar(Rect::new(100.0, 100.0, 200.0, 8.0), progress.share());
    /// if progress.is_done() {
    ///     let cave = game.load_map("cave.tmx")?;
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    pub fn preload(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        paths.into_iter().for_each(|path| self.assets.loader().preload(path.as_ref()));
    }

    /// Takes in the preloaded files that are ready, and says how far that has got. It never waits,
    /// so its answer depends on the machine's speed. A replay waits for as many as the recording had.
    ///
    /// # Errors
    ///
    /// Once for each file that fails. The rest go on.
    pub fn loading(&mut self) -> Result<Progress> {
        let mut taken = None;
        let left = match self.assets.server.pending_files() {
            0 => 0,
            _ => ask_outside(self, |game| {
                taken = Some(game.assets.loader().finish_preloads(None));
                game.assets.server.pending_files()
            })?,
        };
        taken.unwrap_or_else(|| self.assets.loader().finish_preloads(Some(left)))
    }

    /// Waits for all preloaded files.
    ///
    /// # Errors
    ///
    /// At the first file that fails. Another call waits for the rest.
    pub fn finish_loading(&mut self) -> Result {
        self.assets.loader().finish_preloads(Some(0)).map(drop)
    }

    /// Frees a texture, a sheet, a sound, or a map with the other levels of its project. Its handles
    /// go stale, and what still shows it shows nothing. An image stays for as long as a sheet,
    /// map or font uses it. Fonts and materials stay.
    pub fn unload(&mut self, asset: impl Into<Asset>) {
        self.assets.loader().unload(asset.into());
    }

    /// Lets a save refer to a texture or a font that was made in code, and so has no path. Give it the same
    /// name before that save is loaded.
    pub fn name_asset(&mut self, name: &str, asset: impl Into<Asset>) {
        self.assets.server.named.insert(name.to_owned(), asset.into().into());
    }

    /// What the loaded images take up.
    pub fn atlas_stats(&self) -> AtlasStats {
        let sizes = || self.assets.render.textures.image_sizes();
        let pixels = sizes().map(|size| u64::from(size.element_product())).sum();
        AtlasStats {
            images: sizes().count(),
            pixels,
            pages: self.assets.render.textures.page_count(),
        }
    }

    /// Reads an image, a sheet, a map, a material, or a file that one of those refers to, again. Handles stay, and
    /// sprites and spawned maps follow in every scene: see [`Self::spawn_map`].
    ///
    /// # Errors
    ///
    /// If nothing was loaded from it, or if it or a file that depends on it no longer loads.
    /// That one's last good version stays.
    ///
    /// # Performance
    ///
    /// It reads every object.
    pub fn reload(&mut self, path: impl AsRef<Path>) -> Result {
        let (mut maps, pivots) = (Vec::new(), self.assets.render.sheets.clip_pivots());
        let reloaded = self.assets.loader().reload(path.as_ref(), &mut maps);
        reloaded.and(refresh_scenes(self, &pivots, &maps))
    }

    /// Chooses whether [`Self::reload_saved`] looks out for files. `App` turns it on in a debug build
    /// that has a window and neither records nor replays. Embedded files are never watched.
    #[cfg(feature = "watch")]
    pub fn set_hot_reload(&mut self, on: bool) {
        let start = || {
            FileWatcher::new()
                .inspect_err(|cause| log::warn!("no file will be reloaded: {cause}"))
                .ok()
        };
        self.host.watcher = self.host.watcher.take().filter(|_| on).or_else(|| on.then(start)?);
        self.host
            .watcher
            .iter_mut()
            .for_each(|watcher| watcher.watch_new_files(&self.assets.server));
    }

    /// Reloads the files that have been saved, and sends [`Reloaded`] for each. A failure is also
    /// logged, once. `App` calls this before every frame.
    #[cfg(feature = "watch")]
    pub fn reload_saved(&mut self) {
        let Some(mut watcher) = self.host.watcher.take() else { return };
        for path in watcher.changed_files(&self.assets.server) {
            let error = self.reload(&path).err();
            if watcher.record_outcome(&path, error.as_ref()) {
                error.iter().for_each(|error| log::warn!("{error}; the last good version stays"));
                self.send_to_next_scene(Reloaded { path, error: error.map(Arc::new) });
            }
        }
        self.host.watcher = Some(watcher);
    }
}
