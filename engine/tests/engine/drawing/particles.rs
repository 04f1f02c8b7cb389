//! Emitters: where their particles are, how many, and what they cost.

use quadrille::prelude::*;
use quadrille::{Graphics, Runner};

use super::{DRIVERS, at, extent, shot, stage};
use crate::support::{FOUR_COLORS, assert_within, block, warnings};

fn visible_after(runner: &mut Runner, steps: u32) -> usize {
    (0..steps).for_each(|_| runner.step().unwrap());
    runner.drain().unwrap();
    runner.stats().visible
}

fn white(picture: &Image) -> Rect {
    extent(picture, |pixel| pixel == Color::WHITE).translated(picture.size().as_vec2() / -2.0)
}

#[test]
fn a_particle_flies_as_gravity_and_drag_have_it() {
    // After a second with a drag of 2, a speed of 1 has gone (1 - e^-2) / 2, and an acceleration of 1 half the rest.
    for (drag, expected) in [
        (0.0, vec2(80.0, 50.0)),
        (0.1, vec2(80.0 * 0.9516, 100.0 * 0.4837)),
        (2.0, vec2(80.0 * 0.4323, 100.0 * 0.2838)),
    ] {
        let mut runner = stage(DRIVERS[0], 200, 200);
        let emitter =
            Emitter::new().life(2.0..2.0).cone(0.0).speed(80.0..80.0).gravity(Vec2::Y * 100.0);
        runner.game_mut().burst(&emitter.damping(drag), Vec2::ZERO, 1);
        visible_after(&mut runner, 59);
        assert_within(white(&shot(&mut runner)).center().distance(expected), 0.0, 0.6);
    }
}

#[test]
fn colour_size_and_frame_change_over_a_life_that_ends() {
    for graphics in DRIVERS {
        let mut runner = stage(graphics, 64, 32);
        let game = runner.game_mut();
        game.set_background(Color::BLACK);
        let frames = FOUR_COLORS.map(|color| super::plain(game, color, 2, 2));
        game.burst(&Emitter::new().frames(frames).sizes([8.0]), vec2(-20.0, 0.0), 1);
        game.burst(
            &Emitter::new().colors([Color::RED, Color::GREEN, Color::BLUE]).sizes([0.0, 24.0]),
            vec2(10.0, 0.0),
            1,
        );
        visible_after(&mut runner, 39);
        let picture = shot(&mut runner);
        assert_eq!(at(&picture, -20, 0), Color::BLUE);
        super::assert_near(at(&picture, 10, 0), Color::rgb(0, 170, 85));
        assert_eq!(extent(&picture, |pixel| pixel.g > 0).size(), Vec2::splat(16.0));
        assert_eq!((visible_after(&mut runner, 21), runner.game().object_count()), (0, 0));
    }
}

#[test]
fn a_streak_lies_along_its_flight_and_a_spinning_square_keeps_its_area() {
    let mut runner = stage(DRIVERS[0], 64, 64);
    let falling = Emitter::new().facing(std::f32::consts::FRAC_PI_2).cone(0.0).speed(60.0..60.0);
    let id = runner.game_mut().burst(&falling.streak(0.5), Vec2::ZERO, 1);
    assert_eq!(white(&shot(&mut runner)), Rect::new(-1.0, -15.0, 2.0, 32.0));
    runner.game_mut().set_emitter(id, Emitter::new().burst(1).sizes([30.0]).spin(24.0..24.0));
    let pictures = [(); 4].map(|()| shot(&mut runner));
    assert!(pictures.iter().all(|picture| super::count(picture, Color::WHITE).abs_diff(900) < 20));
    assert!(pictures.iter().any(|picture| white(picture).size().x >= 40.0));
}

#[test]
fn they_start_in_their_shape() {
    let mut runner = stage(DRIVERS[0], 64, 64);
    let dots = Emitter::new().sizes([1.0]);
    let id = runner.game_mut().burst(&dots.clone().area(vec2(40.0, 10.0)), Vec2::ZERO, 9000);
    assert_eq!(white(&shot(&mut runner)), Rect::new(-20.0, -5.0, 40.0, 10.0));
    runner.game_mut().set_emitter(id, dots.ring(10.0..20.0).burst(20_000));
    runner.game_mut().set_background(Color::BLACK);
    super::assert_shades(&shot(&mut runner), 0.0, |point| match point.length() {
        11.0..19.0 => Some(1.0),
        ..9.0 | 21.0.. => Some(0.0),
        _ => None,
    });
}

