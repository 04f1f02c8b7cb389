//! A game's own data: values on objects, and one value of each type for the whole game.

use std::any::{Any, TypeId};

use dyn_clone::DynClone;
use rustc_hash::FxHashMap;

use super::flags::ObjectFlags;
use super::slots::Slot;
use crate::base::collections::SparseSet;
use crate::world::{ObjectId, World};

/// Any value that can be kept on an object or as game state. There is nothing to derive or register.
pub trait Component: Clone + Send + Sync + 'static {}

impl<T: Clone + Send + Sync + 'static> Component for T {}

trait ComponentColumn: Any + DynClone + Send + Sync {
    fn remove_slot(&mut self, slot: u32);
    fn set_inactive(&mut self, slot: u32, inactive: bool);
    /// Becomes a clone of a column of the same type.
    fn clone_from_column(&mut self, source: &dyn ComponentColumn);
    /// Its type's name, if it has a value for the slot.
    #[cfg(feature = "devtools")]
    fn type_name_at(&self, slot: u32) -> Option<&'static str>;
}

dyn_clone::clone_trait_object!(ComponentColumn);

impl<T: Component> ComponentColumn for SparseSet<T> {
    fn remove_slot(&mut self, slot: u32) {
        self.remove(slot);
    }

    fn set_inactive(&mut self, slot: u32, inactive: bool) {
        SparseSet::set_inactive(self, slot, inactive);
    }

    fn clone_from_column(&mut self, source: &dyn ComponentColumn) {
        (source as &dyn Any).downcast_ref().into_iter().for_each(|source| self.clone_from(source));
    }

    #[cfg(feature = "devtools")]
    fn type_name_at(&self, slot: u32) -> Option<&'static str> {
        self.get(slot).map(|_| std::any::type_name::<T>())
    }
}

/// A column for each type.
#[derive(Default)]
pub(crate) struct Components(FxHashMap<TypeId, Box<dyn ComponentColumn>>);

impl Clone for Components {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.retain(|type_id, _| source.0.contains_key(type_id));
        for (&type_id, column) in &source.0 {
            self.0
                .entry(type_id)
                .and_modify(|own| own.clone_from_column(&**column))
                .or_insert_with(|| column.clone());
        }
    }
}

impl Components {
    #[inline]
    pub(crate) fn get<T: Component>(&self, slot: u32) -> Option<&T> {
        self.column()?.get(slot)
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, slot: u32) -> Option<&mut T> {
        self.column_mut()?.get_mut(slot)
    }

    pub(crate) fn insert<T: Component>(&mut self, slot: u32, value: T) {
        let column =
            self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(SparseSet::<T>::default()));
        if let Some(column) = downcast_column(column) {
            column.insert(slot, value);
        }
    }

    pub(crate) fn remove<T: Component>(&mut self, slot: u32) -> Option<T> {
        self.column_mut()?.remove(slot)
    }

    /// The type names of an object's components, in no particular order.
    #[cfg(feature = "devtools")]
    pub(crate) fn type_names(&self, slot: u32) -> impl Iterator<Item = &'static str> {
        self.0.values().filter_map(move |column| column.type_name_at(slot))
    }

    pub(in crate::world) fn remove_all(&mut self, slot: u32) {
        self.0.values_mut().for_each(|column| column.remove_slot(slot));
    }

    /// Marks an object's components as inactive, so that loops skip them, or as active again.
    pub(in crate::world) fn set_inactive(&mut self, slot: u32, inactive: bool) {
        self.0.values_mut().for_each(|column| column.set_inactive(slot, inactive));
    }

    fn get_two_mut<A: Component, B: Component>(
        &mut self,
        a: u32,
        b: u32,
    ) -> Option<(&mut A, &mut B)> {
        if TypeId::of::<A>() == TypeId::of::<B>() {
            let [a, b] = self.column_mut::<A>()?.get_two_mut(a, b)?;
            return Some((a, (b as &mut dyn Any).downcast_mut()?));
        }
        let [of_a, of_b] = self.0.get_disjoint_mut([&TypeId::of::<A>(), &TypeId::of::<B>()]);
        Some((downcast_column(of_a?)?.get_mut(a)?, downcast_column(of_b?)?.get_mut(b)?))
    }

    #[inline]
    fn column<T: Component>(&self) -> Option<&SparseSet<T>> {
        (self.0.get(&TypeId::of::<T>())?.as_ref() as &dyn Any).downcast_ref()
    }

    #[inline]
    fn column_mut<T: Component>(&mut self) -> Option<&mut SparseSet<T>> {
        downcast_column(self.0.get_mut(&TypeId::of::<T>())?)
    }
}

#[inline]
fn downcast_column<T: Component>(
    column: &mut Box<dyn ComponentColumn>,
) -> Option<&mut SparseSet<T>> {
    (column.as_mut() as &mut dyn Any).downcast_mut()
}

impl World {
    #[inline]
    pub(crate) fn component<T: Component>(&self, id: ObjectId) -> Option<&T> {
        self.components.get(self.slot_of(id)?)
    }

    #[inline]
    pub(crate) fn component_mut<T: Component>(&mut self, id: ObjectId) -> Option<&mut T> {
        self.components.get_mut(self.slot_of(id)?)
    }

    pub(crate) fn two_components_mut<A: Component, B: Component>(
        &mut self,
        a: ObjectId,
        b: ObjectId,
    ) -> Option<(&mut A, &mut B)> {
        self.components.get_two_mut(self.slot_of(a)?, self.slot_of(b)?)
    }

    pub(crate) fn insert_component<T: Component>(&mut self, id: ObjectId, value: T) {
        let Some(is_active) = self.slots.get(id).map(Slot::is_active) else { return };
        self.set_flag(id.slot(), ObjectFlags::COMPONENTS, true);
        self.components.insert(id.slot(), value);
        if !is_active && let Some(column) = self.components.column_mut::<T>() {
            column.set_inactive(id.slot(), true);
        }
    }

    pub(crate) fn remove_component<T: Component>(&mut self, id: ObjectId) -> Option<T> {
        let slot = self.slot_of(id)?;
        self.components.remove(slot)
    }

    /// The active object at `index` among those with a `T`. Indices hold until that set changes.
    pub(crate) fn nth_active_with<T: Component>(&self, index: usize) -> Option<ObjectId> {
        self.slots[*self.components.column::<T>()?.active_slots().get(index)?].id
    }

    pub(crate) fn count_with<T: Component>(&self) -> usize {
        self.components.column::<T>().map_or(0, |column| column.slots().len())
    }

    pub(crate) fn sort_components<T: Component>(&mut self) {
        self.components.column_mut::<T>().into_iter().for_each(SparseSet::defragment);
    }

    /// The active objects with a `T`, in no particular order.
    pub(crate) fn each_active_with<T: Component>(&self) -> impl Iterator<Item = ObjectId> {
        let slots = self.components.column::<T>().map_or(&[][..], SparseSet::active_slots);
        slots.iter().filter_map(|&slot| self.slots[slot].id)
    }

    /// Every object with a `T`, in no particular order.
    pub(crate) fn each_with<T: Component>(&self) -> impl Iterator<Item = ObjectId> {
        let slots = self.components.column::<T>().map_or(&[][..], SparseSet::slots);
        slots.iter().filter_map(|&slot| self.slots[slot].id)
    }
}
