//! The game manager's parts, and one step of them.

use super::Settings;
use super::behaviour::Behaviours;
use crate::assets::{AssetSource, Textures};
use crate::error::Result;
use crate::input::Input;
use crate::math::{Rng, StableHasher};
use crate::physics::PhysicsManager;
use crate::prepare::Culling;
use crate::world::{Components, World};

/// A game's own rules. Any `FnMut(&mut GameManager) -> Result` is one.
pub trait Game {
    /// Runs once in every step, before the behaviours.
    ///
    /// # Errors
    ///
    /// An error ends the step there, and `App::run` returns it.
    fn update(&mut self, game: &mut GameManager) -> Result;
}

impl<F: FnMut(&mut GameManager) -> Result> Game for F {
    fn update(&mut self, game: &mut GameManager) -> Result {
        self(game)
    }
}

/// Owns a game's objects, state and assets, and the one quadtree over its world.
///
/// Every change takes effect at once, and every query sees it. Given the id of a destroyed object,
/// a read gives `None` and a write does nothing. A number that is not finite, or is beyond ±1e12,
/// is refused with one logged warning that names the object.
///
/// Ids and textures mean nothing to another manager. To start over, call [`Self::clear`].
pub struct GameManager {
    pub(crate) world: World,
    pub(crate) textures: Textures,
    pub(crate) physics: PhysicsManager,
    pub(super) source: AssetSource,
    pub(super) behaviours: Behaviours,
    /// Game state: the components of one imaginary object.
    pub(super) state: Components,
    settings: Settings,
    input: Input,
    rng: Rng,
    steps: u64,
    quitting: bool,
}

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
            world: World::default(),
            textures: Textures::new(),
            physics: PhysicsManager::new(),
            source: AssetSource::default(),
            behaviours: Behaviours::default(),
            state: Components::default(),
            settings: Settings::default(),
            input: Input::default(),
            rng: Rng::new(seed),
            steps: 0,
            quitting: false,
        }
    }

    /// Runs one step with no [`Game`] and no new input.
    pub fn step(&mut self) {
        self.input.next_step();
        self.begin_step();
        self.finish_step();
    }

    /// Runs the step that `App` runs: input, [`Game::update`], behaviours, physics, then late updates.
    ///
    /// # Errors
    ///
    /// Whatever [`Game::update`] returns.
    pub fn step_with(&mut self, game: &mut (impl Game + ?Sized), input: &Input) -> Result {
        puffin::profile_scope!("step");
        self.input.clone_from(input);
        self.begin_step();
        {
            puffin::profile_scope!("update");
            game.update(self)?;
        }
        self.finish_step();
        Ok(())
    }

    fn begin_step(&mut self) {
        self.steps += 1;
        self.world.begin_step();
    }

    fn finish_step(&mut self) {
        Behaviours::update(self);
        let dt = self.dt();
        self.physics.step(&mut self.world, self.settings.broadphase, dt);
        self.physics.mark_contacts(&mut self.world, self.settings.show_colliders);
        Behaviours::late_update(self);
        self.world.index.flush();
    }

    /// The seconds that one step stands for.
    #[inline]
    pub fn dt(&self) -> f32 {
        1.0 / Self::STEPS_PER_SECOND as f32
    }

    /// How many steps have begun, the present one included.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The game's time in seconds, at the end of the present step.
    pub fn time(&self) -> f32 {
        (self.steps as f64 / f64::from(Self::STEPS_PER_SECOND)) as f32
    }

    /// The present step's input.
    #[inline]
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The game's seeded random numbers.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// Asks `App` to stop after this step.
    pub fn quit(&mut self) {
        self.quitting = true;
    }

    /// Whether [`Self::quit`] has been called.
    pub fn is_quitting(&self) -> bool {
        self.quitting
    }

    /// The modes and debug views in force.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes modes and debug views. A change to or from [`Culling::Quadtree`] rebuilds the index.
    pub fn edit_settings(&mut self, edit: impl FnOnce(&mut Settings)) {
        edit(&mut self.settings);
        self.world.keep_sprites_in_tree(self.settings.culling == Culling::Quadtree);
    }

    /// A fingerprint of what the engine simulates: which objects exist, their poses and velocities, and
    /// the [`Rng`]. Scenery is left out. Two runs that went the same way have the same one, on any platform.
    ///
    /// # Performance
    ///
    /// It reads every object.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StableHasher::default();
        self.world.hash_into(&mut hasher);
        self.physics.hash_into(&self.world, &mut hasher);
        hasher.word(self.rng.state);
        hasher.finish()
    }

    /// Lets set-up code see the screen's size before the first step brings its input.
    pub(crate) fn preset_input(&mut self, input: &Input) {
        self.input.clone_from(input);
    }
}

impl Default for GameManager {
    fn default() -> Self {
        Self::new()
    }
}
