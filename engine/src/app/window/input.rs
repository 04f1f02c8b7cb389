//! Translating winit's keyboard and mouse events to [`Input`].

use winit::event::{ElementState, MouseButton as WinitButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::base::math::vec2;
use crate::draw::ScreenFit;
use crate::input::{Button, Input, Key, MouseButton, with_keys};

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
}

/// Applies `event` to `input`. An event that a tool window has `consumed` can only release buttons.
pub(super) fn apply_window_event(
    input: &mut Input,
    event: &WindowEvent,
    map: CursorMap,
    consumed: bool,
) {
    let mut set = |button: Option<Button>, state| match (button, state) {
        (Some(button), ElementState::Pressed) if !consumed => input.press(button),
        (Some(button), ElementState::Released) => input.release(button),
        _ => {}
    };
    match *event {
        WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
            let key = translate_key(event.physical_key);
            match event.repeat {
                false => set(key.map(Button::Key), event.state),
                true => key.filter(|_| !consumed).into_iter().for_each(|key| input.repeat(key)),
            }
            if event.state.is_pressed() && !(consumed || is_synthetic || is_shortcut(input)) {
                input.type_text(event.text.as_deref().unwrap_or_default());
            }
        }
        WindowEvent::MouseInput { state, button, .. } => {
            set(translate_mouse_button(button).map(Button::Mouse), state)
        }
        WindowEvent::CursorMoved { position, .. } => {
            let (point, middle) =
                (map.fit.to_screen(vec2(position.x as f32, position.y as f32)), map.fit.size / 2.0);
            input.move_cursor(middle + (point - middle) * map.pull_back);
        }
        WindowEvent::MouseWheel { delta, .. } if !consumed => input.scroll(match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / map.scale / PIXELS_PER_NOTCH,
        }),
        WindowEvent::Focused(focused) => input.set_focus(focused),
        _ => {}
    }
}

/// Whether a modifier makes a letter a shortcut instead of text. Windows sends AltGr as Control
/// with Alt.
fn is_shortcut(input: &Input) -> bool {
    let held = |keys: &[Key]| keys.iter().any(|&key| input.held(key) && !input.released(key));
    held(&[Key::LeftControl, Key::RightControl, Key::LeftSuper, Key::RightSuper])
        && !held(&[Key::RightAlt])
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
    use winit::event::DeviceId;

    use super::*;
    use crate::base::math::{Vec2, uvec2};
    use crate::draw::Resolution;

    fn map(resolution: Option<Resolution>, scale: f32) -> CursorMap {
        CursorMap {
            fit: ScreenFit::new(resolution, uvec2(1366, 768), scale),
            scale,
            pull_back: 1.0,
        }
    }

    fn cursor(x: f32, y: f32, map: CursorMap) -> Vec2 {
        let (mut input, position) = (Input::default(), PhysicalPosition::new(x, y).cast());
        apply_window_event(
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
        apply_window_event(&mut input, &click(ElementState::Pressed), map(None, 1.0), false);
        input.next_step();
        apply_window_event(&mut input, &WindowEvent::Focused(false), map(None, 1.0), false);
        assert!(input.released(Key::W) && input.released(MouseButton::Left) && !input.held(Key::W));
        input.next_step();
        apply_window_event(&mut input, &click(ElementState::Released), map(None, 1.0), false);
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
        apply_window_event(&mut input, &click(ElementState::Pressed), map(None, 1.0), true);
        apply_window_event(&mut input, &click(ElementState::Released), map(None, 1.0), true);
        assert_eq!(input, Input::default());
    }
}
