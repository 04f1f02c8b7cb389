//! What is on the pinball table.

use std::f32::consts::PI;

use quadrille::JointId;
use quadrille::prelude::*;

use super::paint::{BLUE, GOLD, NIGHT, PINK, RED, STONE, around, painted, polygon, slab};

/// The table's points are measured from here: the top of the view, above the drain.
pub(super) const ORIGIN: Vec2 = vec2(0.0, -3000.0);
pub(super) const BOUNDS: Rect = Rect::new(-101.0, ORIGIN.y, 220.0, 360.0);
/// Where a new ball is put, in the plunger's lane.
pub(super) const LANE: Vec2 = vec2(111.0, 300.0);
/// The pivot of the right flipper. The left one mirrors it.
pub(super) const FLIPPER: Vec2 = vec2(43.0, 312.0);
const FLIPPER_DROOP: f32 = 0.5;
const FLIPPER_SWING: f32 = 1.0;
pub(super) const PLUNGER_TRAVEL: f32 = 22.0;
/// The tint of a part that is not lit.
pub(super) const UNLIT: Color = Color::hex(0xb0b0c8);

/// A part that scores when a ball touches it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Feature {
    /// It kicks the ball away.
    Bumper,
    Slingshot,
    /// It drops when it is hit.
    Target,
    /// A sensor, which lights up.
    Rollover,
}

/// The joints of the moving parts.
pub(super) struct Table {
    /// The left and the right.
    pub(super) flippers: [JointId; 2],
    pub(super) plunger: JointId,
    pub(super) targets: Vec<ObjectId>,
    pub(super) rollovers: Vec<ObjectId>,
}

impl Table {
    pub(super) fn new(game: &mut GameManager) -> Result<Self> {
        let frame = frame(game)?;
        let bumper = painted(game, Collider::circle(13.0), around(Vec2::splat(26.0)), PINK)?;
        let cap = Object::new()
            .sprite(Sprite::solid(Color::WHITE, Vec2::splat(8.0)).layer(1))
            .rotation(PI / 4.0);
        for at in [vec2(-34.0, 104.0), vec2(34.0, 104.0), vec2(0.0, 150.0)] {
            place(game, bumper.clone().child(cap.clone()), at, Feature::Bumper);
        }
        // The first ends a launched ball's way round the arch, and the others part the lanes.
        for (x, y, radius) in [(-66.5, 32.0, 5.0), (-18.0, 58.0, 3.0), (18.0, 58.0, 3.0)] {
            let rubber = painted(
                game,
                Collider::circle(radius).restitution(0.55),
                around(Vec2::splat(2.0 * radius)),
                RED,
            )?;
            game.spawn(rubber.position(ORIGIN + vec2(x, y)));
        }
        let (target, mut targets) = (slab(game, vec2(6.0, 15.0), GOLD)?, Vec::new());
        for side in [-1.0, 1.0] {
            let corners = [vec2(0.0, -22.0), vec2(0.0, 14.0), vec2(-24.0 * side, 32.0)];
            let slingshot = polygon(game, &corners, BLUE)?;
            place(game, slingshot, vec2(78.0 * side, 240.0), Feature::Slingshot);
            targets.extend(
                [146.0, 163.0, 180.0]
                    .map(|y| place(game, target.clone(), vec2(97.0 * side, y), Feature::Target)),
            );
        }
        let lamp = Object::new()
            .collider(Collider::circle(5.0).sensor())
            .sprite(Sprite::solid(GOLD, Vec2::splat(9.0)).layer(-1));
        let rollovers = [-36.0, 0.0, 36.0].map(|x| {
            place(game, lamp.clone().rotation(PI / 4.0), vec2(x, 56.0), Feature::Rollover)
        });
        let flippers = [flipper(game, frame, -1.0)?, flipper(game, frame, 1.0)?];
        Ok(Self { flippers, plunger: plunger(game, frame)?, targets, rollovers: rollovers.into() })
    }
}

fn place(game: &mut GameManager, part: Object, at: Vec2, feature: Feature) -> ObjectId {
    let id = game.spawn(part.position(ORIGIN + at).with(feature));
    game.edit_sprite(id, |sprite| {
        sprite.tint = if feature == Feature::Rollover { GOLD.lerp(NIGHT, 0.7) } else { UNLIT }
    });
    id
}

