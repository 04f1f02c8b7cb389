//! What a save cannot hold, and what a load leaves of the game that it replaces.

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use super::assert_refused;
use crate::support::{idle, run, warnings};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Coins(u32);

#[derive(Clone, Debug, PartialEq)]
struct Unnamed(u32);

impl Behaviour for Unnamed {}

impl Game for Unnamed {
    fn update(&mut self, _: &mut GameManager) -> Result {
        Ok(())
    }
}

fn format() -> SaveFormat {
    SaveFormat::new("Test").component::<Coins>("coins").event::<Coins>("coins")
}

fn saving(format: SaveFormat) -> GameManager {
    let mut game = GameManager::new();
    game.set_save_place(SavePlace::Memory);
    game.set_save_format(format);
    game.step();
    game
}

type Make = fn(&mut GameManager);

const OF_UNNAMED_TYPES: [(&str, Make); 7] = [
    ("the component `", |game| _ = game.spawn(Object::new().with(Unnamed(1)))),
    ("the fact `engine::saves::losses::Unnamed`", |game| {
        _ = game.spawn(Object::new().fact(Unnamed(1)))
    }),
    ("the behaviour `", |game| _ = game.spawn(Object::new().behaviour(Unnamed(1)))),
    ("the state `", |game| game.set_state(Unnamed(1))),
    ("the event `", |game| game.send(Unnamed(1))),
    ("the event `", |game| _ = game.send_after(1.0, Unnamed(1))),
    ("the rules `", |game| {
        game.push_scene(|_| Ok(Unnamed(1)));
        game.step_with(&mut idle, &Input::default()).unwrap();
    }),
];

const CLOSURES: [(&str, Make); 5] = [
    ("the timer `", |game| _ = game.after(1.0, |_| {})),
    ("the custom tween `", |game| {
        _ = game.spawn(Object::new().tween(Tween::custom(1.0, |_, _, _| {})))
    }),
    ("the tree ", |game| _ = game.spawn(Object::new().tree(Tree::act(|_, _| {})))),
    ("the stream `", |game| _ = game.add_stream(Stream::new(Vec2::ONE, |_| Object::new()))),
    ("the spawner `", |game| _ = game.add_spawner(Spawner::new(0.0..1.0, |_, _| None))),
];

#[test]
fn what_cannot_be_stored_is_named_when_it_is_made_and_fails_the_save() {
    for (noun, make) in OF_UNNAMED_TYPES.into_iter().chain(CLOSURES) {
        let mut game = saving(format());
        game.save_world("slot").unwrap();
        let warned = warnings(|| (0..2).for_each(|_| make(&mut game)));
        assert_eq!(
            warned.iter().filter(|line| line.contains(noun)).count(),
            usize::from(cfg!(debug_assertions)),
            "{noun}: {warned:?}"
        );
        assert_refused(game.save_world("slot"), noun);
        assert!(game.load_world("slot").unwrap());
        assert_eq!(
            (game.object_count(), game.scene_count(), game.state::<Unnamed>()),
            (0, 1, None)
        );
        game.save_world("slot").unwrap();
    }
}

#[test]
fn a_title_screen_beside_named_scenes_gets_no_warning_but_still_cannot_be_saved() {
    let (title, level) = (|_: &mut GameManager| Ok(Unnamed(1)), |_: &mut GameManager| Ok(idle));
    for (format, count) in [(format(), 2), (format().scene("level", level), 0)] {
        let mut game = GameManager::new();
        game.set_save_place(SavePlace::Memory);
        let warned = warnings(|| {
            let set_up = move |game: &mut GameManager| {
                game.set_save_format(format.clone());
                title(game)
            };
            let mut rules = game.set_up(set_up).unwrap();
            game.reset_scenes(title);
            game.step_with(&mut rules, &Input::default()).unwrap();
        });
        assert_eq!(warned.len(), if cfg!(debug_assertions) { count } else { 0 }, "{warned:?}");
        assert_refused(game.save_world("slot"), "the rules `");
    }
}

