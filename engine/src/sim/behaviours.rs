//! Code that belongs to an object, and the list that runs it.

use std::any::Any;

use super::update_list::{UpdateEntry, UpdateList};
use crate::api::GameManager;
use crate::base::cloning::{AnyClone, clone_in_place};
use crate::world::{ObjectId, World};

/// Code that runs for one object in every step. It must also be `Clone`.
///
/// Behaviours run in the order in which their objects were made. One added by a behaviour first
/// runs in the next step. While one runs it is out of storage, so it is `self` and
/// [`GameManager::behaviour`] does not find it. It may do anything to the game, its own object's
/// destruction included.
pub trait Behaviour: Any + AnyClone + Send + Sync {
    /// Runs once, just before the first [`Self::update`].
    fn start(&mut self, _me: ObjectId, _game: &mut GameManager) {}

    /// Runs in every step, after [`Game::update`](super::Game::update).
    fn update(&mut self, me: ObjectId, game: &mut GameManager);

    /// Runs in every step, after physics: the place for a camera that follows.
    fn late_update(&mut self, _me: ObjectId, _game: &mut GameManager) {}
}

dyn_clone::clone_trait_object!(Behaviour);

/// An entry's flag says whether it has started.
#[derive(Default)]
pub(crate) struct Behaviours {
    list: UpdateList<Box<dyn Behaviour>>,
    added: u64,
}

clone_in_place!(Behaviours { list, added });

impl Behaviours {
    pub(crate) fn add(
        &mut self,
        owner: ObjectId,
        behaviour: Box<dyn Behaviour>,
        started: bool,
        world: &World,
    ) {
        self.added += 1;
        self.list.add(
            UpdateEntry { owner, serial: self.added, value: Some(behaviour), flag: started },
            world,
        );
    }

    /// Each with its owner and whether it has started, in the order in which they run. One that is running is `None`.
    pub(crate) fn all(&self) -> impl Iterator<Item = (ObjectId, Option<&dyn Behaviour>, bool)> {
        self.list.all().into_iter().map(|entry| (entry.owner, entry.value.as_deref(), entry.flag))
    }

    pub(crate) fn get<B: Behaviour>(&self, owner: ObjectId) -> Option<&B> {
        self.list
            .of_owner(owner)
            .find_map(|entry| (entry.value.as_deref()? as &dyn Any).downcast_ref())
    }

    pub(crate) fn get_mut<B: Behaviour>(&mut self, owner: ObjectId) -> Option<&mut B> {
        self.list
            .of_owner_mut(owner)
            .find_map(|entry| (entry.value.as_deref_mut()? as &mut dyn Any).downcast_mut())
    }

    pub(crate) fn update(game: &mut GameManager) {
        puffin::profile_scope!("behaviours");
        game.sim.scene.behaviours.list.refresh(&game.sim.scene.world, |_| true);
        Self::run(game, true, |behaviour, me, started, game| {
            if !started {
                behaviour.start(me, game);
            }
            if started || game.is_enabled(me) {
                behaviour.update(me, game);
            }
        });
    }

    pub(crate) fn late_update(game: &mut GameManager) {
        puffin::profile_scope!("late update");
        Self::run(game, false, |behaviour, me, _, game| behaviour.late_update(me, game));
    }

    /// Calls the behaviours of each object whose turn it is: only those that have started, unless `starting`.
    fn run(
        game: &mut GameManager,
        starting: bool,
        call: impl Fn(&mut dyn Behaviour, ObjectId, bool, &mut GameManager),
    ) {
        for index in 0..game.sim.scene.behaviours.list.running.len() {
            let Some(&UpdateEntry { owner, flag: started, .. }) =
                game.sim.scene.behaviours.list.running.get(index)
            else {
                return;
            };
            game.with_turn(owner, |game| {
                let entry = &mut game.sim.scene.behaviours.list.running[index];
                let Some(mut behaviour) = entry.value.take_if(|_| starting || started) else {
                    return;
                };
                entry.flag = true;
                call(behaviour.as_mut(), owner, started, game);
                if let Some(entry) = game
                    .sim
                    .scene
                    .behaviours
                    .list
                    .running
                    .get_mut(index)
                    .filter(|entry| entry.owner == owner)
                {
                    entry.value = Some(behaviour);
                }
            });
        }
    }
}