#[test]
fn a_rate_keeps_its_number_alive_even_when_it_is_set_in_every_step() {
    let mut runner = stage(Graphics::Null, 64, 64);
    let id =
        runner.game_mut().spawn(Object::new().emitter(Emitter::new().rate(500.0).prewarmed(true)));
    assert_within(visible_after(&mut runner, 1) as f32, 500.0, 1.0);
    for step in 0..120 {
        runner.game_mut().set_emitter_rate(id, 9.0 + 2.0 * (step % 2) as f32);
        runner.step().unwrap();
    }
    runner.game_mut().emit(id, 100);
    assert_within(visible_after(&mut runner, 1) as f32, 110.0, 1.0);
    runner.game_mut().set_emitter_rate(id, 0.0);
    assert_eq!((visible_after(&mut runner, 61), runner.game().object_count()), (0, 1));
}

#[test]
fn a_trail_stays_in_view_after_its_emitter_has_left_unless_it_follows() {
    for (following, expected) in
        [(false, Rect::new(-1.0, -1.0, 33.0, 2.0)), (true, Rect::new(-32.0, -32.0, 0.0, 0.0))]
    {
        let mut runner = stage(DRIVERS[0], 64, 64);
        let id = runner
            .game_mut()
            .spawn(Object::new().emitter(Emitter::new().rate(2000.0).following(following)));
        runner.step().unwrap();
        for _ in 0..30 {
            runner.game_mut().translate(id, Vec2::X * 20.0);
            runner.step().unwrap();
        }
        assert_eq!(white(&shot(&mut runner)), expected);
    }
}

#[test]
fn they_sort_among_sprites_in_one_draw_call() {
    let mut runner = stage(DRIVERS[0], 32, 32);
    let game = runner.game_mut();
    game.spawn(Object::new().sprite(block(Color::RED, 4.0).depth(2.0)));
    game.burst(&Emitter::new().sizes([12.0]).depth(1.0), Vec2::ZERO, 5);
    game.spawn(Object::new().sprite(block(Color::BLUE, 20.0)));
    let picture = shot(&mut runner);
    assert_eq!([0, 4, 8].map(|x| at(&picture, x, 0)), [Color::RED, Color::WHITE, Color::BLUE]);
    assert_eq!((runner.stats().visible, runner.stats().draw_calls), (7, 1));
}

#[test]
fn emitters_out_of_view_are_never_looked_at_and_are_in_full_flow_when_seen() {
    let mut runner = stage(Graphics::Null, 64, 64);
    let smoke = Emitter::new().rate(1000.0).speed(0.0..20.0);
    for n in 0..10_000 {
        runner.game_mut().spawn(
            Object::at(ivec2(n % 100 + 9, n / 100).as_vec2() * 200.0).emitter(smoke.clone()),
        );
    }
    assert_eq!(visible_after(&mut runner, 90), 0);
    assert!(runner.stats().entries_tested < 200);
    runner.game_mut().teleport_camera(Camera::at(Vec2::splat(4000.0)));
    assert_within(visible_after(&mut runner, 1) as f32, 1000.0, 1.0);
}

#[test]
fn a_restored_snapshot_draws_the_same_particles_and_none_draws_on_the_games_rng() {
    let mut runner = stage(Graphics::Null, 200, 200);
    let mut rng = runner.game_mut().rng().clone();
    runner
        .game_mut()
        .spawn(Object::new().emitter(Emitter::new().rate(300.0).speed(0.0..90.0).spin(1.0..2.0)));
    visible_after(&mut runner, 20);
    let snapshot = runner.game().snapshot().unwrap();
    let first = (visible_after(&mut runner, 20), runner.draw_hash());
    runner.game_mut().restore(&snapshot).unwrap();
    assert_eq!((visible_after(&mut runner, 20), runner.draw_hash()), first);
    assert_eq!(runner.game_mut().rng().bits(), rng.bits());
}

#[test]
fn an_unsound_emitter_is_refused_with_its_cause() {
    for (emitter, cause) in [
        (Emitter::new().rate(1e9), "2,097,152"),
        (Emitter::new().life(2.0..1.0), "in order"),
        (Emitter::new().gravity(Vec2::NAN), "finite"),
        (Emitter::new().colors([]), "1 to 8 colours"),
    ] {
        let mut game = GameManager::new();
        let id = game.spawn(Object::new());
        let said = warnings(|| game.set_emitter(id, emitter));
        assert!(
            said.len() == 1 && said[0].contains(cause) && game.emitter(id).is_none(),
            "{said:?}"
        );
    }
}

#[test]
fn a_burst_makes_what_was_asked_for_whatever_its_emitter_would_make() {
    let mut runner = stage(DRIVERS[0], 200, 200);
    let busy = Emitter::new().ring(0.0..90.0).rate(500.0).burst(500).prewarmed(true);
    runner.game_mut().burst(&busy, Vec2::ZERO, 1);
    assert_eq!(super::count(&shot(&mut runner), Color::WHITE), 4);
}
