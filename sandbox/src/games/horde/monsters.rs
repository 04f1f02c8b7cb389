//! The horde: how it comes, walks and dies. The engine keeps its members apart.

use std::sync::LazyLock;

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use super::NIGHT;
use super::art::{Art, FLYING, LYING, NUMBERS};
use super::witch::Pickup;
use crate::palette::{GOLD, PAPER, RED};

/// Most of the horde comes in the last minute.
const LATE_MONSTERS: f32 = 9700.0;
/// Seconds after a blow in which a monster takes no other.
const DAZE: f32 = 0.25;
/// Past these, more would be a blur.
const MOST_NUMBERS: usize = 30;
const MOST_PICKUPS: usize = 400;

/// They are a little dark, so that the witch and her spells stand out.
const DIM: Color = Color::hex(0xd0d4e8);

/// They fly the way of the blow.
static SPARKS: LazyLock<Emitter> = LazyLock::new(|| {
    let flight =
        Emitter::new().cone(2.0).speed(70.0..220.0).damping(6.0).life(0.15..0.4).streak(0.03);
    flight.sizes([2.0, 1.5]).colors([PAPER, GOLD, RED]).layer(FLYING)
});

/// The name of the tween that takes the flash of a blow off a monster.
pub(super) const END_FLASH: &str = "end flash";

const LAYER: Layers = Layers::only(1);
pub(super) const MONSTERS: Filter = Filter::SOLID.layers(LAYER);

pub(super) struct Breed {
    pub(super) clip: &'static str,
    /// The second from which it comes, and how often among the others.
    from: f32,
    share: f32,
    health: f32,
    speed: f32,
    radius: f32,
}

#[rustfmt::skip]
pub(super) const BREEDS: [Breed; 6] = [
    Breed { clip: "green slime", from: 0.0,   share: 1.0,  health: 10.0,  speed: 26.0, radius: 5.0 },
    Breed { clip: "bat",         from: 20.0,  share: 0.25, health: 6.0,   speed: 46.0, radius: 5.0 },
    Breed { clip: "blue slime",  from: 45.0,  share: 0.8,  health: 22.0,  speed: 28.0, radius: 5.0 },
    Breed { clip: "toadstool",   from: 60.0,  share: 0.03, health: 150.0, speed: 24.0, radius: 10.0 },
    Breed { clip: "ghost",       from: 90.0,  share: 0.5,  health: 30.0,  speed: 34.0, radius: 5.0 },
    Breed { clip: "pink slime",  from: 120.0, share: 1.0,  health: 40.0,  speed: 28.0, radius: 5.0 },
];

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Monster {
    health: f32,
    speed: f32,
    dazed_until: f32,
}

/// The component of a damage number.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Number;

/// Brings the horde up to the size that it should have by now, from out of sight.
pub(super) fn reinforce(game: &mut GameManager, art: &Art, witch: Vec2) {
    let (time, count) = (game.time(), game.count::<Monster>());
    let late = (time / NIGHT).min(1.0);
    let wanted = 30.0 + 900.0 * late + LATE_MONSTERS * late * late * late * late;
    // Beyond the view's corners, and beyond the room that the horde takes.
    let reach = (game.camera_bounds().size().length() / 2.0).max((count as f32 * 26.0).sqrt());
    for _ in count..(wanted as usize).min(count + 20) {
        let spot =
            witch + game.rng().direction() * (reach + game.rng().range(10.0..30.0 + 300.0 * late));
        spawn(game, art, spot, time);
    }
}

/// One of the breeds that are about at `time`.
pub(super) fn spawn(game: &mut GameManager, art: &Art, at: Vec2, time: f32) {
    let about = || BREEDS.iter().zip(art.breeds).filter(|(breed, _)| breed.from <= time);
    let mut lot = game.rng().range(0.0..about().map(|(breed, _)| breed.share).sum());
    let breed = about().find(|(breed, _)| {
        lot -= breed.share;
        lot < 0.0
    });
    let Some((&Breed { health, speed, radius, .. }, clip)) = breed else { return };
    let speed = speed * game.rng().range(0.85..1.15);
    let body =
        Object::at(at).animation(clip).collider(Collider::circle(radius).layers(LAYER).crowd());

    let id = game.spawn(body.tint(DIM).with(Monster { health, speed, dazed_until: 0.0 }));
    // Or they would all hop in step.
    let phase = game.rng().unit();
    game.seek_animation(id, phase);
}

pub(super) fn chase(game: &mut GameManager, witch: Vec2) {
    profile_scope!("chase");
    let dt = game.dt();
    game.query::<&Monster>(|monster, me, _| {
        me.set_position(me.position().move_towards(witch, monster.speed * dt));
    });
}

/// Hurts the monsters in an area, knocks them back from its middle, and returns how many it hit.
pub(super) fn strike(game: &mut GameManager, art: &Art, area: Circle, damage: f32) -> u32 {
    let (now, mut hit) = (game.time(), 0);
    for id in game.overlapping(area, MONSTERS) {
        let Some(at) = game.position(id) else { continue };
        let Some(monster) = game.get_mut::<Monster>(id).filter(|monster| monster.dazed_until < now)
        else {
            continue;
        };
        (monster.health, monster.dazed_until) = (monster.health - damage, now + DAZE);
        let dead = monster.health <= 0.0;
        hit += 1;
        if game.count::<Number>() < MOST_NUMBERS {
            let text = art.menus.text(damage.round()).color(if dead { GOLD } else { PAPER });
            let rise = Tween::move_by(vec2(0.0, -14.0), 0.5).ease(Ease::Out(Curve::Cubic));
            let number = Object::at(at - vec2(0.0, 8.0)).text(text.centered().layer(NUMBERS));
            game.spawn(number.tween(rise).lifetime(0.5).with(Number));
            game.burst(&SPARKS, Transform { rotation: angle_of(at - area.center), ..at.into() }, 8);
        }
        if dead {
            slay(game, art, id, at);
        } else {
            game.translate(id, (at - area.center).normalize_or_zero() * 3.0);
            game.set_material(id, art.flash, [now + 0.05, 0.15, 0.0, 0.0]);
            game.tween(id, Tween::wait(0.2).then(Tween::registered(END_FLASH, 0.0)));
        }
    }
    if hit > 0 && game.steps().is_multiple_of(3) {
        let pitch = game.rng().range(0.8..1.3);
        game.play_at(Cue::new(art.hit).pitch(pitch).volume(0.6), area.center);
    }
    hit
}

/// Sent for each monster that dies.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Slain;

fn slay(game: &mut GameManager, art: &Art, id: ObjectId, at: Vec2) {
    game.destroy(id);
    game.send(Slain);
    game.spawn(Object::at(at).animation(art.puff).lifetime(0.27));
    if game.count::<Pickup>() < MOST_PICKUPS {
        let loot = match game.rng().chance(0.008) {
            true => Object::at(at).sprite(art.heart).with(Pickup::Heart),
            false => Object::at(at).animation(art.gem).with(Pickup::Gem),
        };
        game.spawn(loot.layer(LYING).lifetime(12.0));
    }
}
