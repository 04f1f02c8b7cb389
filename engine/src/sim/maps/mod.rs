//! Spawning Tiled's maps and LDtk's levels.

mod layer_setup;
mod level;
mod placement;
mod spawning;

pub use level::{LayerKind, Level, MapLayer, MapObject};
pub use placement::Placement;
use spawning::{SpawnedMap, build_map};

use super::Object;
use crate::api::GameManager;
use crate::assets::server::Map;
use crate::base::error::Result;

/// Makes nothing if it fails.
pub(crate) fn spawn_map(game: &mut GameManager, placement: Placement) -> Result<Level> {
    let root = game.spawn(Object::at(placement.position));
    build_map(game, root, SpawnedMap::new(placement)).inspect_err(|_| game.destroy(root))
}

/// Brings the scene's spawned copies of `maps` up to date.
pub(crate) fn respawn_maps(game: &mut GameManager, maps: &[Map]) -> Result {
    let mut result = Ok(());
    for root in game.ids::<SpawnedMap>() {
        if let Some(spawned) =
            game.get::<SpawnedMap>(root).filter(|own| maps.contains(&own.placement.map)).cloned()
        {
            result = result.and(build_map(game, root, spawned).map(drop));
        }
    }
    result
}
