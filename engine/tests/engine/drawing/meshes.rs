//! Meshes, gradients, polylines and trails, and the blend modes.

use quadrille::prelude::*;

use super::{
    DRIVERS, assert_near, assert_shades, at, count, extent, ink, paint, painted, shot, stage,
};
use crate::support::{block, four_colors, square, warnings};

fn quad(side: f32, repeats: f32) -> Mesh {
    let corner = |at: Vec2| Vertex::new(at * side).uv(at * repeats);
    Mesh::new([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner), [0, 1, 2, 0, 3, 2])
}

#[test]
fn a_mesh_shows_its_texture_as_a_sprite_does_and_sorts_and_batches_with_sprites() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 64, 64);
        let game = runner.game_mut();
        let noise = |x: u32, y: u32| Color::rgb(30 * x as u8, 30 * y as u8, 99);
        let texture = game.add_texture(Image::from_fn(8, 8, noise)).unwrap();
        let id = game.spawn(Object::at(Vec2::splat(-16.0)).scale(Vec2::splat(2.0)));
        game.spawn(Object::new().sprite(block(Color::RED, 8.0).depth(1.0)));
        game.spawn(Object::new().sprite(block(Color::BLUE, 40.0).depth(-1.0)));
        game.spawn(Object::at(vec2(900.0, 0.0)).mesh(quad(16.0, 1.0)));
        for (repeats, tiled) in [(1.0, false), (2.0, true)] {
            let sprite =
                Sprite::new(texture).size(Vec2::splat(16.0)).pivot(Vec2::ZERO).tiled(tiled);
            runner.game_mut().set_sprite(id, sprite);
            let expected = shot(&mut runner);
            runner.game_mut().set_mesh(id, quad(16.0, repeats).texture(texture).tiled(tiled));
            assert!(shot(&mut runner) == expected, "{graphics:?}, {repeats}");
            let stats = runner.stats();
            assert_eq!((stats.draw_calls, stats.visible), (1, 4));
        }
        assert_eq!(
            (runner.game().pick(vec2(20.0, 20.0)), runner.game().sprite(id)),
            (Some(id), None)
        );
    }
}

#[test]
fn gradients_are_linear_in_any_direction_and_fade_without_a_dark_fringe() {
    for graphics in DRIVERS {
        let mut runner = painted(graphics, 64, 64);
        for (along, from) in
            [(Vec2::Y, Color::BLACK), (vec2(-1.0, 1.0), Color::BLACK), (Vec2::ONE, Color::CLEAR)]
        {
            paint(&mut runner, move |canvas| {
                canvas.world().gradient(square(Vec2::ZERO, 64.0), along, from, Color::WHITE)
            });
            assert_shades(&shot(&mut runner), 1.5, |at| {
                Some(0.5 + at.dot(along) / (64.0 * along.abs().element_sum()))
            });
        }
        paint(&mut runner, |canvas| {
            canvas.world().mesh(Vec2::ZERO, Mesh::radial_gradient(30.0, Color::WHITE, Color::CLEAR))
        });
        assert_shades(&shot(&mut runner), 1.5, |at| Some((1.0 - at.length() / 30.0).max(0.0)));
    }
}

#[test]
fn a_translucent_polyline_is_even_at_its_corners_and_has_its_true_area() {
    let zigzag =
        [[-50.0, -40.0], [0.0, -40.0], [0.0, -40.0], [0.0, 0.0], [50.0, 10.0], [-40.0, 40.0]]
            .map(Vec2::from);
    let closed = [[-30.0, -30.0], [30.0, -30.0], [30.0, 30.0], [-30.0, 30.0], [-30.0, -30.0]]
        .map(Vec2::from);
    for graphics in DRIVERS {
        let mut runner = painted(graphics, 128, 128);
        paint(&mut runner, move |canvas| {
            canvas.world().polyline(&zigzag, 8.0, Color::WHITE.with_alpha(0.5))
        });
        let picture = shot(&mut runner);
        assert_eq!(
            (picture.pixels().iter().map(|pixel| pixel.g).max(), at(&picture, 3, -44).g),
            (Some(128), 128)
        );
        paint(&mut runner, move |canvas| canvas.world().polyline(&closed, 8.0, Color::WHITE));
        assert_eq!(count(&shot(&mut runner), Color::WHITE), 68 * 68 - 52 * 52);
        for width in [0.25, 3.0] {
            paint(&mut runner, move |canvas| {
                canvas.world().polyline(
                    &[vec2(-40.0, -30.0), vec2(40.0, 30.0)],
                    width,
                    Color::WHITE,
                )
            });
            assert!((ink(&shot(&mut runner)) / width - 100.0).abs() < 3.0);
        }
    }
}

