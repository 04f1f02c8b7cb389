//! The playground: islands to roam and to fill with creatures.

mod art;
mod creatures;
mod scenery;
mod terrain;

use quadrille::Panel;
use quadrille::prelude::*;

use crate::controls;
use art::Art;
use creatures::Visitor;
use terrain::Terrain;

const HOME: Camera = Camera::at(vec2(-60.0, 0.0)).zoom(2.0);
/// Creatures for each click, and for each step with the space bar held.
const PER_CLICK: u32 = 1000;
const PER_STEP: u32 = 200;
/// Radians a second.
const TURN_SPEED: f32 = 1.2;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) sprites: u32,
    moving: u32,
}

impl Plan {
    pub(super) fn new(sprites: Option<u32>, moving: Option<u32>) -> Self {
        let sprites = sprites.unwrap_or(100_000);
        Self { sprites, moving: moving.unwrap_or(sprites / 16) }
    }

    pub(super) fn build(self, game: &mut GameManager) -> Result<impl Game + use<>> {
        let art = Art::load(game)?;
        let still = (self.sprites - self.moving) as usize;
        let terrain = Terrain::generate(still, game.rng());
        scenery::spawn(game, &art, &terrain, still);
        creatures::populate(game, &art, &terrain, self.moving);
        game.set_state(terrain);
        game.set_state(art);
        game.set_background(art::SEA);
        game.set_y_sorted(art::STANDING, true);
        game.set_camera(HOME);
        Ok(update)
    }
}

fn update(game: &mut GameManager) -> Result {
    controls::pan_and_zoom(game, &[MouseButton::Right, MouseButton::Middle], 0.1..=12.0);
    let (input, camera) = (game.input().clone(), game.camera());
    let turn = f32::from(input.held(Key::X)) - f32::from(input.held(Key::Z));
    game.set_camera(camera.rotation(camera.rotation + turn * TURN_SPEED * game.dt()));

    let cursor = game.screen_to_world(input.cursor());
    let arriving = PER_CLICK * u32::from(input.pressed(MouseButton::Left))
        + PER_STEP * u32::from(input.held(Key::Space));
    creatures::burst(game, cursor, arriving);
    if input.pressed(Key::Backspace) {
        send_visitors_home(game);
    }
    if input.pressed(Key::Home) {
        game.teleport_camera(HOME);
    }
    if input.pressed(Key::Escape) {
        game.quit();
    }
    Ok(())
}

fn send_visitors_home(game: &mut GameManager) {
    for visitor in game.ids::<Visitor>() {
        game.destroy(visitor);
    }
}

pub(super) fn panel(panel: &mut Panel<'_>, game: &mut GameManager) {
    let stats = panel.stats();
    panel.text("A frame costs what is on screen and what moved, never what exists.");
    panel.separator();
    panel.value("objects", stats.objects);
    panel.value("visible", stats.visible);
    panel.value("draw calls", stats.draw_calls);
    match panel.buttons(&["+ 1,000", "+ 10,000", "remove them"]) {
        Some(0) => creatures::burst(game, game.camera().center, 1000),
        Some(1) => creatures::burst(game, game.camera().center, 10_000),
        Some(_) => send_visitors_home(game),
        None => {}
    }
    panel.separator();
    panel.key("click", "spawn 1,000 creatures");
    panel.key("Space", "hold to pour them out");
    panel.key("Backspace", "remove them");
    panel.key("arrows", "pan, or drag with the right button");
    panel.key("wheel, Q E", "zoom");
    panel.key("Z X", "turn");
    panel.key("Home", "back to the cottage");
    panel.separator();
    panel.settings(game);
}
