//! A jump to tune with sliders, and a crate to inspect, while the game runs.

use quadrille::prelude::*;

fn block(color: Color, size: Vec2) -> Object {
    Object::new().sprite(Sprite::solid(color, size)).collider(Collider::rect(size))
}

fn main() -> Result {
    App::new("Tuning").run(|game| {
        game.edit_settings(|settings| {
            (settings.show_tweaks, settings.show_inspector) = (true, true)
        });
        game.spawn(block(Color::hex(0x378251), vec2(1200.0, 40.0)).position(vec2(0.0, 120.0)));
        game.spawn(
            block(Color::hex(0xd2a06b), Vec2::splat(40.0))
                .position(vec2(150.0, 0.0))
                .body(Body::dynamic()),
        );
        let hero = game.spawn(block(Color::RED, vec2(32.0, 48.0)));
        let mut motion = Motion::default();
        Ok(move |game: &mut GameManager| {
            let (run, jump) =
                (game.tweak("run", 240.0, 0.0..=600.0), game.tweak("jump", 500.0, 100.0..=1000.0));
            let mut velocity =
                vec2(game.input().arrows().x * run, motion.velocity.y) + game.gravity() * game.dt();
            if motion.on_floor() && game.input().pressed(Key::Space) {
                velocity.y = -jump;
            }
            motion = game.move_and_slide(hero, velocity);
            Ok(())
        })
    })
}
