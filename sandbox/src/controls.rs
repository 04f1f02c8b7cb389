//! Panning and zooming by hand.

use std::ops::RangeInclusive;

use quadrille::prelude::*;

/// Screen pixels a second, with the arrow keys.
const PAN_SPEED: f32 = 700.0;
/// The change in zoom for one notch of the wheel, and for one step with a key held.
const ZOOM_PER_NOTCH: f32 = 0.2;
const ZOOM_PER_STEP: f32 = 0.03;

/// Pans with the arrow keys or by dragging with any of `drag`, and zooms with the wheel, Q and E.
pub(crate) fn pan_and_zoom(
    game: &mut GameManager,
    drag: &[MouseButton],
    zooms: RangeInclusive<f32>,
) {
    let (input, mut camera) = (game.input(), game.camera());
    let screen = input.screen_size();
    let mut pan = input.arrows() * PAN_SPEED * game.dt();
    if drag.iter().any(|&button| input.held(button) && !input.pressed(button)) {
        pan -= input.cursor_motion();
    }
    camera.center = camera.screen_to_world(screen / 2.0 + pan, screen);

    let keys = f32::from(input.held(Key::E)) - f32::from(input.held(Key::Q));
    let change = input.wheel() * ZOOM_PER_NOTCH + keys * ZOOM_PER_STEP;
    // The wheel zooms about the cursor: the point under it stays there.
    let anchor = if input.wheel() == 0.0 { screen / 2.0 } else { input.cursor() };
    let before = camera.screen_to_world(anchor, screen);
    let factor = if change < 0.0 { 1.0 / (1.0 - change) } else { 1.0 + change };
    camera.zoom = (camera.zoom * factor).clamp(*zooms.start(), *zooms.end());
    camera.center += before - camera.screen_to_world(anchor, screen);
    game.set_camera(camera);
}
