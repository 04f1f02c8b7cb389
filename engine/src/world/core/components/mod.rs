//! A game's own data: values on objects, and one value of each type for the whole game.

pub(in crate::world) mod visits;

use std::any::{Any, TypeId};

use dyn_clone::DynClone;
use rustc_hash::FxHashMap;

use super::flags::ObjectFlags;
use super::slots::Slot;
use crate::base::collections::{SetOrder, SparseSet};
use crate::base::type_info::TypeInfo;
use crate::world::{ObjectId, World};

/// Any value that can be kept on an object or as game state. There is nothing to derive or register.
pub trait Component: Clone + Send + Sync + 'static {}

impl<T: Clone + Send + Sync + 'static> Component for T {}

trait ComponentColumn: Any + DynClone + Send + Sync {
    fn remove_slot(&mut self, slot: u32);
    fn set_inactive(&mut self, slot: u32, inactive: bool);
    /// Becomes a clone of a column of the same type.
    fn clone_from_column(&mut self, source: &dyn ComponentColumn);
    fn value_type(&self) -> TypeInfo;
    fn is_empty(&self) -> bool;
    #[cfg(feature = "devtools")]
    fn has(&self, slot: u32) -> bool;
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

    fn value_type(&self) -> TypeInfo {
        TypeInfo::of::<T>()
    }

    fn is_empty(&self) -> bool {
        self.slots().is_empty()
    }

    #[cfg(feature = "devtools")]
    fn has(&self, slot: u32) -> bool {
        self.get(slot).is_some()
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
        self.0
            .values()
            .filter(move |column| column.has(slot))
            .map(|column| column.value_type().name)
    }

    /// The types of which there is any value, in no particular order.
    pub(crate) fn types(&self) -> impl Iterator<Item = TypeInfo> {
        self.0.values().filter(|column| !column.is_empty()).map(|column| column.value_type())
    }

    pub(crate) fn has_any(&self, of: TypeId) -> bool {
        self.0.get(&of).is_some_and(|column| !column.is_empty())
    }

    /// Takes the values of one type from `source`, in place of its own.
    pub(crate) fn move_column_from(&mut self, source: &mut Self, of: TypeId) {
        self.0.remove(&of);
        self.0.extend(source.0.remove_entry(&of));
    }

    /// How the values of a type stand, besides the order of [`World::each_with`].
    pub(crate) fn order<T: Component>(&self) -> SetOrder {
        self.column::<T>().map(SparseSet::order).unwrap_or_default()
    }

    /// See [`SparseSet::reorder`].
    pub(crate) fn reorder<T: Component>(&mut self, slots: &[u32], order: SetOrder) {
        let column =
            self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(SparseSet::<T>::default()));
        downcast_column::<T>(column)
            .into_iter()
            .for_each(|column| _ = column.reorder(slots, order));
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
    pub(crate) fn column<T: Component>(&self) -> Option<&SparseSet<T>> {
        (self.0.get(&TypeId::of::<T>())?.as_ref() as &dyn Any).downcast_ref()
    }

    #[inline]
    pub(crate) fn column_mut<T: Component>(&mut self) -> Option<&mut SparseSet<T>> {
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
        self.component_in(self.components.column()?, self.slot_of(id)?)
    }

    /// A value that a query has borrowed cannot be read, and that query then fails.
    #[inline]
    pub(in crate::world) fn component_in<'a, T: Component>(
        &self,
        column: &'a SparseSet<T>,
        slot: u32,
    ) -> Option<&'a T> {
        let value = column.get(slot);
        if value.is_none() && column.contains(slot) {
            self.visits.note_read_of_lent::<T>();
        }
        value
    }

    #[inline]
    pub(crate) fn has_component<T: Component>(&self, id: ObjectId) -> bool {
        let column = self.components.column::<T>();
        column.zip(self.slot_of(id)).is_some_and(|(column, slot)| column.contains(slot))
    }

    #[inline]
    pub(crate) fn component_mut<T: Component>(&mut self, id: ObjectId) -> Option<&mut T> {
        self.visits.note_write::<T>(id);
        self.components.get_mut(self.slot_of(id)?)
    }

    pub(crate) fn two_components_mut<A: Component, B: Component>(
        &mut self,
        a: ObjectId,
        b: ObjectId,
    ) -> Option<(&mut A, &mut B)> {
        self.visits.note_write::<A>(a);
        self.visits.note_write::<B>(b);
        self.components.get_two_mut(self.slot_of(a)?, self.slot_of(b)?)
    }

    pub(crate) fn insert_component<T: Component>(&mut self, id: ObjectId, value: T) {
        let Some(is_active) = self.slots.get(id).map(Slot::is_active) else { return };
        self.visits.note_write::<T>(id);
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
