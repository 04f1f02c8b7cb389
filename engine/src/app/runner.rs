//! A running game: one frame after another.

use std::mem::{swap, take};
use std::time::Duration;

use web_time::Instant;

use super::builder::AppOptions;
use super::clock::{FixedTimestep, FrameSteps};
use super::flags::ReplayMode;
use super::screen::{DrawOverlay, Screen};
#[cfg(feature = "audio")]
use super::speaker::AudioPlayer;
use crate::api::GameManager;
use crate::assets::Image;
use crate::base::error::{Error, Result};
use crate::base::macros::opaque_debug;
use crate::base::math::uvec2;
#[cfg(feature = "devtools")]
use crate::devtools::{ProfileWriter, Rewind};
use crate::draw::ScreenFit;
use crate::host::FrameStats;
use crate::input::Input;
use crate::platform::SavePlace;
use crate::render::gpu::Offscreen;
use crate::render::{DebugOverlay, FramePipeline, FrameRequest, FrameSource};
use crate::sim::Game;
use crate::sim::draw_rules;
use crate::world::ObjectId;

/// Builds a game's rules, once there is a device to size its textures by.
pub(super) type GameSetup = Box<dyn FnOnce(&mut GameManager) -> Result<Box<dyn Game>>>;

type Bot = Box<dyn FnMut(&GameManager, &mut Input)>;
type StopCondition = Box<dyn FnMut(&GameManager) -> bool>;

/// What plays a game in a person's place, and what ends it.
#[derive(Default)]
pub(super) struct Autoplay {
    pub(super) bot: Option<Bot>,
    pub(super) done: Option<StopCondition>,
}

/// A game with all that draws it. [`App::start`](super::App::start) gives one to drive by hand,
/// and [`App::run_observed`](super::App::run_observed) one that has run.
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
    script: Autoplay,
    /// What has happened since the last step.
    pub(super) input: Input,
    /// How the input's cursor relates to the target.
    pub(super) fit: ScreenFit,
    /// The object in the inspector.
    pub(super) selected: Option<ObjectId>,
    #[cfg(feature = "audio")]
    speaker: AudioPlayer,
    /// Empty between frames.
    lent: FrameSource,
    clock: FixedTimestep,
    /// Frames begun.
    pub(super) frames: u64,
    pipeline: FramePipeline,
    stats: FrameStats,
    last_frame: Instant,
    #[cfg(feature = "devtools")]
    capture: Option<ProfileWriter>,
    #[cfg(feature = "devtools")]
    pub(super) rewind: Rewind,
    pub(super) screen: Screen,
}

opaque_debug!(Runner);

