//! What is in the playroom.

use std::f32::consts::{PI, TAU};

use quadrille::prelude::*;

use super::behaviours::{Cord, Hero, Lamp, Lift};
use super::paint::{
    BLUE, GOLD, GRASS, PINK, RED, SHADE, STONE, WOOD, around, painted, polygon, slab,
};
use super::ragdoll::Ragdoll;
use super::{Toys, toy};

pub(super) const BOUNDS: Rect = Rect::new(0.0, 0.0, 640.0, 360.0);
const FLOOR: f32 = 330.0;

pub(super) fn build(game: &mut GameManager, doll: &Ragdoll) -> Result<Toys> {
    ground(game)?;
    let star: Vec<_> = (0..10)
        .map(|i| direction(i as f32 * TAU / 10.0 - PI / 2.0) * if i % 2 == 0 { 14.0 } else { 6.5 })
        .collect();
    let toys = [
        slab(game, Vec2::splat(18.0), WOOD)?,
        painted(game, Collider::circle(8.0).restitution(0.7), around(Vec2::splat(16.0)), RED)?,
        painted(game, Collider::capsule(vec2(28.0, 12.0)), around(vec2(28.0, 12.0)), PINK)?,
        polygon(game, &star, GOLD)?,
        polygon(game, &[vec2(0.0, -11.0), vec2(12.0, 8.0), vec2(-12.0, 8.0)], BLUE)?,
    ]
    .map(toy);
    for (row, column) in
        (0..4).flat_map(|row| (0..4 - row).map(move |column| (row as f32, column as f32)))
    {
        game.spawn(
            toys[0]
                .clone()
                .position(vec2(200.0 + 20.0 * column + 10.0 * row, FLOOR - 9.0 - 18.0 * row)),
        );
    }
    for (index, toy) in toys.iter().cycle().take(7).enumerate() {
        game.spawn(
            toy.clone().position(vec2(352.0 + 30.0 * index as f32, 110.0)).rotation(index as f32),
        );
    }
    bridge(game, vec2(330.0, 170.0), 11)?;
    doll.spawn(game, vec2(300.0, FLOOR - 4.0))?;
    machines(game, &toys[1])?;

    game.set_asset_source(crate::assets::embedded());
    let slime = Sprite::new(game.load_texture("playground/slime.png")?)
        .size(Vec2::splat(32.0))
        .pivot(vec2(0.5, 0.6))
        .layer(1);
    game.spawn(
        Object::at(vec2(150.0, 300.0))
            .sprite(slime)
            .collider(Collider::rect(vec2(20.0, 18.0)))
            .behaviour(Hero::default()),
    );
    Ok(Toys(toys.into()))
}

/// All that does not fall: the hills, the walls, ledges, a lift and a lamp.
fn ground(game: &mut GameManager) -> Result {
    let hills = [
        (0.0, 285.0),
        (60.0, 285.0),
        (130.0, FLOOR),
        (520.0, FLOOR),
        (520.0, 326.0),
        (545.0, 326.0),
        (545.0, 322.0),
        (640.0, 322.0),
        (640.0, 360.0),
        (0.0, 360.0),
    ];
    let hills = polygon(game, &hills.map(Vec2::from), GRASS)?;
    let [top_left, top_right, bottom_right, bottom_left] = BOUNDS.corners();
    game.spawn(hills.collider(Collider::chain([bottom_left, top_left, top_right, bottom_right])));

    let size = vec2(56.0, 6.0);
    let ledge = painted(game, Collider::rect(size).one_way(), around(size), STONE)?;
    for at in [vec2(36.0, 240.0), vec2(104.0, 200.0)] {
        game.spawn(ledge.clone().position(at));
    }
    game.spawn(
        ledge
            .position(vec2(604.0, 290.0))
            .body(Body::kinematic())
            .behaviour(Lift { top: 170.0, bottom: 290.0 }),
    );
    let bulb = Sprite::solid(GOLD, Vec2::splat(17.0)).layer(-1);
    game.spawn(
        Object::new()
            .collider(Collider::circle(12.0).sensor())
            .sprite(bulb)
            .position(vec2(104.0, 172.0))
            .rotation(PI / 4.0)
            .behaviour(Lamp::default()),
    );
    Ok(())
}

