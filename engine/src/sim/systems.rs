//! Parts of a step that a scene has only once it uses them.

use crate::api::GameManager;
use crate::world::{Component, Components};

/// The order in which they run, after the tweens and before the behaviours.
#[derive(Clone, Copy)]
pub(crate) enum Rank {
    Streams,
    Spawners,
    Senses,
    Searches,
    Paths,
    Trees,
}

const RANKS: usize = Rank::Trees as usize + 1;

pub(crate) trait System: Component + Default {
    const RANK: Rank;

    fn run(game: &mut GameManager);

    /// Drops what it knows of objects, since a saved world has taken their place.
    fn forget(&mut self);
}

#[derive(Clone, Copy)]
struct Hooks {
    run: fn(&mut GameManager),
    forget: fn(&mut GameManager),
}

#[derive(Clone, Default)]
pub(crate) struct Systems {
    states: Components,
    hooks: [Option<Hooks>; RANKS],
}

impl GameManager {
    pub(crate) fn system<S: System>(&self) -> Option<&S> {
        self.scene.systems.states.get(0)
    }

    /// The first call adds it to the scene.
    pub(crate) fn system_mut<S: System>(&mut self) -> &mut S {
        let Systems { states, hooks } = &mut self.scene.systems;
        if hooks[S::RANK as usize].is_none() {
            hooks[S::RANK as usize] =
                Some(Hooks { run: S::run, forget: |game| game.system_mut::<S>().forget() });
            states.insert(0, S::default());
        }
        states.get_mut(0).expect("each rank has one system")
    }

    pub(crate) fn run_systems(&mut self) {
        (0..RANKS).for_each(|rank| {
            self.scene.systems.hooks[rank].into_iter().for_each(|hooks| (hooks.run)(self))
        });
    }

    pub(crate) fn reset_systems(&mut self) {
        self.scene.systems.hooks.into_iter().flatten().for_each(|hooks| (hooks.forget)(self));
    }
}
