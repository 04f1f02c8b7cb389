//! What a game says of its saves: their version, the names of its types, and how to read old ones.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::api::GameManager;
use crate::base::error::{Error, FileError, Result};
use crate::base::macros::opaque_debug;
use crate::persist::file::{Blob, decode, encode};
use crate::physics::Mover;
use crate::sim::Behaviour;
use crate::sim::spawners::SpawnedBy;
use crate::sim::streams::ChunkOf;
use crate::world::{Component, ObjectId};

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
    pub(crate) components: NamedCodecs<ComponentCodec>,
    pub(crate) behaviours: NamedCodecs<BehaviourCodec>,
    pub(crate) states: NamedCodecs<StateCodec>,
    pub(crate) retired: Vec<String>,
    migrations: FxHashMap<TypeId, Migration>,
}

opaque_debug!(SaveFormat);

type Migration = Arc<dyn Fn(Old<'_>) -> Result<Box<dyn Any>> + Send + Sync>;

/// The components of one type.
pub(crate) type StoredColumn = Vec<(ObjectId, Blob)>;

/// Errors are causes alone.
type Written<T = Blob> = Result<T, FileError>;

#[derive(Clone)]
pub(crate) struct ComponentCodec {
    pub(crate) write: fn(&GameManager) -> Written<StoredColumn>,
    pub(crate) read: fn(&mut GameManager, ObjectId, &SaveFormat, Old<'_>) -> Written<()>,
}

#[derive(Clone)]
pub(crate) struct BehaviourCodec {
    /// `None` for one of another type.
    pub(crate) write: fn(&dyn Any) -> Option<Written>,
    pub(crate) read: fn(&SaveFormat, Old<'_>) -> Written<Box<dyn Behaviour>>,
}

#[derive(Clone)]
pub(crate) struct StateCodec {
    pub(crate) write: fn(&GameManager) -> Option<Written>,
    pub(crate) read: fn(&mut GameManager, &SaveFormat, Old<'_>) -> Written<()>,
    pub(crate) remove: fn(&mut GameManager),
}

/// Types of one kind, in the order in which they were named.
#[derive(Clone)]
pub(crate) struct NamedCodecs<K>(Vec<(String, TypeId, K)>);

impl<K> NamedCodecs<K> {
    /// Each type once, under its last name.
    pub(crate) fn newest(&self) -> impl Iterator<Item = (&String, &K)> {
        let is_last = |&(place, (_, own, _)): &(usize, &(String, TypeId, K))| {
            !self.0[place + 1..].iter().any(|(_, later, _)| later == own)
        };
        self.0.iter().enumerate().filter(is_last).map(|(_, (name, _, kind))| (name, kind))
    }

    pub(crate) fn find(&self, name: &str) -> Option<&K> {
        self.0.iter().find(|(own, ..)| own == name).map(|(.., kind)| kind)
    }

    fn duplicate_name(&self) -> Option<&String> {
        let clashes = |(name, own, _): &&(String, TypeId, K)| {
            self.0.iter().any(|other| other.0 == *name && other.1 != *own)
        };
        self.0.iter().find(clashes).map(|(name, ..)| name)
    }
}

/// A value as an earlier version of the game saved it. See [`SaveFormat::migration`].
#[derive(Clone, Copy)]
pub struct Old<'a> {
    pub(crate) version: u32,
    pub(crate) bytes: &'a [u8],
}

opaque_debug!(Old<'_>);

impl Old<'_> {
    /// The [version](SaveFormat::version) that saved it.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads it as the type that it had then.
    ///
    /// # Errors
    ///
    /// If it does not fit that type.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        decode(self.bytes).map_err(|cause| {
            Error::Invalid(format!("it does not hold a {}: {cause}", type_name::<T>()))
        })
    }
}

impl Default for SaveFormat {
    /// Version 1 of a game with no name, which takes any game's saves for its own.
    fn default() -> Self {
        Self::new("")
    }
}

