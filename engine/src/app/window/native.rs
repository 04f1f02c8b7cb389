//! What a desktop does differently from a browser.

use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Icon, Window, WindowAttributes};

use super::appearance::size_that_fits;
use super::event_loop::WindowHandler;
use super::open_error::event_loop_error;
use crate::app::builder::AppOptions;
use crate::app::runner::{GameSetup, InputFeed, KeyboardEvent, Runner};
use crate::assets::Image;
use crate::base::error::{Error, Result};
use crate::base::math::Rect;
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
    let attributes = Window::default_attributes()
        .with_title(&options.title)
        .with_inner_size(size_that_fits(options.size, monitor));
    #[cfg(feature = "watch")]
    if let Some(place) = options.watch.as_ref().and_then(|tool| tool.window_place()) {
        return place.apply(attributes);
    }
    attributes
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

/// The clipboard is opened when it is first used. On X11, what was copied can be pasted for as long as it stays open.
#[derive(Default)]
pub(super) struct TextServices(Option<arboard::Clipboard>);

impl TextServices {
    /// `caret` is in physical pixels, and is `None` if no text is wanted.
    pub(super) fn set_caret(&mut self, window: &Window, was_on: bool, caret: Option<Rect>) {
        if was_on != caret.is_some() {
            window.set_ime_allowed(caret.is_some());
        }
        if let Some(area @ Rect { min, .. }) = caret {
            window.set_ime_cursor_area(
                PhysicalPosition::new(min.x, min.y),
                PhysicalSize::new(1.0, area.size().y),
            );
        }
    }

    pub(super) fn copy(&mut self, text: &str) {
        self.use_clipboard(|clipboard| clipboard.set_text(text));
    }

    pub(super) fn paste(&mut self, feed: &mut InputFeed<'_>) {
        self.use_clipboard(|clipboard| {
            clipboard.get_text().map(|text| feed.push(KeyboardEvent::Pasted(text)))
        });
    }

    /// All that is written comes as events of the window.
    pub(super) fn poll(&mut self, _: &mut InputFeed<'_>) {}

    fn use_clipboard(
        &mut self,
        work: impl FnOnce(&mut arboard::Clipboard) -> Result<(), arboard::Error>,
    ) {
        let opened = self.0.take().map_or_else(arboard::Clipboard::new, Ok);
        match opened.and_then(|clipboard| work(self.0.insert(clipboard))) {
            Ok(()) | Err(arboard::Error::ContentNotAvailable) => {}
            Err(error) => log::warn!("cannot use the clipboard: {error}"),
        }
    }
}
