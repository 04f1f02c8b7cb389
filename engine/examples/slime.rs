//! The first program: a slime that the arrow keys move.

use quadrille::prelude::*;

fn main() -> Result {
    App::new("Slime").run(|game| {
        let slime = game.load_texture("slime.png")?;
        let player = game.spawn(Object::at(Vec2::ZERO).sprite(slime));
        game.set_camera(Camera::at(Vec2::ZERO).zoom(4.0));
        Ok(move |game: &mut GameManager| {
            game.translate(player, game.input().arrows() * 100.0 * game.dt());
            Ok(())
        })
    })
}
