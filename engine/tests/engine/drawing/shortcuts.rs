//! The ways in which a frame draws less, none of which may show.

use quadrille::prelude::*;
use quadrille::{Graphics, Runner, Stagger};

use super::{DRIVERS, assert_near, at, count, plain, shader, shot, stage};
use crate::support::block;

const AS_IT_IS: &str = "fn material(in: Surface) -> vec4f { return in.color; }";

/// Four tiles of 8x8 in random colours. The last has holes.
fn noisy_tiles(game: &mut GameManager) -> Sheet {
    let mut rng = Rng::new(7);
    let image = Image::from_fn(32, 8, |x, _| {
        let alpha = if x >= 24 && rng.chance(0.5) { 0 } else { 255 };
        Color { a: alpha, ..Color::hex(rng.below(1 << 24)) }
    });
    let texture = game.add_texture(image).unwrap();
    game.add_sheet(texture, Grid::new(8, 8)).unwrap()
}

/// Layers of tiles with gaps, and sprites among them. Returns all the objects.
fn scatter(game: &mut GameManager, rng: &mut Rng, is_on_pixels: bool) -> Vec<ObjectId> {
    let (sheet, backdrop) = (noisy_tiles(game), plain(game, Color::BLUE, 80, 80));
    let place = |rng: &mut Rng| {
        let point = rng.point_in(Rect::new(-30.0, -20.0, 60.0, 40.0));
        if is_on_pixels { point.round() } else { point }
    };
    let mut ids = vec![game.spawn(Object::at(place(rng)).sprite(Sprite::new(backdrop).layer(-1)))];
    for layer in 0..3 {
        let mut map =
            Tilemap::new(game.tileset(sheet), Tiling::rectangular(Vec2::splat(8.0))).layer(layer);
        map.extend((0..400).map(|cell| {
            let tile = Tile::new(rng.below(4)).turn(rng.below(4) as i32);
            (ivec2(cell % 20, cell / 20) - 10, rng.chance(0.8).then_some(tile))
        }));
        ids.push(game.spawn(Object::at(place(rng)).tilemap(map)));
        for _ in 0..10 {
            let sprite =
                block(Color::RED.with_alpha(0.5), 2.0 + 2.0 * rng.below(5) as f32).layer(layer);
            let rotation = if layer == 2 { rng.unit() } else { 0.0 };
            ids.push(game.spawn(Object::at(place(rng)).rotation(rotation).sprite(sprite)));
        }
    }
    ids
}

/// Nothing that has a material is opaque, or is drawn small.
fn assert_same_with_a_material(runner: &mut Runner, ids: &[ObjectId]) {
    let short = shot(runner);
    let material = shader(runner.game_mut(), AS_IT_IS).unwrap();
    ids.iter().for_each(|&id| runner.game_mut().set_material(id, material, [0.0; 4]));
    let long = shot(runner);
    short.pixels().iter().zip(long.pixels()).for_each(|(&short, &long)| assert_near(short, long));
    runner.game_mut().destroy_all();
}

#[test]
fn hiding_what_is_covered_and_not_blending_what_is_opaque_change_no_pixel() {
    for graphics in DRIVERS {
        let (mut runner, mut rng) = (stage(graphics, 321, 208), Rng::new(1));
        for round in 0..8 {
            let game = runner.game_mut();
            let ids = scatter(game, &mut rng, round % 2 == 0);
            game.teleport_camera(Camera::at(Vec2::ZERO).zoom([3.0, 4.0][round / 2 % 2]));
            game.set_ambient(if round < 4 { Color::WHITE } else { Color::rgb(200, 100, 50) });
            assert_same_with_a_material(&mut runner, &ids);
        }
    }
}

#[test]
fn what_lies_on_the_pixels_of_a_small_screen_is_drawn_small_and_looks_the_same() {
    for graphics in DRIVERS {
        let (mut runner, mut rng) = (stage(graphics, 400, 251), Rng::new(2));
        runner.game_mut().set_resolution(Resolution::new(64, 40));
        for is_on_pixels in [true, false, true] {
            let ids = scatter(runner.game_mut(), &mut rng, is_on_pixels);
            shot(&mut runner);
            assert_eq!(runner.stats().draw_calls == 3, is_on_pixels);
            assert_same_with_a_material(&mut runner, &ids);
        }
    }
}

#[test]
fn a_map_seen_from_afar_takes_an_instance_for_each_chunk_and_shows_its_edits() {
    let size = Vec2::splat(8.0);
    let tilings = [
        Tiling::rectangular(size),
        Tiling::isometric(size),
        Tiling::staggered(size, Stagger::OddRows),
    ];
    for tiling in tilings {
        let mut runner = stage(Graphics::Vulkan, 128, 128);
        let game = runner.game_mut();
        let image = Image::from_fn(16, 8, |x, _| if x < 8 { Color::GREEN } else { Color::RED });
        let texture = game.add_texture(image).unwrap();
        let sheet = game.add_sheet(texture, Grid::new(8, 8)).unwrap();
        let mut map = Tilemap::new(game.tileset(sheet), tiling);
        map.extend(
            (0..1 << 16).map(|cell| (ivec2(cell % 256, cell / 256) - 128, Some(Tile::new(0)))),
        );
        let map = game.spawn(Object::new().tilemap(map));
        game.teleport_camera(Camera::at(Vec2::ZERO).zoom(1.0 / 8.0));
        assert_eq!(count(&shot(&mut runner), Color::GREEN), 128 * 128);
        assert!(runner.stats().visible <= 64);

        let game = runner.game_mut();
        let cell = game.cell_at(map, vec2(20.5, -30.5) * 8.0).unwrap();
        (0..49).for_each(|near| {
            game.set_tile(map, cell + ivec2(near % 7, near / 7) - 3, Tile::new(1))
        });
        let picture = shot(&mut runner);
        assert!(at(&picture, 20, -31) == Color::RED && count(&picture, Color::RED) <= 49);
    }
}
