//! Shapes that are not objects, and a menu.

use quadrille::prelude::*;

const GOLD: Color = Color::hex(0xfbbf4b);

struct Orbit {
    moon: ObjectId,
    pace: f32,
    star: bool,
}

impl Game for Orbit {
    fn update(&mut self, game: &mut GameManager) -> Result {
        let angle = game.position(self.moon).map_or(0.0, angle_of) + self.pace * 4.0 * game.dt();
        game.set_position(self.moon, direction(angle) * 220.0);

        let mut ui = game.ui();
        let rows: Vec<_> = ui.rows(vec2(170.0, 120.0), 3).collect();
        ui.slider(rows[0], "Pace", &mut self.pace);
        ui.toggle(rows[1], "Star", &mut self.star);
        if ui.button(rows[2], "Quit") {
            game.quit();
        }
        Ok(())
    }

    fn draw(&self, game: &GameManager, canvas: &mut Canvas) {
        let mut behind = canvas.world().layer(-1);
        behind.line(
            Vec2::ZERO,
            game.drawn_position(self.moon).unwrap_or_default(),
            3.0,
            Color::WHITE,
        );
        if self.star {
            let corner = |i| {
                direction(i as f32 * std::f32::consts::TAU / 10.0)
                    * if i % 2 == 0 { 90.0 } else { 40.0 }
            };
            behind.polygon(&std::array::from_fn::<_, 10, _>(corner), GOLD);
        }
        behind.outline(2.0).circle(Vec2::ZERO, 220.0, GOLD.with_alpha(0.4));
    }
}

fn main() -> Result {
    App::new("Canvas").run(|game| {
        let slime = game.load_texture("slime.png")?;
        let moon = game.spawn(Object::at(vec2(220.0, 0.0)).scale(Vec2::splat(4.0)).sprite(slime));
        Ok(Orbit { moon, pace: 0.3, star: true })
    })
}
