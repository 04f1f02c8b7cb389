//! The repository's art and sample shaders, built into the executable so that it runs from anywhere.

use quadrille::prelude::*;

pub(crate) fn embedded() -> AssetSource {
    embed_assets!("$CARGO_MANIFEST_DIR/../assets")
}

/// The one shader that the games have of their own.
pub(crate) fn load_flash(game: &mut GameManager) -> Result<Material> {
    game.set_asset_source(embed_assets!("$CARGO_MANIFEST_DIR/../shaders/samples"));
    let flash = game.load_material("flash.wgsl");
    game.set_asset_source(embedded());
    flash
}
