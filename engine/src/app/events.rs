//! From a window's events to plain input.

use winit::event::{ElementState, MouseButton as WinitButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::input::{Button, Input, Key, MouseButton, with_keys};
use crate::math::{Vec2, vec2};

/// Logical pixels of touchpad scrolling that count as one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 50.0;

/// How points of the window map to points of the game's screen.
#[derive(Clone, Copy)]
pub(super) struct CursorMap {
    /// Physical pixels per logical one.
    pub(super) scale: f32,
    /// How many times as much of the world the window shows as the game's camera does.
    pub(super) pull_back: f32,
}

/// Feeds `event` to `input`. One that a tool window has `taken` can only let buttons up.
pub(super) fn feed(input: &mut Input, event: &WindowEvent, map: CursorMap, taken: bool) {
    let mut set = |button: Option<Button>, state| match (button, state) {
        (Some(button), ElementState::Pressed) if !taken => input.press(button),
        (Some(button), ElementState::Released) => input.release(button),
        _ => {}
    };
    match *event {
        WindowEvent::KeyboardInput { ref event, .. } if !event.repeat => {
            set(key(event.physical_key).map(Button::Key), event.state);
        }
        WindowEvent::MouseInput { state, button, .. } => {
            set(mouse_button(button).map(Button::Mouse), state)
        }
        WindowEvent::CursorMoved { position, .. } => {
            let (point, middle): (Vec2, _) =
                (vec2(position.x as f32, position.y as f32) / map.scale, input.screen_size() / 2.0);
            input.move_cursor(middle + (point - middle) * map.pull_back);
        }
        WindowEvent::MouseWheel { delta, .. } if !taken => input.scroll(match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / map.scale / PIXELS_PER_NOTCH,
        }),
        WindowEvent::Focused(false) => input.release_all(),
        _ => {}
    }
}

fn key(physical: PhysicalKey) -> Option<Key> {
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

fn mouse_button(button: WinitButton) -> Option<MouseButton> {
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
    use winit::event::DeviceId;

    use super::*;

    const PLAIN: CursorMap = CursorMap { scale: 1.0, pull_back: 1.0 };

    fn click(state: ElementState) -> WindowEvent {
        WindowEvent::MouseInput { device_id: DeviceId::dummy(), state, button: WinitButton::Left }
    }

    #[test]
    fn losing_the_focus_releases_each_held_button_once() {
        let mut input = Input::default();
        input.press(Key::W);
        feed(&mut input, &click(ElementState::Pressed), PLAIN, false);
        input.next_step();
        feed(&mut input, &WindowEvent::Focused(false), PLAIN, false);
        assert!(input.released(Key::W) && input.released(MouseButton::Left) && !input.held(Key::W));
        input.next_step();
        feed(&mut input, &click(ElementState::Released), PLAIN, false);
        assert!(!input.released(Key::W) && !input.released(MouseButton::Left));
    }

    #[test]
    fn the_cursor_is_in_logical_pixels_at_every_scale_factor() {
        for scale in [1.0, 1.5, 2.0] {
            let position = PhysicalPosition::new(300.0 * scale, 200.0 * scale).cast();
            let mut input = Input::default();
            let moved = WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position };
            feed(&mut input, &moved, CursorMap { scale, ..PLAIN }, false);
            assert_eq!(input.cursor(), vec2(300.0, 200.0));
        }
    }

    #[test]
    fn a_click_in_a_tool_window_never_reaches_the_game() {
        let mut input = Input::default();
        feed(&mut input, &click(ElementState::Pressed), PLAIN, true);
        feed(&mut input, &click(ElementState::Released), PLAIN, true);
        assert_eq!(input, Input::default());
    }
}
