//! Adding and removing spawners.

use crate::api::GameManager;
use crate::base::error::{Error, Result};
use crate::sim::{Spawner, SpawnerId, Spawners};

/// Spawners.
impl GameManager {
    /// Starts a spawner.
    ///
    /// # Errors
    ///
    /// If its numbers make no sense.
    pub fn add_spawner(&mut self, spawner: Spawner) -> Result<SpawnerId> {
        spawner
            .validate()
            .map_err(|invalid| Error::Invalid(format!("cannot add a spawner: {invalid}")))?;
        Ok(Spawners::add(self, spawner))
    }

    /// Ends a spawner. Its objects stay.
    pub fn remove_spawner(&mut self, id: SpawnerId) {
        self.sim.scene.spawners.remove(id);
    }

    /// How many of a spawner's objects are alive.
    pub fn spawned_count(&self, id: SpawnerId) -> usize {
        self.sim.scene.spawners.members(id).filter(|&member| self.is_alive(member)).count()
    }
}