#[test]
fn a_trail_keeps_its_length_between_steps_when_time_is_sped_up() {
    let mut runner = stage(DRIVERS[0], 256, 64);
    let trail = Emitter::trail(20.0 / 60.0, 4.0).sizes([4.0]).colors([Color::WHITE]);
    let flight = Tween::move_by(Vec2::X * 240.0, 4.0);
    runner.game_mut().spawn(Object::at(vec2(-120.0, 0.0)).emitter(trail).tween(flight));
    runner.game_mut().set_time_scale(8.0);
    (0..5).for_each(|_| runner.step().unwrap());
    for _ in 0..12 {
        runner.advance(std::time::Duration::from_millis(7)).unwrap();
        let length = ink(&runner.screenshot().unwrap()) / 4.0;
        assert!((length - 20.0).abs() < 1.1, "{length}");
    }
}

#[test]
fn a_trail_follows_its_object_leaves_a_gap_at_a_teleport_and_dies_away() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 128, 64);
        let trail = Emitter::trail(10.0 / 60.0, 4.0).sizes([4.0]).colors([Color::WHITE]);
        let id = runner.game_mut().spawn(Object::at(vec2(-60.0, 0.0)).emitter(trail));
        let fly = |runner: &mut quadrille::Runner, steps: u32| {
            runner
                .game_mut()
                .tween(id, Tween::move_by(Vec2::X * 4.0 * steps as f32, steps as f32 / 60.0));
            (0..steps).for_each(|_| runner.step().unwrap());
            runner.screenshot().unwrap()
        };
        assert_eq!(
            extent(&fly(&mut runner, 15), |pixel| pixel.g > 128),
            Rect::new(-40.0 + 64.0, 30.0, 40.0, 4.0)
        );
        runner.game_mut().teleport(id, vec2(0.0, 20.0));
        // The step of the teleport has no piece, and nothing joins those before and after it.
        let both_pieces = ink(&fly(&mut runner, 5));
        assert!((both_pieces - 9.0 * 16.0).abs() < 1.0, "{both_pieces}");
        // Its object is out of view, and the tail is not.
        assert_eq!(
            extent(&fly(&mut runner, 16), |pixel| pixel.g > 128),
            Rect::new(108.0, 50.0, 20.0, 4.0)
        );
        (0..10).for_each(|_| runner.step().unwrap());
        assert_eq!(runner.stats().visible, 0);
    }
}

#[test]
fn multiply_and_screen_follow_their_formulas_and_are_not_lit_twice() {
    let (below, above) = (Color::rgb(200, 100, 50), Color::rgb(128, 255, 0));
    let cases = [
        (Blend::Multiply, 1.0, Color::rgb(100, 100, 0)),
        (Blend::Multiply, 0.5, Color::rgb(150, 100, 25)),
        (Blend::Screen, 1.0, Color::rgb(228, 255, 50)),
        (Blend::Screen, 0.5, Color::rgb(214, 178, 50)),
    ];
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 32, 32);
        let game = runner.game_mut();
        game.set_background(below);
        let [sprite, mesh] = [-8.0, 4.0].map(|x| game.spawn(Object::at(vec2(x, 0.0))));
        game.spawn(Object::at(vec2(-8.0, 3.0)).sprite(block(Color::GREEN, 2.0)));
        for (blend, opacity, expected) in cases {
            let (game, tint) = (runner.game_mut(), above.with_alpha(opacity));
            game.set_sprite(sprite, block(tint, 8.0).blend(blend));
            game.set_mesh(mesh, quad(8.0, 1.0).tint(tint).blend(blend));
            let picture = shot(&mut runner);
            [-8, 8].into_iter().for_each(|x| assert_near(at(&picture, x, 1), expected));
            assert_eq!((at(&picture, -8, 3), runner.stats().draw_calls), (Color::GREEN, 2));
        }
        runner.game_mut().set_ambient(Color::hex(0x808080));
        runner.game_mut().set_sprite(sprite, block(above, 8.0).blend(Blend::Multiply));
        assert_near(at(&shot(&mut runner), -8, 0), Color::rgb(50, 50, 0));
    }
}

#[test]
fn a_faulty_mesh_is_refused_and_a_good_one_is_saved() {
    let mut game = GameManager::new();
    game.set_save_place(SavePlace::Memory);
    let sheet = four_colors(&mut game);
    let good = quad(8.0, 1.0).tint(Color::RED).layer(3);
    let id = game.spawn(Object::new().mesh(good.clone()));
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y].map(Vertex::new);
    for (mesh, cause) in [
        (Mesh::new(corners, [0, 1, 3]), "must name a vertex"),
        (Mesh::new(corners, [0, 1]), "in threes"),
        (Mesh::new(corners, std::iter::repeat(0)), "262,144"),
        (Mesh::polyline([Vec2::ZERO, Vec2::NAN], 1.0), "finite"),
        (Mesh::polyline([], -1.0), "width"),
        (Mesh::polyline(std::iter::repeat(Vec2::X), 1.0), "32,768"),
    ] {
        let mut game = GameManager::new();
        let said = warnings(|| _ = game.spawn(Object::new().mesh(mesh)));
        assert!(said.len() == 1 && said[0].contains(cause), "{cause}: {said:?}");
    }
    game.save_world("mesh").unwrap();
    game.set_sprite(id, game.frames(sheet)[0]);
    assert_eq!(game.mesh(id), None);
    game.load_world("mesh").unwrap();
    assert_eq!(game.mesh(id), Some(good));
}
