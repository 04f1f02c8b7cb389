//! One call for each of 2,000 objects and for each of 20,000, in a random order, and then a step. The ratio should be near 10.

use std::hint::black_box;

use quadrille::prelude::*;

use crate::{Health, Round, compare, place, timed};

/// It is given an object, and the oldest.
type Call = fn(&mut GameManager, ObjectId, ObjectId);

const CALLS: [(&str, Call); 24] = [
    ("destroy", |game, id, _| game.destroy(id)),
    ("destroy_after", |game, id, _| game.destroy_after(id, 0.0)),
    ("teleport", |game, id, _| game.teleport(id, -game.position(id).unwrap_or_default())),
    ("rotate and scale", |game, id, _| {
        _ = (game.rotate(id, 1.0), game.set_scale(id, Vec2::splat(2.0)))
    }),
    ("set_enabled", |game, id, _| game.set_enabled(id, false)),
    ("set_sleepy", |game, id, _| game.set_sleepy(id, true)),
    ("set_parent", |game, id, first| _ = game.set_parent(id, first)),
    ("insert and remove", |game, id, _| _ = (game.insert(id, 1_u8), game.remove::<Health>(id))),
    ("add_behaviour", |game, id, _| game.add_behaviour(id, Health(1.0))),
    ("tween", |game, id, _| _ = game.tween(id, Tween::move_by(Vec2::X, 1.0))),
    ("cancel_tweens", |game, id, _| _ = (game.tween(id, Tween::wait(1.0)), game.cancel_tweens(id))),
    ("cancel_timer", |game, _, _| {
        let timer = game.send_after(1.0, Health(0.0));
        game.cancel_timer(timer);
    }),
    ("edit_sprite", |game, id, _| game.edit_sprite(id, |sprite| sprite.depth += 1.0)),
    ("set_text", |game, id, _| game.set_text(id, format!("{id}"))),
    ("set_light and set_emitter", |game, id, _| {
        _ = (game.set_light(id, Light::new(9.0)), game.set_emitter(id, Emitter::new()))
    }),
    ("add_collider", |game, id, _| _ = game.add_collider(id, Collider::circle(2.0))),
    ("add_collider to one", |game, id, first| {
        let offset = game.position(id).unwrap_or_default();
        game.add_collider(first, Collider::circle(2.0).offset(offset));
    }),
    ("remove_body", |game, id, _| game.remove_body(id)),
    ("apply_impulse", |game, id, _| game.apply_impulse(id, Vec2::X)),
    ("add_joint to one", |game, id, first| {
        _ = game.add_joint(id, first, Joint::rope(place(0), game.position(id).unwrap_or_default()))
    }),
    ("its own contacts", |game, id, _| {
        _ = black_box((game.contact_events_of(id), game.touching(id)))
    }),
    ("move_and_slide", |game, id, _| {
        _ = (game.remove_body(id), game.move_and_slide(id, Vec2::X * 60.0))
    }),
    ("set_sight", |game, id, _| {
        game.set_sight(id, Sight::new(60.0, Layers::DEFAULT).looks_per_second(60.0))
    }),
    ("set_activator", |game, id, _| game.set_activator(id, Activator::new(50.0, 100.0))),
];

fn on_each(count: usize, call: Call) -> Round {
    Box::new(move || {
        let mut game = GameManager::new();
        game.set_gravity(Vec2::ZERO);
        let object = Object::new()
            .sprite(Texture::WHITE)
            .collider(Collider::circle(6.0))
            .body(Body::dynamic())
            .with(Health(1.0));
        let mut ids: Vec<_> =
            (0..count).map(|number| game.spawn(object.clone().position(place(number)))).collect();
        let first = ids[0];
        ids.sort_by_cached_key(|_| game.rng().below(u32::MAX));
        game.step();
        timed(|| {
            ids.iter().for_each(|&id| call(&mut game, id, first));
            game.step();
        })
    })
}

/// Bends every link of a chain.
fn chain(count: usize) -> Round {
    let mut game = GameManager::new();
    let link = Object::at(Vec2::X).sprite(Texture::WHITE).with(Health(1.0));
    let root = game.spawn(link.clone());
    (1..count).fold(root, |parent, _| game.spawn_child(parent, link.clone()));
    Box::new(move || timed(|| _ = (game.query::<&Health>(|_, me, _| me.rotate(1e-4)), game.step())))
}

pub(crate) fn run() {
    for (name, call) in CALLS {
        compare(&format!("on each: {name}"), || [2000, 20_000].map(|count| on_each(count, call)));
    }
    compare("on each: bending a chain", || [2000, 20_000].map(chain));
}
