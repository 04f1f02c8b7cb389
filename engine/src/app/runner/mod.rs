//! A running game: how it starts, and the methods that drive and inspect it.

mod frame;
mod input_queue;
mod online;
#[cfg(test)]
mod render_cache_tests;

use std::mem::take;
use std::time::Duration;

use web_time::Instant;

#[cfg(test)]
pub(super) use self::frame::lend_for_rendering;
pub(super) use self::input_queue::{InputEvent, InputFeed, InputQueue, KeyboardEvent};
#[cfg(feature = "audio")]
use super::audio::AudioPlayer;
use super::builder::AppOptions;
use super::closing::{CloseHook, run_close_hook};
use super::screen::Screen;
use super::timestep::FixedTimestep;
#[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
use super::watch::WatchedRun;
use crate::api::GameManager;
use crate::assets::Image;
use crate::base::error::{Error, Result};
use crate::base::macros::opaque_debug;
use crate::base::math::uvec2;
#[cfg(all(feature = "devtools", not(target_arch = "wasm32")))]
use crate::devtools::ProfileWriter;
#[cfg(feature = "devtools")]
use crate::devtools::Rewind;
use crate::draw::ScreenFit;
use crate::host::FrameStats;
use crate::input::Input;
use crate::platform::SavePlace;
use crate::render::gpu::Offscreen;
use crate::render::{FramePipeline, FrameSource, PipeliningPolicy};
use crate::sim::Game;
use crate::world::ObjectId;

/// Builds a game's rules, once there is a device to size its textures by.
pub(super) type GameSetup = Box<dyn FnOnce(&mut GameManager) -> Result<Box<dyn Game>>>;

type Bot = Box<dyn FnMut(&GameManager, &mut Input)>;
type StopCondition = Box<dyn FnMut(&GameManager) -> bool>;

/// A bot that plays the game in a person's place, and a condition that ends the run.
#[derive(Default)]
pub(super) struct Autoplay {
    pub(super) bot: Option<Bot>,
    pub(super) done: Option<StopCondition>,
}

/// A game with all that draws it. [`App::start`](super::App::start) gives one to drive by hand,
/// and [`App::run_async`](super::App::run_async) one that has run.
///
/// ```
/// # use quadrille::{Graphics, prelude::*};
/// let mut runner = App::new("Test").graphics(Graphics::Null).start(|game| {
///     game.spawn(Object::new().sprite(Texture::WHITE));
///     game.spawn(Object::at(vec2(1e6, 0.0)).sprite(Texture::WHITE));
///     Ok(|_: &mut GameManager| Ok(()))
/// })?;
/// runner.step()?;
/// runner.drain()?;
/// assert_eq!(runner.stats().visible, 1);
/// # Ok::<(), Error>(())
/// ```
pub struct Runner {
    pub(super) game: GameManager,
    rules: Box<dyn Game>,
    autoplay: Autoplay,
    /// What has happened since the last step.
    pub(super) input: Input,
    input_queue: InputQueue,
    /// How the game's screen is fitted to the target. The input's cursor is relative to this.
    pub(super) fit: ScreenFit,
    /// The object in the inspector.
    pub(super) selected: Option<ObjectId>,
    #[cfg(feature = "audio")]
    pub(super) audio_player: AudioPlayer,
    /// Empty between frames.
    source: FrameSource,
    pub(super) clock: FixedTimestep,
    /// The time between the refreshes of the display that paces the frames, or zero if none does.
    pub(super) refresh_period: Duration,
    pipelining_policy: PipeliningPolicy,
    /// How many frames have been started.
    pub(super) frames: u64,
    pipeline: FramePipeline,
    stats: FrameStats,
    last_frame: Instant,
    #[cfg(all(feature = "devtools", not(target_arch = "wasm32")))]
    profile_writer: Option<ProfileWriter>,
    #[cfg(feature = "devtools")]
    pub(super) rewind: Rewind,
    #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
    watch: Option<WatchedRun>,
    pub(super) screen: Screen,
}

