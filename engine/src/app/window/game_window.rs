//! An open window, and what it does in each frame.

use std::sync::Arc;

use web_time::Instant;
use winit::event::{ElementState, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::{UserAttentionType, Window};

use super::appearance;
use super::frame_pacing::FramePacer;
#[cfg(feature = "gamepad")]
use super::gamepads::Gamepads;
use super::input::{CursorMap, apply_window_event};
use super::keyboard_layout::learn_layout;
use super::text_entry::TextEntry;
use super::visibility::WindowVisibility;
use crate::app::builder::AppOptions;
use crate::app::runner::{GameSetup, Runner};
use crate::app::screen::Screen;
use crate::base::error::Result;
use crate::base::math::{Vec2, uvec2};
#[cfg(feature = "devtools")]
use crate::devtools::Devtools;
use crate::host::Display;
use crate::persist::finish_background_save;
use crate::platform::IS_WEB;
use crate::render::PULL_BACK;

/// An open window and the game that runs in it.
pub(super) struct GameWindow {
    #[cfg(feature = "devtools")]
    devtools: Devtools,
    #[cfg(feature = "gamepad")]
    gamepads: Option<Gamepads>,
    pub(super) runner: Runner,
    pub(super) window: Arc<Window>,
    /// How the window is, as far as is known.
    display: Display,
    /// What the system last said, which follows a request only after a while.
    is_fullscreen: bool,
    focused: bool,
    last_frame_start: Instant,
    pacer: FramePacer,
    text_entry: TextEntry,
    pub(super) visibility: WindowVisibility,
}

impl GameWindow {
    pub(super) fn new(
        window: Arc<Window>,
        mut screen: Screen,
        options: &mut AppOptions,
        setup: GameSetup,
    ) -> Result<Self> {
        screen.warn_of_software();
        screen.resize(uvec2(window.inner_size().width, window.inner_size().height))?;
        let size = screen.fit(None).size.round().as_uvec2();
        options.languages.get_or_insert_with(|| sys_locale::get_locales().collect());
        let mut runner = Runner::new(options, screen, setup)?;
        learn_layout(&window, &mut runner.game.host.devices);
        Ok(Self {
            #[cfg(feature = "devtools")]
            devtools: Devtools::new(
                &options.title,
                options.devtools_keys,
                options.panel.take(),
                Arc::clone(&window),
            ),
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::open(&mut runner.input),
            display: Display { title: options.title.clone(), size, ..Display::default() },
            is_fullscreen: false,
            focused: true,
            pacer: FramePacer::default(),
            text_entry: TextEntry::default(),
            visibility: WindowVisibility::new(&window),
            runner,
            window,
            last_frame_start: Instant::now(),
        })
    }

    pub(super) fn handle_event(&mut self, event: &WindowEvent) -> Result {
        self.visibility.handle_event(event);
        match *event {
            WindowEvent::Resized(size) => self.handle_resize(size.width, size.height)?,
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.runner.screen.scale_factor = scale_factor as f32
            }
            WindowEvent::Focused(focused) => self.focused = focused,
            _ => {}
        }
        // A system lets go of the mouse when the focus goes, and a browser grabs it only after a click.
        let asks_for_mouse = matches!(
            event,
            WindowEvent::Focused(true)
                | WindowEvent::MouseInput { state: ElementState::Pressed, .. }
        );
        if self.display.grab_mouse && (asks_for_mouse || !self.focused) {
            appearance::grab_mouse(&self.window, self.focused);
        }
        // Safari starts sound only while it is handling a gesture.
        #[cfg(all(feature = "audio", target_arch = "wasm32"))]
        self.runner.audio_player.keep_device_open(&self.runner.game.assets.sounds);

        #[cfg(feature = "devtools")]
        let taken = self.devtools.handle_event(
            event,
            &mut self.runner.game,
            &mut self.runner.rewind,
            self.runner.input.cursor(),
        );
        #[cfg(not(feature = "devtools"))]
        let taken = false;
        let map = self.cursor_map();
        let feed = &mut self.runner.input_feed();
        apply_window_event(feed, event, map, taken);
        if !taken {
            self.text_entry.handle_event(event, feed);
        }
        Ok(())
    }

    /// `motion` is in the mouse's own units, which are about physical pixels.
    pub(super) fn handle_mouse_motion(&mut self, motion: Vec2) {
        if self.display.grab_mouse && self.focused {
            let map = self.cursor_map();
            self.runner.input.move_mouse(map.to_screen(motion) - map.to_screen(Vec2::ZERO));
        }
    }

    fn cursor_map(&self) -> CursorMap {
        CursorMap {
            fit: self.runner.fit,
            scale: self.runner.screen.scale_factor,
            pull_back: if self.runner.game.settings().pull_back { PULL_BACK } else { 1.0 },
            is_grabbed: self.display.grab_mouse,
        }
    }

    /// The game learns of a size or a fullscreen that the player chose, unless it has just asked for one of its own.
    fn handle_resize(&mut self, width: u32, height: u32) -> Result {
        let request =
            Some(self.runner.game.host.display.size).filter(|&size| size != self.display.size);
        self.runner.resize(width, height)?;
        let wanted = &mut self.runner.game.host.display;
        self.display.size = wanted.size;
        wanted.size = request.unwrap_or(wanted.size);
        let is_fullscreen = self.window.fullscreen().is_some();
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen {
            (wanted.fullscreen, self.display.fullscreen) = (is_fullscreen, is_fullscreen);
        }
        Ok(())
    }

    /// Passes a request to close to the game. A hidden window is brought back, so that its question can be seen.
    pub(super) fn ask_to_close(&mut self) {
        self.runner.input.request_close();
        if self.is_hidden() {
            self.window.set_minimized(false);
            self.window.focus_window();
            self.window.request_user_attention(Some(UserAttentionType::Informational));
        }
    }

    fn apply_display_settings(&mut self, event_loop: &ActiveEventLoop) -> Result {
        let game = &mut self.runner.game;
        if game.host.display == self.display {
            return Ok(());
        }
        appearance::apply(
            (&self.window, event_loop),
            &self.display,
            &game.host.display,
            &game.assets.render.textures,
        );
        self.runner.screen.vsync = game.has_vsync();
        // The size changes only once the system has agreed.
        let wanted = std::mem::replace(&mut game.host.display.size, self.display.size);
        self.display.clone_from(&game.host.display);
        match (wanted != self.display.size)
            .then(|| appearance::request_size(&self.window, wanted))
            .flatten()
        {
            Some(size) => self.handle_resize(size.x, size.y),
            None => Ok(()),
        }
    }

    /// The events that arrive while this waits for the display are handled before the redraw. A browser does the waiting itself.
    pub(super) fn request_frame(&mut self) -> Result {
        if !IS_WEB {
            self.runner.screen.wait_for_display(self.runner.game.settings())?;
        }
        self.window.request_redraw();
        self.visibility.expect_redraw(Instant::now());
        Ok(())
    }

    pub(super) fn next_frame_due(&self) -> Instant {
        self.last_frame_start + self.pacer.min_frame_time()
    }

    pub(super) fn frame(&mut self, event_loop: &ActiveEventLoop, options: &AppOptions) -> Result {
        if self.runner.screen.is_lost() && self.visibility.is_destroyed() {
            return self.runner.screen.renderer.gpu.check();
        }
        self.text_entry.update(&self.window, &mut self.runner);
        self.apply_display_settings(event_loop)?;
        self.poll_gamepads(self.focused);
        let now = Instant::now();
        let measured = now - std::mem::replace(&mut self.last_frame_start, now);
        self.pacer.follow_display(&self.window, self.runner.screen.vsync, now);
        let measured = self
            .pacer
            .smooth(measured, self.runner.screen.frames_queued(self.runner.game.settings()));
        let measured = self.runner.clock.snap_to_step(measured);
        self.runner.refresh_period = self.pacer.refresh_period;
        let elapsed = options.frame_time.or(options.frames.is_none().then_some(measured));
        #[cfg(feature = "devtools")]
        if self.runner.screen.is_lost() {
            self.devtools.release_device();
        } else {
            let (stats, format) = (self.runner.stats(), self.runner.screen.renderer.format);
            let Runner { game, rewind, screen, .. } = &mut self.runner;
            self.devtools.run_ui(game, rewind, &stats, (&screen.renderer.gpu, screen.device_count));
            self.runner.selected = self.devtools.selected();
            let size = self.runner.screen.size;
            return self
                .runner
                .frame(elapsed, &mut |gpu, view| self.devtools.draw(gpu, view, format, size));
        }
        self.runner.frame(elapsed, &mut |_, _| {})
    }

    /// Whether the game is paused because it cannot be seen. A run of a fixed number of frames must end, so it never is.
    pub(super) fn is_suspended(&self, options: &AppOptions) -> bool {
        options.frames.is_none() && self.is_hidden()
    }

    /// Call it from time to time while the game rests.
    pub(super) fn run_suspended(&mut self) -> Result {
        #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
        self.runner.poll_hot_reload()?;
        // The game may want to pause or save, and a phone may never let it run again.
        if self.runner.is_online() {
            // The other players cannot wait, so it runs on unseen.
            let due = self.runner.clock.advance(self.runner.paced(self.last_frame_start.elapsed()));
            self.runner.simulate(due.steps)?;
        } else if self.runner.input.focus_lost() || self.runner.input.close_requested() {
            self.runner.simulate(1)?;
        }
        // No step will see it through.
        finish_background_save(&mut self.runner.game);
        self.runner.silence();
        // What is pressed meanwhile must not wait for the game to come back.
        self.poll_gamepads(false);
        self.last_frame_start = Instant::now();
        Ok(())
    }

    fn is_hidden(&self) -> bool {
        self.runner.screen.zero_sized || self.visibility.is_hidden(&self.window)
    }

    #[cfg_attr(not(feature = "gamepad"), expect(unused_variables))]
    fn poll_gamepads(&mut self, is_played: bool) {
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(&mut self.runner.input, is_played);
            gamepads.start_rumbles(&mut self.runner.game.host.devices.rumbles);
        }
    }
}
