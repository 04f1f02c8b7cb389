//! What sprites look like, with the expected values worked out.

use std::f32::consts::FRAC_PI_2;

use quadrille::Graphics;
use quadrille::prelude::*;

use super::{DRIVERS, assert_near, at, count, plain, shot, stage};
use crate::support::block;

const QUARTERS: [Color; 4] = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE];

#[test]
fn a_colour_reads_back_the_same_as_background_tint_and_file() {
    let teal = Color::rgb(85, 160, 158);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("teal.png");
    Image::from_fn(4, 4, |_, _| teal).save_png(&file).unwrap();
    for driver in DRIVERS {
        let mut runner = stage(driver, 32, 32);
        let game = runner.game_mut();
        let texture = game.load_texture(&file).unwrap();
        game.set_background(teal);
        game.spawn(Object::new().sprite(block(Color::BLACK, 20.0)));
        game.spawn(Object::at(vec2(-5.0, 0.0)).sprite(texture));
        game.spawn(Object::at(vec2(5.0, 0.0)).sprite(block(teal, 4.0)));
        let picture = shot(&mut runner);
        [-14, -5, 5].into_iter().for_each(|x| assert_near(at(&picture, x, 0), teal));
        assert_eq!(at(&picture, 0, 0), Color::BLACK);
    }
}

#[test]
fn frames_pivots_flips_and_turns_put_each_quarter_where_it_belongs() {
    type Pose = fn(Sprite) -> Object;
    // Which quarter shows at the top left, top right, bottom left and bottom right.
    let cases: [(Pose, [usize; 4]); 7] = [
        (|sprite| Object::new().sprite(sprite), [0, 1, 2, 3]),
        (|sprite| Object::new().sprite(sprite.flip_x(true)), [1, 0, 3, 2]),
        (|sprite| Object::new().sprite(sprite.flip_y(true)), [2, 3, 0, 1]),
        (|sprite| Object::new().sprite(sprite).rotation(FRAC_PI_2), [2, 0, 3, 1]),
        (
            |sprite| Object::new().sprite(sprite).scale(vec2(-1.0, 1.0)).rotation(FRAC_PI_2),
            [3, 1, 2, 0],
        ),
        (
            |sprite| Object::at(vec2(8.0, -8.0)).sprite(sprite.pivot(Vec2::ZERO).flip_x(true)),
            [1, 0, 3, 2],
        ),
        (|sprite| Object::new().sprite(sprite.frame(Frame::new(3, 1, 1, 9))), [3, 3, 3, 3]),
    ];
    for driver in DRIVERS {
        let mut runner = stage(driver, 32, 32);
        let sheet = Image::from_fn(4, 2, |x, y| {
            if x < 2 { Color::BLACK } else { QUARTERS[(x - 2 + 2 * y) as usize] }
        });
        let sheet = runner.game_mut().add_texture(sheet).unwrap();
        for (case, (pose, expected)) in cases.into_iter().enumerate() {
            let id = runner.game_mut().spawn(pose(
                Sprite::new(sheet).frame(Frame::cell(1, 0, 2, 2)).size(Vec2::splat(16.0)),
            ));
            let picture = shot(&mut runner);
            let corners = [(-8, -8), (7, -8), (-8, 7), (7, 7)].map(|(x, y)| at(&picture, x, y));
            assert_eq!(
                corners,
                expected.map(|quarter| QUARTERS[quarter]),
                "case {case} on {driver:?}"
            );
            assert_eq!(count(&picture, Color::BLACK), 32 * 32 - 16 * 16);
            runner.game_mut().destroy(id);
        }
    }
}

#[test]
fn the_camera_draws_a_point_where_it_says_that_it_is() {
    let mut runner = stage(Graphics::Vulkan, 200, 100);
    let point = vec2(1010.0, -495.0);
    runner.game_mut().spawn(Object::at(point).sprite(block(Color::RED, 2.0)));
    runner.game_mut().set_camera(Camera::at(vec2(1000.0, -500.0)).zoom(3.0).rotation(0.7));
    let picture = shot(&mut runner);
    let on_screen = runner.game().world_to_screen(point).as_uvec2();
    assert_eq!(picture.pixel(on_screen.x, on_screen.y), Some(Color::RED));
    assert!(count(&picture, Color::RED).abs_diff(36) <= 4);
}

