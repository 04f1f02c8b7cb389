// A release opens no console on Windows.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use quadrille::prelude::*;

fn main() -> Result {
    App::new("{name}").run(|game| {
        // A release has its files built in. A debug build reads the folder, and reloads what is saved there.
        #[cfg(not(debug_assertions))]
        game.set_asset_source(embed_assets!("$CARGO_MANIFEST_DIR/assets"));

        let slime = game.load_texture("slime.png")?;
        let player = game.spawn(Object::at(Vec2::ZERO).sprite(slime));
        game.set_camera(Camera::at(Vec2::ZERO).zoom(4.0));
        Ok(move |game: &mut GameManager| {
            game.translate(player, game.input().arrows() * 100.0 * game.dt());
            Ok(())
        })
    })
}
