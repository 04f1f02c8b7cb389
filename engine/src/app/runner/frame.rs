//! One frame: the steps that are due, and then a picture.

use std::mem::{replace, swap, take};
use std::time::Duration;

use web_time::Instant;

use super::online::for_each_drawn_world;
use super::{InputFeed, Runner};
use crate::api::GameManager;
use crate::app::screen::DrawOverlay;
use crate::app::timestep::FrameSteps;
use crate::base::error::{Error, Result};
use crate::host::FrameStats;
use crate::platform::IS_WEB;
use crate::render::{DebugOverlay, FrameRequest, FrameSource, PrepareMode};
use crate::sim::draw_rules;

impl Runner {
    /// Runs a frame in which `elapsed` passes, or without it, exactly one step.
    pub(in crate::app) fn frame(
        &mut self,
        elapsed: Option<Duration>,
        draw_overlay: DrawOverlay<'_>,
    ) -> Result {
        if self.screen.is_lost() && !self.replace_device()? {
            return Ok(());
        }
        {
            puffin::profile_scope!("frame");
            let elapsed = elapsed.map(|elapsed| self.paced(elapsed));
            let due = elapsed.map_or(FrameSteps::LOCKSTEP, |elapsed| self.clock.advance(elapsed));
            #[cfg(feature = "devtools")]
            let due = self.apply_rewind_hold(due)?;
            #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
            self.poll_hot_reload()?;
            self.simulate(due.steps)?;
            self.render(due.alpha, draw_overlay)?;
        }
        self.end_profiler_frame()?;
        let now = Instant::now();
        self.stats.frame = now - replace(&mut self.last_frame, now);
        Ok(())
    }

    /// Reloads the files that have been saved, and does what `cargo quadrille watch` asks.
    #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
    pub(in crate::app) fn poll_hot_reload(&mut self) -> Result {
        // A file that changed on one machine only would part the players' games.
        if !self.is_online() {
            self.game.reload_saved();
        }
        let window = self.screen.window.as_deref();
        self.watch
            .iter_mut()
            .try_for_each(|watch| watch.handle_tool_messages(&mut self.game, window))
    }

    /// Returns whether there is a device again. The game stands still until there is.
    fn replace_device(&mut self) -> Result<bool> {
        // These frames were prepared for the lost one.
        self.pipeline.collect(0, |packet, _| {
            packet.uploads.clear();
            Ok(())
        })?;
        let is_open = self.screen.reopen()?;
        if is_open {
            self.game.assets.render.upload_again();
        }
        Ok(is_open)
    }

    /// Stops all sound. The next step starts it again from where the game has it.
    pub(in crate::app) fn silence(&mut self) {
        #[cfg(feature = "audio")]
        self.audio_player.sync(&[], &self.game.assets.sounds);
    }

    /// While the rewind tool holds the game, a frame runs only the steps that the tool asks for,
    /// and no sound plays.
    #[cfg(feature = "devtools")]
    fn apply_rewind_hold(&mut self, due: FrameSteps) -> Result<FrameSteps> {
        #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
        let before = self.rewind.shown_steps() as i64;
        let steps = self.rewind.begin_frame(&mut self.game)?;
        #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
        self.watch
            .iter_mut()
            .for_each(|watch| watch.seek_by(self.rewind.shown_steps() as i64 - before));
        let Some(steps) = steps else { return Ok(due) };
        self.silence();
        // The inspector picks at the cursor, which must not wait for a step.
        self.input_feed().apply_all();
        Ok(FrameSteps { steps, ..FrameSteps::LOCKSTEP })
    }

