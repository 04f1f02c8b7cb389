//! The letterbox, viewports, parallax, snapping, shaking and scenes that are seen through.

use quadrille::prelude::*;
use quadrille::{Culling, Graphics, Runner};

use super::{DRIVERS, assert_near, at, count, extent, shot, stage};
use crate::support::{assert_within, block, idle};

fn place_of(picture: &Image, color: Color) -> Rect {
    extent(picture, |pixel| pixel == color)
}

#[test]
fn a_resolution_is_enlarged_by_a_whole_number_between_black_bars() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 137, 77);
        runner.game_mut().set_background(Color::BLUE);
        runner.game_mut().spawn(Object::at(vec2(-16.0, -9.0)).sprite(block(Color::RED, 4.0)));
        let screen = Resolution::new(32, 18);
        for (resolution, size, area, corner) in [
            (screen, [137, 77], Rect::new(4.0, 2.0, 128.0, 72.0), 8.0),
            (screen.fractional(), [80, 100], Rect::new(0.0, 27.0, 80.0, 45.0), 5.0),
            (screen, [16, 30], Rect::new(0.0, 10.0, 16.0, 9.0), 1.0),
        ] {
            runner.game_mut().set_resolution(resolution);
            runner.resize(size[0], size[1]).unwrap();
            let picture = shot(&mut runner);
            assert_eq!(extent(&picture, |pixel| pixel != Color::BLACK), area);
            assert_eq!(
                place_of(&picture, Color::RED),
                Rect { min: area.min, max: area.min + corner }
            );
            assert_eq!(
                (runner.game().input().screen_size(), runner.stats().draw_calls),
                (vec2(32.0, 18.0), 1)
            );
        }
    }
}

#[test]
fn each_viewport_shows_its_own_camera_and_layers_and_nothing_spills_over() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 100, 40);
        let game = runner.game_mut();
        game.spawn(Object::at(vec2(25.0, 0.0)).sprite(block(Color::RED, 10.0)));
        game.spawn(Object::at(vec2(9000.0, 0.0)).sprite(block(Color::GREEN, 4.0)));
        game.spawn(Object::at(vec2(9000.0, 0.0)).sprite(block(Color::WHITE, 99.0).layer(1)));
        game.edit_viewport(ViewportId::MAIN, |main| main.area.max.x = 0.5);
        let right = Viewport::new(Rect::new(0.5, 0.0, 0.5, 0.5))
            .camera(Camera::at(vec2(9000.0, 0.0)).zoom(2.0));
        game.add_viewport(right.sprite_layers(0..=0).background(Color::BLUE)).unwrap();
        let picture = shot(&mut runner);
        let expected = [
            Rect::new(45.0, 15.0, 5.0, 10.0),
            Rect::new(71.0, 6.0, 8.0, 8.0),
            Rect::new(50.0, 0.0, 50.0, 20.0),
            Rect::default(),
        ];
        assert_eq!(
            [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE]
                .map(|color| place_of(&picture, color)),
            expected
        );
        assert_eq!(runner.stats().draw_calls, 2);
    }
}

#[test]
fn parallax_layers_are_culled_where_they_are_drawn() {
    let frames = |culling| {
        let mut runner = stage(Graphics::Null, 320, 200);
        let game = runner.game_mut();
        game.edit_settings(|settings| settings.culling = culling);
        game.set_parallax(-1, vec2(0.2, 1.0));
        let ids: Vec<_> = (0..20_000)
            .map(|i| {
                let (at, layer) =
                    (game.rng().point_in(Rect::new(-4000.0, -4000.0, 8000.0, 8000.0)), i % 4 - 2);
                game.spawn(if i % 50 == 1 {
                    Object::at(at).text(Text::new(i).layer(layer))
                } else {
                    Object::at(at).sprite(block(Color::RED, 30.0).layer(layer))
                })
            })
            .collect();
        game.set_parallax(1, vec2(1.5, -0.5));
        game.add_viewport(Viewport::new(Rect::new(0.6, 0.6, 0.4, 0.4)).follow(Follow::new(ids[0])))
            .unwrap();
        let frame = |step: usize| {
            let game = runner.game_mut();
            game.set_camera(
                Camera::at(direction(step as f32 * 0.05) * 2500.0).rotation(step as f32 * 0.1),
            );
            game.set_pixel_snap(step % 20 < 10);
            game.set_parallax(-2, Vec2::splat(if step % 30 < 15 { 1.0 } else { 0.5 }));
            ids.iter()
                .skip(step)
                .step_by(40)
                .for_each(|&id| game.edit_sprite(id, |sprite| sprite.layer = -sprite.layer));
            runner.step().and_then(|()| runner.drain()).unwrap();
            let stats = runner.stats();
            assert!(
                stats.visible > 10 && (culling != Culling::Quadtree || stats.entries_tested < 3000),
                "{stats:?}"
            );
            runner.draw_hash()
        };
        (0..60).map(frame).collect::<Vec<_>>()
    };
    let all = frames(Culling::None);
    assert!(frames(Culling::Quadtree) == all && frames(Culling::Linear) == all);

    let mut runner = stage(Graphics::Vulkan, 40, 40);
    runner.game_mut().spawn(Object::at(vec2(1010.0, 0.0)).sprite(block(Color::RED, 2.0).layer(3)));
    runner.game_mut().set_parallax(3, vec2(0.25, 1.0));
    runner.game_mut().set_camera(Camera::at(vec2(4000.0, 5.0)));
    assert_eq!(place_of(&shot(&mut runner), Color::RED).center(), vec2(30.0, 15.0));
}

