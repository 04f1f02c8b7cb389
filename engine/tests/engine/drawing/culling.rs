//! Culling changes what a frame costs, and never what it shows.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use std::time::Duration;

use quadrille::prelude::*;
use quadrille::{Culling, Graphics, PrepareMode, Runner};

use super::{app, count, plain, shot, stage};
use crate::support::{block, square};

#[test]
fn sprites_that_only_just_reach_the_screen_are_drawn() {
    let red = |width, height| Sprite::solid(Color::RED, vec2(width, height));
    let upright = Camera::default();
    let mut runner = stage(Graphics::Vulkan, 1280, 720);
    let cropped = Sprite::new(plain(runner.game_mut(), Color::RED, 300, 40))
        .frame(Frame::new(150, 20, 100, 10));
    let cases = [
        (Object::at(vec2(715.0, 0.0)).sprite(cropped.pivot(vec2(1.0, 0.5))), upright, 250),
        (Object::at(vec2(715.0, 0.0)).sprite(red(100.0, 10.0).pivot(vec2(1.0, 0.5))), upright, 250),
        (Object::at(vec2(0.0, 500.0)).sprite(red(400.0, 10.0)).rotation(FRAC_PI_2), upright, 600),
        (
            Object::at(vec2(650.0, 0.0))
                .sprite(red(20.0, 10.0).pivot(Vec2::ZERO))
                .scale(vec2(-1.0, 1.0)),
            upright,
            100,
        ),
        (
            Object::at(vec2(190.0, 680.0)).sprite(red(10.0, 10.0)).rotation(FRAC_PI_4),
            upright.rotation(FRAC_PI_4),
            100,
        ),
    ];
    for (object, camera, pixels) in cases {
        let id = runner.game_mut().spawn(object);
        runner.game_mut().set_camera(camera);
        for &culling in Culling::ALL {
            runner.game_mut().edit_settings(|settings| settings.culling = culling);
            assert_eq!(count(&shot(&mut runner), Color::RED), pixels, "{culling}");
        }
        runner.game_mut().destroy(id);
    }
}

#[test]
fn a_sprite_that_grows_onto_the_screen_is_drawn_in_that_frame() {
    let ways: [fn(&mut GameManager, ObjectId); 3] = [
        |game, id| game.edit_sprite(id, |sprite| sprite.size = Some(Vec2::splat(200.0))),
        |game, id| game.edit_sprite(id, |sprite| sprite.frame = None),
        |game, id| game.set_scale(game.parent(id).unwrap(), Vec2::splat(12.5)),
    ];
    for grow in ways {
        let mut runner = stage(Graphics::Null, 1280, 720);
        let game = runner.game_mut();
        let sprite = Sprite::new(plain(game, Color::RED, 200, 200)).frame(Frame::new(0, 0, 16, 16));
        let parent = game.spawn(Object::at(vec2(700.0, 0.0)));
        let id = game.spawn_child(parent, Object::new().sprite(sprite));
        assert_eq!(visible(&mut runner), 0);
        grow(runner.game_mut(), id);
        assert_eq!(visible(&mut runner), 1);
    }
}

fn visible(runner: &mut Runner) -> usize {
    runner.step().unwrap();
    runner.drain().unwrap();
    runner.stats().visible
}

#[test]
fn far_sprites_are_never_looked_at_even_if_they_leapt_there() {
    let (mut runner, mut rng) = (stage(Graphics::Null, 1280, 720), Rng::new(1));
    let ids: Vec<_> = (0..50_000)
        .map(|_| runner.game_mut().spawn(Object::new().sprite(Texture::WHITE)))
        .collect();
    assert_eq!(visible(&mut runner), 50_000);
    for &id in &ids[1..] {
        runner.game_mut().set_position(id, rng.point_in(Rect::new(5000.0, 0.0, 9000.0, 9000.0)));
    }
    assert_eq!((visible(&mut runner), runner.stats().entries_tested), (1, 1));
}

#[test]
fn a_still_scene_and_its_hierarchy_cost_the_tree_nothing() {
    let mut runner = stage(Graphics::Null, 1280, 720);
    let parent = runner.game_mut().spawn(Object::new());
    for x in 0..1000 {
        runner.game_mut().spawn_child(
            parent,
            Object::at(vec2(x as f32, 0.0)).sprite(Texture::WHITE).collider(Collider::circle(1.0)),
        );
    }
    runner.step().unwrap();
    runner.game_mut().set_position(parent, Vec2::ZERO);
    runner.step().unwrap();
    assert_eq!(runner.stats().tree, Duration::ZERO);
}

