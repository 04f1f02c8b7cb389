//! A game that stalls at random, under a steady motion in which every repeated picture shows.

use std::time::Duration;

use quadrille::prelude::*;

use super::sprites;

/// The share of steps that stall, and for how many milliseconds.
const STALLS: f32 = 0.04;
const STALL_MS: std::ops::Range<f32> = 20.0..75.0;
/// Pixels a second.
const SWEEP: f32 = 480.0;

pub(super) fn build(game: &mut GameManager, discs: sprites::Plan) -> Result<impl Game + use<>> {
    let (mut discs, view) = (discs.build(game)?, game.camera_bounds());
    let bar = Sprite::solid(Color::WHITE, vec2(12.0, view.size().y)).layer(1);
    let bar = game.spawn(Object::at(view.center()).sprite(bar));
    let label =
        Text::new("No stall yet").font(Font::BOLD).size(24.0).outline(Color::BLACK).layer(2);
    let label = game.spawn(Object::at(view.min + 16.0).text(label));
    Ok(move |game: &mut GameManager| {
        if game.rng().chance(STALLS) {
            let stall = game.rng().range(STALL_MS) as u64;
            stall_for(Duration::from_millis(stall));
            game.edit_text(label, |text| text.string = format!("Last stall: {stall} ms"));
        }
        let along = (game.time() * SWEEP) % (2.0 * view.size().x) - view.size().x;
        game.set_position(bar, vec2(view.max.x - along.abs(), view.center().y));
        discs.update(game)
    })
}

fn stall_for(time: Duration) {
    // A browser's thread cannot sleep.
    if cfg!(target_arch = "wasm32") {
        let start = web_time::Instant::now();
        while start.elapsed() < time {}
    } else {
        std::thread::sleep(time);
    }
}
