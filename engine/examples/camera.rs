//! A following camera, parallax, a pixel-art screen and a minimap. Click a block to break it.

use quadrille::prelude::*;

const LEVEL: Rect = Rect::new(-480.0, -270.0, 960.0, 540.0);

fn main() -> Result {
    App::new("Camera").run(|game| {
        game.set_resolution(Resolution::new(320, 180));
        game.set_pixel_snap(true);
        game.set_parallax(-1, Vec2::splat(0.4));
        for _ in 0..200 {
            let [star, block] = [(); 2].map(|()| Object::at(game.rng().point_in(LEVEL)));
            game.spawn(star.sprite(Sprite::new(Texture::WHITE).layer(-1)));
            game.spawn(block.sprite(Sprite::solid(Color::hex(0x3878c2), Vec2::splat(12.0))));
        }
        let slime = game.load_texture("slime.png")?;
        let hero = game.spawn(Object::new().sprite(slime));
        game.follow(Follow::new(hero).smoothing(0.2).dead_zone(vec2(40.0, 24.0)).bounds(LEVEL));
        let minimap = Viewport::new(Rect::new(0.75, 0.0, 0.25, 0.25))
            .camera(Camera::default().zoom(1.0 / 12.0));
        game.add_viewport(minimap.sprite_layers(0..=0).background(Color::hex(0x2e2445)))?;

        Ok(move |game: &mut GameManager| {
            game.translate(hero, game.input().arrows() * 90.0 * game.dt());
            if game.input().pressed(MouseButton::Left)
                && let Some(clicked) = game.pick(game.input().cursor()).filter(|&id| id != hero)
            {
                game.destroy(clicked);
                game.shake(4.0, 0.3);
            }
            if game.input().pressed(Key::F) {
                game.set_fullscreen(!game.is_fullscreen());
            }
            Ok(())
        })
    })
}