fn snapped_stage(width: u32) -> Runner {
    let mut runner = stage(Graphics::Vulkan, width * 3, 24);
    runner.game_mut().set_resolution(Resolution::new(width, 8));
    runner.game_mut().set_pixel_snap(true);
    runner
}

#[test]
fn under_snapping_still_sprites_keep_their_gap_and_the_grid() {
    for width in [64, 65] {
        let mut runner = snapped_stage(width);
        for (x, color, side) in [(10.3, Color::RED, 2.0), (20.7, Color::GREEN, 3.0)] {
            runner.game_mut().spawn(Object::at(vec2(x, 0.0)).sprite(block(color, side)));
        }
        for step in 0..25 {
            runner.game_mut().set_camera(Camera::at(vec2(step as f32 * 0.1, 0.0)));
            let picture = shot(&mut runner);
            let [red, green] = [Color::RED, Color::GREEN].map(|color| place_of(&picture, color));
            assert_eq!(
                (green.min.x - red.min.x, red.min.x % 3.0, green.size().x),
                (33.0, 0.0, 9.0)
            );
        }
    }
}

#[test]
fn under_snapping_a_followed_sprite_does_not_tremble_nor_does_the_background() {
    for (speed, smoothing) in [(0.37, 0.0), (0.37, 0.1), (1.3, 0.07), (0.83, 0.21)] {
        let mut runner = snapped_stage(240);
        let hero = runner.game_mut().spawn(Object::new().sprite(block(Color::RED, 3.0)));
        runner.game_mut().spawn(Object::at(vec2(70.0, 3.0)).sprite(block(Color::GREEN, 1.0)));
        runner.game_mut().follow(Follow::new(hero).smoothing(smoothing).offset(vec2(2.5, 0.0)));
        let frame = |_| {
            runner.game_mut().translate(hero, vec2(speed, 0.0));
            let picture = shot(&mut runner);
            [Color::RED, Color::GREEN].map(|color| place_of(&picture, color).min.x)
        };
        let seen: Vec<_> = (0..100).map(frame).collect();
        assert!(seen.windows(2).all(|two| two[1][1] <= two[0][1]), "{speed}: {seen:?}");
        assert!(seen[70..].iter().all(|now| now[0] == seen[70][0]), "{speed}: {seen:?}");
    }
}

#[test]
fn a_shake_moves_the_picture_by_its_strength_dies_away_and_leaves_the_game_alone() {
    let mut runner = stage(Graphics::Vulkan, 60, 60);
    runner.game_mut().spawn(Object::new().sprite(block(Color::RED, 1.0)));
    runner.game_mut().set_camera(Camera::default().zoom(4.0));
    runner.game_mut().set_time_scale(0.0);
    let hash = runner.game().state_hash();
    runner.game_mut().shake(20.0, 10.0 / 60.0);
    runner.game_mut().shake(2.0, 9.0);
    for step in 0..12 {
        let off = place_of(&shot(&mut runner), Color::RED).center().distance(vec2(30.0, 30.0));
        assert_within(off, (20.0 - 2.0 * step as f32).max(0.0), 0.8);
    }
    assert_eq!(runner.game().state_hash(), hash);
}

#[test]
fn a_scene_is_seen_through_an_overlay_and_not_through_another_scene() {
    let mut runner = stage(Graphics::Vulkan, 40, 40);
    runner.game_mut().spawn(Object::new().sprite(block(Color::WHITE, 20.0).layer(99)));
    let first = shot(&mut runner);
    runner.game_mut().push_overlay(|game| {
        game.set_background(Color::BLACK.with_alpha(0.75));
        game.spawn(Object::new().sprite(block(Color::RED, 4.0).layer(-99)));
        Ok(idle)
    });
    let dimmed = shot(&mut runner);
    assert_near(at(&dimmed, 8, 8), Color::rgb(64, 64, 64));
    assert_eq!(count(&dimmed, Color::RED), 16);
    runner.game_mut().push_scene(|game| {
        Ok((game.spawn(Object::new().sprite(block(Color::GREEN, 2.0))), idle).1)
    });
    assert_eq!(count(&shot(&mut runner), Color::BLACK), 1596);
    for picture in [dimmed, first] {
        runner.game_mut().pop_scene();
        assert!(shot(&mut runner) == picture);
    }
}

#[test]
fn the_picture_is_the_same_after_sizes_with_no_pixels_or_one() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 1280, 720);
        runner.game_mut().spawn(Object::at(vec2(600.0, 9.0)).sprite(block(Color::RED, 10.0)));
        let before = shot(&mut runner);
        for [width, height] in [[0, 0], [1280, 0], [1, 1], [1280, 720]] {
            runner.resize(width, height).unwrap();
            (0..3).for_each(|_| runner.step().unwrap());
        }
        assert!(shot(&mut runner) == before && count(&before, Color::RED) == 100);
    }
}
