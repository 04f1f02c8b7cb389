//! Render targets, post effects and fades.

use quadrille::prelude::*;

use super::{DRIVERS, assert_near, assert_shades, at, count, paint, painted, shader, shot, stage};
use crate::support::{block, idle};

#[test]
fn translucent_sprites_through_a_clear_target_are_as_when_drawn_directly() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 32, 32);
        let game = runner.game_mut();
        game.set_background(Color::rgb(0, 0, 200));
        game.spawn(Object::at(vec2(-4.0, -4.0)).sprite(block(Color::rgba(255, 0, 0, 102), 16.0)));
        game.spawn(Object::at(vec2(4.0, 4.0)).sprite(block(Color::rgba(0, 250, 0, 51), 16.0)));
        let direct = shot(&mut runner);

        let game = runner.game_mut();
        let target = game.add_render_target(32, 32).unwrap();
        game.add_viewport(Viewport::default().target(target).background(Color::CLEAR)).unwrap();
        game.spawn(Object::at(Vec2::X * 500.0).sprite(target));
        game.teleport_camera(Camera::at(Vec2::X * 500.0));
        let through = shot(&mut runner);
        for (x, expected) in [
            (-8, Color::rgb(102, 0, 120)),
            (0, Color::rgb(82, 50, 96)),
            (8, Color::rgb(0, 50, 160)),
        ] {
            assert_near(at(&through, x, x), expected);
        }
        through
            .pixels()
            .iter()
            .zip(direct.pixels())
            .for_each(|(&found, &expected)| assert_near(found, expected));
    }
}

#[test]
fn a_target_may_see_itself_keeps_its_picture_and_can_be_unloaded() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 32, 32);
        let game = runner.game_mut();
        let target = game.add_render_target(8, 8).unwrap();
        let lens =
            game.add_viewport(Viewport::default().target(target).background(Color::GREEN)).unwrap();
        game.spawn(Object::new().sprite(target));
        assert_eq!(count(&shot(&mut runner), Color::GREEN), 64);
        runner.game_mut().remove_viewport(lens);
        assert_eq!(count(&shot(&mut runner), Color::GREEN), 64);
        runner
            .game_mut()
            .add_viewport(Viewport::default().target(target).background(Color::GREEN))
            .unwrap();
        runner.game_mut().unload(target.texture());
        assert_eq!(count(&shot(&mut runner), Color::GREEN), 0);
        assert!(
            runner.game_mut().add_render_target(0, 8).is_err()
                && runner.game_mut().add_render_target(1 << 20, 8).is_err()
        );
    }
}

#[test]
fn effects_act_in_order_and_leave_the_screens_canvas_alone() {
    for graphics in DRIVERS {
        let mut runner = painted(graphics, 32, 32);
        paint(&mut runner, |canvas| {
            canvas.screen().rect(Rect::new(0.0, 0.0, 4.0, 4.0), Color::RED)
        });
        runner.game_mut().set_background(Color::rgb(200, 100, 0));
        let invert = shader(
            runner.game_mut(),
            "fn material(in: Surface) -> vec4f { return vec4f(1.0 - in.color.rgb, 1.0); }",
        );
        let (invert, grade) = (Effect::custom(invert.unwrap(), [0.0; 4]), Grade::default());
        let dim = Effect::grade(grade.brightness(0.4));
        for (chain, expected) in [
            (&[dim, invert][..], Color::rgb(175, 215, 255)),
            (&[invert, dim], Color::rgb(22, 62, 102)),
            (&[invert, invert, invert], Color::rgb(55, 155, 255)),
            (&[Effect::grade(grade.saturation(0.0))], Color::rgb(114, 114, 114)),
            (&[Effect::grade(grade.contrast(0.5).tint(Color::GREEN))], Color::rgb(64, 114, 64)),
            (&[], Color::rgb(200, 100, 0)),
        ] {
            runner.game_mut().set_effects(chain);
            let picture = shot(&mut runner);
            assert_near(at(&picture, 0, 0), expected);
            assert_eq!(picture.pixel(1, 1), Some(Color::RED));
        }
    }
}

