//! The pass that borrows components in place, while the rest of the game stands still to be read.

mod borrows;
mod changes;
mod object_mut;

use std::any::type_name;
use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub use borrows::Query;
use changes::DeferredChanges;
pub use object_mut::ObjectMut;
use smallvec::SmallVec;

use crate::api::GameManager;
use crate::base::error::Error;

/// The objects that a thread takes at a time.
const RUN_LEN: usize = 1024;

/// Buffers that are kept from one query to the next.
#[derive(Default)]
pub(crate) struct QueryScratch {
    slots: Vec<u32>,
    swap_lists: Vec<Vec<[usize; 2]>>,
    /// One for each run of objects.
    changes: Vec<DeferredChanges>,
}

pub(crate) fn query<Q: Query>(
    game: &mut GameManager,
    visit: impl FnMut(Q::Item<'_>, &mut ObjectMut<'_>, &GameManager),
) {
    with_borrowed::<Q>(game, usize::MAX, |run, slots, changes, game| {
        visit_run::<Q>(run, slots, &mut changes[0], game, visit);
    });
}

pub(crate) fn par_query<Q: Query>(
    game: &mut GameManager,
    visit: impl Fn(Q::Item<'_>, &mut ObjectMut<'_>, &GameManager) + Sync,
) {
    with_borrowed::<Q>(game, RUN_LEN, |rest, slots, changes, game| {
        let runs = QueryRuns::<Q> { rest, slots }.zip(changes);
        game.host.pool.for_each(runs, |((run, slots), changes)| {
            visit_run::<Q>(run, slots, changes, game, &visit);
        });
    });
}

#[inline]
fn visit_run<'a, Q: Query>(
    run: Q::Run<'a>,
    slots: &'a [u32],
    changes: &mut DeferredChanges,
    game: &GameManager,
    mut visit: impl FnMut(Q::Item<'_>, &mut ObjectMut<'_>, &GameManager),
) {
    for (item, &slot) in Q::items(run, slots).zip(slots) {
        let mut object = ObjectMut::new(game, slot, changes);
        visit(item, &mut object, game);
        object.finish();
    }
}

/// Gives `pass` the values and the slots of the objects to visit, and a list of changes for each `run_len` of them. Afterwards
/// it makes those changes.
fn with_borrowed<Q: Query>(
    game: &mut GameManager,
    run_len: usize,
    pass: impl for<'a> FnOnce(Q::Run<'a>, &'a [u32], &mut [DeferredChanges], &'a GameManager),
) {
    if is_ambiguous::<Q>() {
        return game.fail(Error::Invalid(format!(
            "the query `{}` names a type that it changes twice",
            type_name::<Q>()
        )));
    }
    Q::sort(game);
    let mut joined = take(&mut game.scratch.query.slots);
    joined.clear();
    if Q::IS_JOIN {
        joined.extend(Q::candidates(game));
        Q::retain(game, &mut joined);
    }
    let chosen = Q::IS_JOIN.then_some(&joined[..]);
    let run_count = chosen.unwrap_or(Q::candidates(game)).len().div_ceil(run_len);
    if run_count == 0 {
        return game.scratch.query.slots = joined;
    }
    let mut changes = take(&mut game.scratch.query.changes);
    changes.resize_with(changes.len().max(run_count), DeferredChanges::default);

    let mut lent = Q::lend(game, chosen);
    game.sim.scene.world.visits.begin_query::<Q>();
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let slots = chosen.unwrap_or(Q::candidates(game));
        pass(Q::run(&mut lent, game), slots, &mut changes[..run_count], game);
    }));
    let misread = game.sim.scene.world.visits.end_query();
    Q::give_back(game, lent);
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
    game.scratch.query.slots = joined;

    if let Some(component) = misread {
        game.fail(Error::Invalid(format!(
            "a `{component}` was read through the game while a query was changing all of them. Ask `has` for whether an \
             object has one, keep what others read in a component of its own, or use for_each"
        )));
    }
    DeferredChanges::apply(&mut changes[..run_count], game);
    game.scratch.query.changes = changes;
}

fn is_ambiguous<Q: Query>() -> bool {
    let (mut seen, mut is_ambiguous) = (SmallVec::<[_; 8]>::new(), false);
    Q::for_each_type(&mut |own, changes| {
        is_ambiguous |=
            seen.iter().any(|&(other, other_changes)| other == own && (changes || other_changes));
        seen.push((own, changes));
    });
    is_ambiguous
}

/// The visited objects, [`RUN_LEN`] at a time.
struct QueryRuns<'a, Q: Query> {
    rest: Q::Run<'a>,
    slots: &'a [u32],
}

impl<'a, Q: Query> Iterator for QueryRuns<'a, Q> {
    type Item = (Q::Run<'a>, &'a [u32]);

    fn next(&mut self) -> Option<Self::Item> {
        let slots = self.slots.split_off(..self.slots.len().clamp(1, RUN_LEN))?;
        let rest = Q::split_off(&mut self.rest, slots.len());
        Some((std::mem::replace(&mut self.rest, rest), slots))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.slots.chunks(RUN_LEN).size_hint()
    }
}

impl<Q: Query> DoubleEndedIterator for QueryRuns<'_, Q> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let start = self.slots.len().checked_sub(1)? / RUN_LEN * RUN_LEN;
        Some((Q::split_off(&mut self.rest, start), self.slots.split_off(start..)?))
    }
}

impl<Q: Query> ExactSizeIterator for QueryRuns<'_, Q> {}
