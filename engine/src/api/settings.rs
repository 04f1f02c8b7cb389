//! Modes, debug views and tweaks.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::GameManager;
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
            self.host.pool = Arc::new(WorkerPool::new(self.host.settings.workers));
            self.assets.server.jobs.set_max_threads(self.host.pool.workers());
        }
        self.sim.set_culling(self.host.settings.culling);
    }
}

/// Tuning.
impl GameManager {
    /// Returns `default`, until a slider of this name in the devtools (F7) is moved. Tuned values are not
    /// saved: write the one that feels right back into the code.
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
}
