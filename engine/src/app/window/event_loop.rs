//! winit's event loop: opening the window, handling its events, and scheduling frames.

use std::time::Duration;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::frame_pacing::FramePacer;
use super::game_window::{GameWindow, refresh_period};
use super::open_error::event_loop_error;
use crate::app::builder::AppOptions;
use crate::app::closing::run_close_hook;
use crate::app::runner::{GameSetup, Runner};
use crate::assets::{MAX_TEXTURE_SIDE, check_size};
use crate::base::error::{Error, Result};
use crate::host::FrameStats;
use crate::persist::finish_background_save;

/// How often a hidden window is polled, since not every system reports that it is visible again.
const HIDDEN_POLL: Duration = Duration::from_millis(250);

pub(in crate::app) fn run(
    options: AppOptions,
    setup: GameSetup,
    observe: &mut dyn FnMut(&FrameStats),
) -> Result<Runner> {
    check_size(options.size, MAX_TEXTURE_SIDE)
        .map_err(|cause| Error::Invalid(format!("cannot open the window: {cause}")))?;
    let event_loop = EventLoop::new().map_err(event_loop_error)?;
    let mut handler =
        WindowHandler { options, setup: Some(setup), observe, game_window: None, failure: None };
    let ran = event_loop.run_app(&mut handler);
    if let Err(cause) = ran {
        handler.failure.get_or_insert(Error::Gpu(format!("the display failed: {cause}")));
    }
    handler.close_game();
    if let Some(failure) = handler.failure {
        return Err(failure);
    }
    let game_window = handler
        .game_window
        .ok_or_else(|| Error::NoDisplay("the system never let it open".into()))?;
    game_window.window.set_visible(false);
    if let waiting @ 1.. = game_window.runner.game.assets.server.pending_files() {
        log::warn!("the window closed with {waiting} files still to load; they are dropped");
    }
    Ok(game_window.runner)
}

struct WindowHandler<'a> {
    options: AppOptions,
    setup: Option<GameSetup>,
    observe: &'a mut dyn FnMut(&FrameStats),
    game_window: Option<GameWindow>,
    failure: Option<Error>,
}

impl WindowHandler<'_> {
    fn handle_event(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result {
        let Some(game_window) = self.game_window.as_mut().filter(|_| !event_loop.exiting()) else {
            return Ok(());
        };
        game_window.handle_input(event);
        let mut done = false;
        match *event {
            WindowEvent::CloseRequested if game_window.runner.game.host.display.confirm_close => {
                game_window.ask_to_close()
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => done = true,
            WindowEvent::Resized(size) => game_window.runner.resize(size.width, size.height)?,
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                game_window.runner.screen.scale_factor = scale_factor as f32
            }
            WindowEvent::Focused(focused) => game_window.focused = focused,
            WindowEvent::Moved(_) => {
                game_window.pacer =
                    FramePacer::new(refresh_period(&game_window.window, self.options.vsync))
            }
            WindowEvent::RedrawRequested => {
                game_window.frame(&self.options)?;
                (self.observe)(&game_window.runner.stats());
                done = game_window.runner.game.is_quitting()
                    || self.options.frames.is_some_and(|last| game_window.runner.frames >= last);
            }
            _ => {}
        }
        if done {
            event_loop.exit();
            if *event == WindowEvent::Destroyed {
                game_window.runner.resize(0, 0)?;
            }
            game_window.runner.drain()?;
        }
        Ok(())
    }

    /// Runs the game's close hook, unless that has been done.
    fn close_game(&mut self) {
        if let Some(game_window) = &mut self.game_window {
            let outcome = self.failure.take().map_or(Ok(()), Err);
            self.failure =
                run_close_hook(self.options.on_close.take(), &mut game_window.runner.game, outcome)
                    .err();
        }
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result) {
        if let Err(failure) = result {
            // A window that is destroyed during a frame takes the swap chain with it. That counts
            // as closing it, not as a failure.
            let is_destroyed = self
                .game_window
                .as_ref()
                .is_some_and(|game_window| game_window.visibility.is_destroyed());
            if !(is_destroyed && matches!(failure, Error::Gpu(_))) {
                self.failure.get_or_insert(failure);
            }
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for WindowHandler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(setup) = self.setup.take() else { return };
        let opened = GameWindow::open(event_loop, &mut self.options, setup)
            .map(|window| self.game_window = Some(window));
        self.stop_on_error(event_loop, opened);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = self.handle_event(event_loop, &event);
        self.stop_on_error(event_loop, handled);
    }

    /// When macOS quits an app, as for Cmd+Q, the process ends after this and `run_app` never returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.close_game();
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(game_window) = self.game_window.as_mut().filter(|_| !event_loop.exiting()) else {
            return;
        };
        let (now, due) =
            (Instant::now(), game_window.last_frame_start + game_window.pacer.min_frame_time());
        // A run of a fixed number of frames must end, even if it is hidden.
        if self.options.frames.is_none() && game_window.is_hidden() {
            // No step will see it through.
            finish_background_save(&mut game_window.runner.game);
            game_window.last_frame_start = now;
            event_loop.set_control_flow(ControlFlow::WaitUntil(now + HIDDEN_POLL));
        } else if now < due {
            event_loop.set_control_flow(ControlFlow::WaitUntil(due));
        } else {
            event_loop.set_control_flow(ControlFlow::Wait);
            // The events that arrive during this wait are handled before the redraw.
            let waited = game_window.wait_for_display();
            game_window.window.request_redraw();
            self.stop_on_error(event_loop, waited);
        }
    }
}
