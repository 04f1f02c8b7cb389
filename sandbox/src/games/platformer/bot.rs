//! Plays with a gamepad, by looking at what is ahead. It knows nothing of the levels but that home is to the right.

use quadrille::prelude::*;

use super::fox::{Fox, RUN_SPEED};
use super::things::{TERRAIN, Thing, Walker, is_spikes};
use crate::games::menus::tap_through;

/// Where a jump is meant to end: on an object that may move, and how far to the right of its position.
type Landing = (ObjectId, f32);

enum Plan {
    Run,
    Wait,
    Jump(Landing),
}

pub(in crate::games) fn bot() -> impl FnMut(&GameManager, &mut Input) {
    let mut landing: Option<Landing> = None;
    move |game, input| {
        let Some((me, fox)) = game.find::<Fox>() else { return tap_through(game, input) };
        let (at, motion) = (game.position(me).unwrap_or_default(), fox.motion);
        let (mut lean, mut jump) = (1.0, motion.velocity.y < 0.0);
        if motion.on_floor() {
            landing = None;
            match plan(game, at, motion) {
                Plan::Run => {}
                Plan::Wait => lean = 0.0,
                Plan::Jump(on) => (landing, jump) = (Some(on), !input.held(PadButton::South)),
            }
        }
        if let Some(x) = landing.and_then(|(on, x)| Some(game.position(on)?.x + x)) {
            lean = ((x - at.x) * 8.0 / RUN_SPEED).clamp(-1.0, 1.0);
        }
        input.pad_mut(Seat::One).move_stick(Stick::Left, Vec2::X * lean);
        input.set_held(PadButton::South, jump);
    }
}

fn plan(game: &GameManager, at: Vec2, motion: Motion) -> Plan {
    let ahead = Rect::new(at.x, at.y - 72.0, 36.0, 76.0);
    for other in game.overlapping(ahead, TERRAIN.with_sensors()) {
        let gap = game.position(other).unwrap_or_default() - at;
        match game.get(other) {
            Some(Thing::Enemy) if game.get::<Walker>(other).is_some() => {
                return Plan::Jump((other, 0.0));
            }
            Some(Thing::Enemy) if gap.x > 16.0 && gap.x < 26.0 && gap.y > -28.0 => {
                return Plan::Wait;
            }
            _ => {}
        }
    }
    let is_crate = |id| game.get(id) == Some(&Thing::Crate);
    let wall = game.raycast(at - Vec2::Y * 8.0, at + vec2(10.0, -8.0), TERRAIN);
    // A crate is pushed for as long as it goes.
    let blocked = wall.filter(|wall| wall.normal.y > -0.5).is_some_and(|wall| {
        !is_crate(wall.collider.object)
            || game
                .raycast(wall.point + Vec2::X * 15.5, wall.point + Vec2::X * 17.0, TERRAIN)
                .is_some()
    });
    let on_edge = floor(game, at + vec2(8.0 + motion.velocity.x * 0.06, -20.0), 140.0).is_none();
    if !blocked && !on_edge {
        return Plan::Run;
    }
    let near = if blocked { 16 } else { 20 };
    let spot = (near..58).step_by(2).find_map(|x| {
        let under = |side| floor(game, at + vec2((x + side) as f32, -50.0), 90.0);
        let (on, spot) = under(-5).and(under(5)).and(under(0))?;
        let lift = game.get(on) == Some(&Thing::Lift);
        let fits = !lift || (x < 44 && spot.y > at.y - 20.0);
        let from = game.position(on)?.x;
        (fits && Some(on) != motion.floor.map(|floor| floor.collider.object).filter(|_| lift))
            .then_some((on, if lift { 0.0 } else { spot.x - from }))
    });
    spot.map_or(Plan::Wait, Plan::Jump)
}

/// What is under a point in the open, within `depth`, if it is safe to stand on.
fn floor(game: &GameManager, from: Vec2, depth: f32) -> Option<(ObjectId, Vec2)> {
    let hit =
        game.raycast(from, from + Vec2::Y * depth, TERRAIN).filter(|hit| hit.distance > 0.0)?;
    let above = game.cell_at(hit.collider.object, hit.point - Vec2::Y);
    (!is_spikes(game, hit.collider.object, above)).then_some((hit.collider.object, hit.point))
}