impl SaveFormat {
    /// Version 1 of the game called `name`. Saves that carry another name are refused.
    pub fn new(name: impl Into<String>) -> Self {
        let (components, behaviours, states) =
            (NamedCodecs(Vec::new()), NamedCodecs(Vec::new()), NamedCodecs(Vec::new()));
        let (retired, migrations) = Default::default();
        let bare = Self {
            game: name.into(),
            version: 1,
            components,
            behaviours,
            states,
            retired,
            migrations,
        };
        bare.component::<Mover>("quadrille.mover")
            .component::<ChunkOf>("quadrille.chunk")
            .component::<SpawnedBy>("quadrille.spawned")
    }

    /// Sets the game's own version of its saves. Those of a later one are refused, and never overwritten.
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Has worlds saved with their components of type `T`. A type with several names is read under any, and
    /// written under the last.
    pub fn component<T: Component + Serialize + DeserializeOwned>(self, name: &str) -> Self {
        self.wrapped_component::<T, T>(name)
    }

    /// For a component `C` that is written as the `T` in it.
    pub(crate) fn wrapped_component<
        T: DeserializeOwned + 'static,
        C: Component + Serialize + From<T>,
    >(
        mut self,
        name: &str,
    ) -> Self {
        let kind = ComponentCodec {
            write: |game| {
                game.world
                    .each_with::<C>()
                    .filter_map(|id| Some(encode(game.get::<C>(id)?).map(|blob| (id, blob))))
                    .collect()
            },
            read: |game, id, format, old| {
                format.read::<T>(old).map(|value| game.insert(id, C::from(value)))
            },
        };
        self.components.0.push((name.to_owned(), TypeId::of::<C>(), kind));
        self
    }

    /// The same for behaviours. One that had started does not start again.
    pub fn behaviour<B: Behaviour + Serialize + DeserializeOwned>(mut self, name: &str) -> Self {
        let kind = BehaviourCodec {
            write: |behaviour| behaviour.downcast_ref::<B>().map(encode),
            read: |format, old| Ok(Box::new(format.read::<B>(old)?)),
        };
        self.behaviours.0.push((name.to_owned(), TypeId::of::<B>(), kind));
        self
    }

    /// The same for the game's [state](GameManager::state).
    pub fn state<T: Component + Serialize + DeserializeOwned>(mut self, name: &str) -> Self {
        let kind = StateCodec {
            write: |game| game.state::<T>().map(encode),
            read: |game, format, old| format.read::<T>(old).map(|value| game.set_state(value)),
            remove: |game| _ = game.remove_state::<T>(),
        };
        self.states.0.push((name.to_owned(), TypeId::of::<T>(), kind));
        self
    }

    /// Lets what was saved under a name be dropped. A world with any other unknown name is refused.
    pub fn retired(mut self, name: &str) -> Self {
        self.retired.push(name.to_owned());
        self
    }

    /// Has `migrate` make every `T` that comes from a save of an earlier version, be it saved by itself or in a
    /// world. A field that is new needs only `#[serde(default)]`, and one that is gone nothing at all.
    pub fn migration<T: 'static>(
        mut self,
        migrate: impl Fn(Old<'_>) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        self.migrations.insert(TypeId::of::<T>(), Arc::new(move |old| Ok(Box::new(migrate(old)?))));
        self
    }

    pub(crate) fn read<T: DeserializeOwned + 'static>(&self, old: Old<'_>) -> Written<T> {
        let migration =
            self.migrations.get(&TypeId::of::<T>()).filter(|_| old.version < self.version);
        let migrated = migration.map(|migrate| migrate(old)).transpose();
        let value =
            migrated.and_then(|migrated| match migrated.and_then(|value| value.downcast().ok()) {
                Some(value) => Ok(*value),
                None => old.read(),
            });
        value.map_err(|error| match error {
            // This is what `Old::read` gives for a value of another type.
            Error::Invalid(cause) => FileError::mismatch(cause),
            other => other.into(),
        })
    }

    pub(crate) fn check_names(&self) -> Written<()> {
        let shared = self
            .components
            .duplicate_name()
            .or(self.behaviours.duplicate_name())
            .or(self.states.duplicate_name());
        shared.map_or(Ok(()), |name| {
            Err(FileError::invalid(format!("the save format gives two types the name {name:?}")))
        })
    }
}
