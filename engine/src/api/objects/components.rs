//! The game's own data on its objects.

use crate::api::GameManager;
use crate::persist::TypeRole;
use crate::sim::{ObjectMut, Query, Visits, for_each, par_query, query};
use crate::world::{Component, List, ObjectId};

/// Components.
impl GameManager {
    /// The object's component of type `T`.
    #[inline]
    pub fn get<T: Component>(&self, id: ObjectId) -> Option<&T> {
        self.sim.scene.world.component(id)
    }

    /// Whether the object has a component of type `T`.
    #[inline]
    pub fn has<T: Component>(&self, id: ObjectId) -> bool {
        self.sim.scene.world.has_component::<T>(id)
    }

    /// The object's component of type `T`, to change.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, id: ObjectId) -> Option<&mut T> {
        self.sim.scene.world.component_mut(id)
    }

    /// Two components to change at once: `a`'s `A` and `b`'s `B`. Either the objects or the types
    /// may be the same; if both are, it gives `None`.
    pub fn get_two_mut<A: Component, B: Component>(
        &mut self,
        a: ObjectId,
        b: ObjectId,
    ) -> Option<(&mut A, &mut B)> {
        self.sim.scene.world.two_components_mut(a, b)
    }

    /// Gives the object a component, in place of any other of its type.
    #[inline]
    pub fn insert<T: Component>(&mut self, id: ObjectId, component: T) {
        self.warn_if_unnamed::<T>(TypeRole::Component);
        self.sim.scene.world.insert_component(id, component);
    }

    /// Takes the object's component of type `T` away.
    pub fn remove<T: Component>(&mut self, id: ObjectId) -> Option<T> {
        self.sim.scene.world.remove_component(id)
    }

    /// The objects that have a component of type `T`, oldest first.
    pub fn ids<T: Component>(&self) -> List {
        List::sorted(self.sim.scene.world.each_with::<T>().collect())
    }

    /// The oldest object that has a `T`, enabled or not, and its `T`: for what there is one of, such as the player.
    pub fn find<T: Component>(&self) -> Option<(ObjectId, &T)> {
        let id = self.sim.scene.world.each_with::<T>().min()?;
        Some((id, self.get(id)?))
    }

    /// How many objects have a component of type `T`, enabled or not. It takes no time.
    pub fn count<T: Component>(&self) -> usize {
        self.sim.scene.world.count_with::<T>()
    }

    /// Visits each enabled object that has the components of `Q`, and borrows those in place: the fastest loop there is.
    /// [Dormant](crate::Activity::Dormant) objects are left out. The order is the one that is quickest to read, and is the
    /// same in every run.
    ///
    /// The game stands still meanwhile, so every visit reads it as it was before the first. What a visit does through its
    /// [`ObjectMut`] is done when the last has ended. A type that is borrowed as `&mut` cannot also be read through the
    /// game: that gives `None`, and the step [fails](Self::fail). For code that needs the whole game at once, such as
    /// [`Self::move_and_slide`], there is [`Self::for_each`].
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// #[derive(Clone)]
    /// struct Velocity(Vec2);
    /// #[derive(Clone)]
    /// struct Weight(f32);
    ///
    /// let mut game = GameManager::new();
    /// let drop = game.spawn(Object::new().with(Velocity(Vec2::ZERO)).with(Weight(2.0)));
    /// game.query::<(&mut Velocity, &Weight)>(|(velocity, weight), me, _game| {
    ///     velocity.0.y += weight.0;
    ///     me.translate(velocity.0);
    /// });
    /// assert_eq!(game.position(drop), Some(vec2(0.0, 2.0)));
    /// ```
    #[inline]
    pub fn query<Q: Query>(&mut self, visit: impl FnMut(Q::Item<'_>, &mut ObjectMut<'_>, &Self)) {
        query::<Q>(self, visit);
    }

    /// [`Self::query`] on every core, with the same result. It gains where there are thousands of objects, and each visit has
    /// real work to do, such as a search of its surroundings.
    #[inline]
    pub fn par_query<Q: Query>(
        &mut self,
        visit: impl Fn(Q::Item<'_>, &mut ObjectMut<'_>, &Self) + Sync,
    ) {
        par_query::<Q>(self, visit);
    }

    /// Visits each enabled object that has a `T`, with the whole game to change. Objects that get one meanwhile
    /// are left out, and so are [dormant](crate::Activity::Dormant) ones. The order is the one that is quickest to read, and is the same in every run.
    /// Far objects are visited as near ones are. [`Self::for_each_due`] visits them less often.
    ///
    /// `visit` works on a clone, which replaces the object's `T` afterwards if it still has one. So change that
    /// object's `T` through the clone alone. If [`Self::get_mut`], [`Self::insert`], a command or another loop over `T`
    /// reaches it meanwhile, the clone is dropped and the step [fails](Self::fail). A load or a restore ends the loop.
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
    pub fn for_each<T: Component>(&mut self, visit: impl FnMut(&mut T, ObjectId, &mut Self)) {
        for_each(self, Visits::Active, visit);
    }

    /// [`Self::for_each`] for a loop that the rules run in every step, at less cost. It visits a
    /// [far](crate::Activity::Far) object only in that object's turn, with the time and the events since its last.
    /// Anywhere but in the rules, as in a timer or an object's update, it is the same as `for_each`.
    pub fn for_each_due<T: Component>(&mut self, visit: impl FnMut(&mut T, ObjectId, &mut Self)) {
        for_each(self, Visits::Due, visit);
    }
}
