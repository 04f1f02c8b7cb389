//! Text in the world and on the screen. Turn the wheel: it stays sharp.

use quadrille::prelude::*;

const STORY: &str = "Lines break between words, and line up as they are told. Ελληνικά, русский, עברית and العربية are built in. 🐇";

fn main() -> Result {
    App::new("Text").run(|game| {
        let pixel = game.load_font("pixel.fnt")?;
        let title = Text::new("In the world").font(Font::BOLD).size(56.0).centered();
        game.spawn(Object::at(vec2(0.0, -140.0)).rotation(-0.06).text(title));
        game.spawn(
            Object::at(vec2(0.0, 120.0))
                .text(Text::new("A bitmap font").font(pixel).size(44.0).centered()),
        );

        let story = Text::new(STORY).size(20.0).wrap(420.0).centered();
        let backing = Sprite::solid(Color::hex(0x2b4687), game.measure_text(&story) + 24.0);
        game.spawn(Object::new().sprite(backing).child(Object::new().text(story)));

        Ok(|game: &mut GameManager| {
            let zoom = (game.camera().zoom * (1.0 + 0.1 * game.input().wheel())).clamp(0.2, 40.0);
            game.set_camera(game.camera().zoom(zoom));
            game.canvas().screen().text(vec2(16.0, 12.0), format!("On the screen: zoom {zoom:.2}"));
            Ok(())
        })
    })
}
