//! Every press gets its release: under menus, in pauses and fades, and across loads and restores.

use quadrille::Button;
use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::idle;

const BUTTONS: [Button; 3] =
    [Button::Key(Key::Space), Button::Mouse(MouseButton::Left), Button::Pad(PadButton::South)];

/// The presses and releases of each button that it has seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Archer {
    edges: [[u32; 2]; 3],
    drawn: [bool; 3],
}

impl Archer {
    fn watch(&mut self, input: &Input) {
        let mut afterwards = input.clone();
        afterwards.next_step();
        for ((edges, drawn), button) in self.edges.iter_mut().zip(&mut self.drawn).zip(BUTTONS) {
            let (pressed, released) = (input.pressed(button), input.released(button));
            *edges = [edges[0] + u32::from(pressed), edges[1] + u32::from(released)];
            assert!(!(*drawn && pressed) || released, "{button:?} is pressed twice");
            *drawn = (*drawn || pressed) && (!released || pressed && afterwards.held(button));
            assert!(!*drawn || afterwards.held(button), "{button:?} has missed its release");
        }
    }
}

impl Behaviour for Archer {
    fn update(&mut self, _: ObjectId, game: &mut GameManager) {
        self.watch(game.input());
    }
}

/// A game with one archer in its rules, and one that is a far object's behaviour.
struct Range {
    game: GameManager,
    archer: ObjectId,
    input: Input,
}

impl Range {
    fn new() -> Self {
        let mut game = GameManager::new();
        game.set_save_place(SavePlace::Memory);
        game.set_save_format(
            SaveFormat::new("Test").state::<Archer>("rules").behaviour::<Archer>("archer"),
        );
        game.set_state(Archer::default());
        game.spawn(Object::new().activator(Activator::new(400.0, 800.0)));
        let archer = game.spawn(Object::at(Vec2::X * 600.0).sleepy().behaviour(Archer::default()));
        Self { game, archer, input: Input::default() }
    }

    /// Runs a step in which the first scene's rules end with `then`.
    fn step_and(&mut self, mut then: impl FnMut(&mut GameManager)) {
        let mut rules = |game: &mut GameManager| {
            let mut archer = game.state::<Archer>().unwrap().clone();
            archer.watch(game.input());
            game.set_state(archer);
            then(game);
            Ok(())
        };
        self.game.step_with(&mut rules, &self.input).unwrap();
        self.input.next_step();
    }

    fn step(&mut self, held: bool) {
        self.input.set_held(Key::Space, held);
        self.step_and(|_| {});
    }

    /// The presses and releases of the space bar, as the rules and the behaviour have seen them.
    fn edges(&self) -> [[u32; 2]; 2] {
        [
            self.game.state::<Archer>().unwrap().edges[0],
            self.game.behaviour::<Archer>(self.archer).unwrap().edges[0],
        ]
    }
}

#[test]
fn a_covered_scene_gets_its_release_and_not_the_press_that_closed_the_menu() {
    let mut range = Range::new();
    range.step(true);
    range.game.push_overlay(|_| Ok(idle));
    range.step(false);
    range.input.press(Key::Enter);
    range.step(false);
    range.game.pop_scene();
    range.step_and(|game| {
        assert!(game.input().held(Key::Enter) && game.input().any_pressed().is_none())
    });
    assert_eq!(range.edges(), [[1, 1]; 2]);
    range.step(false);
    assert_eq!(range.edges(), [[1, 1]; 2]);
}

#[test]
fn a_menu_that_is_open_while_a_key_is_held_sees_it_go() {
    let mut range = Range::new();
    range.step(true);
    range.game.push_overlay(|_| {
        Ok(|game: &mut GameManager| {
            if game.input().released(Key::Space) {
                game.pop_scene();
            }
            Ok(())
        })
    });
    [true, false, false].into_iter().for_each(|held| range.step(held));
    assert_eq!((range.game.scene_count(), range.edges()), (1, [[1, 1]; 2]));
}

#[test]
fn behaviours_get_a_release_after_a_pause_and_the_rules_get_it_only_once() {
    let mut range = Range::new();
    range.step(true);
    range.game.set_paused(true);
    [false, true, false].into_iter().for_each(|held| range.step(held));
    assert_eq!(range.edges(), [[2, 2], [1, 0]]);
    range.game.set_paused(false);
    range.step(false);
    assert_eq!(range.edges(), [[2, 2], [1, 1]]);
    assert!(!range.game.input().released(Key::Space));
}

