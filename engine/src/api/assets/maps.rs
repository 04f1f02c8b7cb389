//! Loading Tiled's maps and LDtk's levels.

use std::path::Path;

use crate::api::GameManager;
use crate::assets::MapInfo;
use crate::assets::server::Map;
use crate::base::error::{Error, Result, find_named};
use crate::world::List;

/// Map files.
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
        self.assets.loader().load_maps(path.as_ref()).map(List::from_ordered)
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
        Some(&self.assets.server.map_prefab(map)?.info)
    }
}
