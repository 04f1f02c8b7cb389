//! Handles in a save. Their numbers mean nothing to another run, so each is written as a place in the
//! save's list of assets. serde has no way to hand that list down, so the thread holds it meanwhile.

use crate::base::error::FileError;
use std::cell::RefCell;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HandleKind {
    Texture,
    Sheet,
    Clip,
    Sound,
    Font,
    Map,
    Material,
}

/// A handle of any kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct UntypedHandle(pub(crate) HandleKind, pub(crate) u32);

#[derive(Default)]
struct SavedHandles {
    /// `None` for an asset that had been unloaded.
    handles: Vec<Option<UntypedHandle>>,
    indices: FxHashMap<UntypedHandle, usize>,
}

thread_local! {
    static SAVED_HANDLES: RefCell<Option<SavedHandles>> = const { RefCell::new(None) };
}

impl UntypedHandle {
    /// Runs `write`, and lists the handles that it serialises.
    pub(crate) fn collect_serialized<R>(write: impl FnOnce() -> R) -> (R, Vec<Self>) {
        let (outer, result) = (SAVED_HANDLES.replace(Some(SavedHandles::default())), write());
        (
            result,
            SAVED_HANDLES
                .replace(outer)
                .into_iter()
                .flat_map(|list| list.handles)
                .flatten()
                .collect(),
        )
    }

    /// Runs `read`, which takes the handles that it deserialises from `handles`.
    pub(crate) fn deserialize_with<R>(handles: Vec<Option<Self>>, read: impl FnOnce() -> R) -> R {
        let (outer, result) = (
            SAVED_HANDLES.replace(Some(SavedHandles { handles, ..SavedHandles::default() })),
            read(),
        );
        SAVED_HANDLES.set(outer);
        result
    }

    pub(crate) fn to_save_index(self) -> Result<usize, FileError> {
        with_saved_handles(self.0, |SavedHandles { handles, indices: places }| {
            Ok(*places.entry(self).or_insert_with(|| {
                handles.push(Some(self));
                handles.len() - 1
            }))
        })
    }

    /// The handle at a place. For an asset that had been unloaded, it is a stale one of `kind`.
    pub(crate) fn from_save_index(place: usize, kind: HandleKind) -> Result<Self, FileError> {
        with_saved_handles(kind, |list| {
            let found =
                list.handles.get(place).ok_or_else(|| format!("it has no asset {place}"))?;
            Ok(found.unwrap_or(Self(kind, u32::MAX)))
        })
    }
}

fn with_saved_handles<R>(
    kind: HandleKind,
    act: impl FnOnce(&mut SavedHandles) -> Result<R, FileError>,
) -> Result<R, FileError> {
    SAVED_HANDLES.with_borrow_mut(|list| {
        act(list.as_mut().ok_or_else(|| format!("a {kind:?} can be stored only in a save"))?)
    })
}

/// Lets a save hold a type of handle.
macro_rules! storable_handle {
    ($type:ident) => {
        impl From<$type> for $crate::assets::UntypedHandle {
            fn from(handle: $type) -> Self {
                Self($crate::assets::HandleKind::$type, handle.0)
            }
        }

        impl $type {
            pub(crate) fn of(handle: $crate::assets::UntypedHandle) -> Option<Self> {
                (handle.0 == $crate::assets::HandleKind::$type).then_some(Self(handle.1))
            }
        }

        /// Only into a save, which notes the file that it came from.
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(
                &self,
                to: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                let place = $crate::assets::UntypedHandle::from(*self).to_save_index();
                place.map_err(serde::ser::Error::custom)?.serialize(to)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(
                from: D,
            ) -> std::result::Result<Self, D::Error> {
                let (place, kind) = (usize::deserialize(from)?, $crate::assets::HandleKind::$type);
                let handle = $crate::assets::UntypedHandle::from_save_index(place, kind).and_then(
                    |handle| {
                        Self::of(handle)
                            .ok_or_else(|| format!("its asset {place} is not a {kind:?}").into())
                    },
                );
                handle.map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use storable_handle;
