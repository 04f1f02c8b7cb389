//! Serialising asset handles.
//!
//! A handle's number means nothing to another run, so a save stores it as an index into the save's own
//! list of assets. serde cannot pass that list down, so a thread-local holds it while a save is written
//! or read.

use std::any::TypeId;
use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::base::error::FileError;

/// A handle of any type. A typed handle converts to one with `From`, and back with `TryFrom`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct UntypedHandle {
    pub(super) type_id: TypeId,
    pub(super) number: u32,
}

/// The list of assets of the save that is being written or read.
#[derive(Default)]
struct SavedHandles {
    /// `None` for an asset that had been unloaded.
    handles: Vec<Option<UntypedHandle>>,
    indices: FxHashMap<UntypedHandle, usize>,
    /// Whether values are only being hashed.
    is_hashing: bool,
}

thread_local! {
    static SAVED_HANDLES: RefCell<Option<SavedHandles>> = const { RefCell::new(None) };
}

impl UntypedHandle {
    /// Runs `write`, and also returns the handles that it serialised, in the order of their indices.
    pub(crate) fn collect_serialized<R>(write: impl FnOnce() -> R) -> (R, Vec<Self>) {
        let outer = SAVED_HANDLES.replace(Some(SavedHandles::default()));
        let result = write();
        let saved = SAVED_HANDLES.replace(outer).unwrap_or_default();
        (result, saved.handles.into_iter().flatten().collect())
    }

    /// How many different handles the save that is being written has had so far.
    pub(crate) fn serialized_count() -> usize {
        SAVED_HANDLES.with_borrow(|saved| saved.as_ref().map_or(0, |saved| saved.handles.len()))
    }

    /// Runs `hash`, in which every handle is serialised as 0. Their numbers depend on the order in which files were loaded.
    pub(crate) fn serialize_as_zero(hash: impl FnOnce()) {
        let outer = SAVED_HANDLES
            .replace(Some(SavedHandles { is_hashing: true, ..SavedHandles::default() }));
        hash();
        SAVED_HANDLES.set(outer);
    }

    /// Runs `read`, in which each handle that is deserialised is looked up in `handles`.
    pub(crate) fn deserialize_with<R>(handles: Vec<Option<Self>>, read: impl FnOnce() -> R) -> R {
        let outer =
            SAVED_HANDLES.replace(Some(SavedHandles { handles, ..SavedHandles::default() }));
        let result = read();
        SAVED_HANDLES.set(outer);
        result
    }

    /// Its index in the save's list, to which it is added if it is new.
    pub(super) fn to_save_index(self, type_name: &str) -> Result<usize, FileError> {
        with_saved_handles(type_name, |SavedHandles { handles, indices, is_hashing }| {
            if *is_hashing {
                return Ok(0);
            }
            Ok(*indices.entry(self).or_insert_with(|| {
                handles.push(Some(self));
                handles.len() - 1
            }))
        })
    }

    /// The handle at an index in the save's list. An asset that had been unloaded gives a stale handle.
    pub(super) fn from_save_index<T: TryFrom<Self> + 'static>(
        index: usize,
        type_name: &str,
    ) -> Result<T, FileError> {
        let handle = with_saved_handles(type_name, |saved| {
            let handle = saved.handles.get(index).copied();
            handle.ok_or_else(|| FileError::damaged(format!("it has no asset {index}")))
        })?;
        let stale = Self { type_id: TypeId::of::<T>(), number: u32::MAX };
        T::try_from(handle.unwrap_or(stale))
            .map_err(|_| FileError::mismatch(format!("its asset {index} is not a {type_name}")))
    }
}

fn with_saved_handles<R>(
    type_name: &str,
    access: impl FnOnce(&mut SavedHandles) -> Result<R, FileError>,
) -> Result<R, FileError> {
    SAVED_HANDLES.with_borrow_mut(|saved| match saved {
        Some(saved) => access(saved),
        None => Err(FileError::invalid(format!("a {type_name} can be stored only in a save"))),
    })
}

/// Lets saves hold a handle type, which must be a tuple struct of one `u32`.
macro_rules! storable_handle {
    ($type:ident) => {
        impl From<$type> for $crate::assets::UntypedHandle {
            fn from(handle: $type) -> Self {
                Self { type_id: std::any::TypeId::of::<$type>(), number: handle.0 }
            }
        }

        impl TryFrom<$crate::assets::UntypedHandle> for $type {
            type Error = ();

            fn try_from(handle: $crate::assets::UntypedHandle) -> std::result::Result<Self, ()> {
                let is_this_type = handle.type_id == std::any::TypeId::of::<Self>();
                is_this_type.then_some(Self(handle.number)).ok_or(())
            }
        }

        /// A handle can be serialised only into a save, which records the file that it came from.
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(
                &self,
                serializer: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                let handle = $crate::assets::UntypedHandle::from(*self);
                let index = handle.to_save_index(stringify!($type));
                index.map_err(serde::ser::Error::custom)?.serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(
                deserializer: D,
            ) -> std::result::Result<Self, D::Error> {
                let index = usize::deserialize(deserializer)?;
                $crate::assets::UntypedHandle::from_save_index(index, stringify!($type))
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(super) use storable_handle;
