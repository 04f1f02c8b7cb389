//! Clips from a sheet, tweens, a timer and lifetimes. Space makes the slime jump.

use quadrille::prelude::*;

fn main() -> Result {
    App::new("Animation").run(|game| {
        game.set_resolution(Resolution::new(160, 90));
        let sheet = game.load_grid("slimes.png", Grid::new(16, 16))?;
        let idle = game.add_clip(sheet, "idle", Animation::timed([(0, 0.8), (1, 0.2)]))?;
        let jump =
            game.add_clip(sheet, "jump", Animation::new([1, 2, 2, 3, 1]).repeat(Repeat::Once))?;
        let slime = game.spawn(Object::at(vec2(0.0, 20.0)).animation(idle));

        let bubble = Object::new()
            .sprite(game.frames(sheet)[8])
            .tween(Tween::move_by(vec2(0.0, -60.0), 3.0))
            .tween(Tween::fade_to(0.0, 3.0).ease(Ease::In(Curve::Cubic)))
            .lifetime(3.0);
        game.every(0.5, move |game| {
            let x = game.rng().range(-70.0..70.0);
            game.spawn(bubble.clone().position(vec2(x, 40.0)));
        });

        Ok(move |game: &mut GameManager| {
            if game.input().pressed(Key::Space) {
                game.restart_animation(slime, jump);
                let up = Tween::move_by(vec2(0.0, -24.0), 0.25).ease(Ease::Out(Curve::Quad));
                game.tween(
                    slime,
                    up.then(Tween::move_by(vec2(0.0, 24.0), 0.25).ease(Ease::In(Curve::Quad))),
                );
            }
            for ended in game.events::<AnimationEnded>() {
                game.animate(ended.object, idle);
            }
            Ok(())
        })
    })
}
