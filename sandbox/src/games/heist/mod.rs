//! Light Fingers: top-down stealth in an endless estate. This file is its flow and its HUD.

mod art;
mod bot;
mod grounds;
mod guards;
#[cfg(test)]
mod tests;
mod thief;

use quadrille::prelude::*;

use super::menus::{Links, Outcome, SCREEN};
use crate::palette::{GOLD, INK};
use art::{Art, GUARDS, WALLS};
pub(super) use bot::bot;
use grounds::{Grounds, START};
use thief::{ACTIVATOR, JEWELS, Ripple, Thief};

const LINKS: Links = Links {
    title: |game| game.reset_scenes(title),
    start: |game| game.reset_scenes(Job::new),
    restart: |game| game.reset_scenes(Job::new),
};

/// The view walks east for ever.
pub(super) fn title(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
    let art = Art::load(game)?;
    let eye = game.spawn(Object::at(START + vec2(200.0, 0.0)).activator(ACTIVATOR));
    Grounds::open(game, art)?;
    game.follow(Follow::new(eye));
    Ok(move |game: &mut GameManager| {
        game.translate(eye, Vec2::X * 30.0 * game.dt());
        game.canvas().screen().rect(Rect::from_corners(Vec2::ZERO, SCREEN), INK.with_alpha(0.35));
        let help = "Arrows: run    Shift: creep    Space: firecracker";
        art.menus.title(game, ["Light Fingers", "Steal six jewels, and slip away", help], false);
        Ok(())
    })
}

#[derive(Clone)]
struct Job {
    art: Art,
    thief: ObjectId,
}

impl Job {
    fn new(game: &mut GameManager) -> Result<Self> {
        let art = Art::load(game)?;
        let thief = Thief::spawn(game, art)?;
        game.follow(Follow::new(thief).smoothing(0.15));
        // Each jewel that goes missing brings out one more guard.
        let guard = guards::prefab(art).with(Reserve);
        let reserves = Spawner::new(200.0..260.0, move |at, game| {
            let wanted = game.count::<Reserve>() < game.get::<Thief>(thief)?.jewels.len();
            (wanted && game.is_clear(Circle::new(at, 8.0), WALLS))
                .then(|| guard.clone().position(at))
        });
        game.add_spawner(reserves.every(1.5).cap(JEWELS).density(1, 100.0))?;
        Ok(Self { art, thief })
    }

    fn draw_hud(&self, game: &mut GameManager, thief: &Thief) {
        let (Art { menus, icons: [heart, jewel, cracker], .. }, skin) = (self.art, game.skin());
        let (readiness, age) = (thief.readiness(game), game.time());
        let mut pen = game.canvas().screen();
        pen.rect(Rect::new(0.0, 0.0, SCREEN.x, 16.0), INK.with_alpha(0.8));
        (0..thief.lives).for_each(|life| pen.sprite(vec2(9.0 + 10.0 * life as f32, 8.0), heart));
        for place in 0..JEWELS {
            let tint = if place < thief.jewels.len() {
                Color::WHITE
            } else {
                Color::hex(0x8688a6).with_alpha(0.5)
            };
            pen.sprite(vec2(SCREEN.x / 2.0 - 27.0 + 11.0 * place as f32, 8.0), jewel.tint(tint));
        }
        pen.sprite(vec2(SCREEN.x - 44.0, 10.0), cracker);
        game.ui()
            .skin(skin.fill(GOLD).track(Color::hex(0x555478)))
            .bar(Rect::new(SCREEN.x - 38.0, 6.0, 32.0, 4.0), readiness);
        if thief.has_enough() {
            menus.banner(game, 168.0, 1.0, "That will do. Now get to a hatch!");
        } else if age < 6.0 {
            menus.banner(game, 168.0, 1.0, "Running is quiet on grass, and loud on stone");
        }
    }
}

#[derive(Clone)]
struct Reserve;

impl Game for Job {
    fn update(&mut self, game: &mut GameManager) -> Result {
        game.for_each(Thief::update);
        let Some(thief) = game.get::<Thief>(self.thief).cloned() else { return Ok(()) };
        self.draw_hud(game, &thief);
        let (menus, seconds) = (self.art.menus, game.time() as u32);
        if thief.lives == 0 {
            menus.end(
                game,
                Outcome::Lost,
                "Caught!",
                format!("Jewels taken: {}", thief.jewels.len()),
            );
        } else if thief.escaped {
            game.set_enabled(self.thief, false);
            menus.end(
                game,
                Outcome::Won,
                "Clean away!",
                format!("It took {}:{:02}", seconds / 60, seconds % 60),
            );
        } else {
            menus.offer_pause(game);
        }
        Ok(())
    }

    /// The guards' cones, the noises, and an arrow to what he is after.
    fn draw(&self, game: &GameManager, canvas: &mut Canvas) {
        let in_view =
            game.overlapping(game.camera_bounds().expanded(80.0), Filter::SOLID.layers(GUARDS));
        in_view.into_iter().for_each(|guard| _ = guards::draw_cone(guard, game, canvas));
        game.ids::<Ripple>().into_iter().for_each(|ripple| _ = Ripple::draw(ripple, game, canvas));
        if let Some((thief, at)) =
            game.get::<Thief>(self.thief).zip(game.drawn_position(self.thief))
            && let Some(way) =
                thief.goal(game, at).map(|goal| goal - at).filter(|way| way.length() > 56.0)
        {
            let arrow = [vec2(25.0, 0.0), vec2(19.0, 3.0), vec2(19.0, -3.0)];
            let corners = arrow.map(|corner| at - Vec2::Y * 5.0 + way.normalize().rotate(corner));
            canvas.world().layer(art::MARKS).polygon(&corners, Color::hex(0xfdc3cf));
        }
    }
}
