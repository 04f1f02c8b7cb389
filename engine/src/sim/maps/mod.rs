//! Loading Tiled's maps and LDtk's levels, and spawning them.

mod level;
mod placement;
mod setting;
mod spawning;

use std::path::Path;

pub use level::{LayerKind, Level, MapLayer, MapObject};
pub use placement::Placement;
use spawning::SpawnedMap;

use super::Object;
use crate::api::GameManager;
use crate::assets::MapInfo;
use crate::assets::server::Map;
use crate::base::error::{Error, Result, find_named};
use crate::world::List;

/// Maps.
///
/// ```no_run
/// # use quadrille::prelude::*;
/// # let (mut game, hero) = (GameManager::new(), Object::new());
/// let map = game.load_map("cave.tmx")?;
/// let level = game.spawn_map(Placement::new(map).solid("Ground"))?;
/// game.spawn(hero.position(level.object("Start")?.position));
/// for coin in level.of_class("Coin") {
///     let worth = coin.properties.int("worth").unwrap_or(1);
/// }
/// # Ok::<(), Error>(())
/// ```
impl GameManager {
    /// Loads a Tiled map in XML or JSON, or an LDtk project's first level, with all that it refers
    /// to. The same path loads once.
    ///
    /// # Errors
    ///
    /// If it or a file that it names is missing or damaged, or passes a limit.
    pub fn load_map(&mut self, path: impl AsRef<Path>) -> Result<Map> {
        Ok(self.load_maps(path)?[0])
    }

    /// The same for all of an LDtk project's levels, world by world.
    ///
    /// # Errors
    ///
    /// As for [`Self::load_map`].
    pub fn load_maps(&mut self, path: impl AsRef<Path>) -> Result<List<Map>> {
        self.loader().load_maps(path.as_ref()).map(List::from_ordered)
    }

    /// The same for one level, by its name.
    ///
    /// # Errors
    ///
    /// As for [`Self::load_map`], or if there is no such level.
    pub fn load_map_named(&mut self, path: impl AsRef<Path>, name: &str) -> Result<Map> {
        let maps = self.load_maps(&path)?;
        let names = maps.iter().map(|&map| self.map_info(map).map_or("", |info| &info.name));
        Ok(maps[find_named(names, name, "it has no level")
            .map_err(|lack| Error::load(path.as_ref(), lack))?])
    }

    /// A map's name, size, place in its world and properties.
    pub fn map_info(&self, map: Map) -> Option<&MapInfo> {
        Some(&self.library.map_prefab(map)?.info)
    }

    /// Makes the objects that show a map and collide as it says, and hands back its layers and its
    /// objects. Each of its layers takes one of the layers that sprites are drawn in, and sets its
    /// parallax: those up to -1, unless the [`Placement`] says otherwise.
    ///
    /// When its file is reloaded, layers keep their ids and are set up afresh, as are objects with neither
    /// name nor class. The rest are the game's once they have been made, and are left alone.
    ///
    /// # Errors
    ///
    /// If the map was unloaded, or the placement names a layer or a tile that it lacks. Nothing is made then.
    pub fn spawn_map(&mut self, placement: impl Into<Placement>) -> Result<Level> {
        let placement = placement.into();
        let root = self.spawn(Object::at(placement.position));
        self.build_map(root, SpawnedMap::new(placement)).inspect_err(|_| self.destroy(root))
    }

    /// Brings the scene's spawned copies of `maps` up to date.
    pub(crate) fn respawn_maps(&mut self, maps: &[Map]) -> Result {
        let mut result = Ok(());
        for root in self.ids::<SpawnedMap>() {
            if let Some(spawned) = self
                .get::<SpawnedMap>(root)
                .filter(|own| maps.contains(&own.placement.map))
                .cloned()
            {
                result = result.and(self.build_map(root, spawned).map(drop));
            }
        }
        result
    }
}
