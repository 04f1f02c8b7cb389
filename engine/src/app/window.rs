//! Running a game in a window: winit's event loop, and the devices that feed the game.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use super::builder::AppOptions;
use super::events::{CursorMap, apply_window_event};
#[cfg(feature = "gamepad")]
use super::gamepads::Gamepads;
use super::pace::FramePacer;
use super::runner::{GameSetup, Runner};
use super::screen::Screen;
use super::visibility::WindowVisibility;
use crate::assets::{MAX_TEXTURE_SIDE, check_size};
use crate::base::error::{Error, Result};
#[cfg(feature = "devtools")]
use crate::devtools::Devtools;
use crate::host::{Display, FrameStats};
use crate::render::PULL_BACK;

/// How often a hidden window's visibility is polled. Not every system sends an event when it
/// changes.
const HIDDEN_POLL: Duration = Duration::from_millis(250);

pub(super) fn run(
    options: AppOptions,
    setup: GameSetup,
    observe: &mut dyn FnMut(&FrameStats),
) -> Result<Runner> {
    check_size(options.size, MAX_TEXTURE_SIDE)
        .map_err(|cause| Error::Invalid(format!("cannot open the window: {cause}")))?;
    let event_loop = EventLoop::new().map_err(|cause| match cause {
        EventLoopError::RecreationAttempt => {
            Error::Invalid("cannot open a window: a process can do so only once".into())
        }
        cause => {
            // winit's own text starts with the place in its source.
            let cause = cause.to_string().splitn(2, ": ").last().unwrap_or_default().to_owned();
            let cure =
                if cause.contains("wayland") { "; unset WAYLAND_DISPLAY to use X11" } else { "" };
            Error::NoDisplay(cause + cure)
        }
    })?;
    let mut handler =
        WindowHandler { options, setup: Some(setup), observe, game_window: None, failure: None };
    let ran = event_loop.run_app(&mut handler);
    if let Some(failure) = handler.failure {
        return Err(failure);
    }
    ran.map_err(|cause| Error::Gpu(format!("the display failed: {cause}")))?;
    let open = handler
        .game_window
        .ok_or_else(|| Error::NoDisplay("the system never let it open".into()))?;
    open.window.set_visible(false);
    if let waiting @ 1.. = open.runner.game.assets.server.pending_files() {
        log::warn!("the window closed with {waiting} files still to load; they are dropped");
    }
    Ok(open.runner)
}

struct WindowHandler<'a> {
    options: AppOptions,
    setup: Option<GameSetup>,
    observe: &'a mut dyn FnMut(&FrameStats),
    game_window: Option<GameWindow>,
    failure: Option<Error>,
}

/// An open window and the game that runs in it.
struct GameWindow {
    #[cfg(feature = "devtools")]
    devtools: Devtools,
    #[cfg(feature = "gamepad")]
    gamepads: Option<Gamepads>,
    runner: Runner,
    window: Arc<Window>,
    /// The display settings that were last applied to the window.
    display: Display,
    focused: bool,
    last_frame_start: Instant,
    pacer: FramePacer,
    visibility: WindowVisibility,
}

impl WindowHandler<'_> {
    fn open_window(&mut self, event_loop: &ActiveEventLoop, setup: GameSetup) -> Result {
        let options = &mut self.options;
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
        self.game_window = Some(GameWindow {
            #[cfg(feature = "devtools")]
            devtools: Devtools::new(&options.title, options.panel.take(), Arc::clone(&window)),
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::open(&mut runner.input),
            display: Display::default(),
            focused: true,
            pacer: FramePacer::new(refresh_period(&window, options.vsync)),
            visibility: WindowVisibility::new(&window),
            runner,
            window,
            last_frame_start: Instant::now(),
        });
        Ok(())
    }

    fn handle_event(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result {
        let Some(open) = self.game_window.as_mut().filter(|_| !event_loop.exiting()) else {
            return Ok(());
        };
        open.handle_input(event);
        let mut done = false;
        match *event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => done = true,
            WindowEvent::Resized(size) => open.runner.resize(size.width, size.height)?,
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                open.runner.screen.scale_factor = scale_factor as f32
            }
            WindowEvent::Focused(focused) => open.focused = focused,
            WindowEvent::Moved(_) => {
                open.pacer = FramePacer::new(refresh_period(&open.window, self.options.vsync))
            }
            WindowEvent::RedrawRequested => {
                open.frame(&self.options)?;
                (self.observe)(&open.runner.stats());
                done = open.runner.game.is_quitting()
                    || self.options.frames.is_some_and(|last| open.runner.frames >= last);
            }
            _ => {}
        }
        if done {
            event_loop.exit();
            if *event == WindowEvent::Destroyed {
                open.runner.resize(0, 0)?;
            }
            open.runner.drain()?;
        }
        Ok(())
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result) {
        if let Err(failure) = result {
            // A window that is destroyed during a frame takes the swap chain with it. That counts
            // as closing it, not as a failure.
            let is_destroyed =
                self.game_window.as_ref().is_some_and(|open| open.visibility.is_destroyed());
            if !(is_destroyed && matches!(failure, Error::Gpu(_))) {
                self.failure.get_or_insert(failure);
            }
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for WindowHandler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let opened = self.setup.take().map_or(Ok(()), |setup| self.open_window(event_loop, setup));
        self.stop_on_error(event_loop, opened);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = self.handle_event(event_loop, &event);
        self.stop_on_error(event_loop, handled);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.game_window else { return };
        let (now, due) = (Instant::now(), open.last_frame_start + open.pacer.min_frame_time());
        // A run of a fixed number of frames must end, even if it is hidden.
        if self.options.frames.is_none() && open.is_hidden() {
            open.last_frame_start = now;
            event_loop.set_control_flow(ControlFlow::WaitUntil(now + HIDDEN_POLL));
        } else if now < due {
            event_loop.set_control_flow(ControlFlow::WaitUntil(due));
        } else {
            event_loop.set_control_flow(ControlFlow::Wait);
            open.window.request_redraw();
        }
    }
}

impl GameWindow {
    fn handle_input(&mut self, event: &WindowEvent) {
        self.visibility.handle_event(event);
        #[cfg(feature = "devtools")]
        let taken = self.runner.rewind.handle_event(event, &mut self.runner.game)
            || self.devtools.handle_event(event, &mut self.runner.game, self.runner.input.cursor());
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

    fn frame(&mut self, options: &AppOptions) -> Result {
        self.apply_display_settings();
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(&mut self.runner.input, self.focused);
        }
        let now = Instant::now();
        let measured = now - std::mem::replace(&mut self.last_frame_start, now);
        let queued = self.runner.game.settings().prepare.frames_queued();
        let measured = self.pacer.smooth(measured, queued as u32);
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
    fn is_hidden(&self) -> bool {
        self.runner.screen.zero_sized || self.visibility.is_hidden(&self.window)
    }
}

/// The time between refreshes, or zero without vsync. A display that does not report its rate
/// counts as 240 Hz.
fn refresh_period(window: &Window, vsync: bool) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    let refresh =
        Duration::from_secs(1000) / millihertz.filter(|&rate| rate > 0).unwrap_or(240_000);
    if vsync { refresh } else { Duration::ZERO }
}
