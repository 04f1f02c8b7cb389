//! An open window, and what it does in each frame.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::frame_pacing::FramePacer;
#[cfg(feature = "gamepad")]
use super::gamepads::Gamepads;
use super::input::{CursorMap, apply_window_event};
use super::visibility::WindowVisibility;
use crate::app::builder::AppOptions;
use crate::app::runner::{GameSetup, Runner};
use crate::app::screen::Screen;
use crate::base::error::{Error, Result};
#[cfg(feature = "devtools")]
use crate::devtools::Devtools;
use crate::host::Display;
use crate::render::PULL_BACK;

/// An open window and the game that runs in it.
pub(super) struct GameWindow {
    #[cfg(feature = "devtools")]
    devtools: Devtools,
    #[cfg(feature = "gamepad")]
    gamepads: Option<Gamepads>,
    pub(super) runner: Runner,
    pub(super) window: Arc<Window>,
    /// The display settings that were last applied to the window.
    display: Display,
    pub(super) focused: bool,
    pub(super) last_frame_start: Instant,
    pub(super) pacer: FramePacer,
    pub(super) visibility: WindowVisibility,
}

impl GameWindow {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        options: &mut AppOptions,
        setup: GameSetup,
    ) -> Result<Self> {
        let size = LogicalSize::new(options.size.x, options.size.y);
        let attributes =
            Window::default_attributes().with_title(&options.title).with_inner_size(size);
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .map_err(|cause| Error::NoDisplay(cause.to_string()))?,
        );
        let screen = Screen::in_window(options.graphics, Arc::clone(&window), options.vsync)?;
        #[cfg_attr(not(feature = "gamepad"), expect(unused_mut))]
        let mut runner = Runner::new(options, screen, setup)?;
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
            display: Display::default(),
            focused: true,
            pacer: FramePacer::new(refresh_period(&window, options.vsync)),
            visibility: WindowVisibility::new(&window),
            runner,
            window,
            last_frame_start: Instant::now(),
        })
    }

    pub(super) fn handle_input(&mut self, event: &WindowEvent) {
        self.visibility.handle_event(event);
        #[cfg(feature = "devtools")]
        let taken = self.devtools.handle_event(
            event,
            &mut self.runner.game,
            &mut self.runner.rewind,
            self.runner.input.cursor(),
        );
        #[cfg(not(feature = "devtools"))]
        let taken = false;
        let pull_back = if self.runner.game.settings().pull_back { PULL_BACK } else { 1.0 };
        apply_window_event(
            &mut self.runner.input,
            event,
            CursorMap { fit: self.runner.fit, scale: self.runner.screen.scale_factor, pull_back },
            taken,
        );
    }

    /// Passes a request to close to the game. A hidden game runs no steps, so its window is brought back.
    pub(super) fn ask_to_close(&mut self) {
        self.runner.input.request_close();
        if self.is_hidden() {
            self.window.set_minimized(false);
            self.window.focus_window();
        }
    }

    fn apply_display_settings(&mut self) {
        let (before, now) = (self.display, self.runner.game.host.display);
        if now.fullscreen != before.fullscreen {
            self.window.set_fullscreen(now.fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if now.hide_cursor != before.hide_cursor {
            self.window.set_cursor_visible(!now.hide_cursor);
        }
        self.display = now;
    }

    /// Call this before the input for the next frame is read, so that the input does not wait with it.
    pub(super) fn wait_for_display(&mut self) -> Result {
        self.runner.screen.wait_for_display(self.runner.game.settings())
    }

    pub(super) fn frame(&mut self, options: &AppOptions) -> Result {
        self.apply_display_settings();
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(&mut self.runner.input, self.focused);
        }
        let now = Instant::now();
        let measured = now - std::mem::replace(&mut self.last_frame_start, now);
        let queued = self.runner.game.settings().prepare.frames_queued();
        let measured = self.pacer.smooth(measured, queued as u32);
        let measured = self.runner.clock.keep_in_step(measured);
        self.runner.refresh_period = self.pacer.refresh_period;
        let elapsed = options.frame_time.or(options.frames.is_none().then_some(measured));
        #[cfg(feature = "devtools")]
        {
            let (stats, format) = (self.runner.stats(), self.runner.screen.renderer.format);
            let Runner { game, rewind, screen, .. } = &mut self.runner;
            self.devtools.run_ui(game, rewind, &stats, &screen.renderer.gpu);
            self.runner.selected = self.devtools.selected();
            let size = self.runner.screen.size;
            self.runner.frame(elapsed, &mut |gpu, view| self.devtools.draw(gpu, view, format, size))
        }
        #[cfg(not(feature = "devtools"))]
        self.runner.frame(elapsed, &mut |_, _| {})
    }

    /// Whether the window cannot be seen. The game is paused while that is so.
    pub(super) fn is_hidden(&self) -> bool {
        self.runner.screen.zero_sized || self.visibility.is_hidden(&self.window)
    }
}

/// The time between refreshes, or zero without vsync. A display that does not report its rate
/// counts as 240 Hz.
pub(super) fn refresh_period(window: &Window, vsync: bool) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    let refresh =
        Duration::from_secs(1000) / millihertz.filter(|&rate| rate > 0).unwrap_or(240_000);
    if vsync { refresh } else { Duration::ZERO }
}
