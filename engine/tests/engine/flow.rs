//! Scenes, pause, time scale and events.

use quadrille::Button;
use quadrille::prelude::*;

use crate::support::{assert_within, idle, run};

fn steps(game: &mut GameManager, count: u32) {
    (0..count).for_each(|_| game.step_with(&mut idle, &Input::default()).unwrap());
}

fn ball(game: &mut GameManager) -> ObjectId {
    game.spawn(Object::new().collider(Collider::circle(4.0)).body(Body::dynamic()))
}

#[derive(Clone, Debug, PartialEq)]
struct Note(u32);

/// Lists the notes that it reads.
#[derive(Clone, Default)]
struct Reader(Vec<u32>);

impl Behaviour for Reader {
    fn update(&mut self, _: ObjectId, game: &mut GameManager) {
        self.0.extend(game.events::<Note>().iter().map(|note| note.0));
    }
}

#[test]
fn a_pause_stops_all_but_the_rules_and_loses_no_event() {
    let (mut game, mut read, mut contacts) = (GameManager::new(), Vec::new(), 0);
    let (falling, reader) =
        (ball(&mut game), game.spawn(Object::new().behaviour(Reader::default()).lifetime(0.1)));
    game.spawn(Object::new().collider(Collider::circle(50.0).sensor()));
    let mut rules = |game: &mut GameManager| {
        read.extend(game.events::<Note>().iter().map(|note| note.0));
        contacts += game.contact_events().len();
        game.send(Note(game.steps() as u32));
        game.set_paused(game.steps() < 20);
        assert_eq!(game.dt() == 0.0, (2..=20).contains(&game.steps()));
        Ok(())
    };
    (0..22).for_each(|_| game.step_with(&mut rules, &Input::default()).unwrap());
    assert_eq!((&read, contacts), (&(1..22).collect(), 1));
    assert_eq!(game.behaviour::<Reader>(reader).unwrap().0, read);
    assert_within(game.velocity(falling).unwrap().y, 980.0 * 3.0 / 60.0, 0.01);
}

#[test]
fn the_time_scale_reaches_physics_timers_and_tweens() {
    for (scale, count) in [(0.25, 120), (1.0, 30), (3.0, 10)] {
        let mut game = GameManager::new();
        let (falling, short) = (ball(&mut game), game.spawn(Object::new().lifetime(0.5)));
        let slider = game.spawn(Object::new().tween(Tween::move_by(vec2(100.0, 0.0), 1.0)));
        game.set_time_scale(0.0);
        run(&mut game, 10);
        game.set_time_scale(scale);
        run(&mut game, count - 1);
        assert!(game.is_alive(short));
        game.step();
        assert!(!game.is_alive(short) && game.time() == 0.5);
        assert_within(game.velocity(falling).unwrap().y, 490.0, 0.1);
        assert_within(game.position(slider).unwrap().x, 50.0, 0.01);
    }
}

#[test]
fn a_covered_scene_goes_on_exactly_as_if_it_had_not_been() {
    let play = |interrupted| {
        let mut game = GameManager::new();
        let own = ball(&mut game);
        game.spawn(Object::new().lifetime(0.2));
        steps(&mut game, 5);
        if interrupted {
            game.push_scene(move |game| {
                assert!(game.object_count() == 0 && !game.is_alive(own));
                game.set_gravity(Vec2::ZERO);
                let other = ball(game);
                game.set_state(other);
                Ok(move |game: &mut GameManager| {
                    game.destroy(own);
                    Ok(())
                })
            });
            steps(&mut game, 50);
            assert_eq!((game.scene_count(), game.object_count()), (2, 1));
            game.pop_scene();
        }
        steps(&mut game, 5);
        let hash = game.state_hash();
        // Wherever they land, new objects never get the id of one from the scene that has gone.
        game.destroy_all();
        let fresh = [(); 3].map(|()| ball(&mut game));
        assert!(
            game.state::<ObjectId>()
                .is_none_or(|other| !fresh.contains(other) && !game.is_alive(*other))
        );
        hash
    };
    assert_eq!(play(true), play(false));
}

fn numbered(number: u32) -> impl FnOnce(&mut GameManager) -> Result<Numbered> + Clone {
    move |_| Ok(Numbered(number))
}

/// Says in game state which scene runs.
#[derive(Clone)]
struct Numbered(u32);

impl Game for Numbered {
    fn update(&mut self, game: &mut GameManager) -> Result {
        game.set_state(self.0);
        Ok(())
    }
}

#[test]
fn changes_are_made_in_order_and_popping_the_last_scene_quits() {
    let mut game = GameManager::new();
    let mut after = |change: fn(&mut GameManager)| {
        change(&mut game);
        game.step_with(&mut Numbered(0), &Input::default()).unwrap();
        (*game.state::<u32>().unwrap(), game.scene_count(), game.is_quitting())
    };
    assert_eq!(
        after(|game| (game.push_scene(numbered(1)), game.push_overlay(numbered(2))).0),
        (2, 3, false)
    );
    assert_eq!(after(|game| (game.pop_scene(), game.replace_scene(numbered(3))).0), (3, 2, false));
    assert_eq!(after(GameManager::pop_scene), (0, 1, false));
    assert_eq!(after(|game| game.replace_scene(numbered(4))), (4, 1, false));
    assert_eq!(after(GameManager::pop_scene), (4, 1, true));
}

