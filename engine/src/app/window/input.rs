//! Translating winit's keyboard, mouse and touch events to [`Input`].

use winit::event::{
    KeyEvent, MouseButton as WinitButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent,
};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::app::runner::{PointerEvent, PointerQueue};
use crate::base::math::{Vec2, vec2};
use crate::draw::ScreenFit;
use crate::host::Devices;
use crate::input::{Input, Key, MouseButton, with_keys};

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

/// Applies `event` to `input`. An event that a tool window has `consumed` can only release buttons.
pub(super) fn apply_window_event(
    (input, pointer): (&mut Input, &mut PointerQueue),
    devices: &mut Devices,
    event: &WindowEvent,
    map: CursorMap,
    consumed: bool,
) {
    let mut push = |event| pointer.push(event, input, &mut devices.touch_controls);
    match *event {
        // The system makes up presses for the keys that are down when the focus comes, such as the Tab of Alt+Tab.
        WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
            apply_key_event(input, devices, event, consumed || is_synthetic)
        }
        WindowEvent::MouseInput { state, button, .. } => {
            let is_down = state.is_pressed();
            let button = translate_mouse_button(button).filter(|_| !(is_down && consumed));
            button.into_iter().for_each(|button| push(PointerEvent::Button { button, is_down }));
        }
        WindowEvent::CursorMoved { position, .. } => {
            let point = map.to_screen(vec2(position.x as f32, position.y as f32));
            if map.is_grabbed { input.warp_cursor(point) } else { push(PointerEvent::Moved(point)) }
        }
        WindowEvent::Touch(Touch { id, phase, location, .. }) => {
            let point = map.to_screen(vec2(location.x as f32, location.y as f32));
            push(match phase {
                TouchPhase::Started => PointerEvent::FingerDown(id, point),
                TouchPhase::Moved => PointerEvent::FingerMoved(id, point),
                TouchPhase::Ended | TouchPhase::Cancelled => PointerEvent::FingerUp(id),
            });
        }
        WindowEvent::MouseWheel { delta, .. } if !consumed => input.scroll(match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / map.scale / PIXELS_PER_NOTCH,
        }),
        WindowEvent::Focused(focused) => {
            pointer.apply_all(input, &mut devices.touch_controls);
            input.set_focus(focused);
        }
        _ => {}
    }
}

fn apply_key_event(
    input: &mut Input,
    devices: &mut Devices,
    event: &KeyEvent,
    only_releases: bool,
) {
    let key = translate_key(event.physical_key);
    let is_down = event.state.is_pressed();
    if let Some(key) = key.filter(|_| !(event.repeat || is_down && only_releases)) {
        input.set_held(key, is_down);
    }
    if only_releases || !is_down {
        return;
    }
    devices.touch_controls.are_shown = false;
    key.filter(|_| event.repeat).into_iter().for_each(|key| input.repeat(key));
    let is_plain = ![Key::LeftShift, Key::RightShift, Key::LeftAlt, Key::RightAlt]
        .into_iter()
        .any(|key| input.held(key));
    if let Some((key, label)) = key.zip(event.logical_key.to_text()).filter(|_| is_plain) {
        devices.learn_key(key, label);
    }
    if !is_shortcut(input) {
        input.type_text(event.text.as_deref().unwrap_or_default());
    }
}

/// Whether a modifier makes a letter a shortcut instead of text. Windows sends AltGr as Control
/// with Alt.
pub(super) fn is_shortcut(input: &Input) -> bool {
    let held = |keys: &[Key]| keys.iter().any(|&key| input.is_down(key));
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
    use winit::event::{DeviceId, ElementState};

    use super::*;
    use crate::base::math::uvec2;
    use crate::draw::Resolution;

    fn apply(input: &mut Input, event: &WindowEvent, map: CursorMap, consumed: bool) {
        apply_window_event(
            (input, &mut PointerQueue::default()),
            &mut Devices::default(),
            event,
            map,
            consumed,
        );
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
            is_shortcut(&input)
        });
        assert_eq!(seen, [true, false, true]);
    }
}
