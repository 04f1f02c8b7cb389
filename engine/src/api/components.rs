//! A game's own data and code: components, behaviours and state.

use super::GameManager;
use crate::base::collections::PREFETCH_BATCH;
use crate::sim::Behaviour;
use crate::world::{Component, List, ObjectId};

/// The slot under which game state is kept.
const STATE: u32 = 0;

/// Components, behaviours and game state.
impl GameManager {
    /// The object's component of type `T`.
    #[inline]
    pub fn get<T: Component>(&self, id: ObjectId) -> Option<&T> {
        self.world.component(id)
    }

    /// The object's component of type `T`, to change.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, id: ObjectId) -> Option<&mut T> {
        self.world.component_mut(id)
    }

    /// Two components to change at once: `a`'s `A` and `b`'s `B`. Either the objects or the types
    /// may be the same; if both are, it gives `None`.
    pub fn get_two_mut<A: Component, B: Component>(
        &mut self,
        a: ObjectId,
        b: ObjectId,
    ) -> Option<(&mut A, &mut B)> {
        self.world.two_components_mut(a, b)
    }

    /// Gives the object a component, in place of any other of its type.
    pub fn insert(&mut self, id: ObjectId, component: impl Component) {
        self.world.insert_component(id, component);
    }

    /// Takes the object's component of type `T` away.
    pub fn remove<T: Component>(&mut self, id: ObjectId) -> Option<T> {
        self.world.remove_component(id)
    }

    /// The objects that have a component of type `T`, oldest first.
    pub fn ids<T: Component>(&self) -> List {
        List::sorted(self.world.each_with::<T>().collect())
    }

    /// The oldest object that has a `T`, enabled or not, and its `T`: for what there is one of, such as the player.
    pub fn find<T: Component>(&self) -> Option<(ObjectId, &T)> {
        let id = self.world.each_with::<T>().min()?;
        Some((id, self.get(id)?))
    }

    /// How many objects have a component of type `T`, enabled or not. It takes no time.
    pub fn count<T: Component>(&self) -> usize {
        self.world.count_with::<T>()
    }

    /// Visits each enabled object that has a `T`, with the whole game to change. Objects that get one meanwhile
    /// are left out, and so are sleepy ones whose turn it is not. The order is the one that is quickest to read, and is the same in every run.
    ///
    /// `visit` works on a clone, which replaces the object's `T` afterwards if it still has one. So change that
    /// object's `T` through the clone alone: a change through [`Self::get_mut`] is overwritten.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// #[derive(Clone)]
    /// struct Falling { speed: f32 }
    ///
    /// let mut game = GameManager::new();
    /// let drop = game.spawn(Object::new().with(Falling { speed: 0.0 }));
    /// game.for_each(|falling: &mut Falling, id, game| {
    ///     falling.speed += 2.0;
    ///     game.translate(id, Vec2::Y * falling.speed);
    /// });
    /// assert_eq!(game.position(drop), Some(vec2(0.0, 2.0)));
    /// ```
    pub fn for_each<T: Component>(&mut self, mut visit: impl FnMut(&mut T, ObjectId, &mut Self)) {
        self.world.sort_components::<T>();
        let mut ids = self.spare_lists.pop().unwrap_or_default();
        ids.clear();
        ids.extend(self.world.each_active_with::<T>());
        for batch in ids.chunks(PREFETCH_BATCH) {
            self.world.prefetch_for_move(batch.iter().map(|id| id.slot()));
            for &id in batch {
                self.in_turn(id, |game| {
                    let Some(mut value) = game.get::<T>(id).cloned() else { return };
                    visit(&mut value, id, game);
                    if let Some(kept) = game.get_mut(id) {
                        *kept = value;
                    }
                });
            }
        }
        self.spare_lists.push(ids);
    }

    /// Gives the object another behaviour.
    pub fn add_behaviour(&mut self, id: ObjectId, behaviour: impl Behaviour) {
        self.behaviours.add(id, Box::new(behaviour), false, &self.world);
    }

    /// The object's first behaviour of type `B`, unless that is the one running.
    pub fn behaviour<B: Behaviour>(&self, id: ObjectId) -> Option<&B> {
        self.behaviours.get(id).filter(|_| self.is_alive(id))
    }

    /// The object's first behaviour of type `B` to change, unless that is the one running.
    pub fn behaviour_mut<B: Behaviour>(&mut self, id: ObjectId) -> Option<&mut B> {
        self.world.slot_of(id)?;
        self.behaviours.get_mut(id)
    }

    /// Keeps one value of its type for the whole game, such as the score.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// #[derive(Clone)]
    /// struct Score(u32);
    ///
    /// let mut game = GameManager::new();
    /// game.set_state(Score(0));
    /// if let Some(score) = game.state_mut::<Score>() {
    ///     score.0 += 10;
    /// }
    /// assert_eq!(game.state::<Score>().map(|score| score.0), Some(10));
    /// ```
    pub fn set_state(&mut self, state: impl Component) {
        self.state.insert(STATE, state);
    }

    /// The game's value of type `T`, once it has been set.
    pub fn state<T: Component>(&self) -> Option<&T> {
        self.state.get(STATE)
    }

    /// The game's value of type `T` to change, once it has been set.
    pub fn state_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.state.get_mut(STATE)
    }

    /// Takes the game's value of type `T` away.
    pub fn remove_state<T: Component>(&mut self) -> Option<T> {
        self.state.remove(STATE)
    }
}
