//! The repository's `assets` folder, built into the executable so that it runs from anywhere.

use quadrille::prelude::*;

pub(crate) fn embedded() -> AssetSource {
    embed_assets!("$CARGO_MANIFEST_DIR/../assets")
}
