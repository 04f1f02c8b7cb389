//! Tilemaps on the screen.

use quadrille::prelude::*;
use quadrille::{Culling, Graphics, Stagger};

use super::{DRIVERS, at, count, plain, shot, stage};
use crate::support::{block, four_colors};

const MAGENTA: Color = Color::hex(0xff00ff);

fn of_one(game: &mut GameManager, texture: Texture, cell: f32) -> Tilemap {
    let size = game.texture_size(texture).unwrap().as_uvec2();
    let sheet = game.add_sheet(texture, Grid::new(size.x, size.y)).unwrap();
    Tilemap::new(game.tileset(sheet), Tiling::rectangular(Vec2::splat(cell)))
}

fn filled(mut map: Tilemap, radius: i32, tile: impl Fn(IVec2) -> Tile) -> Tilemap {
    let cells = (-radius..radius).flat_map(|y| (-radius..radius).map(move |x| ivec2(x, y)));
    map.extend(cells.map(|cell| (cell, Some(tile(cell)))));
    map
}

#[test]
fn no_seam_opens_at_any_zoom_or_offset() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 200, 120);
        let game = runner.game_mut();
        game.set_background(MAGENTA);
        let green = plain(game, Color::GREEN, 8, 8);
        let map = filled(of_one(game, green, 8.0), 50, |cell| Tile::new(0).turn(cell.x));
        game.spawn(Object::at(vec2(0.3, -0.7)).tilemap(map));
        for (zoom, step) in
            [0.3, 1.939_262_6].into_iter().flat_map(|zoom| (0..64).map(move |step| (zoom, step)))
        {
            runner
                .game_mut()
                .teleport_camera(Camera::at(Vec2::splat(step as f32 / 64.0)).zoom(zoom));
            assert_eq!(
                count(&shot(&mut runner), Color::GREEN),
                200 * 120,
                "zoom {zoom}, step {step}"
            );
        }
    }
}

#[test]
fn a_tile_flips_and_turns_about_its_cell() {
    let mut runner = stage(Graphics::Vulkan, 80, 8);
    let game = runner.game_mut();
    let letter = Image::from_fn(2, 2, |x, y| {
        [Color::RED, Color::GREEN, Color::WHITE, Color::BLUE][(x + 2 * y) as usize]
    });
    let texture = game.add_texture(letter).unwrap();
    let mut map = of_one(game, texture, 2.0);
    let turned =
        |number: i32| if number < 4 { Tile::new(0) } else { Tile::new(0).flip_x() }.turn(number);
    (0..8).for_each(|number| map.set(ivec2(number - 4, 0), turned(number)));
    game.spawn(Object::new().tilemap(map));
    let picture = shot(&mut runner);
    for number in 0..8 {
        let mut clockwise = match number < 4 {
            true => [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE],
            false => [Color::GREEN, Color::RED, Color::WHITE, Color::BLUE],
        };
        clockwise.rotate_right(number as usize % 4);
        assert_eq!(
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| at(&picture, number * 2 - 8 + x, y)),
            clockwise
        );
    }
}

#[test]
fn a_huge_map_costs_what_is_in_view() {
    let mut runner = stage(Graphics::Null, 320, 160);
    let game = runner.game_mut();
    let texture = plain(game, Color::RED, 16, 16);
    let mut map = of_one(game, texture, 16.0);
    map.extend(
        (0..128 * 128).map(|chunk| (ivec2(chunk % 128, chunk / 128) * 32, Some(Tile::new(0)))),
    );
    game.spawn(Object::new().tilemap(filled(map, 40, |_| Tile::new(0))));
    game.set_camera(Camera::at(Vec2::splat(8.0)));
    runner.step().and_then(|()| runner.drain()).unwrap();
    assert_eq!((runner.stats().visible, runner.stats().draw_calls), (21 * 11, 1));
    assert!(runner.stats().entries_tested < 200, "{}", runner.stats().entries_tested);
}

