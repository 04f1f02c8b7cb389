//! Tilemaps: cells, colliders and autotiling.

use std::collections::BTreeMap;

use proptest::prelude::*;
use quadrille::Stagger;
use quadrille::prelude::*;

use crate::support::{assert_within, four_colors, run, seeded, warnings};

const BLOCK: u32 = 0;
const LEDGE: u32 = 1;
const SLOPE: u32 = 2;

/// Cells of 16 pixels, whose tiles are a block, a one-way ledge, a slope up to the right, and nothing solid.
fn tilemap(game: &mut GameManager, tiles: impl IntoIterator<Item = (i32, i32, u32)>) -> ObjectId {
    let texture = game.add_texture(Image::from_fn(64, 16, |_, _| Color::WHITE)).unwrap();
    let sheet = game.add_sheet(texture, Grid::new(16, 16)).unwrap();
    let tileset = game
        .tileset(sheet)
        .collider([BLOCK], Collider::cell().friction(0.0))
        .collider([LEDGE], Collider::cell().one_way().friction(0.0))
        .collider([SLOPE], Collider::polygon([vec2(-8.0, 8.0), vec2(8.0, -8.0), vec2(8.0, 8.0)]));
    let mut map = Tilemap::new(tileset, Tiling::rectangular(Vec2::splat(16.0)));
    map.extend(tiles.into_iter().map(|(x, y, tile)| (ivec2(x, y), Some(Tile::new(tile)))));
    game.spawn(Object::new().tilemap(map))
}

fn floor() -> impl Iterator<Item = (i32, i32, u32)> {
    (-4..120).map(|x| (x, 0, BLOCK))
}

#[test]
fn solid_tiles_merge_within_their_chunk_and_ledges_only_along_their_row() {
    let mut game = GameManager::new();
    let square = |tile| (0..64).flat_map(move |x| (0..32).map(move |y| (x, y, tile)));
    let [blocks, ledges] = [BLOCK, LEDGE].map(|tile| tilemap(&mut game, square(tile)));
    assert_eq!([game.colliders(blocks).len(), game.colliders(ledges).len()], [2, 64]);
    let before = game.colliders(blocks);
    game.set_tile(blocks, ivec2(5, 5), Tile::new(BLOCK).turn(1));
    assert_eq!(game.colliders(blocks), before);
    game.set_tile(blocks, ivec2(5, 5), None);
    assert_eq!((game.colliders(blocks).len(), game.colliders(blocks)[0]), (5, before[1]));
}

#[test]
fn a_box_and_a_ball_slide_over_tiles_and_chunks_without_catching() {
    let shapes = [Collider::rect(Vec2::splat(14.0)), Collider::circle(7.0)];
    for (shape, tile) in
        shapes.into_iter().flat_map(|shape| [(shape.clone(), BLOCK), (shape, LEDGE)])
    {
        let mut game = GameManager::new();
        // Chunks, and a tile with another collider, break the floor into several shapes.
        tilemap(&mut game, floor().map(|(x, y, _)| (x, y, if x == 9 { BLOCK } else { tile })));
        let body = Body::dynamic().velocity(vec2(200.0, 0.0));
        let id = game.spawn(Object::at(vec2(0.0, -7.0)).collider(shape).body(body));
        for _ in 0..480 {
            game.step();
            assert_within(game.position(id).unwrap().y, -7.0, 0.1);
        }
        assert_within(game.velocity(id).unwrap().x, 200.0, 2.0);
    }
}

#[test]
fn a_mover_climbs_a_slope_jumps_through_a_ledge_and_drops_to_the_next() {
    let mut game = GameManager::new();
    let hill = [(31, -1, SLOPE), (32, -1, BLOCK), (32, -2, SLOPE)]
        .into_iter()
        .chain((33..60).map(|x| (x, -2, BLOCK)));
    tilemap(
        &mut game,
        floor().chain(hill).chain((33..60).flat_map(|x| [(x, -4, LEDGE), (x, -5, LEDGE)])),
    );
    let hero = game.spawn(Object::at(vec2(450.0, -4.1)).collider(Collider::rect(Vec2::splat(8.0))));
    let go = |game: &mut GameManager, mut velocity: Vec2| {
        let motions = (0..90).map(|_| {
            let motion = game.move_and_slide(hero, velocity + game.gravity() * game.dt());
            velocity.y = motion.velocity.y;
            game.step();
            assert!(!motion.on_wall());
            motion
        });
        motions.last().unwrap().floor.unwrap().cell.unwrap().y
    };
    assert_eq!(go(&mut game, vec2(100.0, 0.0)), -2);
    assert_eq!(go(&mut game, vec2(0.0, -400.0)), -5);
    game.drop_through(hero);
    assert_eq!(go(&mut game, Vec2::ZERO), -4);
}

