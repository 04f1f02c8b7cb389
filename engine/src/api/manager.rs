//! The game manager: its four parts, and stepping it.

use crate::assets::server::Assets;
use crate::base::error::Result;
use crate::base::macros::opaque_debug;
use crate::base::math::Rng;
use crate::host::Host;
use crate::input::Input;
use crate::persist::step_with_replay;
use crate::sim::{Game, Scratch, Simulation, step, step_without_rules};

/// Owns a game's objects, state and assets, and the one quadtree over its world.
///
/// Every change takes effect at once, and every query sees it. Given the id of a destroyed object,
/// a read gives `None` and a write does nothing. A number that is not finite, or is beyond ±1e12,
/// is refused with one logged warning that names the object.
///
/// Ids and textures mean nothing to another manager. To start over, call [`Self::destroy_all`].
pub struct GameManager {
    pub(crate) sim: Simulation,
    pub(crate) assets: Assets,
    pub(crate) host: Host,
    pub(crate) scratch: Scratch,
}

opaque_debug!(GameManager);

/// Stepping.
impl GameManager {
    /// Steps in a second of the game's time.
    pub const STEPS_PER_SECOND: u32 = 60;

    /// An empty game with the seed 1.
    pub fn new() -> Self {
        Self::with_seed(1)
    }

    /// An empty game whose [`rng`](Self::rng) starts from `seed`.
    pub fn with_seed(seed: u64) -> Self {
        Self {
            sim: Simulation::new(seed),
            assets: Assets::new(),
            host: Host::default(),
            scratch: Scratch::default(),
        }
    }

    /// Runs one step with no new input and no [`Game`], a scene's included. Scenes do not change, and no replay
    /// hears of it.
    pub fn step(&mut self) {
        step_without_rules(self);
    }

    /// Runs the step that `App` runs: changes of scene, input, events and activity, [`Game::update`], timers,
    /// tweens, streams, spawners, agents, behaviours, physics, late updates, cameras, submitted commands, then sound. `game` is the rules
    /// of the first scene.
    ///
    /// # Errors
    ///
    /// Whatever [`Game::update`] or a new scene's set-up returns, or what is wrong with a recording or a replay.
    pub fn step_with(&mut self, game: &mut (impl Game + ?Sized), input: &Input) -> Result {
        puffin::profile_scope!("step");
        self.sim.set_input(input);
        step_with_replay(self, |manager| step(manager, game))
    }

    /// How many steps have begun, the present one included.
    pub fn steps(&self) -> u64 {
        self.sim.steps
    }

    /// The present step's input.
    #[inline]
    pub fn input(&self) -> &Input {
        &self.sim.input
    }

    /// The game's seeded random numbers.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.sim.rng
    }

    /// Asks `App` to stop after this step.
    pub fn quit(&mut self) {
        self.host.quitting = true;
    }

    /// Whether [`Self::quit`] has been called.
    pub fn is_quitting(&self) -> bool {
        self.host.quitting
    }
}

impl Default for GameManager {
    fn default() -> Self {
        Self::new()
    }
}
