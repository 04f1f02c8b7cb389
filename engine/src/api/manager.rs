//! The game manager's parts, and one step of them.

use crate::assets::server::AssetServer;
#[cfg(feature = "watch")]
use crate::assets::server::FileWatcher;
use crate::assets::{Sound, Sounds, Textures};
use crate::audio::{MixerState, Voice, Voices};
use crate::base::error::Result;
use crate::base::hash::StableHasher;
use crate::base::macros::opaque_debug;
use crate::base::math::Rng;
use crate::host::tweaks::Tweaks;
use crate::host::{Display, Settings};
use crate::input::Input;
use crate::persist::SaveFormat;
use crate::persist::replay::ReplayState;
use crate::physics::PhysicsManager;
use crate::platform::SaveStore;
use crate::render::{Culling, RenderAssets};
use crate::sim::Game;
use crate::sim::behaviours::Behaviours;
use crate::sim::commands::Backlog;
use crate::sim::scene_stack::{Scene, Stack};
use crate::sim::timers::Timers;
use crate::sim::tweens::Tweens;
use crate::ui::Skin;
use crate::world::{Components, ObjectId, World};

/// Owns a game's objects, state and assets, and the one quadtree over its world.
///
/// Every change takes effect at once, and every query sees it. Given the id of a destroyed object,
/// a read gives `None` and a write does nothing. A number that is not finite, or is beyond ±1e12,
/// is refused with one logged warning that names the object.
///
/// Ids and textures mean nothing to another manager. To start over, call [`Self::destroy_all`].
pub struct GameManager {
    // What belongs to the scene on top.
    pub(crate) world: World,
    pub(crate) physics: PhysicsManager,
    pub(crate) behaviours: Behaviours,
    pub(crate) scene: Scene,
    // What all scenes share.
    pub(crate) stack: Stack,
    pub(crate) library: AssetServer,
    #[cfg(feature = "watch")]
    pub(crate) watcher: Option<FileWatcher>,
    pub(crate) art: RenderAssets,
    pub(crate) sounds: Sounds,
    /// The voices that have no place.
    pub(crate) voices: Voices,
    /// What `play_music` last started.
    pub(crate) music: Option<(Sound, Voice)>,
    pub(crate) desk: MixerState,
    pub(crate) display: Display,
    pub(crate) skin: Skin,
    pub(crate) tweaks: Tweaks,
    /// Game state: the components of one imaginary object.
    pub(crate) state: Components,
    pub(crate) backlog: Backlog,
    pub(crate) shelf: SaveStore,
    pub(crate) save_format: SaveFormat,
    pub(crate) deck: ReplayState,
    /// For `for_each`, which may run within itself.
    pub(crate) spare_lists: Vec<Vec<ObjectId>>,
    pub(crate) input: Input,
    settings: Settings,
    pub(crate) rng: Rng,
    pub(crate) steps: u64,
    pub(crate) handles: u64,
    /// Whether the part of a step that a pause stops is running.
    pub(crate) simulating: bool,
    quitting: bool,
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
            world: World::default(),
            art: RenderAssets::new(Textures::new()),
            scene: Scene::default(),
            stack: Stack::default(),
            sounds: Sounds::default(),
            voices: Voices::default(),
            music: None,
            desk: MixerState::new(),
            display: Display::default(),
            skin: Skin::default(),
            tweaks: Tweaks::default(),
            handles: 0,
            simulating: false,
            physics: PhysicsManager::new(),
            library: AssetServer::default(),
            #[cfg(feature = "watch")]
            watcher: None,
            behaviours: Behaviours::default(),
            state: Components::default(),
            backlog: Backlog::default(),
            shelf: SaveStore::default(),
            save_format: SaveFormat::default(),
            deck: ReplayState::default(),
            settings: Settings::default(),
            spare_lists: Vec::new(),
            input: Input::default(),
            rng: Rng::new(seed),
            steps: 0,
            quitting: false,
        }
    }

    /// Runs one step with no new input and no [`Game`], a scene's included. Scenes do not change, and no replay
    /// hears of it.
    pub fn step(&mut self) {
        self.input.next_step();
        self.begin_step();
        self.finish_step();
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
        self.preset_input(input);
        self.on_tape(|manager| manager.run_step(game))
    }

    fn run_step(&mut self, game: &mut (impl Game + ?Sized)) -> Result {
        if self.stack.fade.step() {
            self.steps += 1;
            self.world.begin_step();
            self.listen();
            return Ok(());
        }
        self.change_scenes()?;
        self.begin_step();
        {
            puffin::profile_scope!("update");
            self.update_rules(game)?;
        }
        self.finish_step();
        Ok(())
    }

    fn begin_step(&mut self) {
        self.steps += 1;
        self.world.begin_step();
        self.world.render_settings.canvases[0].clear();
        self.scene.focus.begin_step(&self.input);
        self.world.time = self.scene.clock.tick();
        self.stack.events.deliver();
        if self.scene.clock.running {
            self.world.render_settings.canvases[1].clear();
            self.scene.events.deliver();
            self.world.update_activity(self.dt());
        }
    }

    fn finish_step(&mut self) {
        if self.scene.clock.running {
            self.simulating = true;
            self.simulate();
            self.simulating = false;
        }
        self.run_backlog();
        self.listen();
        self.world.index.flush();
    }

    fn simulate(&mut self) {
        Timers::run(self);
        Tweens::run(self);
        self.run_systems();
        Behaviours::update(self);
        let dt = self.dt();
        self.physics.step(&mut self.world, self.settings.broadphase, dt);
        self.physics.write_debug_contacts(&mut self.world, self.settings.show_colliders);
        Behaviours::late_update(self);
        self.world.step_cameras(
            self.input.screen_size(),
            dt,
            (Self::STEPS_PER_SECOND as f32).recip(),
        );
    }

    /// A number that no handle has had.
    pub(crate) fn new_handle(&mut self) -> u64 {
        self.handles += 1;
        self.handles
    }

    /// How many steps have begun, the present one included.
    pub fn steps(&self) -> u64 {
        self.steps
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
        let in_tree = self.settings.culling == Culling::Quadtree;
        self.seen_worlds().for_each(|world| world.keep_sprites_in_tree(in_tree));
    }

    /// A fingerprint of what the engine simulates: which objects exist, their poses, velocities and tiles, and
    /// the [`Rng`]. Scenery is left out. Two runs that went the same way have the same one, on any platform.
    ///
    /// # Performance
    ///
    /// It reads every object.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StableHasher::default();
        self.world.hash_into(&mut hasher);
        self.physics.hash_into(&self.world, &mut hasher);
        hasher.write_u64(self.rng.state);
        hasher.finish()
    }

    /// Takes a step's input, or lets set-up code see the screen's size before the first.
    pub(crate) fn preset_input(&mut self, input: &Input) {
        self.input.clone_from(input);
        if let Some(resolution) = self.display.resolution {
            self.input.set_screen_size(resolution.size());
        }
    }
}

impl Default for GameManager {
    fn default() -> Self {
        Self::new()
    }
}