opaque_debug!(Runner);

impl Runner {
    pub(super) fn new(options: &mut AppOptions, screen: Screen, setup: GameSetup) -> Result<Self> {
        #[cfg(all(feature = "devtools", target_arch = "wasm32"))]
        if options.profile.is_some() {
            return Err(Error::Invalid(
                "cannot write a profile in a browser; F2 shows it in the page".into(),
            ));
        }
        #[cfg(all(feature = "devtools", not(target_arch = "wasm32")))]
        let profile_writer = options.profile.as_deref().map(ProfileWriter::create).transpose()?;
        let mut input = Input::default();
        let fit = screen.fit(None);
        input.set_screen_size(fit.size);
        input.warp_cursor(fit.size / 2.0);

        let mut game = GameManager::with_seed(options.seed);
        game.assets.render.textures.max_side = screen.renderer.gpu.max_side();
        game.sim.set_input(&input);
        game.set_title(&options.title);
        game.host.system_languages = options.languages.take().unwrap_or_default();
        game.set_vsync(options.vsync);
        game.host.display.size = fit.size.round().as_uvec2();
        game.edit_settings(|settings| *settings = options.settings);
        game.set_save_place(
            options.save_place.take().unwrap_or(SavePlace::DataFolder(options.name.clone())),
        );
        #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
        game.set_hot_reload(
            cfg!(debug_assertions) && screen.window.is_some() && options.start_replay.is_none(),
        );
        game.host.replay.game_name.clone_from(&options.name);
        game.host.sync_test = options.sync_test.take();
        options.start_replay.take().map_or(Ok(()), |start| start(&mut game, &options.name))?;
        let setup = |game: &mut GameManager| {
            let rules = setup(game)?;
            // This keeps the first frame from interpolating the moves of set-up.
            game.sim.scene.world.begin_step();
            game.sim.scene.world.index.optimize();
            Ok(rules)
        };
        #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
        let (rules, watch) = match options.watch.take() {
            Some(tool) => {
                WatchedRun::resume(tool, &mut game, setup).map(|(rules, run)| (rules, Some(run)))?
            }
            None => (setup(&mut game)?, None),
        };
        #[cfg(not(all(feature = "watch", not(target_arch = "wasm32"))))]
        let rules = (setup(&mut game) as Result<_>)?;
        (game.sim.scene.world.index.update_time, game.sim.scene.physics.time_spent) =
            Default::default();
        let mut runner = Self {
            fit,
            selected: None,
            #[cfg(feature = "audio")]
            audio_player: AudioPlayer::new(options.audio, screen.window.is_some()),
            source: FrameSource::default(),
            game,
            rules,
            autoplay: take(&mut options.autoplay),
            input,
            input_queue: InputQueue::default(),
            clock: FixedTimestep::default(),
            refresh_period: options.refresh_period,
            pipelining_policy: PipeliningPolicy::default(),
            frames: 0,
            pipeline: FramePipeline::default(),
            stats: FrameStats::default(),
            last_frame: Instant::now(),
            #[cfg(all(feature = "devtools", not(target_arch = "wasm32")))]
            profile_writer,
            #[cfg(feature = "devtools")]
            rewind: Rewind::default(),
            #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
            watch,
            screen,
        };
        runner.update_screen_fit();
        Ok(runner)
    }

    /// Runs the game's close hook after a run that ended with `outcome`. A game that goes on in its next build has not closed.
    pub(super) fn close(&mut self, hook: Option<CloseHook>, outcome: Result) -> Result {
        #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
        let hook = hook.filter(|_| !self.watch.as_ref().is_some_and(|watch| watch.has_handed_over));
        run_close_hook(hook, &mut self.game, outcome)
    }

    /// Runs a frame of exactly one step, drawn as that step ends.
    ///
    /// # Errors
    ///
    /// Whatever [`Game::update`] returns, or a failure of the device or the prepare thread.
    pub fn step(&mut self) -> Result {
        self.frame(None, &mut |_, _| {})
    }

