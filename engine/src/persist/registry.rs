//! The game's own types by name, and how each is written and read.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::file::{Blob, encode_checked};
use super::migration::Migrator;
use crate::api::GameManager;
use crate::base::error::FileError;
use crate::sim::{Behaviour, Behaviours, Scene};
use crate::world::{Component, ObjectId, World};

/// The components of one type.
type StoredColumn = Vec<(ObjectId, Blob)>;
/// By the name of their type.
pub(super) type StoredComponents = BTreeMap<String, StoredColumn>;
/// Each with its owner, the name of its type and whether it has started, in the order in which they run.
pub(super) type StoredBehaviours = Vec<(ObjectId, String, bool, Blob)>;
/// By the name of their type.
pub(super) type StoredState = BTreeMap<String, Blob>;

type FileResult<T = ()> = Result<T, FileError>;
type BoxedBehaviour = Box<dyn Behaviour>;

#[derive(Clone)]
struct ComponentCodec {
    write: fn(&GameManager) -> FileResult<StoredColumn>,
    read: fn(&mut GameManager, ObjectId, &[u8], Migrator<'_>) -> FileResult,
}

#[derive(Clone)]
struct BehaviourCodec {
    /// It gives `None` for a behaviour of another type.
    write: fn(&dyn Any) -> Option<FileResult<Blob>>,
    read: fn(&[u8], Migrator<'_>) -> FileResult<BoxedBehaviour>,
}

#[derive(Clone)]
struct StateCodec {
    /// It gives `None` if the game has no state of this type.
    write: fn(&GameManager) -> Option<FileResult<Blob>>,
    read: fn(&mut GameManager, &[u8], Migrator<'_>) -> FileResult,
    remove: fn(&mut GameManager),
}

/// Types in the order in which they were named. One type may have several names.
#[derive(Clone)]
struct NamedCodecs<C>(Vec<(String, TypeId, C)>);

impl<C> Default for NamedCodecs<C> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<C> NamedCodecs<C> {
    /// Each type once, under its last name.
    fn newest(&self) -> impl Iterator<Item = (&String, &C)> {
        let is_last = |&(index, (_, own, _)): &(usize, &(String, TypeId, C))| {
            !self.0[index + 1..].iter().any(|(_, later, _)| later == own)
        };
        self.0.iter().enumerate().filter(is_last).map(|(_, (name, _, codec))| (name, codec))
    }

    fn duplicate_name(&self) -> Option<&String> {
        let clashes = |(name, own, _): &&(String, TypeId, C)| {
            self.0.iter().any(|other| other.0 == *name && other.1 != *own)
        };
        self.0.iter().find(clashes).map(|(name, ..)| name)
    }
}

/// The components, behaviours and state that a saved world holds.
#[derive(Clone, Default)]
pub(crate) struct TypeRegistry {
    components: NamedCodecs<ComponentCodec>,
    behaviours: NamedCodecs<BehaviourCodec>,
    states: NamedCodecs<StateCodec>,
    /// The names whose values are dropped when they are read.
    retired: Vec<String>,
}

/// Naming types.
impl TypeRegistry {
    /// Adds a component `C` that is written as a `T`: itself, or the value that it wraps.
    pub(crate) fn add_component<T, C>(&mut self, name: &str)
    where
        T: DeserializeOwned + 'static,
        C: Component + Serialize + From<T>,
    {
        let codec = ComponentCodec {
            write: |game| {
                let ids = game.sim.scene.world.each_with::<C>();
                let values = ids.filter_map(|id| Some((id, game.get::<C>(id)?)));
                values.map(|(id, value)| Ok((id, encode_checked::<T>(value)?))).collect()
            },
            read: |game, id, bytes, migrator| {
                migrator.read::<T>(bytes).map(|value| game.insert(id, C::from(value)))
            },
        };
        self.components.0.push((name.to_owned(), TypeId::of::<C>(), codec));
    }

    pub(super) fn add_behaviour<B: Behaviour + Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
    ) {
        let codec = BehaviourCodec {
            write: |behaviour| behaviour.downcast_ref::<B>().map(encode_checked::<B>),
            read: |bytes, migrator| Ok(Box::new(migrator.read::<B>(bytes)?)),
        };
        self.behaviours.0.push((name.to_owned(), TypeId::of::<B>(), codec));
    }

    pub(super) fn add_state<T: Component + Serialize + DeserializeOwned>(&mut self, name: &str) {
        let codec = StateCodec {
            write: |game| game.state::<T>().map(encode_checked::<T>),
            read: |game, bytes, migrator| {
                migrator.read::<T>(bytes).map(|value| game.set_state(value))
            },
            remove: |game| _ = game.remove_state::<T>(),
        };
        self.states.0.push((name.to_owned(), TypeId::of::<T>(), codec));
    }

