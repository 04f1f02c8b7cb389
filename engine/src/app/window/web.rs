//! What a browser does differently from a desktop.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys, WindowExtWebSys};
use winit::window::{Window, WindowAttributes};

use super::event_loop::WindowHandler;
use super::open_error::event_loop_error;
use crate::app::builder::AppOptions;
use crate::app::runner::{GameSetup, InputFeed, KeyboardEvent, Runner};
use crate::assets::Image;
use crate::base::error::Result;
use crate::base::math::Rect;
use crate::host::FrameStats;
use crate::platform::page;

/// The browser keeps it after the call that starts the game has returned.
pub(in crate::app) trait FrameObserver: FnMut(&FrameStats) + 'static {}

impl<T: FnMut(&FrameStats) + 'static> FrameObserver for T {}

pub(in crate::app) async fn run(
    options: AppOptions,
    setup: GameSetup,
    observe: impl FrameObserver,
) -> Result<Runner> {
    let (ending, mut resolve) = (Rc::new(Cell::new(None)), None);
    let ended = js_sys::Promise::new(&mut |own, _| resolve = Some(own));
    let handed_over = Rc::clone(&ending);
    let on_end = move |ended| {
        handed_over.set(Some(ended));
        resolve.into_iter().for_each(|resolve| _ = resolve.call0(&JsValue::UNDEFINED));
    };
    let handler = WindowHandler::new(options, setup, Box::new(observe), Box::new(on_end))?;
    EventLoop::new().map_err(event_loop_error)?.spawn_app(handler);
    _ = JsFuture::from(ended).await;
    ending.take().expect("the handler has finished")
}

/// It is given no size, so that it follows its container.
pub(super) fn attributes(_: &ActiveEventLoop, options: &AppOptions) -> WindowAttributes {
    page::set_title(&options.title);
    Window::default_attributes().with_title(&options.title).with_canvas(Some(page::add_canvas()))
}

pub(super) fn set_title(_: &Window, title: &str) {
    page::set_title(title);
}

pub(super) fn set_icon(_: &Window, icon: &Image) {
    page::set_icon(icon.size().x, icon.size().y, bytemuck::cast_slice(icon.pixels()));
}

/// A canvas gets no input method and no pasting, so the page has an unseen field take the focus.
#[derive(Default)]
pub(super) struct TextServices {
    is_on: bool,
}

impl TextServices {
    /// `caret` is in physical pixels, and is `None` if no text is wanted.
    pub(super) fn set_caret(&mut self, window: &Window, _was_on: bool, caret: Option<Rect>) {
        let (Some(canvas), Rect { min, max }) = (window.canvas(), caret.unwrap_or_default()) else {
            return;
        };
        self.is_on = caret.is_some();
        page::set_text_entry(&canvas, self.is_on, min.x, min.y, max.y - min.y);
    }

    pub(super) fn copy(&mut self, text: &str) {
        page::copy_text(text);
    }

    /// The browser pastes into that field by itself.
    pub(super) fn paste(&mut self, _: &mut InputFeed<'_>) {}

    pub(super) fn poll(&mut self, feed: &mut InputFeed<'_>) {
        if self.is_on {
            feed.push(KeyboardEvent::Pasted(page::take_entered_text()));
            feed.push(KeyboardEvent::Composed(page::composed_text()));
        }
    }
}