#[test]
fn a_sleeping_crate_falls_when_its_tile_goes_and_its_contact_names_the_cell() {
    let mut game = GameManager::new();
    let ground = tilemap(&mut game, floor());
    let id = game.spawn(
        Object::at(vec2(88.0, -5.0))
            .collider(Collider::rect(Vec2::splat(10.0)))
            .body(Body::dynamic()),
    );
    game.step();
    assert_eq!(game.contact_events()[0].cell, Some(ivec2(5, 0)));
    run(&mut game, 120);
    game.set_tile(ground, ivec2(5, -9), Tile::new(BLOCK));
    game.step();
    assert!(game.is_asleep(id) && game.contact_events().is_empty());
    game.set_tile(ground, ivec2(5, 0), None);
    run(&mut game, 30);
    assert!(game.position(id).unwrap().y > 50.0);
}

#[test]
fn shapes_follow_their_tile_and_their_object() {
    let mut game = GameManager::new();
    let ground = tilemap(&mut game, []);
    let solid = |game: &GameManager, corners: [Vec2; 4]| {
        corners.map(|at| !game.overlapping(at, Filter::SOLID).is_empty())
    };
    // Just inside the middle of each side, clockwise from the top.
    let sides = [vec2(8.0, 2.0), vec2(14.0, 8.0), vec2(8.0, 14.0), vec2(2.0, 8.0)];
    for turns in 0..4 {
        game.set_tile(ground, IVec2::ZERO, Tile::new(SLOPE).turn(turns));
        let mut expected = [false, true, true, false];
        expected.rotate_right(turns as usize);
        assert_eq!(solid(&game, sides), expected);
    }
    game.set_transform(
        ground,
        Transform { position: vec2(100.0, 0.0), rotation: 0.0, scale: Vec2::splat(2.0) },
    );
    assert_eq!(
        solid(&game, sides.map(|at| at * 2.0 + vec2(100.0, 0.0))),
        [true, true, false, false]
    );
    assert_eq!(game.cell_at(ground, vec2(99.0, 33.0)), Some(ivec2(-1, 1)));
    game.remove_tilemap(ground);
    assert!(game.colliders(ground).is_empty() && game.tile(ground, IVec2::ZERO).is_none());
}

#[test]
fn tiles_count_in_the_state_hash_and_a_clone_keeps_its_own() {
    let mut game = GameManager::new();
    let ground = tilemap(&mut game, floor());
    let (before, copy) = (game.state_hash(), game.tilemap(ground).unwrap().clone());
    game.set_tile(ground, IVec2::ZERO, Tile::new(3));
    assert!(game.state_hash() != before && copy.get(IVec2::ZERO) == Some(Tile::new(BLOCK)));
    game.set_tilemap(ground, copy);
    assert_eq!((game.state_hash(), game.colliders(ground).len()), (before, 5));
}

#[test]
fn a_faulty_tilemap_is_refused_and_a_far_cell_stays_empty() {
    let mut game = GameManager::new();
    let sheet = four_colors(&mut game);
    let (tileset, tiling) = (game.tileset(sheet), Tiling::rectangular(Vec2::ONE));
    for (map, cause) in [
        (Tilemap::new(tileset.clone(), Tiling::isometric(Vec2::NAN)), "sides"),
        (Tilemap::new(tileset.clone().collider([4], Collider::cell()), tiling), "no tile 4"),
        (Tilemap::new(tileset.clone().collider([0], Collider::circle(0.0)), tiling), "radius"),
        (Tilemap::new(tileset.clone().animation(0, &Animation::new([7])), tiling), "no tile 7"),
    ] {
        let said = warnings(|| _ = game.spawn(Object::new().tilemap(map)));
        assert!(said.len() == 1 && said[0].contains(cause), "{said:?}");
    }
    let id = game.spawn(Object::new().tilemap(Tilemap::new(tileset, tiling)));
    [IVec2::MIN, IVec2::MAX].into_iter().for_each(|cell| game.set_tile(id, cell, Tile::new(0)));
    assert_eq!(game.tilemap(id).unwrap().tiles().count(), 0);
}

