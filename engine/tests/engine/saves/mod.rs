//! Saves of data and of worlds.

mod background;
mod data;
#[cfg(target_os = "linux")]
mod failures;
pub(crate) mod files;
mod headers;
mod losses;
mod patched_levels;
mod patches;
mod resuming;
mod scenes;
mod sounds;
mod values;
mod worlds;

use std::path::Path;

use quadrille::prelude::*;

fn game_in(folder: &Path) -> GameManager {
    let mut game = GameManager::new();
    game.set_save_place(SavePlace::Folder(folder.into()));
    game.set_asset_source(embed_assets!("$CARGO_MANIFEST_DIR/assets"));
    game
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let error = result.err().map(|error| error.to_string());
    assert!(error.as_ref().is_some_and(|error| error.contains(cause)), "{error:?} lacks {cause:?}");
}