#[test]
fn alpha_and_additive_sprites_blend_in_srgb_in_one_draw_call() {
    for driver in DRIVERS {
        let mut runner = stage(driver, 32, 32);
        let game = runner.game_mut();
        game.set_background(Color::rgb(100, 100, 100));
        let half = plain(game, Color::rgba(200, 0, 40, 128), 4, 4);
        game.spawn(Object::at(vec2(-8.0, 0.0)).sprite(half));
        game.spawn(Object::new().sprite(Sprite::new(half).blend(Blend::Additive)));
        game.spawn(
            Object::at(vec2(8.0, 0.0))
                .sprite(Sprite::new(half).tint(Color::rgba(255, 255, 0, 128))),
        );
        let picture = shot(&mut runner);
        assert_near(at(&picture, -8, 0), Color::rgb(150, 50, 70));
        assert_near(at(&picture, 0, 0), Color::rgb(200, 100, 120));
        assert_near(at(&picture, 8, 0), Color::rgb(125, 75, 75));
        assert_eq!(runner.stats().draw_calls, 1);
    }
}

#[test]
fn linear_sampling_blends_texels_and_nearest_does_not() {
    for driver in DRIVERS {
        let mut runner = stage(driver, 8, 2);
        let game = runner.game_mut();
        let ramp =
            game.add_texture(Image::from_fn(2, 1, |x, _| Color::rgb(x as u8 * 240, 0, 0))).unwrap();
        for (y, sampling) in [(-0.5, Sampling::Nearest), (0.5, Sampling::Linear)] {
            game.spawn(
                Object::at(vec2(0.0, y))
                    .sprite(Sprite::new(ramp).size(vec2(8.0, 1.0)).sampling(sampling)),
            );
        }
        let expected = [0, 0, 0, 0, 240, 240, 240, 240, 0, 0, 30, 90, 150, 210, 240, 240];
        for (&pixel, red) in shot(&mut runner).pixels().iter().zip(expected) {
            assert_near(pixel, Color::rgb(red, 0, 0));
        }
    }
}

#[test]
fn neighbours_in_the_atlas_or_the_sheet_never_bleed_in() {
    for driver in DRIVERS {
        let mut runner = stage(driver, 256, 256);
        let game = runner.game_mut();
        let [_, red, _] =
            [Color::GREEN, Color::RED, Color::GREEN].map(|color| plain(game, color, 16, 16));
        let sheet = Image::from_fn(48, 48, |x, y| {
            if (x / 16, y / 16) == (1, 1) { Color::RED } else { Color::GREEN }
        });
        let cell = Sprite::new(game.add_texture(sheet).unwrap()).frame(Frame::cell(1, 1, 16, 16));
        for (x, sprite) in [(-20.0, Sprite::new(red)), (20.0, cell)] {
            for (y, sampling) in [(-20.0, Sampling::Nearest), (20.0, Sampling::Linear)] {
                game.spawn(Object::at(vec2(x, y) + 0.37).sprite(sprite.sampling(sampling)));
            }
        }
        game.set_camera(Camera::default().zoom(3.3));
        let picture = shot(&mut runner);
        assert!(picture.pixels().iter().all(|pixel| pixel.g == 0));
        assert!(count(&picture, Color::RED) >= 4 * 52 * 52);
    }
}

#[test]
fn a_soft_edge_has_no_dark_fringe() {
    for driver in DRIVERS {
        let mut runner = stage(driver, 64, 64);
        let game = runner.game_mut();
        let disc =
            Image::from_fn(16, 16, |x, y| match 7.0 - (vec2(x as f32, y as f32) - 7.5).length() {
                inside if inside > 0.0 => Color::WHITE.with_alpha(inside / 3.0),
                _ => Color::CLEAR,
            });
        let disc = game.add_texture(disc).unwrap();
        game.spawn(Object::new().sprite(Sprite::new(disc).sampling(Sampling::Linear)));
        game.set_camera(Camera::default().zoom(3.5));
        assert_eq!(at(&shot(&mut runner), 0, 0), Color::WHITE);
        runner.game_mut().set_background(Color::WHITE);
        assert!(
            shot(&mut runner).pixels().iter().all(|pixel| pixel.r.min(pixel.g).min(pixel.b) >= 254)
        );
    }
}

