//! Calls the public API at random, with stale ids and extreme numbers, while the validators watch. It lives in
//! the crate because those are private.
//!
//! `MONKEY_GAMES=500` plays a million calls, and `MONKEY_FIRST=N` starts at the game that failed.

mod agents;
mod arguments;
mod assets;
mod edited_saves;
mod flow;
mod objects;
mod physics;
mod twins;
mod visuals;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use crate::prelude::*;
use crate::world::CameraState;
use crate::{Broadphase, Culling, Graphics, PrepareMode, Runner};
use arguments::Arguments;

const CALLS_IN_A_GAME: u32 = 2000;

type Call = fn(&mut GameManager, &mut Arguments);

const ALL_CALLS: &[&[Call]] =
    &[objects::CALLS, physics::CALLS, visuals::CALLS, agents::CALLS, flow::CALLS];

fn any_call(game: &mut GameManager, args: &mut Arguments) {
    // Or the world would stay nearly empty.
    let call = if args.chance(0.12) {
        objects::spawn
    } else {
        {
            let calls = args.pick(args.groups);
            args.pick(calls)
        }
    };
    call(game, args);
}

/// Makes a few calls from within a step.
#[derive(Clone)]
struct NestedCaller {
    args: Arguments,
    left: u32,
}

impl NestedCaller {
    fn new(args: &mut Arguments) -> Self {
        Self { args: args.fork(), left: 3 }
    }

    fn call(&mut self, game: &mut GameManager) {
        if self.left > 0 && self.args.chance(0.5) {
            self.left -= 1;
            any_call(game, &mut self.args);
        }
    }

    /// The same for where nothing can be kept from call to call.
    fn call_rarely(&self, game: &mut GameManager) {
        let mut args = self.args.reseeded(game.rng().bits());
        if args.chance(0.05) {
            any_call(game, &mut args);
        }
    }
}

impl Behaviour for NestedCaller {
    fn update(&mut self, _: ObjectId, game: &mut GameManager) {
        self.call(game);
    }

    fn late_update(&mut self, me: ObjectId, game: &mut GameManager) {
        self.args.note(me);
        self.call(game);
    }
}

impl Game for NestedCaller {
    fn update(&mut self, game: &mut GameManager) -> Result {
        self.call(game);
        Ok(())
    }
}

fn validate(game: &mut GameManager) {
    game.sim.scene.world.validate();
    game.sim.scene.physics.validate();
}

/// What reaches the screen must not depend on the culling, wherever positions still tell pixels apart.
fn compare_cullings(runner: &mut Runner) {
    let is_far = |state: &CameraState| state.viewport.camera.center.abs().max_element() > 1e7;
    if runner
        .game_mut()
        .sim
        .visible_worlds()
        .any(|world| world.render_settings.cameras().any(is_far))
    {
        return;
    }
    let own = runner.game().settings().culling;
    let other = if own == Culling::None { Culling::Quadtree } else { Culling::None };
    let hashes = [own, other].map(|culling| {
        runner.game_mut().edit_settings(|settings| settings.culling = culling);
        runner.advance(Duration::ZERO).and_then(|()| runner.drain()).unwrap();
        runner.draw_hash()
    });
    runner.game_mut().edit_settings(|settings| settings.culling = own);
    assert_eq!(hashes[0], hashes[1]);
}

/// Returns the most objects that it had, and its last hash.
fn play(seed: u64) -> (usize, u64) {
    let app = App::new("Monkey").graphics(Graphics::Null).size(320, 200).seed(seed);
    let app = app.save_place(SavePlace::Memory);
    let mut runner = app.start(|_| Ok(|_: &mut GameManager| Ok(()))).unwrap();
    log::set_max_level(log::LevelFilter::Off);
    let mut args = Arguments::new(seed, runner.game_mut());
    runner.game_mut().edit_settings(|settings| {
        settings.prepare = args.pick(PrepareMode::ALL);
        settings.culling = args.pick(&[Culling::Quadtree, Culling::Quadtree, Culling::Linear]);
        settings.broadphase =
            args.pick(&[Broadphase::Quadtree, Broadphase::Quadtree, Broadphase::Brute]);
    });
    let (mut most, mut past) = (0, None);
    for _ in 0..CALLS_IN_A_GAME {
        any_call(runner.game_mut(), &mut args);
        most = most.max(runner.game().object_count());
        match args.below(1000) {
            0..40 => {
                flow::touch(runner.input_mut(), &mut args);
                runner.advance(Duration::from_millis(args.below(50).into())).unwrap();
            }
            40..44 => compare_cullings(&mut runner),
            44 => past = Some((runner.game().snapshot().unwrap(), runner.game().state_hash())),
            45 if let Some((snapshot, hash)) = &past => {
                runner.game_mut().restore(snapshot).unwrap();
                assert_eq!(runner.game().state_hash(), *hash);
            }
            46..200 => {}
            _ => continue,
        }
        validate(runner.game_mut());
    }
    (most, runner.game().state_hash())
}

/// Plays the games that the environment asks for, or else the `usual` number, and fails if any does.
fn play_games(usual: u64, mut play: impl FnMut(u64)) {
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (first, games) = (number("MONKEY_FIRST", 0), number("MONKEY_GAMES", usual));
    let failed: Vec<_> = (first..first + games)
        .filter(|&seed| catch_unwind(AssertUnwindSafe(|| play(seed))).is_err())
        .inspect(|seed| eprintln!("That was game {seed}."))
        .collect();
    assert_eq!(failed, [0; 0]);
}

#[test]
fn no_calls_in_any_order_panic_or_break_a_rule() {
    let mut crowd = 0;
    play_games(40, |seed| crowd = crowd.max(play(seed).0));
    assert!(crowd > 50, "no world had more than {crowd} objects");
}

#[test]
fn the_same_calls_give_the_same_world() {
    assert_eq!(play(7), play(7));
}
