//! Translating winit's keyboard, mouse and touch events to [`Input`](crate::Input).

use winit::event::{
    KeyEvent, MouseButton as WinitButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent,
};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::app::runner::{InputEvent, InputFeed, KeyboardEvent};
use crate::base::math::{Vec2, vec2};
use crate::draw::ScreenFit;
use crate::input::{Key, MouseButton, with_keys};

/// Logical pixels of touchpad scrolling that count as one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 50.0;

/// How points of the window map to points of the game's screen.
#[derive(Clone, Copy)]
pub(super) struct CursorMap {
    pub(super) fit: ScreenFit,
    /// The display's physical pixels per logical one.
    pub(super) scale: f32,
    /// How many times as much of the world the window shows as the game's camera does.
    pub(super) pull_back: f32,
    /// Whether the mouse's motion is read apart from the cursor's.
    pub(super) is_grabbed: bool,
}

impl CursorMap {
    pub(super) fn to_screen(self, physical: Vec2) -> Vec2 {
        let middle = self.fit.size / 2.0;
        middle + (self.fit.to_screen(physical) - middle) * self.pull_back
    }
}

/// An event that a tool window has `consumed` can only release buttons.
pub(super) fn apply_window_event(
    feed: &mut InputFeed<'_>,
    event: &WindowEvent,
    map: CursorMap,
    consumed: bool,
) {
    match *event {
        // The system makes up presses for the keys that are down when the focus comes, such as the Tab of Alt+Tab.
        WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
            apply_key_event(feed, event, consumed || is_synthetic)
        }
        WindowEvent::MouseInput { state, button, .. } => {
            let is_down = state.is_pressed();
            let button = translate_mouse_button(button).filter(|_| !(is_down && consumed));
            button.into_iter().for_each(|button| feed.push(InputEvent::Button { button, is_down }));
        }
        WindowEvent::CursorMoved { position, .. } => {
            let point = map.to_screen(vec2(position.x as f32, position.y as f32));
            match map.is_grabbed {
                true => feed.input.warp_cursor(point),
                false => feed.push(InputEvent::Moved(point)),
            }
        }
        WindowEvent::Touch(Touch { id, phase, location, .. }) => {
            let point = map.to_screen(vec2(location.x as f32, location.y as f32));
            feed.push(match phase {
                TouchPhase::Started => InputEvent::FingerDown(id, point),
                TouchPhase::Moved => InputEvent::FingerMoved(id, point),
                TouchPhase::Ended => InputEvent::FingerUp(id),
                TouchPhase::Cancelled => InputEvent::FingerCancelled(id),
            });
        }
        WindowEvent::MouseWheel { delta, .. } if !consumed => {
            feed.push(InputEvent::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => {
                    pixels.y as f32 / map.scale / PIXELS_PER_NOTCH
                }
            }))
        }
        WindowEvent::Focused(focused) => {
            feed.apply_all();
            feed.input.set_focus(focused);
        }
        _ => {}
    }
}

fn apply_key_event(feed: &mut InputFeed<'_>, event: &KeyEvent, only_releases: bool) {
    let key = translate_key(event.physical_key);
    let is_down = event.state.is_pressed();
    if let Some(key) = key.filter(|_| !(event.repeat || is_down && only_releases)) {
        feed.push(KeyboardEvent::Key { key, is_down });
    }
    if only_releases || !is_down {
        return;
    }
    feed.devices.touch_controls.are_shown = false;
    if let Some(key) = key.filter(|_| event.repeat) {
        feed.push(KeyboardEvent::Repeat(key));
    }
    let is_plain =
        !feed.is_any_down(&[Key::LeftShift, Key::RightShift, Key::LeftAlt, Key::RightAlt]);
    if let Some((key, label)) = key.zip(event.logical_key.to_text()).filter(|_| is_plain) {
        feed.devices.learn_key(key, label);
    }
    if let Some(text) = event.text.as_deref().filter(|_| !is_shortcut(feed)) {
        feed.push(KeyboardEvent::Typed(text.into()));
    }
}