#[test]
fn three_edges_in_the_first_step_of_a_fade_leave_none_unpaired() {
    for (held, expected) in [(true, [1, 1]), (false, [1, 0])] {
        let mut range = Range::new();
        range.step(held);
        range.game.fade_through(Color::BLACK, 0.1);
        [!held, held].into_iter().for_each(|held| range.input.set_held(Key::Space, held));
        (0..20).for_each(|_| range.step(!held));
        assert_eq!(range.edges(), [expected; 2]);
    }
}

#[test]
fn a_game_that_is_saved_from_a_menu_goes_on_as_the_one_that_saved() {
    let play = |reloads: bool| {
        let mut range = Range::new();
        range.step(true);
        range.game.push_overlay(|_| Ok(idle));
        range.step(false);
        let saved = range.game.state_hash();
        range.game.save_world("slot").unwrap();
        assert!(!reloads || range.game.load_world("slot").unwrap());
        assert_eq!(range.game.state_hash(), saved);
        range.game.pop_scene();
        range.step(false);
        (range.edges(), range.game.state_hash())
    };
    assert_eq!(play(true), play(false));
    assert_eq!(play(true).0, [[1, 1]; 2]);
}

#[test]
fn a_quick_load_leaves_presses_and_releases_paired() {
    for [at_save, at_load] in [[false; 2], [false, true], [true, false], [true; 2]] {
        let mut range = Range::new();
        range.step(at_save);
        range.step_and(|game| game.save_world("slot").unwrap());
        range.step(at_load);
        range.input.press(Key::F9);
        range.step_and(|game| assert!(game.load_world("slot").unwrap()));
        range.step_and(|game| assert!(!game.input().pressed(Key::F9)));
        range.step(false);
        assert_eq!(range.edges(), [[u32::from(at_save || at_load); 2]; 2], "{at_save} {at_load}");
    }
}

#[test]
fn a_release_that_restores_a_snapshot_does_so_once() {
    let (mut range, mut snapshot, mut restores) = (Range::new(), None, 0);
    for held in [true, true, false, false, false] {
        range.input.set_held(Key::Tab, held);
        range.step_and(|game| {
            if game.input().pressed(Key::Tab) {
                snapshot = game.snapshot().ok();
            } else if game.input().released(Key::Tab) {
                game.restore(snapshot.as_ref().unwrap()).unwrap();
                restores += 1;
            }
        });
    }
    assert_eq!(restores, 1);
}

/// The archers check each step's input. One game is also saved and loaded all the time, which must change nothing.
#[test]
fn no_mix_of_menus_pauses_and_fades_loses_a_release() {
    let (mut ranges, mut rng) = ([Range::new(), Range::new()], Rng::new(7));
    for _ in 0..2000 {
        let changes = BUTTONS.map(|_| [(); 3].map(|()| rng.chance(0.15).then(|| rng.chance(0.5))));
        let [menu, pause, fade, reloads] = [0.15, 0.15, 0.03, 0.2].map(|chance| rng.chance(chance));
        for range in &mut ranges {
            for (button, changes) in BUTTONS.into_iter().zip(changes) {
                changes.into_iter().flatten().for_each(|held| range.input.set_held(button, held));
            }
            let game = &mut range.game;
            match game.scene_count() {
                _ if game.is_fading() => {}
                1 if menu => game.push_overlay(|_| Ok(idle)),
                _ if menu => game.pop_scene(),
                1 if pause => game.set_paused(!game.is_paused()),
                _ if fade => game.fade_through(Color::BLACK, 0.05),
                _ => {}
            }
            range.step_and(|_| {});
        }
        let [own, other] = &mut ranges;
        if reloads {
            other.game.save_world("slot").unwrap();
            assert!(other.game.load_world("slot").unwrap());
        }
        assert_eq!(own.game.state_hash(), other.game.state_hash());
    }
    let edges = ranges[0].game.state::<Archer>().unwrap().edges;
    assert!(edges.as_flattened().iter().all(|&count| count > 50), "{edges:?}");
}