impl Runner {
    pub(super) fn new(options: &mut AppOptions, screen: Screen, setup: GameSetup) -> Result<Self> {
        #[cfg(feature = "devtools")]
        let capture = options.profile.as_deref().map(ProfileWriter::create).transpose()?;
        let mut input = Input::default();
        let fit = screen.fit(None);
        input.set_screen_size(fit.size);
        input.warp_cursor(fit.size / 2.0);

        let mut game = GameManager::with_seed(options.seed);
        game.assets.render.textures.max_side = screen.renderer.gpu.max_side();
        game.sim.set_input(&input);
        game.edit_settings(|settings| *settings = options.settings);
        game.set_save_place(
            options.save_place.take().unwrap_or(SavePlace::DataFolder(options.title.clone())),
        );
        match &options.replay_mode {
            Some(ReplayMode::Record(path)) => game.record(path, &options.title)?,
            Some(ReplayMode::Replay(path)) => game.replay(path, &options.title)?,
            None => {}
        }
        #[cfg(feature = "watch")]
        game.set_hot_reload(
            cfg!(debug_assertions) && screen.window.is_some() && options.replay_mode.is_none(),
        );
        let rules = setup(&mut game)?;
        // Nothing that set-up placed is drawn on its way there, or charged to the first frame.
        game.sim.scene.world.begin_step();
        game.sim.scene.world.index.optimize();
        (game.sim.scene.world.index.update_time, game.sim.scene.physics.time_spent) =
            Default::default();
        let mut runner = Self {
            fit,
            selected: None,
            #[cfg(feature = "audio")]
            speaker: AudioPlayer::new(options.audio, screen.window.is_some()),
            lent: FrameSource::default(),
            game,
            rules,
            script: take(&mut options.script),
            input,
            clock: FixedTimestep::default(),
            frames: 0,
            pipeline: FramePipeline::default(),
            stats: FrameStats::default(),
            last_frame: Instant::now(),
            #[cfg(feature = "devtools")]
            capture,
            #[cfg(feature = "devtools")]
            rewind: Rewind::default(),
            screen,
        };
        runner.refit();
        Ok(runner)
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
        // Where the last frame drew nothing, the times of the next to be drawn stand in.
        let timed = self.stats.draw > Duration::ZERO;
        while self.pipeline.frames_in_flight() > 0 {
            self.pipeline.collect(self.pipeline.frames_in_flight() - 1, |packet, fate| {
                self.screen.present(packet, fate, settings, &mut |_, _| {})
            })?;
            self.count_drawn();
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
    /// If no frame has run, or the device has no pixels or fails.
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

    /// Changes the size of the offscreen picture, from the next frame on. While it has no pixels, frames draw
    /// nothing, as in a window that has shrunk away.
    ///
    /// # Errors
    ///
    /// If the size is more than the device takes.
    pub fn resize(&mut self, width: u32, height: u32) -> Result {
        self.screen.resize(uvec2(width, height))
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
    /// left and right, 48,000 a second. Music is decoded on another thread, so it can start late and
    /// have gaps when steps run faster than real time.
    #[cfg(feature = "audio")]
    pub fn take_audio(&mut self) -> Vec<[f32; 2]> {
        take(&mut self.speaker.captured)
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

    /// Runs a frame in which `elapsed` passes, or without it, exactly one step.
    pub(super) fn frame(&mut self, elapsed: Option<Duration>, over: DrawOverlay<'_>) -> Result {
        {
            puffin::profile_scope!("frame");
            let tick = elapsed.map_or(FrameSteps::LOCKSTEP, |elapsed| self.clock.advance(elapsed));
            #[cfg(feature = "devtools")]
            let tick = self.unless_held(tick)?;
            #[cfg(feature = "watch")]
            self.game.reload_saved();
            self.simulate(tick.steps)?;
            self.render(tick.alpha, over)?;
        }
        self.end_profiler_frame()?;
        let now = Instant::now();
        self.stats.frame = now - std::mem::replace(&mut self.last_frame, now);
        Ok(())
    }

    /// While the rewind tool holds the game, that runs only the steps asked for, in silence.
    #[cfg(feature = "devtools")]
    fn unless_held(&mut self, tick: FrameSteps) -> Result<FrameSteps> {
        let Some(steps) = self.rewind.begin_frame(&mut self.game)? else { return Ok(tick) };
        #[cfg(feature = "audio")]
        self.speaker.sync(&[], &self.game.assets.sounds);
        Ok(FrameSteps { steps, ..FrameSteps::LOCKSTEP })
    }

    /// Follows a change to the window's size or the game's resolution. The cursor stays where it is in the window.
    fn refit(&mut self) {
        let fit = self.screen.fit(self.game.resolution());
        if fit != self.fit {
            self.input.warp_cursor(fit.to_screen(self.fit.to_physical(self.input.cursor())));
            self.fit = fit;
        }
        self.input.set_screen_size(fit.size);
    }

    fn simulate(&mut self, due: u32) -> Result {
        let (start, mut steps) = (Instant::now(), 0);
        while steps < due && !self.game.is_quitting() {
            self.refit();
            if let Some(bot) = &mut self.script.bot {
                bot(&self.game, &mut self.input);
            }
            self.game.step_with(self.rules.as_mut(), &self.input)?;
            #[cfg(feature = "devtools")]
            self.rewind.record_step(&self.game)?;
            if self.script.done.as_mut().is_some_and(|done| done(&self.game)) {
                self.game.quit();
            }
            #[cfg(feature = "audio")]
            self.speaker.sync(&self.game.host.mixer.audible, &self.game.assets.sounds);
            self.input.next_step();
            steps += 1;
        }
        // For what was changed between frames.
        self.game.sim.scene.world.index.flush();
        let (step, tree, physics) = (
            start.elapsed(),
            take(&mut self.game.sim.scene.world.index.update_time),
            take(&mut self.game.sim.scene.physics.time_spent),
        );
        self.stats = FrameStats {
            step,
            update: step.saturating_sub(tree + physics),
            tree,
            physics,
            steps,
            objects: self.game.object_count(),
            pairs: self.game.sim.scene.physics.pair_count(),
            ..FrameStats::default()
        };
        Ok(())
    }

    fn render(&mut self, alpha: f32, over: DrawOverlay<'_>) -> Result {
        let settings = self.game.settings();
        let overlay = DebugOverlay {
            cells: settings.show_cells,
            colliders: settings.show_colliders,
            pull_back: settings.pull_back,
            selected: self.selected,
        };
        if self
            .game
            .assets
            .render
            .textures
            .last_drawn
            .replace(self.frames + 1)
            .is_some_and(|last| last != self.frames)
        {
            let why = "cannot draw a GameManager again after another has taken its place: its textures are gone";
            return Err(Error::Invalid(why.into()));
        }
        self.frames += 1;
        self.refit();
        draw_rules(&mut self.game, self.rules.as_ref(), alpha);
        let request = FrameRequest {
            number: self.frames,
            alpha,
            fit: self.fit,
            culling: settings.culling,
            overlay,
            fade: self.game.sim.fade.color_at(alpha),
        };
        self.lent.worlds.extend(self.game.sim.visible_worlds().map(take));
        swap(&mut self.lent.assets, &mut self.game.assets.render);
        let shown =
            self.pipeline.run_frame(&mut self.lent, request, settings.prepare, |packet, fate| {
                self.stats.cull += packet.stats.cull;
                self.stats.prepare += packet.stats.prepare;
                self.screen.present(packet, fate, settings, over)
            });
        self.game
            .sim
            .visible_worlds()
            .zip(self.lent.worlds.drain(..))
            .for_each(|(own, world)| *own = world);
        swap(&mut self.lent.assets, &mut self.game.assets.render);
        self.count_drawn();
        let drawn = take(&mut self.screen.renderer.stats);
        (self.stats.upload, self.stats.draw) = (drawn.upload, drawn.draw);
        self.stats.wait = drawn.wait + take(&mut self.pipeline.waited);
        shown
    }

    fn count_drawn(&mut self) {
        let (packet, drawn) = (&self.pipeline.latest, &self.screen.renderer.stats);
        (self.stats.visible, self.stats.entries_tested) =
            (packet.sprite_count, packet.stats.entries_tested);
        (self.stats.draw_calls, self.stats.upload_bytes) = (drawn.draw_calls, drawn.upload_bytes);
    }

    fn end_profiler_frame(&mut self) -> Result {
        if puffin::are_scopes_on() {
            puffin::GlobalProfiler::lock().new_frame();
        }
        #[cfg(feature = "devtools")]
        if let Some(capture) = &mut self.capture {
            capture.write_finished_frames()?;
        }
        Ok(())
    }
}
