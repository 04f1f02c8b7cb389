//! Code that belongs to an object, and the list that runs it.

use std::any::Any;

use dyn_clone::DynClone;

use super::GameManager;
use crate::world::ObjectId;

/// Code that runs for one object in every step. It must also be `Clone`.
///
/// Behaviours run in the order in which their objects were made. One added by a behaviour first
/// runs in the next step. While one runs it is out of storage, so it is `self` and
/// [`GameManager::behaviour`] does not find it. It may do anything to the game, its own object's
/// destruction included.
pub trait Behaviour: Any + DynClone + Send + Sync {
    /// Runs once, just before the first [`Self::update`].
    fn start(&mut self, _me: ObjectId, _game: &mut GameManager) {}

    /// Runs in every step, after [`Game::update`](super::Game::update).
    fn update(&mut self, me: ObjectId, game: &mut GameManager);

    /// Runs in every step, after physics: the place for a camera that follows.
    fn late_update(&mut self, _me: ObjectId, _game: &mut GameManager) {}
}

dyn_clone::clone_trait_object!(Behaviour);

#[derive(Clone)]
struct Entry {
    owner: ObjectId,
    /// `None` while it runs.
    behaviour: Option<Box<dyn Behaviour>>,
    started: bool,
}

#[derive(Clone, Default)]
pub(super) struct Behaviours {
    /// Sorted by owner. Only the start of an update pass changes its length.
    running: Vec<Entry>,
    /// Those added since, also sorted by owner.
    added: Vec<Entry>,
}

impl Behaviours {
    pub(super) fn add(&mut self, owner: ObjectId, behaviour: Box<dyn Behaviour>) {
        self.put(owner, behaviour, false);
    }

    pub(super) fn put(&mut self, owner: ObjectId, behaviour: Box<dyn Behaviour>, started: bool) {
        let place = self.added.partition_point(|entry| entry.owner <= owner);
        self.added.insert(place, Entry { owner, behaviour: Some(behaviour), started });
    }

    /// Each with its owner and whether it has started, in the order in which they will run. One that is running is `None`.
    pub(super) fn all(&self) -> impl Iterator<Item = (ObjectId, Option<&dyn Behaviour>, bool)> {
        let mut all: Vec<_> = self.running.iter().chain(&self.added).collect();
        all.sort_by_key(|entry| entry.owner);
        all.into_iter().map(|entry| (entry.owner, entry.behaviour.as_deref(), entry.started))
    }

    pub(super) fn get<B: Behaviour>(&self, owner: ObjectId) -> Option<&B> {
        let entries =
            [&self.running, &self.added].into_iter().flat_map(|list| &list[span(list, owner)]);
        entries
            .filter_map(|entry| entry.behaviour.as_deref())
            .find_map(|found| (found as &dyn Any).downcast_ref())
    }

    pub(super) fn get_mut<B: Behaviour>(&mut self, owner: ObjectId) -> Option<&mut B> {
        let entries = [&mut self.running, &mut self.added].into_iter().flat_map(|list| {
            let span = span(list, owner);
            &mut list[span]
        });
        entries
            .filter_map(|entry| entry.behaviour.as_deref_mut())
            .find_map(|found| (found as &mut dyn Any).downcast_mut())
    }

    pub(super) fn update(game: &mut GameManager) {
        puffin::profile_scope!("behaviours");
        let Self { running, added } = &mut game.behaviours;
        let in_order = running.last().zip(added.first()).is_none_or(|(a, b)| a.owner <= b.owner);
        running.append(added);
        running.retain(|entry| game.world.slot_of(entry.owner).is_some());
        if !in_order {
            running.sort_by_key(|entry| entry.owner);
        }
        Self::run(game, true, |behaviour, me, started, game| {
            if !started {
                behaviour.start(me, game);
            }
            if started || game.is_enabled(me) {
                behaviour.update(me, game);
            }
        });
    }

    pub(super) fn late_update(game: &mut GameManager) {
        puffin::profile_scope!("late update");
        Self::run(game, false, |behaviour, me, _, game| behaviour.late_update(me, game));
    }

    /// Calls each enabled object's behaviours: only those that have started, unless `starting`.
    fn run(
        game: &mut GameManager,
        starting: bool,
        call: impl Fn(&mut dyn Behaviour, ObjectId, bool, &mut GameManager),
    ) {
        for index in 0..game.behaviours.running.len() {
            let Some(entry) = game.behaviours.running.get_mut(index) else { return };
            let owner = entry.owner;
            let Some(mut behaviour) = entry
                .behaviour
                .take_if(|_| (starting || entry.started) && game.world.is_enabled(owner))
            else {
                continue;
            };
            let started = std::mem::replace(&mut entry.started, true);
            call(behaviour.as_mut(), owner, started, game);
            if let Some(entry) =
                game.behaviours.running.get_mut(index).filter(|entry| entry.owner == owner)
            {
                entry.behaviour = Some(behaviour);
            }
        }
    }
}

/// The entries of one owner in a sorted list.
fn span(list: &[Entry], owner: ObjectId) -> std::ops::Range<usize> {
    list.partition_point(|entry| entry.owner < owner)
        ..list.partition_point(|entry| entry.owner <= owner)
}