    /// Runs a frame in which `elapsed` passes: the steps that fall due, at most five, and a picture
    /// from between the last two.
    ///
    /// # Errors
    ///
    /// As for [`Self::step`].
    pub fn advance(&mut self, elapsed: Duration) -> Result {
        self.frame(Some(elapsed), &mut |_, _| {})
    }

    /// Draws the frames that are still on their way, so that the counts in [`Self::stats`] and
    /// [`Self::draw_hash`] are those of the last one run.
    ///
    /// # Errors
    ///
    /// If the device or the prepare thread fails.
    pub fn drain(&mut self) -> Result {
        let settings = self.game.settings();
        // If the last frame drew nothing, the stats take the times of the next one that is drawn.
        let timed = self.stats.draw > Duration::ZERO;
        while self.pipeline.frames_in_flight() > 0 {
            self.pipeline.collect(self.pipeline.frames_in_flight() - 1, |packet, packet_use| {
                self.screen.present(packet, packet_use, settings, &mut |_, _| {})
            })?;
            self.update_draw_counts();
            let (drawn, packet) =
                (take(&mut self.screen.renderer.stats), self.pipeline.latest.stats);
            if !timed {
                self.stats = FrameStats {
                    cull: packet.cull,
                    prepare: packet.prepare,
                    upload: drawn.upload,
                    draw: drawn.draw,
                    ..self.stats
                };
            }
        }
        self.pipeline.waited = Duration::ZERO;
        self.end_profiler_frame()
    }

    /// Drains the pipeline and returns the last frame, without the devtools' windows.
    ///
    /// # Errors
    ///
    /// If no frame has run, the device has no pixels or fails, or the game runs in a browser.
    pub fn screenshot(&mut self) -> Result<Image> {
        self.drain()?;
        let renderer = &mut self.screen.renderer;
        if !renderer.gpu.has_pixels() {
            return Err(Error::Invalid(
                "cannot take a screenshot: the null device has no pixels".into(),
            ));
        }
        if self.frames == 0 {
            return Err(Error::Invalid("cannot take a screenshot: no frame has run".into()));
        }
        renderer.gpu.clone().guard(|| {
            let target = Offscreen::new(&renderer.gpu, self.screen.size, renderer.format)?;
            renderer.draw(
                &self.pipeline.latest,
                &target.view,
                !self.game.settings().skip_drawing,
            )?;
            renderer.stats = Default::default();
            target.read(&renderer.gpu)
        })
    }

    /// Changes the size of the offscreen picture, from the next frame on. While it has no pixels,
    /// frames draw nothing, as in a minimized window.
    ///
    /// # Errors
    ///
    /// If the size is more than the device takes.
    pub fn resize(&mut self, width: u32, height: u32) -> Result {
        self.screen.resize(uvec2(width, height))?;
        self.game.host.display.size = self.screen.fit(None).size.round().as_uvec2();
        Ok(())
    }

    /// The game.
    pub fn game(&self) -> &GameManager {
        &self.game
    }

    /// The game, to change between frames.
    pub fn game_mut(&mut self) -> &mut GameManager {
        &mut self.game
    }

    /// The input that the next step will see.
    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.input
    }

    /// The samples mixed since the last call under [`AudioOutput::Capture`](super::AudioOutput::Capture):
    /// left and right, 48,000 a second.
    #[cfg(feature = "audio")]
    pub fn take_audio(&mut self) -> Vec<[f32; 2]> {
        take(&mut self.audio_player.captured)
    }

    /// What the last frame cost.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    /// A fingerprint of the sprites that reached the screen in the last frame drawn, in order. It
    /// is the same in every culling and prepare mode.
    pub fn draw_hash(&self) -> u64 {
        self.pipeline.latest.draw_hash()
    }

    /// The graphics device's name and interface.
    pub fn adapter(&self) -> String {
        self.screen.renderer.gpu.name()
    }
}