#[test]
fn an_autotiler_turns_and_mirrors_tiles_and_varies_them_by_place() {
    let rules =
        Autotiler::new().turning(1, *b"abcc").tile(2, *b"aaaa").tile(3, *b"aaaa").nothing(*b"cccc");
    let pick = |corners: &[u8; 4]| rules.pick(IVec2::ZERO, *corners);
    let one = Tile::new(1);
    assert_eq!(
        [b"abcc", b"cabc", b"bacc", b"ccba"].map(pick),
        [one, one.turn(1), one.flip_x(), one.flip_y()].map(Some)
    );
    assert_eq!((pick(b"cccc"), pick(b"abcx")), (None, Some(one)));
    let twos = rules
        .tiles(IVec2::ZERO, IVec2::splat(31), |_| b'a')
        .filter(|&(_, tile)| tile == Some(Tile::new(2)));
    assert_within(twos.count() as f32, 512.0, 60.0);
}

fn tilings() -> impl Strategy<Value = Tiling> {
    let size = vec2(16.0, 12.0);
    let staggered =
        [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns].map(
            |stagger| [Tiling::staggered(size, stagger), Tiling::hexagonal(size, 6.0, stagger)],
        );
    prop::sample::select(
        [staggered.as_flattened(), &[Tiling::isometric(size)], &[Tiling::rectangular(size); 6]]
            .concat(),
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn colliders_cover_just_the_solid_cells_through_any_edits(
        tiling in tilings(),
        edits in prop::collection::vec((-36..4, -4..4, 1..40, 1..5, 0..3_u32), 1..12),
        seed in any::<u64>(),
    ) {
        let (mut game, mut model, mut rng) = (GameManager::new(), BTreeMap::new(), quadrille::Rng::new(seed));
        let ground = tilemap(&mut game, []);
        game.edit_tilemap(ground, |map| map.tiling = tiling);
        for (x, y, width, height, kind) in edits {
            let tile = [None, Some(Tile::new(BLOCK)), Some(Tile::new(3))][kind as usize];
            let cells = (x..x + width).flat_map(|x| (y..y + height).map(move |y| ivec2(x, y)));
            model.extend(cells.clone().map(|cell| (cell.to_array(), tile)));
            game.set_tiles(ground, cells.map(|cell| (cell, tile)));
            game.step();
        }
        for (cell, tile) in model {
            let point = rng.point_in(tiling.bounds(cell.into()));
            let solid = game.tile(ground, tiling.cell_at(point)) == Some(Tile::new(BLOCK));
            prop_assert_eq!(game.tile(ground, cell.into()), tile);
            prop_assert_eq!(game.nearest(point, 0.0, Filter::SOLID).map(|hit| hit.cell), solid.then_some(Some(tiling.cell_at(point))));
        }
    }
}

#[test]
fn each_sensor_tile_has_its_own_events_and_a_box_hits_the_tile_over_its_middle() {
    let mut game = GameManager::new();
    let map = tilemap(&mut game, (0..6).flat_map(|x| [(x, 0, BLOCK), (x, 2, 3)]));
    game.edit_tilemap(map, |map| map.solid = Some(Collider::cell().sensor()));
    let hero = game.spawn(Object::at(vec2(46.0, 40.0)).collider(Collider::rect(vec2(12.0, 8.0))));
    game.step();
    assert_eq!(
        game.contact_events().iter().map(|event| event.cell).collect::<Vec<_>>(),
        [2, 3].map(|x| Some(ivec2(x, 2)))
    );
    assert_eq!(
        game.move_and_slide(hero, vec2(0.0, -3000.0)).ceiling.unwrap().cell,
        Some(ivec2(2, 0))
    );
}