    pub(in crate::app) fn input_feed(&mut self) -> InputFeed<'_> {
        let Self { input, input_queue, game, .. } = self;
        InputFeed { input, queue: input_queue, devices: &mut game.host.devices }
    }

    /// Adapts to a change in the window's size or the game's resolution. The cursor keeps its place
    /// in the window.
    pub(super) fn update_screen_fit(&mut self) {
        let fit = self.screen.fit(self.game.resolution());
        if fit != self.fit {
            let to_new = |point| fit.to_screen(self.fit.to_physical(point));
            self.input.warp_cursor(to_new(self.input.cursor()));
            self.input_queue.convert(to_new);
            self.fit = fit;
        }
        self.input.set_screen_size(fit.size);
    }

    pub(in crate::app) fn simulate(&mut self, due: u32) -> Result {
        let (start, mut steps, mut thinking) = (Instant::now(), 0, Duration::ZERO);
        while steps < due && !self.has_ended() {
            self.update_screen_fit();
            if self.autoplay.bot.is_some() {
                let start = Instant::now();
                self.run_bot();
                thinking += start.elapsed();
            }
            self.game.host.devices.touch_controls.begin_step();
            self.step_game()?;
            #[cfg(feature = "devtools")]
            self.rewind.record_step(&self.game)?;
            if self.autoplay.done.as_mut().is_some_and(|done| done(&self.game)) {
                self.game.quit();
            }
            #[cfg(feature = "audio")]
            self.audio_player.sync(&self.game.host.mixer.audible, &self.game.assets.sounds);
            self.input.next_step();
            self.input_feed().apply_due();
            steps += 1;
        }
        // Applies what was changed between frames, in case no step ran.
        self.game.sim.scene.world.index.flush();
        let (step, tree, physics) = (
            start.elapsed() - thinking,
            take(&mut self.game.sim.scene.world.index.update_time),
            take(&mut self.game.sim.scene.physics.time_spent),
        );
        self.stats = FrameStats {
            step,
            update: step.saturating_sub(tree + physics),
            tree,
            physics,
            bot: thinking,
            steps,
            objects: self.game.object_count(),
            pairs: self.game.sim.scene.physics.pair_count(),
            ..FrameStats::default()
        };
        #[cfg(feature = "netplay")]
        self.add_match_stats();
        Ok(())
    }

    fn step_game(&mut self) -> Result {
        #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
        if let Some(watch) = &mut self.watch {
            return watch.step(&mut self.game, self.rules.as_mut(), &self.input);
        }
        self.game.step_with(self.rules.as_mut(), &self.input)
    }

    fn render(&mut self, alpha: f32, draw_overlay: DrawOverlay<'_>) -> Result {
        let settings = self.game.settings();
        let overlay = DebugOverlay {
            cells: settings.show_cells,
            colliders: settings.show_colliders,
            pull_back: settings.pull_back,
            selected: self.selected,
        };
        let last_drawn = self.game.assets.render.textures.last_drawn.replace(self.frames + 1);
        if last_drawn.is_some_and(|last| last != self.frames) {
            let why = "cannot draw a GameManager again after another has taken its place: \
                       its textures are gone";
            return Err(Error::Invalid(why.into()));
        }
        self.frames += 1;
        self.update_screen_fit();
        draw_rules(&mut self.game, self.rules.as_ref(), alpha);
        #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
        self.watch.iter().for_each(|watch| watch.draw_banner(&mut self.game));
        let (match_alpha, fade) = self.draw_match(alpha);
        let request = FrameRequest {
            number: self.frames,
            alpha,
            match_alpha,
            fit: self.fit,
            culling: settings.culling,
            overlay,
            fade,
            overlaps: match settings.prepare {
                _ if IS_WEB => false,
                PrepareMode::Inline => false,
                PrepareMode::Buffered => true,
                PrepareMode::Threaded => self.pipelining_policy.overlaps(self.refresh_period),
            },
        };
        let result = lend_for_rendering(&mut self.game, &mut self.source, |source| {
            self.pipeline.run_frame(source, request, settings.prepare, |packet, packet_use| {
                self.stats.cull += packet.stats.cull;
                self.stats.prepare += packet.stats.prepare;
                self.screen.present(packet, packet_use, settings, draw_overlay)
            })
        });
        self.update_draw_counts();
        let drawn = take(&mut self.screen.renderer.stats);
        (self.stats.upload, self.stats.draw) = (drawn.upload, drawn.draw);
        self.stats.wait = drawn.wait + take(&mut self.pipeline.waited);
        self.stats.frames_behind = self.pipeline.frames_in_flight() as u32;
        let FrameStats { step, cull, prepare, upload, draw, .. } = self.stats;
        self.pipelining_policy.record(step + cull + prepare + upload + draw, self.refresh_period);
        result
    }

    pub(super) fn update_draw_counts(&mut self) {
        let (packet, drawn) = (&self.pipeline.latest, &self.screen.renderer.stats);
        (self.stats.visible, self.stats.entries_tested) =
            (packet.sprite_count, packet.stats.entries_tested);
        (self.stats.draw_calls, self.stats.upload_bytes) = (drawn.draw_calls, drawn.upload_bytes);
    }

    pub(super) fn end_profiler_frame(&mut self) -> Result {
        if puffin::are_scopes_on() {
            puffin::GlobalProfiler::lock().new_frame();
        }
        #[cfg(all(feature = "devtools", not(target_arch = "wasm32")))]
        if let Some(profile_writer) = &mut self.profile_writer {
            profile_writer.write_finished_frames()?;
        }
        Ok(())
    }
}

/// Moves the game's visible worlds and render assets into the empty `source` while `prepare` runs.
/// Another thread can then read them with no lock and no copy.
pub(in crate::app) fn lend_for_rendering<R>(
    game: &mut GameManager,
    source: &mut FrameSource,
    prepare: impl FnOnce(&mut FrameSource) -> R,
) -> R {
    for_each_drawn_world(game, true, |world| source.worlds.push(take(world)));
    source.pool = Some(game.host.pool.clone());
    swap(&mut source.assets, &mut game.assets.render);
    let result = prepare(source);
    let mut lent = source.worlds.drain(..);
    for_each_drawn_world(game, false, |own| lent.next().into_iter().for_each(|world| *own = world));
    drop(lent);
    swap(&mut source.assets, &mut game.assets.render);
    result
}