/// Whether a modifier makes a letter a shortcut instead of text. Windows sends AltGr as Control
/// with Alt.
pub(super) fn is_shortcut(feed: &InputFeed<'_>) -> bool {
    feed.is_any_down(&[Key::LeftControl, Key::RightControl, Key::LeftSuper, Key::RightSuper])
        && !feed.is_any_down(&[Key::RightAlt])
}

fn translate_key(physical: PhysicalKey) -> Option<Key> {
    macro_rules! translate {
        ($($key:ident $code:ident,)*) => {
            match physical {
                $(PhysicalKey::Code(KeyCode::$code) => Some(Key::$key),)*
                _ => None,
            }
        };
    }
    with_keys!(translate)
}

fn translate_mouse_button(button: WinitButton) -> Option<MouseButton> {
    match button {
        WinitButton::Left => Some(MouseButton::Left),
        WinitButton::Right => Some(MouseButton::Right),
        WinitButton::Middle => Some(MouseButton::Middle),
        WinitButton::Back => Some(MouseButton::Back),
        WinitButton::Forward => Some(MouseButton::Forward),
        WinitButton::Other(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use winit::dpi::PhysicalPosition;
    use winit::event::{DeviceId, ElementState};

    use super::*;
    use crate::base::math::uvec2;
    use crate::draw::Resolution;
    use crate::input::Input;

    fn apply(input: &mut Input, event: &WindowEvent, map: CursorMap, consumed: bool) {
        InputFeed::on(input, |feed| apply_window_event(feed, event, map, consumed));
    }

    fn map(resolution: Option<Resolution>, scale: f32) -> CursorMap {
        CursorMap {
            fit: ScreenFit::new(resolution, uvec2(1366, 768), scale),
            scale,
            pull_back: 1.0,
            is_grabbed: false,
        }
    }

    fn cursor(x: f32, y: f32, map: CursorMap) -> Vec2 {
        let (mut input, position) = (Input::default(), PhysicalPosition::new(x, y).cast());
        apply(
            &mut input,
            &WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position },
            map,
            false,
        );
        input.cursor()
    }

    fn click(state: ElementState) -> WindowEvent {
        WindowEvent::MouseInput { device_id: DeviceId::dummy(), state, button: WinitButton::Left }
    }

    #[test]
    fn losing_the_focus_releases_each_held_button_once() {
        let mut input = Input::default();
        input.press(Key::W);
        apply(&mut input, &click(ElementState::Pressed), map(None, 1.0), false);
        input.next_step();
        apply(&mut input, &WindowEvent::Focused(false), map(None, 1.0), false);
        assert!(input.released(Key::W) && input.released(MouseButton::Left) && !input.held(Key::W));
        input.next_step();
        apply(&mut input, &click(ElementState::Released), map(None, 1.0), false);
        assert!(!input.released(Key::W) && !input.released(MouseButton::Left));
    }

    #[test]
    fn the_cursor_is_in_logical_pixels_at_every_scale_factor() {
        for scale in [1.0, 1.5, 2.0] {
            assert_eq!(cursor(300.0 * scale, 200.0 * scale, map(None, scale)), vec2(300.0, 200.0));
        }
    }

    #[test]
    fn the_cursor_is_in_the_pixels_of_a_letterboxed_screen_at_every_scale_factor() {
        for scale in [1.0, 1.5, 2.0] {
            let map = map(Some(Resolution::new(320, 180)), scale);
            assert_eq!(cursor(683.0, 384.0, map), vec2(160.0, 90.0));
            assert_eq!(cursor(43.0, 20.0, map), vec2(0.0, -1.0));
        }
    }

    #[test]
    fn a_click_in_a_tool_window_never_reaches_the_game() {
        let mut input = Input::default();
        apply(&mut input, &click(ElementState::Pressed), map(None, 1.0), true);
        apply(&mut input, &click(ElementState::Released), map(None, 1.0), true);
        assert_eq!(input, Input::default());
    }

    #[test]
    fn a_modifier_that_is_pressed_again_within_a_step_makes_a_shortcut() {
        let mut input = Input::default();
        let seen = [true, false, true].map(|is_down| {
            input.set_held(Key::LeftControl, is_down);
            InputFeed::on(&mut input, |feed| is_shortcut(feed))
        });
        assert_eq!(seen, [true, false, true]);
    }
}
