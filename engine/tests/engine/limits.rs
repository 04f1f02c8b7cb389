//! The limits past which something is left out or capped, each with one warning.

use quadrille::prelude::*;

use crate::support::{four_colors, run, warnings};

#[track_caller]
fn assert_warns_once(about: &str, act: impl FnOnce()) {
    let said = warnings(act);
    assert!(said.len() == 1 && said[0].contains(about), "{said:?}");
}

#[test]
fn a_capped_speed_or_spin_warns_once() {
    let mut game = GameManager::new();
    game.set_gravity(Vec2::ZERO);
    let mut launch = |y, edit: fn(&mut Body)| {
        let object = Object::at(vec2(0.0, y)).collider(Collider::rect(Vec2::splat(8.0)));
        let id = game.spawn(object.body(Body::dynamic()));
        game.edit_body(id, edit);
        for _ in 0..3 {
            game.edit_body(id, edit);
            run(&mut game, 2);
        }
    };
    let said = warnings(|| {
        launch(0.0, |body| (body.velocity.x, body.spin) = (20_000.0, 47.0));
        launch(100.0, |body| (body.lock_rotation, body.spin) = (true, 1.0));
    });
    assert_eq!(said, [""; 0]);
    assert_warns_once("capped at 20000 pixels", || {
        launch(200.0, |body| body.velocity.x = -21_000.0)
    });
    assert_warns_once("capped at 47 radians", || launch(300.0, |body| body.spin = -48.0));
}

#[test]
fn a_tile_out_of_range_warns_once() {
    let mut game = GameManager::new();
    let sheet = four_colors(&mut game);
    let mut map = Tilemap::new(game.tileset(sheet), Tiling::rectangular(Vec2::splat(4.0)));
    let (id, last) = (game.spawn(Object::new().tilemap(map.clone())), ivec2(0, -16_777_216));
    let beyond = last - IVec2::Y;
    let said = warnings(|| game.set_tiles(id, [(last, Some(Tile::new(0))), (beyond, None)]));
    assert_eq!(said, [""; 0]);
    assert_warns_once("16,777,216", || {
        (0..3).for_each(|_| game.set_tile(id, beyond, Tile::new(0)))
    });
    map.set(beyond, Tile::new(0));
    assert_warns_once("16,777,216", || _ = game.spawn(Object::new().tilemap(map)));
}

#[cfg(feature = "app")]
mod frames {
    use quadrille::{Graphics, Runner};

    use super::*;
    use crate::support::{idle, listen_for_warnings};

    /// It prepares its frames on this thread, whose warnings the test hears.
    fn stage() -> Runner {
        listen_for_warnings();
        let mut settings = quadrille::Settings::default();
        settings.prepare = quadrille::PrepareMode::Inline;
        App::new("test")
            .graphics(Graphics::Null)
            .size(200, 200)
            .settings(settings)
            .start(|_| Ok(idle))
            .unwrap()
    }

    fn draw(runner: &mut Runner, frames: u32) {
        (0..frames).for_each(|_| runner.step().unwrap());
        runner.drain().unwrap();
    }

    #[test]
    fn too_many_lights_warn_once() {
        let (mut runner, lamp) = (stage(), Object::new().light(Light::new(9.0)));
        runner.game_mut().set_ambient(Color::BLACK);
        (0..4096).for_each(|_| _ = runner.game_mut().spawn(lamp.clone()));
        assert_eq!(warnings(|| draw(&mut runner, 1)), [""; 0]);
        runner.game_mut().spawn(lamp);
        assert_warns_once("4096 lights", || draw(&mut runner, 3));
    }

    #[test]
    fn too_many_copies_of_a_backdrop_warn_once() {
        let mut runner = stage();
        let backdrop = runner.game().backdrop(Texture::WHITE, true, false);
        let id = runner.game_mut().spawn(Object::new().tilemap(backdrop));
        runner.game_mut().set_scale(id, vec2(1.0, 0.001));
        assert_eq!(warnings(|| draw(&mut runner, 1)), [""; 0]);
        runner.game_mut().set_scale(id, vec2(0.001, 1.0));
        assert_warns_once("16384 copies", || draw(&mut runner, 3));
    }

    #[test]
    fn too_many_particles_warn_once() {
        let mut runner = stage();
        // They are far out of view by the first frame, so none takes any memory.
        let emitter = Emitter::new().life(9.0..9.0).speed(1e6..1e6);
        (0..3).for_each(|_| _ = runner.game_mut().burst(&emitter, Vec2::ZERO, 1_500_000));
        assert_warns_once("4194304 particles", || draw(&mut runner, 2));
    }
}
