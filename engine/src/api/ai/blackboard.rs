//! Objects' facts.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::ai::{Fact, FactComponent, remove_fact, set_fact};
use crate::api::GameManager;
use crate::persist::SaveFormat;
use crate::sim::Object;
use crate::world::ObjectId;

/// Blackboards. Any object has one, apart from its components.
impl GameManager {
    /// The object's fact of type `T`.
    pub fn fact<T: Fact>(&self, id: ObjectId) -> Option<&T> {
        self.get::<FactComponent<T>>(id).map(|component| &component.0)
    }

    /// Gives the object a fact, in place of any other of its type. One that is equal to that wakes nothing.
    pub fn set_fact<T: Fact>(&mut self, id: ObjectId, fact: T) {
        set_fact(self, id, fact);
    }

    /// Takes the object's fact of type `T` away.
    pub fn remove_fact<T: Fact>(&mut self, id: ObjectId) -> Option<T> {
        remove_fact(self, id)
    }
}

impl Object {
    /// Puts a fact on its blackboard.
    pub fn fact(self, fact: impl Fact) -> Self {
        self.with(FactComponent(fact))
    }
}

impl SaveFormat {
    /// Has worlds saved with their facts of type `T`, as [`Self::component`] does for components.
    pub fn fact<T: Fact + Serialize + DeserializeOwned>(mut self, name: &str) -> Self {
        self.types.add_component::<T, FactComponent<T>>(name, true);
        self
    }
}
