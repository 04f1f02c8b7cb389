//! Steps, frames and what is drawn between them.

use std::time::Duration;

use quadrille::prelude::*;
use quadrille::{Graphics, Runner};

use super::{app, at, count};
use crate::support::block;

fn frame_at(rate: u32) -> Duration {
    Duration::from_secs(1) / rate
}

/// Counts the steps that saw the space bar go down, and those that saw it come up.
fn tap_counter() -> Runner {
    let setup = |game: &mut GameManager| {
        game.set_state([0_u32; 2]);
        Ok(|game: &mut GameManager| {
            let seen = [game.input().pressed(Key::Space), game.input().released(Key::Space)];
            let counts = game.state_mut::<[u32; 2]>().unwrap();
            *counts = [0, 1].map(|i| counts[i] + u32::from(seen[i]));
            Ok(())
        })
    };
    app(Graphics::Null, 8, 8).start(setup).unwrap()
}

#[test]
fn exactly_one_step_sees_a_tap_at_any_frame_rate() {
    for (rate, frames_held) in [(240, 1), (15, 1), (60, 0), (240, 0), (15, 0)] {
        let mut runner = tap_counter();
        runner.input_mut().press(Key::Space);
        (0..frames_held).for_each(|_| runner.advance(frame_at(rate)).unwrap());
        runner.input_mut().release(Key::Space);
        (0..20).for_each(|_| runner.advance(frame_at(rate)).unwrap());
        assert_eq!(runner.game().state(), Some(&[1_u32, 1]), "{rate} frames a second");
    }
}

#[test]
fn a_second_is_sixty_steps_at_any_frame_rate() {
    for rate in [15, 60, 144, 240] {
        let mut runner = tap_counter();
        (0..rate).for_each(|_| runner.advance(frame_at(rate)).unwrap());
        assert_eq!(runner.game().steps(), 60, "{rate} frames a second");
    }
}

#[test]
fn steps_per_frame_are_capped_and_the_backlog_is_dropped() {
    let mut runner = tap_counter();
    let mut steps_in = |elapsed| runner.advance(elapsed).map(|()| runner.stats().steps).unwrap();
    assert_eq!(
        [Duration::from_secs(3600), frame_at(60), Duration::MAX, frame_at(60)].map(&mut steps_in),
        [5, 1, 5, 1]
    );
    // Steps that cost 25 ms each make the next frame that much longer.
    let spiral =
        std::iter::successors(Some(1), |&steps| Some(steps_in(Duration::from_millis(25) * steps)));
    assert_eq!(spiral.take(30).max(), Some(5));
}

/// The picture halfway through the step in which `act` is done to a red square with a green child.
fn halfway(act: fn(&mut GameManager, ObjectId)) -> Image {
    let setup = move |game: &mut GameManager| {
        let child = Object::at(vec2(0.0, 10.0)).sprite(block(Color::GREEN, 4.0));
        let id = game.spawn(Object::new().sprite(block(Color::RED, 4.0)).child(child));
        Ok(move |game: &mut GameManager| {
            act(game, id);
            Ok(())
        })
    };
    let mut runner = app(Graphics::Vulkan, 2100, 40).start(setup).unwrap();
    runner.advance(frame_at(40)).unwrap();
    runner.screenshot().unwrap()
}

#[test]
fn a_move_is_drawn_on_its_way_and_a_teleport_is_not() {
    let pair_at = |picture: &Image, x| [at(picture, x, 0), at(picture, x, 10)];
    let both = [Color::RED, Color::GREEN];
    assert_eq!(pair_at(&halfway(|game, id| game.set_position(id, vec2(1000.0, 0.0))), 500), both);
    assert_eq!(pair_at(&halfway(|game, id| game.teleport(id, vec2(1000.0, 0.0))), 1000), both);
    assert_eq!(
        pair_at(&halfway(|game, _| game.set_camera(Camera::at(vec2(1000.0, 0.0)))), -500),
        both
    );
    assert_eq!(
        pair_at(&halfway(|game, _| game.teleport_camera(Camera::at(vec2(1000.0, 0.0)))), -1000),
        both
    );
}

#[test]
fn a_sprite_that_crosses_the_screen_in_one_step_is_seen_on_it() {
    let picture = halfway(|game, id| {
        game.teleport(id, vec2(-9000.0, 0.0));
        game.set_position(id, vec2(9000.0, 0.0));
    });
    assert_eq!(count(&picture, Color::RED), 16);
}

#[test]
fn a_scale_is_drawn_on_its_way_but_a_mirror_flips_at_once() {
    assert_eq!(count(&halfway(|game, id| game.set_scale(id, vec2(3.0, 1.0))), Color::RED), 32);
    assert_eq!(count(&halfway(|game, id| game.set_scale(id, vec2(-1.0, 1.0))), Color::RED), 16);
}

#[test]
fn a_headless_run_ends_when_the_game_quits_or_fails() {
    let run = |end: fn(&mut GameManager) -> Result| {
        let rules =
            move |game: &mut GameManager| if game.steps() == 3 { end(game) } else { Ok(()) };
        app(Graphics::Null, 8, 8)
            .run_observed(move |_| Ok(rules), |_| {})
            .map(|runner| runner.game().steps())
    };
    let quit = |game: &mut GameManager| {
        game.quit();
        Ok(())
    };
    assert_eq!(run(quit).unwrap(), 3);
    assert_eq!(run(|_| Err(Error::game("fell off"))).unwrap_err().to_string(), "fell off");
}

#[test]
fn a_mirrored_or_newborn_child_is_drawn_with_its_parent() {
    let mirrored = halfway(|game, id| {
        game.translate(id, vec2(40.0, 0.0));
        game.set_scale(id, vec2(1.0, -1.0));
    });
    assert_eq!([at(&mirrored, 20, 0), at(&mirrored, 20, -10)], [Color::RED, Color::GREEN]);
    let newborn = halfway(|game, id| {
        game.translate(id, vec2(40.0, 0.0));
        game.spawn_child(id, Object::at(vec2(0.0, -10.0)).sprite(block(Color::BLUE, 4.0)));
    });
    assert_eq!(at(&newborn, 20, -10), Color::BLUE);
}

#[test]
fn a_new_manager_can_take_over_but_an_old_one_cannot_come_back() {
    let mut runner = tap_counter();
    runner.advance(Duration::ZERO).unwrap();
    let old = std::mem::take(runner.game_mut());
    runner.advance(Duration::ZERO).unwrap();
    *runner.game_mut() = old;
    assert!(
        runner.advance(Duration::ZERO).unwrap_err().to_string().contains("its textures are gone")
    );
}