#[test]
fn a_failed_set_up_leaves_the_scenes_as_they_were() {
    let mut game = GameManager::new();
    let own = ball(&mut game);
    game.replace_scene(|game| game.load_texture("absent.png").map(|_| idle));
    assert!(
        game.step_with(&mut idle, &Input::default())
            .unwrap_err()
            .to_string()
            .contains("absent.png")
    );
    assert!(game.is_alive(own));
    (0..64).for_each(|_| game.push_scene(|_| Ok(idle)));
    assert!(
        game.step_with(&mut idle, &Input::default())
            .unwrap_err()
            .to_string()
            .contains("the limit is 64")
    );
}

#[test]
fn only_what_is_sent_to_the_next_scene_reaches_it_and_does_so_in_a_pause() {
    let mut game = GameManager::new();
    game.send(Note(1));
    game.set_paused(true);
    game.push_overlay(|_| {
        Ok(|game: &mut GameManager| {
            assert!(game.events::<Note>().is_empty());
            game.send(Note(2));
            game.send_to_next_scene(Note(3));
            game.pop_scene();
            Ok(())
        })
    });
    steps(&mut game, 2);
    assert_eq!(game.events::<Note>(), [Note(3)]);
    game.set_paused(false);
    steps(&mut game, 1);
    assert_eq!(game.events::<Note>(), [Note(1)]);
}

#[test]
fn a_game_can_go_to_another_thread() {
    let mut game = GameManager::new();
    game.push_scene(numbered(7));
    game.spawn(Object::new().text("hello"));
    let stepped = std::thread::spawn(move || (steps(&mut game, 1), game).1);
    assert_eq!(stepped.join().unwrap().state(), Some(&7_u32));
}

#[test]
fn a_reset_ends_every_scene_unless_its_set_up_fails() {
    let mut game = GameManager::new();
    let first = ball(&mut game);
    game.push_scene(|_| Ok(idle));
    game.push_overlay(|_| Ok(idle));
    game.reset_scenes(|game| game.load_texture("missing.png").map(|_| idle));
    assert!(game.step_with(&mut idle, &Input::default()).is_err());
    assert_eq!(game.scene_count(), 3);
    game.reset_scenes(|_| Ok(idle));
    steps(&mut game, 1);
    assert!(game.scene_count() == 1 && !game.is_alive(first));
    game.pop_scene();
    steps(&mut game, 1);
    assert!(game.is_quitting());
}

#[test]
fn presses_and_releases_stay_paired_across_fades() {
    let buttons: [Button; 3] =
        [Key::Space.into(), MouseButton::Left.into(), PadButton::South.into()];
    let (mut game, mut input, mut rng) = (GameManager::new(), Input::default(), Rng::new(7));
    // What the rules have been told: each button's presses less its releases, and the same for the focus.
    let (mut balances, mut unfocused, mut steps_seen) = ([0; 3], 0, 0);
    for _ in 0..3000 {
        for button in buttons.repeat(2) {
            if rng.chance(0.1) {
                input.set_held(button, rng.chance(0.5));
            }
        }
        if rng.chance(0.03) {
            input.set_focus(rng.chance(0.5));
        }
        let mut rules = |game: &mut GameManager| {
            let (seen, mut afterwards) = (game.input(), game.input().clone());
            afterwards.next_step();
            for (balance, button) in balances.iter_mut().zip(buttons) {
                *balance += i32::from(seen.pressed(button)) - i32::from(seen.released(button));
                assert_eq!(*balance, i32::from(afterwards.held(button)), "{button:?}");
            }
            unfocused += i32::from(seen.focus_lost()) - i32::from(seen.focus_gained());
            assert_eq!(unfocused, i32::from(!seen.has_focus()));
            steps_seen += 1;
            if !game.is_fading() && game.rng().chance(0.3) {
                game.fade_through(Color::BLACK, 0.1);
            }
            Ok(())
        };
        game.step_with(&mut rules, &input).unwrap();
        input.next_step();
    }
    assert!((1000..2500).contains(&steps_seen), "{steps_seen}");
}

#[test]
fn a_request_to_close_waits_out_a_fade() {
    let (mut game, mut input, mut requests) = (GameManager::new(), Input::default(), 0);
    game.fade_through(Color::BLACK, 0.5);
    input.request_close();
    for _ in 0..90 {
        let mut rules = |game: &mut GameManager| {
            requests += u32::from(game.input().close_requested());
            Ok(())
        };
        game.step_with(&mut rules, &input).unwrap();
        input.next_step();
    }
    assert_eq!(requests, 1);
}
