//! Code that belongs to an object, and the list that runs it.

use std::any::{Any, TypeId};

use super::update_list::{UpdateEntry, UpdateList};
use crate::api::GameManager;
use crate::base::cloning::{AnyClone, clone_in_place};
use crate::base::error::Result;
use crate::base::hash::StableHasher;
use crate::base::type_info::TypeInfo;
use crate::world::{HashKey, ObjectId, World};

/// Code that runs for one object in every step. It must also be `Clone`.
///
/// Behaviours run in the order in which their objects were made. One added by a behaviour first
/// runs in the next step. While one runs it is out of storage, so it is `self` and
/// [`GameManager::behaviour`] does not find it. It may do anything to the game, its own object's
/// destruction included.
///
/// Each method has a `try_` form. Implement that in its place to return an error, which becomes the step's.
pub trait Behaviour: Any + AnyClone + Send + Sync {
    /// Runs once, just before the first [`Self::update`].
    fn start(&mut self, _me: ObjectId, _game: &mut GameManager) {}

    /// Runs in every step, after [`Game::update`](super::Game::update).
    fn update(&mut self, _me: ObjectId, _game: &mut GameManager) {}

    /// Runs in every step, after physics: the place for a camera that follows.
    fn late_update(&mut self, _me: ObjectId, _game: &mut GameManager) {}

    /// [`Self::start`], for code that can fail.
    ///
    /// # Errors
    ///
    /// The step returns the first, once it has ended.
    fn try_start(&mut self, me: ObjectId, game: &mut GameManager) -> Result {
        self.start(me, game);
        Ok(())
    }

    /// [`Self::update`], for code that can fail.
    ///
    /// # Errors
    ///
    /// The step returns the first, once it has ended.
    fn try_update(&mut self, me: ObjectId, game: &mut GameManager) -> Result {
        self.update(me, game);
        Ok(())
    }

    /// [`Self::late_update`], for code that can fail.
    ///
    /// # Errors
    ///
    /// The step returns the first, once it has ended.
    fn try_late_update(&mut self, me: ObjectId, game: &mut GameManager) -> Result {
        self.late_update(me, game);
        Ok(())
    }

    #[doc(hidden)]
    fn __type_name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

dyn_clone::clone_trait_object!(Behaviour);

pub(crate) fn type_of_behaviour(behaviour: &dyn Behaviour) -> TypeInfo {
    TypeInfo { id: (behaviour as &dyn Any).type_id(), name: behaviour.__type_name() }
}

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

    /// Those of living objects, each with its owner and whether it has started, in the order in which they run.
    pub(crate) fn all(
        &self,
        world: &World,
    ) -> impl Iterator<Item = (ObjectId, &dyn Behaviour, bool)> {
        let alive =
            self.list.all().into_iter().filter(|entry| world.slot_of(entry.owner).is_some());
        alive.filter_map(|entry| Some((entry.owner, entry.value.as_deref()?, entry.flag)))
    }

    /// The sum of the fingerprints of those of one type.
    pub(crate) fn sum_of_type(
        &self,
        world: &World,
        of: TypeId,
        write: impl Fn(&dyn Any, &mut StableHasher),
    ) -> u64 {
        self.list.sum(world, HashKey::Behaviour(of), |entry| {
            let behaviour = entry.value.as_deref()? as &dyn Any;
            (behaviour.type_id() == of).then(|| {
                StableHasher::hash_of(|hasher| {
                    hasher.write_u64(entry.owner.serial());
                    write(behaviour, hasher);
                })
            })
        })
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
                behaviour.try_start(me, game)?;
            }
            if started || game.is_enabled(me) { behaviour.try_update(me, game) } else { Ok(()) }
        });
    }

    pub(crate) fn late_update(game: &mut GameManager) {
        puffin::profile_scope!("late update");
        Self::run(game, false, |behaviour, me, _, game| behaviour.try_late_update(me, game));
    }

    /// Calls the behaviours of each object whose turn it is: only those that have started, unless `starting`.
    fn run(
        game: &mut GameManager,
        starting: bool,
        call: impl Fn(&mut dyn Behaviour, ObjectId, bool, &mut GameManager) -> Result,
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
                let result = call(behaviour.as_mut(), owner, started, game);
                game.report(result);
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
