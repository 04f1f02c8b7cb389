//! Modes, debug views and tweaks.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use super::GameManager;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::pool::WorkerPool;
use crate::host::Settings;

/// Settings.
impl GameManager {
    /// The modes and debug views in force.
    pub fn settings(&self) -> Settings {
        self.host.settings
    }

    /// Changes modes and debug views. A change to or from [`Culling::Quadtree`](crate::Culling::Quadtree) rebuilds the index.
    pub fn edit_settings(&mut self, edit: impl FnOnce(&mut Settings)) {
        let workers = self.host.settings.workers;
        edit(&mut self.host.settings);
        if self.host.settings.workers != workers {
            self.host.pool = WorkerPool::new(self.host.settings.workers);
            self.assets.server.jobs.set_max_threads(self.host.pool.workers());
        }
        self.sim.set_culling(self.host.settings.culling);
    }
}

/// Tuning.
impl GameManager {
    /// Returns `default`, until a slider of this name in the devtools (F7) is moved. To keep what feels right, see
    /// [`Self::load_tweaks`].
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let mut game = GameManager::new();
    /// assert_eq!(game.tweak("jump", 300.0, 100.0..=600.0), 300.0);
    /// game.set_tweak("jump", 420.0);
    /// assert_eq!(game.tweak("jump", 300.0, 100.0..=600.0), 420.0);
    /// ```
    pub fn tweak(&self, name: &str, default: f32, range: RangeInclusive<f32>) -> f32 {
        self.host.tweaks.value(name, default, range)
    }

    /// Tunes a value as its slider does, or with `None` or a number that is not finite, resets it.
    pub fn set_tweak(&mut self, name: &str, value: impl Into<Option<f32>>) {
        self.host.tweaks.tune(name, value.into());
    }

    /// Tunes values as a JSON file among the assets says, if there is one yet. The sliders' window then has a button that keeps their
    /// values in that file, which ships with the game. Only the first call for a file counts.
    ///
    /// # Errors
    ///
    /// If the file is not a map of names to numbers, with the line and the column.
    pub fn load_tweaks(&mut self, path: impl AsRef<Path>) -> Result {
        if self.host.tweaks.file.as_deref() != Some(path.as_ref()) {
            match self.load_data::<BTreeMap<String, f32>>(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                kept => kept?.iter().for_each(|(name, &value)| self.set_tweak(name, value)),
            }
            self.host.tweaks.file = Some(path.as_ref().into());
        }
        Ok(())
    }

    /// Writes the tuned values to the file of [`Self::load_tweaks`], as that button does. A browser downloads it.
    ///
    /// # Errors
    ///
    /// If no file was named, or the assets are embedded, or their folder cannot be written.
    pub fn save_tweaks(&mut self) -> Result {
        let unnamed =
            || Error::Invalid("cannot keep the tweaks: name their file with load_tweaks".into());
        let path = self.host.tweaks.file.as_ref().ok_or_else(unnamed)?;
        let tuned: BTreeMap<_, _> = self.host.tweaks.tuned().into_iter().collect();
        let text = serde_json::to_string_pretty(&tuned).map_err(Error::game)? + "\n";
        self.assets
            .server
            .source
            .write(path, text.as_bytes())
            .map_err(|cause| cause.into_write_error(path))
    }
}
