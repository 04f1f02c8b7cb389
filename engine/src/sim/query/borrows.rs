//! What a query can borrow: a component, a component to change, or a tuple of those.

use std::any::TypeId;

use crate::api::GameManager;
use crate::base::collections::{LentValues, SparseSet};
use crate::world::{Component, ObjectId};

/// The components that [`GameManager::query`] borrows: `&T`, `&mut T`, or a tuple of two to six of those.
pub trait Query: QueryAccess {}

impl<Q: QueryAccess> Query for Q {}

/// The workings of a [`Query`]. No game can name it, and so none can implement that.
pub trait QueryAccess {
    /// What a visit is given.
    type Item<'a>;
    /// What has been taken out of the world.
    type Lent;
    /// The values of a run of the visited objects.
    type Run<'a>: Send;

    /// Whether it is a tuple, and so may visit only some of the objects that have any one of its types.
    const IS_JOIN: bool = false;

    /// Visits each of its types, with whether it is borrowed to be changed.
    fn for_each_type(visit: &mut impl FnMut(TypeId, bool));
    /// Puts the values in the order that is quickest to read.
    fn sort(game: &mut GameManager);
    /// The slots of the active objects that have its rarest type.
    fn candidates(game: &GameManager) -> &[u32];
    /// Keeps those of `slots` that have all of its types.
    fn retain(game: &GameManager, slots: &mut Vec<u32>);
    /// Each of its types must have a column. Without `slots`, all the candidates are visited.
    fn lend(game: &mut GameManager, slots: Option<&[u32]>) -> Self::Lent;
    /// Undoes [`Self::lend`].
    fn give_back(game: &mut GameManager, lent: Self::Lent);
    /// The run of all the visited objects.
    fn run<'a>(lent: &'a mut Self::Lent, game: &'a GameManager) -> Self::Run<'a>;
    /// Takes the values from `at` on out of a run.
    fn split_off<'a>(run: &mut Self::Run<'a>, at: usize) -> Self::Run<'a>;
    /// `slots` are those of the run.
    fn items<'a>(run: Self::Run<'a>, slots: &'a [u32]) -> impl Iterator<Item = Self::Item<'a>>;
}

/// The values of one type, while a query changes them.
#[expect(missing_debug_implementations, reason = "no game can name it")]
pub struct LentColumn<T>(LentValues<T>);

/// The values of one type, for a query that only reads them.
#[expect(missing_debug_implementations, reason = "no game can name it")]
pub struct ReadColumn<'a, T>(&'a SparseSet<T>);

const HAS_COLUMN: &str = "a query that visits any object has a column of each type";

fn column<T: Component>(game: &GameManager) -> Option<&SparseSet<T>> {
    game.sim.scene.world.components.column()
}

impl<T: Component> QueryAccess for &T {
    type Item<'a> = &'a T;
    type Lent = ();
    type Run<'a> = ReadColumn<'a, T>;

    fn for_each_type(visit: &mut impl FnMut(TypeId, bool)) {
        visit(TypeId::of::<T>(), false);
    }

    fn sort(game: &mut GameManager) {
        game.sim.scene.world.sort_components::<T>();
    }

    fn candidates(game: &GameManager) -> &[u32] {
        column::<T>(game).map_or(&[], SparseSet::active_slots)
    }

    fn retain(game: &GameManager, slots: &mut Vec<u32>) {
        let column = column::<T>(game);
        slots.retain(|&slot| column.is_some_and(|column| column.contains(slot)));
    }

    fn lend(_: &mut GameManager, _: Option<&[u32]>) {}

    fn give_back(_: &mut GameManager, (): ()) {}

    fn run<'a>((): &'a mut (), game: &'a GameManager) -> Self::Run<'a> {
        ReadColumn(column(game).expect(HAS_COLUMN))
    }

    fn split_off<'a>(run: &mut Self::Run<'a>, _: usize) -> Self::Run<'a> {
        ReadColumn(run.0)
    }

    #[inline]
    fn items<'a>(run: Self::Run<'a>, slots: &'a [u32]) -> impl Iterator<Item = Self::Item<'a>> {
        slots.iter().map(move |&slot| &run.0[slot])
    }
}

