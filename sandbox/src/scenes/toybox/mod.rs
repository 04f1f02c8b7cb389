//! The toybox: every part of physics in one room, to drag about with the mouse.

mod behaviours;
mod hand;

mod paint;
mod room;

use quadrille::Panel;
use quadrille::prelude::*;

use super::sprites::scatter_scenery;
use hand::Hand;
use room::{ROOM, Toy, Toys};

pub(super) fn build(game: &mut GameManager, scenery: u32) -> Result<impl Game + use<>> {
    let toys = room::build(game)?;
    let mut hand = Hand::new(game);
    scatter_scenery(game, ROOM, scenery)?;
    game.set_background(paint::SKY);
    game.set_state(toys);
    Ok(move |game: &mut GameManager| {
        let fit = (game.input().screen_size() / ROOM.size()).min_element();
        game.teleport_camera(Camera::at(ROOM.center()).zoom(fit));
        hand.update(game)?;
        let input = game.input();
        if input.held(MouseButton::Right)
            && (input.pressed(MouseButton::Right) || game.steps().is_multiple_of(4))
        {
            drop_toy(game, game.screen_to_world(input.cursor()));
        }
        if game.input().pressed(Key::Escape) {
            game.quit();
        }
        Ok(())
    })
}

fn drop_toy(game: &mut GameManager, at: Vec2) {
    let inside = ROOM.expanded(-40.0);
    let (choice, angle) = (game.rng().bits() as usize, game.rng().range(-1.0..1.0));
    if let Some(toy) = game.state::<Toys>().map(|Toys(toys)| toys[choice % toys.len()].clone()) {
        game.spawn(toy.position(at.clamp(inside.min, inside.max)).rotation(angle));
    }
}

/// `None` in any other scene.
pub(super) fn bodies_in_bounds(game: &GameManager) -> Option<usize> {
    game.state::<Toys>()?;
    Some(
        game.ids::<Toy>()
            .iter()
            .filter_map(|&toy| game.position(toy))
            .filter(|&at| ROOM.contains(at))
            .count(),
    )
}

pub(super) fn panel(panel: &mut Panel<'_>, game: &mut GameManager) {
    panel.key("drag", "pick things up, and throw them");
    panel.key("right click", "drop a new toy; hold for more");
    panel.key("arrows", "walk, jump and drop the slime");
    panel.key("F4", "shapes, contacts and sleep");
    panel.separator();
    panel.value("awake", game.physics().awake_count());
    panel.value("contacts", game.physics().contact_count());
    if panel.buttons(&["rain 50 toys"]).is_some() {
        for _ in 0..50 {
            let at = game.rng().point_in(Rect::new(160.0, 30.0, 440.0, 80.0));
            drop_toy(game, at);
        }
    }
}