/// Planks on hinges, between two posts.
pub(super) fn bridge(game: &mut GameManager, from: Vec2, planks: u32) -> Result {
    const PITCH: Vec2 = vec2(20.0, 0.0);

    let post = slab(game, vec2(12.0, 22.0), STONE)?;
    // Their tops are level with the planks.
    let sunk = vec2(0.0, 8.0);
    let plank = toy(painted(
        game,
        Collider::capsule(vec2(21.0, 6.0)).density(3.0),
        around(vec2(21.0, 6.0)),
        WOOD,
    )?);
    let mut last = game.spawn(post.clone().position(from + sunk - vec2(6.0, 0.0)));
    for index in 0..=planks {
        let hinge = from + PITCH * index as f32;
        let next = if index < planks {
            plank.clone().position(hinge + PITCH / 2.0)
        } else {
            post.clone().position(hinge + sunk + vec2(6.0, 0.0))
        };
        let next = game.spawn(next);
        game.add_joint(last, next, Joint::hinge(hinge))?;
        last = next;
    }
    Ok(())
}

/// A seesaw, a windmill, and balls on a rod, a rope and a spring.
fn machines(game: &mut GameManager, ball: &Object) -> Result {
    let pivot = vec2(370.0, FLOOR - 18.0);
    let stand = polygon(game, &[vec2(0.0, 0.0), vec2(12.0, 18.0), vec2(-12.0, 18.0)], STONE)?;
    let board = toy(slab(game, vec2(120.0, 6.0), RED)?);
    let (stand, board) =
        (game.spawn(stand.position(pivot)), game.spawn(board.position(pivot).rotation(0.2)));
    game.add_joint(stand, board, Joint::hinge(pivot).limits(-0.42..=0.02))?;

    let hub = vec2(490.0, 265.0);
    let arm = |turn: f32| {
        [vec2(4.0, -4.0), vec2(32.0, -4.0), vec2(32.0, 4.0)]
            .map(|corner| direction(turn * PI / 2.0).rotate(corner))
    };
    let sails = toy(polygon(game, [0.0, 1.0, 2.0, 3.0].map(arm).as_flattened(), BLUE)?);
    let mast = Sprite::solid(SHADE.lerp(STONE, 0.6), vec2(4.0, FLOOR - hub.y))
        .pivot(vec2(0.5, 0.0))
        .layer(-1);
    let (mast, sails) = (game.spawn(Object::at(hub).sprite(mast)), game.spawn(sails.position(hub)));
    game.add_joint(mast, sails, Joint::hinge(hub).motor(1.5, 2e5))?;

    type Tie = fn(Vec2, Vec2) -> Joint;
    let ties: [(f32, Vec2, Tie); 3] = [
        (250.0, vec2(-50.0, 130.0), Joint::rod),
        (290.0, vec2(20.0, 80.0), Joint::rope),
        (590.0, vec2(0.0, 50.0), |a, b| Joint::spring(a, b, 1.0, 0.05)),
    ];
    for (x, hang, tie) in ties {
        let top = vec2(x, 0.0);
        let (nail, weight) =
            (game.spawn(Object::at(top)), game.spawn(ball.clone().position(top + hang)));
        game.add_joint(nail, weight, tie(top, top + hang))?;
        let cord = Sprite::solid(SHADE, Vec2::ONE).pivot(vec2(0.0, 0.5)).layer(-1);
        game.spawn(Object::at(top).sprite(cord).behaviour(Cord(weight)));
    }
    Ok(())
}