    pub(super) fn retire(&mut self, name: &str) {
        self.retired.push(name.to_owned());
    }

    pub(super) fn check_names(&self) -> FileResult {
        let duplicate = self
            .components
            .duplicate_name()
            .or(self.behaviours.duplicate_name())
            .or(self.states.duplicate_name());
        duplicate.map_or(Ok(()), |name| {
            Err(FileError::invalid(format!("the save format gives two types the name {name:?}")))
        })
    }
}

/// Writing the values of the named types.
impl TypeRegistry {
    pub(super) fn write_components(&self, game: &GameManager) -> FileResult<StoredComponents> {
        let mut stored = StoredComponents::new();
        for (name, codec) in self.components.newest() {
            let column = (codec.write)(game).map_err(in_type(name))?;
            if !column.is_empty() {
                stored.insert(name.clone(), column);
            }
        }
        Ok(stored)
    }

    pub(super) fn write_behaviours(
        &self,
        behaviours: &Behaviours,
        world: &World,
    ) -> FileResult<StoredBehaviours> {
        let (codecs, mut stored) = (self.behaviours.newest().collect::<Vec<_>>(), Vec::new());
        for (id, behaviour, started) in
            behaviours.all().filter(|&(id, ..)| world.slot_of(id).is_some())
        {
            let behaviour = behaviour.ok_or_else(|| {
                FileError::invalid("a behaviour is running; save in Game::update or a timer")
            })?;
            let written =
                codecs.iter().find_map(|&(name, codec)| Some((name, (codec.write)(behaviour)?)));
            if let Some((name, blob)) = written {
                stored.push((id, name.clone(), started, blob.map_err(in_type(name))?));
            }
        }
        Ok(stored)
    }

    pub(super) fn write_state(&self, game: &GameManager) -> FileResult<StoredState> {
        let mut stored = StoredState::new();
        for (name, codec) in self.states.newest() {
            if let Some(blob) = (codec.write)(game) {
                stored.insert(name.clone(), blob.map_err(in_type(name))?);
            }
        }
        Ok(stored)
    }
}

/// Reading them into the scene on top.
impl TypeRegistry {
    pub(super) fn read_components(
        &self,
        game: &mut GameManager,
        stored: &StoredComponents,
        migrator: Migrator<'_>,
    ) -> FileResult {
        for (name, column) in stored {
            let Some(codec) = self.find(&self.components, "component", name)? else { continue };
            for (id, bytes) in column {
                (codec.read)(game, *id, bytes, migrator).map_err(in_type(name))?;
            }
        }
        Ok(())
    }

    pub(super) fn read_behaviours(
        &self,
        game: &mut GameManager,
        stored: &StoredBehaviours,
        migrator: Migrator<'_>,
    ) -> FileResult {
        let Scene { behaviours, world, .. } = &mut game.sim.scene;
        for (id, name, started, bytes) in stored {
            let Some(codec) = self.find(&self.behaviours, "behaviour", name)? else { continue };
            behaviours.add(
                *id,
                (codec.read)(bytes, migrator).map_err(in_type(name))?,
                *started,
                world,
            );
        }
        Ok(())
    }

    /// A named type that the save lacks is removed from the game.
    pub(super) fn read_state(
        &self,
        game: &mut GameManager,
        stored: &StoredState,
        migrator: Migrator<'_>,
    ) -> FileResult {
        self.states.newest().for_each(|(_, codec)| (codec.remove)(game));
        for (name, bytes) in stored {
            let Some(codec) = self.find(&self.states, "state", name)? else { continue };
            (codec.read)(game, bytes, migrator).map_err(in_type(name))?;
        }
        Ok(())
    }

    /// The codec for `name`, or `None` if that name is retired.
    fn find<'a, C>(
        &self,
        codecs: &'a NamedCodecs<C>,
        noun: &str,
        name: &String,
    ) -> FileResult<Option<&'a C>> {
        match codecs.0.iter().find(|(own, ..)| own == name) {
            Some((.., codec)) => Ok(Some(codec)),
            None if self.retired.contains(name) => Ok(None),
            None => Err(FileError::mismatch(format!(
                "the save format has no {noun} {name:?}; add it, or retire it"
            ))),
        }
    }
}

fn in_type(name: &str) -> impl Fn(FileError) -> FileError {
    move |cause| cause.context(format_args!("{name:?}"))
}