/// Sprites that move, leap, spin, swell, hide, change and die around a restless camera.
fn bustle(game: &mut GameManager) -> Result<impl Game + use<>> {
    fn sprite(rng: &mut Rng) -> Sprite {
        let tint = Color::hex(rng.bits() as u32).with_alpha(0.7);
        block(tint, rng.range(2.0..40.0))
            .pivot(rng.direction())
            .layer(rng.below(3) as i16)
            .depth(rng.below(2) as f32)
            .visible(rng.chance(0.9))
    }
    fn spawn(game: &mut GameManager) -> ObjectId {
        let rng = game.rng();
        let object = Object::at(rng.point_in(square(Vec2::ZERO, 900.0))).sprite(sprite(rng));
        let object = object.child(Object::at(rng.direction() * 30.0).sprite(sprite(rng)));
        game.spawn(object)
    }
    let mut ids: Vec<_> = (0..1500).map(|_| spawn(game)).collect();
    game.set_y_sorted(1, true);
    Ok(move |game: &mut GameManager| {
        for id in &mut ids {
            let mut rng = Rng::new(game.rng().bits());
            match rng.below(60) {
                0..12 => game.translate(*id, rng.direction() * 9.0),
                12 => game.translate(*id, rng.direction() * 300.0),
                13 => game.teleport(*id, rng.point_in(square(Vec2::ZERO, 900.0))),
                14..18 => game.rotate(*id, rng.range(-3.0..3.0)),
                18 => game.set_scale(*id, rng.direction() * 3.0),
                19 => game.set_sprite(*id, sprite(&mut rng)),
                20 => {
                    let heir = spawn(game);
                    game.destroy(std::mem::replace(id, heir));
                }
                21 => game.set_enabled(*id, rng.chance(0.8)),
                _ => {}
            }
        }
        let time = game.time();
        game.set_camera(
            Camera::at(direction(time * 9.0) * 200.0).zoom(1.0 + time / 2.0).rotation(time * 5.0),
        );
        game.set_y_sorted(2, game.steps() % 8 < 4);
        Ok(())
    })
}

#[test]
fn every_mode_draws_the_same_frames_and_can_be_switched_at_any_time() {
    let play = |modes: &mut dyn FnMut() -> (Culling, PrepareMode)| {
        let mut runner = app(Graphics::Vulkan, 240, 160).start(bustle).unwrap();
        let mut hashes = Vec::new();
        for frame in 1..=60 {
            runner
                .game_mut()
                .edit_settings(|settings| (settings.culling, settings.prepare) = modes());
            runner.advance(Duration::from_millis(11)).unwrap();
            if frame % 5 == 0 {
                runner.drain().unwrap();
                hashes.push(runner.draw_hash());
            }
        }
        (hashes, runner.game().state_hash(), runner.screenshot().unwrap())
    };
    let expected = play(&mut || (Culling::None, PrepareMode::Inline));
    assert!(
        expected.0.windows(2).all(|pair| pair[0] != pair[1])
            && count(&expected.2, Color::BLACK) < 240 * 160 / 2
    );
    for &culling in Culling::ALL {
        for &prepare in PrepareMode::ALL {
            assert_eq!(play(&mut || (culling, prepare)), expected, "{culling}, {prepare}");
        }
    }
    let mut rng = Rng::new(1);
    assert_eq!(
        play(&mut || (*rng.pick(Culling::ALL).unwrap(), *rng.pick(PrepareMode::ALL).unwrap())),
        expected
    );
}

#[test]
fn each_prepare_mode_has_its_stated_latency_and_loses_no_image() {
    for (prepare, behind) in
        [(PrepareMode::Inline, 0), (PrepareMode::Threaded, 1), (PrepareMode::Buffered, 1)]
    {
        assert_eq!(prepare.frames_behind(), behind);
        let mut runner = stage(Graphics::Vulkan, 8, 8);
        runner.game_mut().edit_settings(|settings| settings.prepare = prepare);
        for made in 1..=4_usize {
            let game = runner.game_mut();
            let texture = plain(game, Color::RED, 1, 1);
            game.spawn(Object::at(vec2(made as f32 - 2.5, 0.5)).sprite(texture));
            runner.step().unwrap();
            assert_eq!(runner.stats().visible, made.saturating_sub(behind));
        }
        runner.game_mut().edit_settings(|settings| settings.prepare = PrepareMode::Inline);
        assert_eq!(count(&shot(&mut runner), Color::RED), 4);
    }
}

