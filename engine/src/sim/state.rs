//! The values that belong to the whole game, and which of them have changed since a set-up made them.

use std::any::TypeId;
use std::sync::Arc;

use crate::base::cloning::clone_in_place;
use crate::base::type_info::TypeInfo;
use crate::world::{Component, Components};

/// The values are kept as the components of one imaginary object, in this slot.
const SLOT: u32 = 0;

#[derive(Default)]
pub(crate) struct GameState {
    values: Components,
    /// The types whose values are no longer as a set-up left them.
    changed: Vec<TypeInfo>,
    /// What those were then.
    originals: Arc<Components>,
}

clone_in_place!(GameState { values, changed, originals });

impl GameState {
    pub(crate) fn get<T: Component>(&self) -> Option<&T> {
        self.values.get(SLOT)
    }

    pub(crate) fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.get::<T>()?;
        self.note_change::<T>();
        self.values.get_mut(SLOT)
    }

    pub(crate) fn set<T: Component>(&mut self, value: T, by_set_up: bool) {
        if by_set_up {
            self.changed.retain(|changed| changed.id != TypeId::of::<T>());
            Arc::make_mut(&mut self.originals).remove::<T>(SLOT);
        } else {
            self.note_change::<T>();
        }
        self.values.insert(SLOT, value);
    }

    pub(crate) fn remove<T: Component>(&mut self) -> Option<T> {
        self.get_mut::<T>()?;
        self.values.remove(SLOT)
    }

    /// The types whose values the set-ups would not make again.
    pub(crate) fn changed(&self) -> impl Iterator<Item = TypeInfo> {
        let differs = |of: &TypeInfo| self.values.has_any(of.id) || self.originals.has_any(of.id);
        self.changed.iter().copied().filter(differs)
    }

    /// Puts the values of the `chosen` types back as the set-ups left them.
    pub(crate) fn revert(&mut self, chosen: impl Fn(TypeId) -> bool) {
        for TypeInfo { id, .. } in self.changed.extract_if(.., |changed| chosen(changed.id)) {
            self.values.move_column_from(Arc::make_mut(&mut self.originals), id);
        }
    }

    #[inline]
    fn note_change<T: Component>(&mut self) {
        if !self.changed.iter().any(|changed| changed.id == TypeId::of::<T>()) {
            self.changed.push(TypeInfo::of::<T>());
            if let Some(original) = self.get::<T>().cloned() {
                Arc::make_mut(&mut self.originals).insert(SLOT, original);
            }
        }
    }
}
