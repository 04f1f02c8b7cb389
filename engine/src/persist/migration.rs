//! Reading values that an earlier version of the game saved.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::file::decode;
use crate::base::error::{Error, FileError, Result};
use crate::base::macros::opaque_debug;

/// A value as an earlier version of the game saved it. See [`SaveFormat::migration`](crate::SaveFormat::migration).
#[derive(Clone, Copy)]
pub struct Old<'a> {
    version: u32,
    bytes: &'a [u8],
}

opaque_debug!(Old<'_>);

impl Old<'_> {
    /// The [version](crate::SaveFormat::version) that saved it.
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

type Migration = Arc<dyn Fn(Old<'_>) -> Result<Box<dyn Any>> + Send + Sync>;

/// The game's migrations, by the type that each makes.
#[derive(Clone, Default)]
pub(super) struct Migrations(FxHashMap<TypeId, Migration>);

impl Migrations {
    pub(super) fn add<T: 'static>(
        &mut self,
        migrate: impl Fn(Old<'_>) -> Result<T> + Send + Sync + 'static,
    ) {
        self.0.insert(TypeId::of::<T>(), Arc::new(move |old| Ok(Box::new(migrate(old)?))));
    }
}

/// Reads the values of one save.
#[derive(Clone, Copy)]
pub(super) struct Migrator<'a> {
    pub(super) saved_version: u32,
    /// `None` for a save of the game's present version.
    pub(super) migrations: Option<&'a Migrations>,
}

impl Migrator<'_> {
    pub(super) fn read<T: DeserializeOwned + 'static>(self, bytes: &[u8]) -> Result<T, FileError> {
        let old = Old { version: self.saved_version, bytes };
        let value = match self.migrations.and_then(|all| all.0.get(&TypeId::of::<T>())) {
            Some(migrate) => migrate(old)
                .map(|value| *value.downcast().expect("it is kept under the type that it makes")),
            None => old.read(),
        };
        value.map_err(|error| match error {
            // This is what `Old::read` gives for a value of another type.
            Error::Invalid(cause) => FileError::mismatch(cause),
            other => other.into(),
        })
    }
}