#[test]
fn tiles_leave_no_cracks_at_any_zoom_or_offset() {
    let mut runner = stage(Graphics::Vulkan, 64, 64);
    let tile = plain(runner.game_mut(), Color::GREEN, 8, 8);
    for i in 0..900 {
        runner
            .game_mut()
            .spawn(Object::at(vec2((i % 30 - 15) as f32, (i / 30 - 15) as f32) * 8.0).sprite(tile));
    }
    for zoom in [0.3, 1.939_262_6] {
        for offset in 0..64 {
            runner.game_mut().set_camera(Camera::at(Vec2::splat(offset as f32 / 64.0)).zoom(zoom));
            assert_eq!(
                count(&shot(&mut runner), Color::GREEN),
                64 * 64,
                "zoom {zoom}, offset {offset}"
            );
        }
    }
}

#[test]
fn the_atlas_grows_without_losing_what_it_holds() {
    for driver in DRIVERS {
        let mut runner = stage(driver, 32, 8);
        let shade = |page: i32| Color::rgb(40 * page as u8, 200, 0);
        for page in 0..5 {
            let game = runner.game_mut();
            let large = plain(game, shade(page), 1100, 1100);
            game.spawn(
                Object::at(vec2(page as f32 * 4.0 - 8.0, 0.0))
                    .sprite(Sprite::new(large).size(Vec2::splat(4.0))),
            );
            runner.step().unwrap();
        }
        let picture = shot(&mut runner);
        (0..5)
            .for_each(|page| assert_eq!(at(&picture, page * 4 - 8, 0), shade(page), "{driver:?}"));
        assert_eq!(runner.stats().draw_calls, 1);
    }
}

#[test]
fn images_larger_than_a_page_draw_in_order_with_the_rest() {
    for driver in DRIVERS {
        let mut runner = stage(driver, 32, 32);
        let game = runner.game_mut();
        let tall = game
            .add_texture(Image::from_fn(512, 8480, |_, y| {
                if y < 8470 { Color::WHITE } else { Color::RED }
            }))
            .unwrap();
        let wide = plain(game, Color::BLUE, 3000, 1);
        game.spawn(
            Object::new().sprite(
                Sprite::new(tall).frame(Frame::new(0, 8470, 10, 10)).size(Vec2::splat(30.0)),
            ),
        );
        game.spawn(Object::new().sprite(block(Color::GREEN, 20.0)));
        game.spawn(Object::new().sprite(Sprite::new(wide).size(Vec2::splat(10.0))));
        let picture = shot(&mut runner);
        assert_eq!(
            [-15, -10, 0].map(|x| at(&picture, x, x)),
            [Color::RED, Color::GREEN, Color::BLUE]
        );
        assert_eq!(runner.stats().draw_calls, 2);
    }
}

#[test]
fn the_debug_views_draw_over_the_scene_and_leave_its_hash_alone() {
    let mut runner = stage(Graphics::Vulkan, 90, 90);
    runner.game_mut().spawn(
        Object::at(Vec2::splat(10.0))
            .sprite(block(Color::RED, 6.0))
            .collider(Collider::circle(8.0).offset(vec2(20.0, 0.0))),
    );
    let (clean, hash) = (shot(&mut runner), runner.draw_hash());
    let views: [fn(&mut quadrille::Settings) -> &mut bool; 4] = [
        |s| &mut s.show_cells,
        |s| &mut s.show_colliders,
        |s| &mut s.pull_back,
        |s| &mut s.skip_drawing,
    ];
    for (view, red) in views.into_iter().zip([36, 36, 4, 0]) {
        runner.game_mut().edit_settings(|settings| *view(settings) = true);
        let picture = shot(&mut runner);
        assert!(picture != clean);
        assert_eq!((count(&picture, Color::RED), runner.draw_hash()), (red, hash));
        runner.game_mut().edit_settings(|settings| *view(settings) = false);
    }
}

#[test]
fn a_picture_that_cannot_be_made_is_an_error() {
    let mut runner = stage(Graphics::Vulkan, 8, 8);
    assert!(runner.screenshot().unwrap_err().to_string().contains("no frame has run"));
    assert!(runner.resize(16_385, 1).unwrap_err().to_string().contains("the limit is"));
    assert_eq!(count(&shot(&mut runner), Color::BLACK), 64);
    assert!(
        stage(Graphics::Null, 8, 8).screenshot().unwrap_err().to_string().contains("no pixels")
    );
}
