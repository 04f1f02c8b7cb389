//! Loading in the background, unloading and reloading.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::api::GameManager;
use crate::assets::Clip;
#[cfg(feature = "watch")]
use crate::assets::server::FileWatcher;
use crate::assets::server::{Asset, Loader, Progress};
use crate::base::error::{Error, Result};
use crate::base::math::Vec2;
use crate::draw::SpriteFlags;
use crate::platform::AssetSource;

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
        self.library.source = source.into();
    }

    /// Loads an image, a sheet, a map, a sound, a font or a material, by the end of its name.
    ///
    /// # Errors
    ///
    /// As for the `load_` method of that kind.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Asset> {
        self.loader().load(path.as_ref())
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
        paths.into_iter().for_each(|path| self.loader().preload(path.as_ref()));
    }

    /// Takes in the preloaded files that are ready, and says how far that has got. It never waits,
    /// so its answer depends on the machine's speed. A replay waits for as many as the recording had.
    ///
    /// # Errors
    ///
    /// Once for each file that fails. The rest go on.
    pub fn loading(&mut self) -> Result<Progress> {
        let mut taken = None;
        let left = match self.library.pending_files() {
            0 => 0,
            _ => self.ask(|game| {
                taken = Some(game.loader().finish_preloads(None));
                game.library.pending_files()
            })?,
        };
        taken.unwrap_or_else(|| self.loader().finish_preloads(Some(left)))
    }

    /// Waits for all preloaded files.
    ///
    /// # Errors
    ///
    /// At the first file that fails. Another call waits for the rest.
    pub fn finish_loading(&mut self) -> Result {
        self.loader().finish_preloads(Some(0)).map(drop)
    }

    /// Frees a texture, a sheet, a sound, or a map with the other levels of its project. Its handles
    /// go stale, and what still shows it shows nothing. An image stays for as long as a sheet,
    /// map or font uses it. Fonts and materials stay.
    pub fn unload(&mut self, asset: impl Into<Asset>) {
        self.loader().unload(asset.into());
    }

    /// What the loaded images take up.
    pub fn atlas_stats(&self) -> AtlasStats {
        let sizes = || self.art.textures.image_sizes();
        let pixels = sizes().map(|size| u64::from(size.element_product())).sum();
        AtlasStats { images: sizes().count(), pixels, pages: self.art.textures.page_count() }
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
        let (mut maps, pivots) = (Vec::new(), self.art.sheets.clip_pivots());
        let mut result = self.loader().reload(path.as_ref(), &mut maps);
        self.in_every_scene(|game| {
            game.refresh_after_reload(&pivots);
            let respawned = game.respawn_maps(&maps);
            if result.is_ok() {
                result = respawned;
            }
        });
        result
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
        self.watcher = self.watcher.take().filter(|_| on).or_else(|| on.then(start)?);
        self.watcher.iter_mut().for_each(|watcher| watcher.watch_new_files(&self.library));
    }

    /// Reloads the files that have been saved, and sends [`Reloaded`] for each. A failure is also
    /// logged, once. `App` calls this before every frame.
    #[cfg(feature = "watch")]
    pub fn reload_saved(&mut self) {
        let Some(mut watcher) = self.watcher.take() else { return };
        for path in watcher.changed_files(&self.library) {
            let error = self.reload(&path).err();
            if watcher.record_outcome(&path, error.as_ref()) {
                error.iter().for_each(|error| log::warn!("{error}; the last good version stays"));
                self.send_to_next_scene(Reloaded { path, error: error.map(Arc::new) });
            }
        }
        self.watcher = Some(watcher);
    }

    pub(crate) fn loader(&mut self) -> Loader<'_> {
        Loader { server: &mut self.library, render: &mut self.art, sounds: &mut self.sounds }
    }

    /// Gives sprites and tiles the sizes that their textures now have, and sprites their clips' pivots
    /// where those are no longer `pivots`. It looks again at when clips end.
    pub(crate) fn refresh_after_reload(&mut self, pivots: &FxHashMap<Clip, Vec2>) {
        for slot in 0..self.world.slot_count() {
            let Some(id) = self.world.id_in(slot) else { continue };
            if let Some(tilemap) =
                self.tilemap(id).and_then(|map| map.with_current_sizes(&self.art.textures))
            {
                self.set_tilemap(id, tilemap);
            }
            let (now, before) = (
                self.clip_pivot(id),
                self.animation(id).and_then(|state| pivots.get(&state.clip).copied()),
            );
            if let Some(mut sprite) = self.sprite(id) {
                sprite.pivot =
                    if now == before { sprite.pivot } else { now.unwrap_or(Vec2::splat(0.5)) };
                let kept = self
                    .world
                    .sprite(id)
                    .map_or(SpriteFlags::empty(), |own| own.flags & SpriteFlags::ANIMATED);
                // One that no longer fits its texture stays as it is, for when that is mended.
                _ = self.put_sprite(id, &sprite, kept);
                self.await_clip_end(id);
            }
        }
    }
}
