//! What is on the screen: the title, the score, the minimap, the options and the pause menu.

use quadrille::prelude::*;

use super::art::Art;
use super::creatures::Score;
use super::land::{CREATURES, GROUND, WORLD};
use super::{Act, SCREEN, controls};
use crate::palette::{GOLD, INK, PAPER};

const MINIMAP: Rect = Rect::new(103.0, 214.0, 220.0, 21.0);

pub(super) fn add_minimap(game: &mut GameManager, target: ObjectId) -> Result {
    let viewport = Viewport::new(Rect { min: MINIMAP.min / SCREEN, max: MINIMAP.max / SCREEN });
    let follow = Follow::new(target).offset(vec2(0.0, -21.0)).bounds(WORLD);
    game.add_viewport(
        viewport
            .camera(Camera::default().zoom(1.0 / 3.0))
            .follow(follow)
            .sprite_layers(GROUND..=CREATURES)
            .background(Color::hex(0xc6f3ec)),
    )?;
    Ok(())
}

pub(super) fn update(game: &mut GameManager, art: &Art, progress: f32) {
    let (mut music, mut slow) = (game.bus_volume(Bus::MUSIC), game.time_scale() < 1.0);
    let mut ui = game.ui();
    let rows: Vec<_> = ui.rows(vec2(SCREEN.x - 51.0, 36.0), 3).collect();
    let shake = ui.button(rows[0], "Shake");
    ui.slider(rows[1], "Music", &mut music);
    ui.toggle(rows[2], "Slow motion", &mut slow);
    ui.bar(Rect::new(339.0, 227.0, 72.0, 4.0), progress);
    if shake {
        game.shake(6.0, 0.5);
    }
    game.set_bus_volume(Bus::MUSIC, music, 0.0);
    game.set_time_scale(if slow { 0.25 } else { 1.0 });

    let coins = game.state::<Score>().map_or(0, |score| score.coins);
    let mut pen = game.canvas().screen();
    pen.text(
        vec2(9.0, 3.0),
        Text::new("Quadrille").font(Font::BOLD).size(24.0).color(PAPER).shadow(INK),
    );
    pen.text(
        vec2(10.0, 32.0),
        Text::new("Hello · Γειά · Привет · שלום · مرحبا · 🐇").size(8.0).color(PAPER).shadow(INK),
    );
    pen.text(vec2(339.0, 214.0), art.text("Journey"));
    pen.text(vec2(16.0, 219.0), art.text(format!("Coins: {coins:04}")).color(GOLD));
    pen.outline(1.0).rect(MINIMAP.expanded(1.0), INK);
}

/// A scene of its own, over the frozen one.
pub(super) fn pause(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
    game.set_background(INK.with_alpha(0.6));
    let controls = controls();
    Ok(move |game: &mut GameManager| {
        let screen = if game.is_fullscreen() { "Window" } else { "Full screen" };
        match game.ui().menu(SCREEN / 2.0, &["Resume", screen, "Quit"]) {
            Some(0) => game.pop_scene(),
            Some(1) => game.set_fullscreen(!game.is_fullscreen()),
            Some(_) => game.quit(),
            None if controls.pressed(game.input(), Act::Pause) => game.pop_scene(),
            None => {}
        }
        Ok(())
    })
}
