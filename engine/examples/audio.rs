//! Music, an effect, and a bird that is heard from where the cursor is.

use quadrille::prelude::*;

fn main() -> Result {
    App::new("Audio").run(|game| {
        let (theme, zap, chirp) = (
            game.load_music("theme.ogg")?,
            game.load_sound("zap.wav")?,
            game.load_sound("chirp.ogg")?,
        );
        let music = game.play(Cue::new(theme).looping(true).fade_in(2.0));
        let bird = game.spawn(Object::new().text(Text::new("🐦").size(48.0).centered()));
        game.play_on(Cue::new(chirp).looping(true).range(700.0), bird);

        Ok(move |game: &mut GameManager| {
            game.set_position(bird, game.screen_to_world(game.input().cursor()));
            if game.input().pressed(MouseButton::Left) {
                let pitch = game.rng().range(0.8..1.25);
                game.play(Cue::new(zap).pitch(pitch));
            }
            if game.input().pressed(Key::M) {
                game.set_bus_volume(Bus::MUSIC, 1.0 - game.bus_volume(Bus::MUSIC), 0.5);
            }
            if game.input().pressed(Key::S) {
                game.stop_voice(music, 3.0);
            }
            game.canvas()
                .screen()
                .text(vec2(20.0, 20.0), "Click to zap. M mutes the music, and S ends it.");
            Ok(())
        })
    })
}