impl<T: Component> QueryAccess for &mut T {
    type Item<'a> = &'a mut T;
    type Lent = LentColumn<T>;
    type Run<'a> = &'a mut [T];

    fn for_each_type(visit: &mut impl FnMut(TypeId, bool)) {
        visit(TypeId::of::<T>(), true);
    }

    fn sort(game: &mut GameManager) {
        <&T>::sort(game);
    }

    fn candidates(game: &GameManager) -> &[u32] {
        <&T>::candidates(game)
    }

    fn retain(game: &GameManager, slots: &mut Vec<u32>) {
        <&T>::retain(game, slots);
    }

    fn lend(game: &mut GameManager, slots: Option<&[u32]>) -> Self::Lent {
        let is_lent = |id: ObjectId| slots.is_none_or(|slots| slots.contains(&id.slot()));
        game.sim.scene.world.visits.note_loan::<T>(is_lent);
        let swaps = game.scratch.query.swap_lists.pop().unwrap_or_default();
        let column = game.sim.scene.world.components.column_mut().expect(HAS_COLUMN);
        LentColumn(column.lend(slots, swaps))
    }

    fn give_back(game: &mut GameManager, lent: Self::Lent) {
        let column = game.sim.scene.world.components.column_mut().expect(HAS_COLUMN);
        game.scratch.query.swap_lists.push(column.give_back(lent.0));
    }

    fn run<'a>(lent: &'a mut Self::Lent, _: &'a GameManager) -> Self::Run<'a> {
        lent.0.as_mut_slice()
    }

    fn split_off<'a>(run: &mut Self::Run<'a>, at: usize) -> Self::Run<'a> {
        run.split_off_mut(at..).unwrap_or_default()
    }

    #[inline]
    fn items<'a>(run: Self::Run<'a>, _: &'a [u32]) -> impl Iterator<Item = Self::Item<'a>> {
        run.iter_mut()
    }
}

macro_rules! tuple_query {
    ($($part:ident $index:tt),+) => {
        impl<$($part: QueryAccess),+> QueryAccess for ($($part,)+) {
            type Item<'a> = ($($part::Item<'a>,)+);
            type Lent = ($($part::Lent,)+);
            type Run<'a> = ($($part::Run<'a>,)+);

            const IS_JOIN: bool = true;

            fn for_each_type(visit: &mut impl FnMut(TypeId, bool)) {
                $($part::for_each_type(visit);)+
            }

            fn sort(game: &mut GameManager) {
                $($part::sort(game);)+
            }

            fn candidates(game: &GameManager) -> &[u32] {
                let all = [$($part::candidates(game)),+];
                all.into_iter().min_by_key(|slots| slots.len()).unwrap_or_default()
            }

            fn retain(game: &GameManager, slots: &mut Vec<u32>) {
                $($part::retain(game, slots);)+
            }

            fn lend(game: &mut GameManager, slots: Option<&[u32]>) -> Self::Lent {
                ($($part::lend(game, slots),)+)
            }

            fn give_back(game: &mut GameManager, lent: Self::Lent) {
                $($part::give_back(game, lent.$index);)+
            }

            fn run<'a>(lent: &'a mut Self::Lent, game: &'a GameManager) -> Self::Run<'a> {
                ($($part::run(&mut lent.$index, game),)+)
            }

            fn split_off<'a>(run: &mut Self::Run<'a>, at: usize) -> Self::Run<'a> {
                ($($part::split_off(&mut run.$index, at),)+)
            }

            #[inline]
            fn items<'a>(run: Self::Run<'a>, slots: &'a [u32]) -> impl Iterator<Item = Self::Item<'a>> {
                let mut items = ($($part::items(run.$index, slots),)+);
                std::iter::from_fn(move || Some(($(items.$index.next()?,)+)))
            }
        }
    };
}

tuple_query!(A 0, B 1);
tuple_query!(A 0, B 1, C 2);
tuple_query!(A 0, B 1, C 2, D 3);
tuple_query!(A 0, B 1, C 2, D 3, E 4);
tuple_query!(A 0, B 1, C 2, D 3, E 4, F 5);