/// The felt and the rails. Each rail is a chain, with no thickness at all.
fn frame(game: &mut GameManager) -> Result<ObjectId> {
    let felt = Image::from_fn(440, 720, |x, y| {
        let point = vec2(x as f32, y as f32) / 2.0 + vec2(-101.0, 0.0);
        let is_inside =
            point.y > 100.0 || ((point - vec2(9.0, 100.0)) / vec2(110.0, 93.0)).length() < 1.0;
        let is_ray = (angle_of(point - vec2(0.0, 380.0)) * 7.0 / PI).rem_euclid(1.0) < 0.5;
        if is_inside {
            NIGHT.lerp(BLUE, 0.14 + point.y / 2400.0 + if is_ray { 0.05 } else { 0.0 })
        } else {
            Color::CLEAR
        }
    });
    let frame = game.spawn(Object::at(ORIGIN));
    let felt = Sprite::new(game.add_texture(felt)?).size(BOUNDS.size()).layer(-3);
    game.spawn(Object::at(BOUNDS.center()).sprite(felt));
    let arch = (0..=40_u8).map(|index| {
        vec2(9.0, 100.0) + direction(PI * (1.0 + f32::from(index) / 40.0)) * vec2(109.0, 92.0)
    });
    let outer = [vec2(-100.0, 400.0)]
        .into_iter()
        .chain(arch)
        .chain([vec2(118.0, 400.0), vec2(-100.0, 400.0)])
        .collect();
    let mut rails: Vec<Vec<Vec2>> = vec![
        outer,
        vec![vec2(100.0, 400.0), vec2(100.0, 124.0), vec2(104.0, 124.0), vec2(104.0, 400.0)],
    ];
    for side in [vec2(-1.0, 1.0), Vec2::ONE] {
        rails.push(vec![vec2(100.0, 268.0) * side, (FLIPPER + vec2(-1.0, -6.0)) * side]);
        // These turn a ball that runs down the side towards the middle.
        rails.push(
            [vec2(100.0, 124.0), vec2(91.0, 135.0), vec2(100.0, 137.0)]
                .map(|point| point * side)
                .into(),
        );
    }
    for rail in rails {
        rail.windows(2).for_each(|ends| bar(game, ends[0], ends[1], STONE));
        game.add_collider(frame, Collider::chain(rail).friction(0.05));
    }
    // A ball leaves the lane through this gate, and cannot fall back.
    let gate = [vec2(100.0, 124.0), vec2(118.0, 112.0)];
    bar(game, gate[0], gate[1], GOLD);
    game.add_collider(frame, Collider::chain(gate).one_way().friction(0.05));
    Ok(frame)
}

fn bar(game: &mut GameManager, from: Vec2, to: Vec2, color: Color) {
    let sprite = Sprite::solid(color, vec2(from.distance(to) + 1.0, 2.0)).layer(-1);
    game.spawn(Object::at(ORIGIN + from.midpoint(to)).rotation(angle_of(to - from)).sprite(sprite));
}

/// `side` is -1 for the left one. A positive angle of its hinge, times that, raises it.
fn flipper(game: &mut GameManager, frame: ObjectId, side: f32) -> Result<JointId> {
    let end = |center: f32, radius: f32, from: f32| {
        (0..=6_u8).map(move |index| {
            vec2(center, 0.0) + direction(from + PI * f32::from(index) / 6.0) * radius
        })
    };
    let outline: Vec<_> = end(0.0, 5.5, PI / 2.0).chain(end(33.0, 3.0, -PI / 2.0)).collect();
    let (pivot, rest) =
        (ORIGIN + FLIPPER * vec2(side, 1.0), direction(FLIPPER_DROOP) * vec2(-side, 1.0));
    let blade = polygon(game, &outline, RED)?
        .position(pivot)
        .rotation(angle_of(rest))
        .body(Body::dynamic());
    let (blade, raised) = (game.spawn(blade), FLIPPER_SWING * side);
    game.add_joint(frame, blade, Joint::hinge(pivot).limits(raised.min(0.0)..=raised.max(0.0)))
}

fn plunger(game: &mut GameManager, frame: ObjectId) -> Result<JointId> {
    let rod = Object::at(vec2(0.0, 24.0)).sprite(Sprite::solid(STONE, vec2(3.0, 44.0)).layer(-1));
    let at = ORIGIN + LANE + vec2(0.0, 20.0);
    let head = slab(game, vec2(12.0, 8.0), RED)?.position(at).child(rod).body(Body::dynamic());
    let head = game.spawn(head);
    game.add_joint(frame, head, Joint::slider(at, Vec2::Y).limits(0.0..=PLUNGER_TRAVEL))
}