#[test]
fn one_error_names_each_and_a_game_that_saves_no_worlds_hears_of_none() {
    let mut game = saving(SaveFormat::new("Test"));
    let all = || OF_UNNAMED_TYPES.into_iter().take(5).chain(CLOSURES);
    assert_eq!(warnings(|| all().for_each(|(_, make)| make(&mut game))), [""; 0]);
    game.submit(|_: &GameManager| Ok(|_: &mut Transaction<'_>| Ok(())));
    game.replace_scene(|_| Ok(idle));
    for noun in
        all().map(|(noun, _)| noun).chain(["the submitted command `", "the change of scene to `"])
    {
        assert_refused(game.save_world("slot"), noun);
    }
}

#[test]
fn what_is_transient_is_left_out_of_the_save_and_the_hash() {
    let mut game = saving(format().transient::<Unnamed>());
    let made = warnings(|| {
        OF_UNNAMED_TYPES.into_iter().take(5).for_each(|(_, make)| make(&mut game));
        game.transient(|game| CLOSURES.into_iter().for_each(|(_, make)| make(game)));
    });
    let hash = game.state_hash();
    game.save_world("slot").unwrap();
    game.set_state(Unnamed(2));
    game.load_world("slot").unwrap();
    assert_eq!((made.len(), game.state_hash()), (0, hash));
    assert_eq!((game.count::<Unnamed>(), game.state()), (0, Some(&Unnamed(2))));
}

#[test]
fn state_that_a_set_up_made_needs_no_name_until_it_changes() {
    let mut game = GameManager::new();
    game.set_save_place(SavePlace::Memory);
    _ = game.set_up(|game| {
        game.set_state(Unnamed(1));
        Ok(idle)
    });
    game.save_world("slot").unwrap();
    game.state_mut::<Unnamed>().unwrap().0 = 2;
    assert_refused(game.save_world("slot"), "SaveFormat::state");
    game.load_world("slot").unwrap();
    assert_eq!(game.state(), Some(&Unnamed(1)));
}

#[test]
fn no_timer_event_command_or_loop_of_the_abandoned_run_survives_a_load() {
    let mut game = saving(format());
    let ids = [1, 2].map(|coins| game.spawn(Object::new().with(Coins(coins))));
    game.save_world("slot").unwrap();
    game.after(0.1, GameManager::destroy_all);
    game.destroy_after(ids[0], 0.1);
    game.send(Coins(9));
    game.send_to_next_scene(Coins(9));
    game.submit(move |_: &GameManager| {
        Ok(move |game: &mut Transaction<'_>| {
            game.destroy(ids[1]);
            Ok(())
        })
    });
    game.pop_scene();
    let mut visits = 0;
    game.for_each(|coins: &mut Coins, _, game| {
        (coins.0, visits) = (99, visits + 1);
        assert_refused(game.save_world("other"), "for_each is visiting");
        game.load_world("slot").unwrap();
    });
    for _ in 0..20 {
        game.step_with(&mut idle, &Input::default()).unwrap();
        assert_eq!((game.events::<Coins>().len(), game.is_quitting()), (0, false));
    }
    assert_eq!((visits, ids.map(|id| game.get(id))), (1, [Some(&Coins(1)), Some(&Coins(2))]));
}

#[test]
fn timers_that_send_events_and_registered_tweens_are_saved() {
    let mut game = saving(format().tween("turn", |id, game, share| game.set_rotation(id, share)));
    let id = game.spawn(Object::new().tween(Tween::registered("turn", 0.5)));
    let timer = game.send_every(0.25, Coins(1));
    game.send_after_real_time(0.25, Coins(2));
    run(&mut game, 6);
    game.set_time_scale(0.0);
    game.save_world("slot").unwrap();
    game.cancel_timer(timer);
    game.load_world("slot").unwrap();
    let mut received = Vec::new();
    for step in 7..=45 {
        game.try_step().unwrap();
        for Coins(kind) in game.events() {
            received.push((step, kind));
            game.set_time_scale(1.0);
        }
    }
    assert_eq!(received, [(16, 2), (26, 1), (41, 1)]);
    assert_eq!((game.rotation(id), game.has_timer(timer)), (Some(1.0), true));
}

#[test]
fn a_real_time_timer_reaches_the_rules_in_a_pause() {
    let mut game = GameManager::new();
    game.set_paused(true);
    game.send_after_real_time(0.05, Coins(1));
    game.send_after(0.05, Coins(2));
    run(&mut game, 4);
    assert_eq!(game.events::<Coins>(), [Coins(1)]);
}