#[test]
fn with_time_to_spare_before_a_refresh_a_frame_shows_the_step_that_it_has_run() {
    for (hertz, behind) in [(1, 0), (u32::MAX / 8, 1)] {
        let app = App::new("Test").graphics(Graphics::Null).refresh_rate(hertz);
        let mut runner = app.start(|_| Ok(crate::support::idle)).unwrap();
        for _ in 0..10 {
            runner.game_mut().spawn(Object::new().sprite(Texture::WHITE));
            runner.step().unwrap();
        }
        assert_eq!(
            (runner.stats().frames_behind, runner.stats().visible),
            (behind, 10 - behind as usize)
        );
    }
}

#[test]
fn a_still_picture_is_neither_culled_nor_uploaded_again() {
    for &prepare in PrepareMode::ALL {
        let mut runner = stage(Graphics::Vulkan, 64, 64);
        let game = runner.game_mut();
        game.edit_settings(|settings| settings.prepare = prepare);
        for x in -20..20 {
            game.spawn(Object::at(vec2(x as f32 + 0.5, 0.5)).sprite(block(Color::RED, 1.0)));
        }
        game.spawn(Object::at(vec2(-20.0, 8.0)).text("Still"));
        (0..5).for_each(|_| runner.step().unwrap());
        let stats = runner.stats();
        assert_eq!(
            (stats.entries_tested, stats.upload_bytes, stats.visible),
            (0, 48, 45),
            "{prepare}"
        );
        assert_eq!(count(&shot(&mut runner), Color::RED), 40);
    }
}

/// A scene in which one thing happens now and then.
fn lull(game: &mut GameManager) -> Result<impl Game + use<>> {
    let thing = |rng: &mut Rng| {
        Object::at(rng.point_in(square(Vec2::ZERO, 90.0)))
            .sprite(block(Color::hex(rng.bits() as u32), 9.0))
    };
    let mut rng = Rng::new(3);
    let mut ids: Vec<_> = (0..12).map(|_| game.spawn(thing(&mut rng))).collect();
    Ok(move |game: &mut GameManager| {
        let index = rng.below(12) as usize;
        let id = ids[index];
        match rng.below(70) {
            0 => game.translate(id, rng.direction() * 3.0),
            1 => game.teleport(id, rng.point_in(square(Vec2::ZERO, 200.0))),
            2 => game.rotate(id, 1.0),
            3 => game.edit_sprite(id, |sprite| sprite.visible ^= true),
            4 => game.edit_sprite(id, |sprite| sprite.tint = Color::hex(rng.bits() as u32)),
            5 => game.edit_sprite(id, |sprite| sprite.layer = rng.below(3) as i16),
            6 => game.destroy(id),
            7 | 8 => ids[index] = game.spawn(thing(&mut rng)),
            9 => game.set_enabled(id, rng.chance(0.6)),
            10 => game.set_camera(Camera::at(rng.direction() * 20.0)),
            11 => game.set_parallax(1, Vec2::splat(rng.range(0.0..2.0))),
            12 => game.set_y_sorted(0, rng.chance(0.5)),
            13 => game.canvas().world().circle(Vec2::ZERO, 5.0, Color::RED),
            14 => game.set_background(Color::hex(rng.bits() as u32)),
            15 => game.repopulate_quadtree(),
            16 => game.edit_settings(|settings| settings.show_cells ^= true),
            _ => {}
        }
        Ok(())
    })
}

#[test]
fn what_is_kept_between_frames_never_hides_a_change() {
    let play = |prepare: fn(usize) -> PrepareMode| {
        let mut runner = app(Graphics::Null, 80, 80).start(lull).unwrap();
        let frames = (0..3000).map(|frame| {
            runner.game_mut().edit_settings(|settings| settings.prepare = prepare(frame));
            runner.advance(Duration::from_millis(11)).and_then(|()| runner.drain()).unwrap();
            (runner.draw_hash(), runner.stats().visible, runner.stats().draw_calls)
        });
        frames.collect::<Vec<_>>()
    };
    // Each thread keeps its own, so taking turns leaves both with nothing.
    let afresh = play(|frame| [PrepareMode::Inline, PrepareMode::Threaded][frame % 2]);
    assert!(afresh.windows(2).filter(|two| two[0] != two[1]).count() > 200);
    assert!(play(|_| PrepareMode::Inline) == afresh && play(|_| PrepareMode::Threaded) == afresh);
}
