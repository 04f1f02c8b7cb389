//! A Tiled map and its objects. The arrows move. Save `assets/island.tmx` in Tiled while it runs.

use quadrille::prelude::*;

#[derive(Clone)]
struct Worth(i64);

fn main() -> Result {
    App::new("Level").run(|game| {
        game.set_resolution(Resolution::new(240, 135));
        let map = game.load_map("island.tmx")?;
        let level = game.spawn_map(Placement::new(map).layer("Things", 0))?;
        game.set_y_sorted(0, true);
        game.set_camera(Camera::at(level.bounds.center()));
        for slime in level.of_class("Slime") {
            let Some(id) = slime.spawned else { continue };
            game.insert(id, Worth(slime.properties.int("worth").unwrap_or(1)));
            game.add_collider(id, Collider::circle(6.0).sensor());
        }
        let hero =
            Object::at(level.object("Start")?.position).sprite(game.load_texture("slime.png")?);
        let hero =
            game.spawn(hero.collider(Collider::circle(6.0)).with(Mover::default().top_down(true)));
        let mut score = 0;

        Ok(move |game: &mut GameManager| {
            game.move_and_slide(hero, game.input().arrows() * 60.0);
            for event in game.contact_events_of(hero) {
                if let Some(&Worth(worth)) = game.get(event.b.object) {
                    score += worth;
                    game.destroy(event.b.object);
                }
            }
            game.canvas().screen().text(vec2(4.0, 2.0), Text::new(score).size(10.0));
            Ok(())
        })
    })
}