#[test]
fn a_vignette_darkens_toward_the_corners_and_spares_the_letterbox() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 80, 32);
        runner.game_mut().set_resolution(Resolution::new(64, 32));
        runner.game_mut().set_background(Color::WHITE);
        runner.game_mut().set_effects(&[Effect::vignette(Color::RED, 0.4)]);
        let picture = shot(&mut runner);
        assert_shades(&picture, 1.0, |point| {
            let way =
                (((point / vec2(64.0, 32.0)).length() * 2f32.sqrt() - 0.4) / 0.6).clamp(0.0, 1.0);
            (point.x.abs() < 32.0).then_some(1.0 - way * way * (3.0 - 2.0 * way))
        });
        assert_eq!(count(&picture, Color::BLACK), 16 * 32);
    }
}

#[test]
fn bloom_spreads_what_is_bright_as_far_as_its_radius_and_keeps_its_energy() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 192, 96);
        let game = runner.game_mut();
        game.set_background(Color::BLACK);
        game.spawn(Object::at(vec2(-48.0, 0.0)).sprite(block(Color::WHITE, 16.0)));
        game.spawn(Object::at(vec2(48.0, 0.0)).sprite(block(Color::rgb(120, 0, 0), 16.0)));
        game.set_effects(&[Effect::bloom(0.6, 1.0, 24.0)]);
        let picture = shot(&mut runner);
        let glow = [10, 16, 24, 40].map(|away| at(&picture, -48 + away, 0).g);
        assert!(glow[0] > glow[1] && glow[1] > glow[2] && glow[2] > 0 && glow[3] == 0, "{glow:?}");
        assert_eq!(
            [at(&picture, 48, 0), at(&picture, 60, 0)],
            [Color::rgb(120, 0, 0), Color::BLACK]
        );
        // The square itself, and the three quarters or so of its glow that fall outside it.
        assert!((1.6..1.9).contains(&(super::ink(&picture) / 256.0)), "{}", super::ink(&picture));
    }
}

#[test]
fn a_fade_holds_a_change_of_scene_until_the_screen_is_covered() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 8, 8);
        let game = runner.game_mut();
        game.set_background(Color::rgb(200, 0, 0));
        game.fade_through(Color::BLACK, 4.0 / 60.0);
        game.replace_scene(|game| {
            game.set_background(Color::rgb(0, 200, 0));
            Ok(idle)
        });
        for (r, g) in [(150, 0), (100, 0), (50, 0), (0, 0), (0, 50), (0, 100), (0, 150), (0, 200)] {
            assert!(runner.game().is_fading());
            assert_near(at(&shot(&mut runner), 0, 0), Color::rgb(r, g, 0));
        }
        assert!(!runner.game().is_fading());
    }
}

#[test]
fn a_saved_world_keeps_its_lights_materials_emitters_and_effects() {
    let mut runner = stage(DRIVERS[0], 32, 32);
    let game = runner.game_mut();
    game.set_save_place(SavePlace::Memory);
    let material = shader(game, "fn material(in: Surface) -> vec4f { return in.values; }").unwrap();
    game.spawn(
        Object::new()
            .sprite(block(Color::RED, 20.0))
            .material(material, [0.2, 0.9, 0.4, 1.0])
            .light(Light::new(20.0)),
    );
    game.spawn(
        Object::at(Vec2::splat(12.0)).emitter(Emitter::new().rate(9.0).prewarmed(true).layer(1)),
    );
    game.set_ambient(Color::rgb(60, 70, 80));
    game.set_unlit(1, true);
    game.set_effects(&[Effect::vignette(Color::BLUE, 0.1)]);
    game.save_world("lit").unwrap();
    let saved = shot(&mut runner);
    runner.game_mut().replace_scene(|_| Ok(idle));
    assert_ne!(shot(&mut runner).pixels(), saved.pixels());
    assert!(runner.game_mut().load_world("lit").unwrap());
    assert_eq!(shot(&mut runner).pixels(), saved.pixels());
}
