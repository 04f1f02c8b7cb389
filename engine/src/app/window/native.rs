//! What a desktop does differently from a browser.

use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Icon, Window, WindowAttributes};

use super::appearance::size_that_fits;
use super::event_loop::WindowHandler;
use super::open_error::event_loop_error;
use crate::app::builder::AppOptions;
use crate::app::runner::{GameSetup, Runner};
use crate::assets::Image;
use crate::base::error::{Error, Result};
use crate::host::FrameStats;

pub(in crate::app) trait FrameObserver: FnMut(&FrameStats) {}

impl<T: FnMut(&FrameStats)> FrameObserver for T {}

pub(in crate::app) async fn run(
    options: AppOptions,
    setup: GameSetup,
    observe: impl FrameObserver,
) -> Result<Runner> {
    let mut ending = None;
    let mut handler = WindowHandler::new(
        options,
        setup,
        Box::new(observe),
        Box::new(|ended| ending = Some(ended)),
    )?;
    let ran = EventLoop::new().map_err(event_loop_error)?.run_app(&mut handler);
    handler.finish();
    drop(handler);
    let runner = ending.expect("the handler has finished")?;
    ran.map(|()| runner).map_err(|cause| Error::Gpu(format!("the display failed: {cause}")))
}

pub(super) fn attributes(event_loop: &ActiveEventLoop, options: &AppOptions) -> WindowAttributes {
    // Wayland has no primary monitor, and keeps a new window within bounds by itself.
    let monitor = event_loop.primary_monitor().map(|own| (own.clone(), own.scale_factor()));
    Window::default_attributes()
        .with_title(&options.title)
        .with_inner_size(size_that_fits(options.size, monitor))
}

pub(super) fn set_title(window: &Window, title: &str) {
    window.set_title(title);
}

pub(super) fn set_icon(window: &Window, icon: &Image) {
    let icon =
        Icon::from_rgba(bytemuck::cast_slice(icon.pixels()).to_vec(), icon.size().x, icon.size().y)
            .ok();
    #[cfg(windows)]
    winit::platform::windows::WindowExtWindows::set_taskbar_icon(window, icon.clone());
    window.set_window_icon(icon);
}