#[test]
fn tall_tiles_overlap_in_order_across_chunks_and_sort_with_sprites_by_y() {
    let mut runner = stage(Graphics::Vulkan, 64, 64);
    let game = runner.game_mut();
    let texture = game
        .add_texture(Image::from_fn(16, 8, |x, _| if x < 8 { Color::RED } else { Color::GREEN }))
        .unwrap();
    let sheet = game.add_sheet(texture, Grid::new(8, 8)).unwrap();
    let mut map = Tilemap::new(game.tileset(sheet), Tiling::rectangular(Vec2::splat(4.0)));
    map.extend([(ivec2(-1, 2), Some(Tile::new(0))), (ivec2(0, 1), Some(Tile::new(1)))]);
    let trees = game.spawn(Object::new().tilemap(map));
    let hero =
        game.spawn(Object::at(vec2(0.0, 10.0)).sprite(block(Color::BLUE, 30.0)).scale(Vec2::ZERO));
    assert_eq!(at(&shot(&mut runner), 1, 6), Color::RED);
    runner.game_mut().set_y_sorted(0, true);
    runner.game_mut().set_scale(hero, Vec2::ONE);
    let picture = shot(&mut runner);
    assert_eq!([at(&picture, 1, 6), at(&picture, 6, 2)], [Color::RED, Color::BLUE]);
    runner
        .game_mut()
        .edit_tilemap(trees, |map| map.tileset = map.tileset.clone().sort_offset([1], 8.0));
    assert_eq!(at(&shot(&mut runner), 1, 6), Color::GREEN);
}

#[test]
fn animated_tiles_follow_the_scenes_time() {
    let mut runner = stage(Graphics::Vulkan, 16, 16);
    let game = runner.game_mut();
    let sheet = four_colors(game);
    let tileset = game.tileset(sheet).animation(0, &Animation::timed([(1, 0.05), (2, 1.0)]));
    let id = game.spawn(Object::new().tilemap(filled(
        Tilemap::new(tileset, Tiling::rectangular(Vec2::splat(4.0))),
        1,
        |_| Tile::new(0),
    )));
    assert_eq!(
        [(); 3].map(|()| at(&shot(&mut runner), 0, 0)),
        [Color::GREEN, Color::GREEN, Color::BLUE]
    );
    runner.game_mut().seek_animation(id, 1.05);
    assert_eq!(at(&shot(&mut runner), 0, 0), Color::GREEN);
}

#[test]
fn a_backdrop_repeats_along_its_axis_however_far_the_camera_goes() {
    let mut runner = stage(Graphics::Vulkan, 64, 16);
    let game = runner.game_mut();
    let texture = game
        .add_texture(Image::from_fn(5, 4, |x, _| if x == 0 { Color::RED } else { Color::BLUE }))
        .unwrap();
    game.spawn(Object::new().tilemap(game.backdrop(texture, true, false).layer(-1)));
    game.set_parallax(-1, vec2(0.5, 1.0));
    game.teleport_camera(Camera::at(vec2(-100_002.0, 0.0)));
    let picture = shot(&mut runner);
    assert_eq!(
        (count(&picture, Color::BLACK), at(&picture, 1, 0), at(&picture, 6, 3)),
        (64 * 12, Color::RED, Color::RED)
    );
}

#[test]
fn culling_never_changes_what_is_drawn() {
    let size = vec2(4.0, 4.0);
    let tilings = [
        Tiling::rectangular(size / 2.0),
        Tiling::isometric(size),
        Tiling::hexagonal(size, 2.0, Stagger::OddRows),
        Tiling::staggered(size, Stagger::EvenColumns),
    ];
    for tiling in tilings {
        let hashes = [Culling::Quadtree, Culling::None].map(|culling| {
            let (mut runner, mut rng) = (stage(Graphics::Null, 40, 24), Rng::new(7));
            let game = runner.game_mut();
            game.edit_settings(|settings| settings.culling = culling);
            let sheet = four_colors(game);
            let map = filled(Tilemap::new(game.tileset(sheet), tiling), 34, |cell| {
                Tile::new(cell.x as u32 % 4).turn(cell.y)
            });
            let id = game.spawn(Object::new().tilemap(map));
            [(); 60].map(|()| {
                let game = runner.game_mut();
                match rng.below(6) {
                    0 => game.translate(id, rng.direction() * 30.0),
                    1 => game.rotate(id, rng.range(0.0..1.0)),
                    2 => game.set_scale(id, vec2(rng.range(-2.0..2.0), rng.range(0.5..2.0))),
                    3 => game.set_parallax(0, Vec2::splat(rng.range(0.5..1.5))),
                    4 => game.set_enabled(id, rng.chance(0.8)),
                    _ => game.repopulate_quadtree(),
                }
                game.set_camera(Camera::at(rng.direction() * 64.0).rotation(rng.range(0.0..0.5)));
                runner.step().and_then(|()| runner.drain()).unwrap();
                runner.draw_hash()
            })
        });
        assert!(
            hashes[0] == hashes[1] && hashes[0].iter().filter(|&&hash| hash != 0).count() > 20,
            "{tiling:?}"
        );
    }
}
