//! A world that is saved and loaded, and time that runs backwards. Try `-- --record FILE` and `-- --replay FILE` too.

use std::collections::VecDeque;

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

/// How many boxes have been dropped.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Dropped(u32);

fn main() -> Result {
    App::new("Quadrille saves").run(|game| {
        game.set_save_format(SaveFormat::new("Boxes").state::<Dropped>("dropped"));
        game.set_background(Color::hex(0x232a3d));
        game.spawn(block(vec2(900.0, 40.0), Color::hex(0x56607a)).position(vec2(0.0, 300.0)));
        let (mut past, mut news) = (VecDeque::new(), String::new());
        Ok(move |game: &mut GameManager| {
            if game.input().held(Key::R) && let Some(moment) = past.pop_back() {
                game.restore(&moment)?;
            } else {
                past.drain(..past.len().saturating_sub(600));
                past.push_back(game.snapshot()?);
                news = play(game).unwrap_or_else(|error| Some(error.to_string())).unwrap_or(news.clone());
            }
            let dropped = game.state().map_or(0, |dropped: &Dropped| dropped.0);
            let help = format!("Click: drop a box    S: save    L: load    Hold R: rewind\n{dropped} dropped. {news}");
            game.canvas().screen().text(vec2(20.0, 20.0), Text::new(help).size(20.0));
            Ok(())
        })
    })
}

/// Returns what there is to tell the player.
fn play(game: &mut GameManager) -> Result<Option<String>> {
    if game.input().pressed(MouseButton::Left) {
        let color = Color::hex(0xffb347).lerp(Color::hex(0x6cd4ff), game.rng().unit());
        let at = game.screen_to_world(game.input().cursor());
        game.spawn(block(Vec2::splat(48.0), color).position(at).body(Body::dynamic()));
        game.set_state(Dropped(game.state().map_or(0, |dropped: &Dropped| dropped.0) + 1));
    }
    Ok(if game.input().pressed(Key::S) {
        game.save_world("quick")?;
        Some("Saved.".into())
    } else if game.input().pressed(Key::L) {
        Some(if game.load_world("quick")? { "Loaded." } else { "Nothing is saved yet." }.into())
    } else {
        None
    })
}

fn block(size: Vec2, color: Color) -> Object {
    Object::new().sprite(Sprite::solid(color, size)).collider(Collider::rect(size))
}
