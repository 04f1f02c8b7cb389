//! Telling saves of the assets that have been renamed.

use crate::persist::SaveFormat;

impl SaveFormat {
    /// Has saves that refer to the asset `old` load `new` in its place. Each is a file, a folder, or a name given to
    /// [`name_asset`](crate::GameManager::name_asset). Renames apply in the order in which they are given, and only to
    /// saves from before them, so the old name can be used again for something else.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let format = SaveFormat::new("Deep Mine")
    ///     .renamed_asset("hero.png", "miner.png")
    ///     .renamed_asset("sfx", "audio/effects");
    /// ```
    pub fn renamed_asset(mut self, old: &str, new: &str) -> Self {
        self.asset_renames.add(old, new);
        self
    }
}
