//! Handles in a save. Their numbers mean nothing to another run, so each is written as a place in the
//! save's list of assets. serde has no way to hand that list down, so the thread holds it meanwhile.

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
pub(crate) struct Handle(pub(crate) HandleKind, pub(crate) u32);

#[derive(Default)]
struct List {
    /// `None` for an asset that had been unloaded.
    handles: Vec<Option<Handle>>,
    places: FxHashMap<Handle, usize>,
}

thread_local! {
    static LIST: RefCell<Option<List>> = const { RefCell::new(None) };
}

impl Handle {
    /// Runs `write`, and lists the handles that it serialises.
    pub(crate) fn listing<R>(write: impl FnOnce() -> R) -> (R, Vec<Self>) {
        let (outer, result) = (LIST.replace(Some(List::default())), write());
        (result, LIST.replace(outer).into_iter().flat_map(|list| list.handles).flatten().collect())
    }

    /// Runs `read`, which takes the handles that it deserialises from `handles`.
    pub(crate) fn resolving<R>(handles: Vec<Option<Self>>, read: impl FnOnce() -> R) -> R {
        let (outer, result) = (LIST.replace(Some(List { handles, ..List::default() })), read());
        LIST.set(outer);
        result
    }

    pub(crate) fn place(self) -> Result<usize, String> {
        with_list(self.0, |List { handles, places }| {
            Ok(*places.entry(self).or_insert_with(|| {
                handles.push(Some(self));
                handles.len() - 1
            }))
        })
    }

    /// The handle at a place. For an asset that had been unloaded, it is a stale one of `kind`.
    pub(crate) fn at(place: usize, kind: HandleKind) -> Result<Self, String> {
        with_list(kind, |list| {
            let found =
                list.handles.get(place).ok_or_else(|| format!("it has no asset {place}"))?;
            Ok(found.unwrap_or(Self(kind, u32::MAX)))
        })
    }
}

fn with_list<R>(
    kind: HandleKind,
    act: impl FnOnce(&mut List) -> Result<R, String>,
) -> Result<R, String> {
    LIST.with_borrow_mut(|list| {
        act(list.as_mut().ok_or_else(|| format!("a {kind:?} can be stored only in a save"))?)
    })
}

/// Lets a save hold a type of handle.
macro_rules! storable_handle {
    ($type:ident) => {
        impl From<$type> for $crate::assets::Handle {
            fn from(handle: $type) -> Self {
                Self($crate::assets::HandleKind::$type, handle.0)
            }
        }

        impl $type {
            pub(crate) fn of(handle: $crate::assets::Handle) -> Option<Self> {
                (handle.0 == $crate::assets::HandleKind::$type).then_some(Self(handle.1))
            }
        }

        /// Only into a save, which notes the file that it came from.
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(
                &self,
                to: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                let place = $crate::assets::Handle::from(*self).place();
                place.map_err(serde::ser::Error::custom)?.serialize(to)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(
                from: D,
            ) -> std::result::Result<Self, D::Error> {
                let (place, kind) = (usize::deserialize(from)?, $crate::assets::HandleKind::$type);
                let handle = $crate::assets::Handle::at(place, kind).and_then(|handle| {
                    Self::of(handle).ok_or_else(|| format!("its asset {place} is not a {kind:?}"))
                });
                handle.map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use storable_handle;
