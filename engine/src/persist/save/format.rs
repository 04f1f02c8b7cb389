//! What a game says of its saves: their version, the names of its types, and how to read old ones.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::Result;
use crate::base::macros::opaque_debug;
use crate::persist::migration::{Migrations, Migrator, Old};
use crate::persist::registry::TypeRegistry;
use crate::physics::Mover;
use crate::sim::{Behaviour, ChunkOf, SpawnedBy};
use crate::world::Component;

/// The version of a game's saves, and the types that a saved world holds. Their names are written to
/// the file, so they must stay while the types are moved and renamed. [`Mover`] is always among them.
///
/// ```
/// # use quadrille::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Health { now: u32, most: u32 }
///
/// // In version 1 it was a bare number.
/// let format = SaveFormat::new("Deep Mine")
///     .version(2)
///     .component::<Health>("health")
///     .migration(|old| Ok(Health { now: old.read()?, most: 100 }));
/// GameManager::new().set_save_format(format);
/// ```
#[derive(Clone)]
#[must_use]
pub struct SaveFormat {
    pub(crate) game: String,
    pub(crate) version: u32,
    pub(crate) types: TypeRegistry,
    migrations: Migrations,
}

opaque_debug!(SaveFormat);

impl Default for SaveFormat {
    /// Version 1 of a game with no name, which takes any game's saves for its own.
    fn default() -> Self {
        Self::new("")
    }
}

impl SaveFormat {
    /// Version 1 of the game called `name`. Saves that carry another name are refused.
    pub fn new(name: impl Into<String>) -> Self {
        let (types, migrations) = Default::default();
        Self { game: name.into(), version: 1, types, migrations }
            .component::<Mover>("quadrille.mover")
            .component::<ChunkOf>("quadrille.chunk")
            .component::<SpawnedBy>("quadrille.spawned")
    }

    /// Sets the game's own version of its saves. Those of a later one are refused, and never overwritten.
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Has worlds saved with their components of type `T`. A type with several names is read under any, and
    /// written under the last.
    pub fn component<T: Component + Serialize + DeserializeOwned>(mut self, name: &str) -> Self {
        self.types.add_component::<T, T>(name);
        self
    }

    /// The same for behaviours. One that had started does not start again.
    pub fn behaviour<B: Behaviour + Serialize + DeserializeOwned>(mut self, name: &str) -> Self {
        self.types.add_behaviour::<B>(name);
        self
    }

    /// The same for the game's [state](crate::GameManager::state).
    pub fn state<T: Component + Serialize + DeserializeOwned>(mut self, name: &str) -> Self {
        self.types.add_state::<T>(name);
        self
    }

    /// Lets what was saved under a name be dropped. A world with any other unknown name is refused.
    pub fn retired(mut self, name: &str) -> Self {
        self.types.retire(name);
        self
    }

    /// Has `migrate` make every `T` that comes from a save of an earlier version, be it saved by itself or in a
    /// world. A field that is new needs only `#[serde(default)]`, and one that is gone nothing at all.
    pub fn migration<T: 'static>(
        mut self,
        migrate: impl Fn(Old<'_>) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        self.migrations.add(migrate);
        self
    }

    /// Reads the values of a save that the game's version `saved_version` wrote.
    pub(super) fn migrator(&self, saved_version: u32) -> Migrator<'_> {
        Migrator {
            saved_version,
            migrations: (saved_version < self.version).then_some(&self.migrations),
        }
    }
}
