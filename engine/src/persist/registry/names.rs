//! The names that a game has given to the types of one role.

use std::any::TypeId;

use crate::base::error::FileError;

#[derive(Clone)]
struct NamedCodec<C> {
    name: String,
    of: TypeId,
    codec: C,
    /// Whether its type has no later name.
    is_newest: bool,
}

/// In the order in which they were named. One type may have several names.
#[derive(Clone)]
pub(super) struct NamedCodecs<C>(Vec<NamedCodec<C>>);

impl<C> Default for NamedCodecs<C> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<C> NamedCodecs<C> {
    pub(super) fn add<T: 'static>(&mut self, name: &str, codec: C) {
        let of = TypeId::of::<T>();
        self.0.iter_mut().for_each(|earlier| earlier.is_newest &= earlier.of != of);
        self.0.push(NamedCodec { name: name.to_owned(), of, codec, is_newest: true });
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Each type once, under its last name.
    pub(super) fn newest(&self) -> impl Iterator<Item = (&str, &C)> {
        self.0.iter().filter(|own| own.is_newest).map(|own| (own.name.as_str(), &own.codec))
    }

    pub(super) fn newest_with_types(&self) -> impl Iterator<Item = (TypeId, &str, &C)> {
        self.0.iter().filter(|own| own.is_newest).map(|own| (own.of, own.name.as_str(), &own.codec))
    }

    pub(super) fn of_type(&self, of: TypeId) -> Option<(&str, &C)> {
        self.0.iter().rfind(|own| own.of == of).map(|own| (own.name.as_str(), &own.codec))
    }

    pub(super) fn named(&self, name: &str) -> Option<&C> {
        self.0.iter().find(|own| own.name == name).map(|own| &own.codec)
    }

    pub(super) fn check_names(&self) -> Result<(), FileError> {
        let clashes = |own: &&NamedCodec<C>| {
            self.0.iter().any(|other| other.name == own.name && other.of != own.of)
        };
        self.0.iter().find(clashes).map_or(Ok(()), |NamedCodec { name, .. }| {
            Err(FileError::invalid(format!("the save format gives two types the name {name:?}")))
        })
    }
}
