//! All that stands still: ground, trees, flowers and waves.

use quadrille::prelude::*;

use super::art::{self, Art, CELL, GROUND};
use super::terrain::{FOREST, GRASS, SAND, Terrain};

/// The cottage on the first island, and the clearing around it.
const HOME: Circle = Circle::new(vec2(84.0, 72.0), 40.0);

/// Columns of the sheets of trees and props. One that is listed twice is twice as common.
const FOREST_TREES: &[u32] = &[0, 0, 1, 2, 2, 2, 4];
const MEADOW_TREES: &[u32] = &[0, 1, 3, 3, 4];
const PALMS: &[u32] = &[5];
const FOREST_PROPS: &[u32] = &[0, 3, 4, CRYSTAL];
const MEADOW_PROPS: &[u32] = &[0, 1, 2, 5, 5, 6, 7, 8];
const BEACH_PROPS: &[u32] = &[2, 9, 10];
const CRYSTAL: u32 = 11;

/// Spawns exactly `count` objects: the islands from the middle outwards, and then waves.
pub(super) fn spawn(game: &mut GameManager, art: &Art, terrain: &Terrain, count: usize) {
    let mut tiles: Vec<_> = (-terrain.radius..terrain.radius)
        .flat_map(|y| (-terrain.radius..terrain.radius).map(move |x| (x, y)))
        .collect();
    tiles.sort_by_key(|&(x, y)| x.abs().max(y.abs()));
    let mut rng = Rng::new(game.rng().bits());
    let mut things = vec![
        Object::at(HOME.center)
            .sprite(art.cottage())
            .collider(Collider::rect(vec2(40.0, 16.0)).offset(vec2(0.0, -8.0))),
    ];
    for (x, y) in tiles {
        lay_ground(&mut things, art, terrain, (x, y), &mut rng);
        plant(&mut things, art, terrain, (x, y), &mut rng);
        for thing in things.drain(..).take(count - game.object_count()) {
            game.spawn(thing);
        }
    }
    let sea = terrain.bounds().expanded(terrain.bounds().size().x / 4.0);
    while game.object_count() < count {
        let spot = rng.point_in(sea).round();
        if terrain.height(spot) < SAND - 0.1 || !terrain.bounds().contains(spot) {
            game.spawn(
                Object::at(spot).sprite(art::cell(art.waves, rng.below(4), 0).layer(GROUND - 1)),
            );
        }
    }
}

/// A tile for each kind of ground that shows here, chosen by which of its corners have that kind.
fn lay_ground(
    things: &mut Vec<Object>,
    art: &Art,
    terrain: &Terrain,
    (x, y): (i32, i32),
    rng: &mut Rng,
) {
    const FULL: u32 = 15;
    let masks = [SAND, GRASS, FOREST].map(|level| {
        (0..4)
            .map(|corner| {
                u32::from(terrain.corner(x + corner % 2, y + corner / 2) > level) << corner
            })
            .sum::<u32>()
    });
    let lowest_seen = masks.iter().rposition(|&mask| mask == FULL).unwrap_or(0);
    for (row, mask) in (0..).zip(masks).skip(lowest_seen).filter(|&(_, mask)| mask != 0) {
        let column = if mask == FULL { FULL + rng.below(5) } else { mask };
        let tile = art::cell(art.terrain, column, row).pivot(Vec2::ZERO).layer(GROUND + row as i16);
        things.push(Object::at(vec2(x as f32, y as f32) * CELL as f32).sprite(tile));
    }
}

/// Perhaps a tree or a prop, to suit the ground.
fn plant(
    things: &mut Vec<Object>,
    art: &Art,
    terrain: &Terrain,
    (x, y): (i32, i32),
    rng: &mut Rng,
) {
    let spot = vec2(x as f32, y as f32) * CELL as f32
        + rng.point_in(Rect::new(3.0, 3.0, 10.0, 10.0)).round();
    let (tree_share, trees, prop_share, props) = match terrain.height(spot) {
        _ if spot.distance(HOME.center) < HOME.radius => return,
        height if height > FOREST => (0.36, FOREST_TREES, 0.22, FOREST_PROPS),
        height if height > GRASS + 0.04 => (0.06, MEADOW_TREES, 0.28, MEADOW_PROPS),
        height if height > SAND + 0.05 && height < GRASS - 0.03 => (0.09, PALMS, 0.1, BEACH_PROPS),
        _ => return,
    };
    let pick = |columns: &[u32], rng: &mut Rng| rng.pick(columns).copied().unwrap_or(0);
    if rng.chance(tree_share) {
        things.push(
            Object::at(spot).sprite(art.tree(pick(trees, rng))).collider(Collider::circle(4.0)),
        );
    } else if rng.chance(prop_share) {
        let column = pick(props, rng);
        things.push(Object::at(spot).sprite(art::standing(art.props, column, 0)));
        if column == CRYSTAL {
            things.push(
                Object::at(spot - vec2(0.0, 5.0)).sprite(art.glow(Color::rgba(90, 200, 255, 130))),
            );
        }
    }
}
