//! Copies a game into another manager at random moments, and then makes the same calls on both.

use std::collections::{BTreeMap, BTreeSet};

use super::arguments::Arguments;
use super::comparison::{assert_alike, assert_stored_alike};
use super::errands::{self, Errand, ErrandDone, LATE_SLOT, SLOT};
use super::kit::Style;
use super::player::Player;
use super::{
    CALLS_IN_A_GAME, agents, any_call, objects, physics, play_games, save_file, scenes, validate,
    visuals,
};
use crate::persist::publish_save_results;
use crate::prelude::*;
use crate::sim::in_every_scene;
use crate::{Broadphase, Culling};

/// The only things that a saveable game makes and a save cannot hold. Each lasts until the next step.
const EXPECTED_REFUSALS: [&str; 2] = ["the change of scene to", "the submitted command"];

/// How often each way of copying was taken.
type Counts = BTreeMap<&'static str, u32>;

struct Twins<'a> {
    own: Player,
    twin: Player,
    /// It makes the choices that are not the monkey's.
    rng: Rng,
    counts: &'a mut Counts,
}

impl Twins<'_> {
    fn play(style: Style, counts: &mut Counts, copy: fn(&mut Twins<'_>)) {
        let (own, twin, rng) = (Player::new(style), Player::new(style), Rng::new(!style.seed));
        let mut twins = Twins { own, twin, rng, counts };
        for _ in 0..CALLS_IN_A_GAME {
            twins.own.act();
            twins.twin.act();
            assert_alike(&mut twins.own, &mut twins.twin);
            if std::env::var_os("MONKEY_TRACE").is_some() {
                assert_stored_alike(&mut twins.own, &mut twins.twin);
            }
            // A change of scene is soon over, so it would seldom be met by chance.
            let sim = &twins.own.game.sim;
            let is_changing = sim.fade.is_active() || !sim.stack.requests.is_empty();
            if twins.rng.chance(if is_changing { 0.04 } else { 0.015 }) {
                assert_stored_alike(&mut twins.own, &mut twins.twin);
                copy(&mut twins);
                validate(&mut twins.twin.game);
                assert_alike(&mut twins.own, &mut twins.twin);
                assert_stored_alike(&mut twins.own, &mut twins.twin);
            }
        }
    }

    fn count(&mut self, way: &'static str) {
        if std::env::var_os("MONKEY_TRACE").is_some() {
            eprintln!("step {}: {way}", self.own.game.steps());
        }
        *self.counts.entry(way).or_default() += 1;
    }

    /// Puts a new manager in the twin's place, with any culling and broadphase, on which no result may depend.
    fn renew_twin(&mut self, seed: u64, spare_textures: u32) {
        let mut game = GameManager::with_seed(seed);
        game.edit_settings(|settings| {
            settings.culling = *self.rng.pick(Culling::ALL).unwrap();
            settings.broadphase = *self.rng.pick(Broadphase::ALL).unwrap();
        });
        for _ in 0..spare_textures {
            game.add_texture(Image::from_fn(1, 1, |_, _| Color::RED)).unwrap();
        }
        self.twin = Player::before_set_up(game, self.own.args.kit.style);
    }

    /// Has the twin go another way.
    fn lead_twin_astray(&mut self) {
        self.twin.args.memory.rng = Rng::new(self.rng.bits());
        (0..20).for_each(|_| self.twin.act());
        scenes::change_scene(&mut self.twin.game, &mut self.twin.args);
    }

    /// Gives the twin the monkey and the input, which are no part of a game.
    fn hand_over(&mut self) {
        let Self { own, twin, .. } = self;
        twin.args = Arguments::new(own.args.memory.clone(), &twin.game);
        twin.input.clone_from(&own.input);
        twin.game.sim.input.clone_from(&own.game.sim.input);
        twin.game.sim.scene.seen_input.forget_load();
        (own.errors, twin.errors, twin.game.scratch.failure) = Default::default();
    }

    fn copy_by_snapshot(&mut self) {
        let seed = self.rng.bits();
        if self.rng.chance(0.5) {
            self.twin.step();
            let Some(ErrandDone::Snapshot(snapshot)) = self.own.step_on(Errand::SnapshotInRules)
            else {
                return;
            };
            self.count("restored in the rules");
            self.renew_twin(seed, 0);
            self.twin.step_on(Errand::RestoreInRules(snapshot)).unwrap();
        } else {
            if self.rng.chance(0.5) {
                self.count("restored in a fresh manager");
                self.renew_twin(seed, 0);
            } else {
                self.count("restored over another run");
                self.lead_twin_astray();
            }
            self.twin.game.restore(&self.own.game.snapshot().unwrap()).unwrap();
        }
        self.hand_over();
    }

    fn copy_by_save(&mut self) {
        let Some((bytes, input)) = self.save() else { return };
        let sim = &self.own.game.sim;
        let contents = [
            ("with several scenes", sim.stack.len() > 1),
            ("with a change of scene to come", !sim.stack.requests.is_empty()),
            ("in a fade", sim.fade.is_active()),
        ];
        contents.into_iter().filter(|&(_, has)| has).for_each(|(what, _)| self.count(what));
        if self.rng.chance(0.6) {
            self.load_in_fresh_manager(bytes, &input);
        } else {
            self.load_over_another_run(bytes, &input);
        }
        self.hand_over();
    }

    /// Returns the file and the input at that moment, unless the save is refused or the step does not get to its place.
    fn save(&mut self) -> Option<(Vec<u8>, Box<Input>)> {
        let Self { own, twin, rng, .. } = self;
        publish_save_results(&mut own.game);
        while own.game.take_save_result().is_some() {}
        // A step would make the changes of scene that wait.
        let has_changes = !own.game.sim.stack.requests.is_empty();
        let choice = if has_changes && rng.chance(0.7) { 0 } else { rng.below(4) };
        if choice > 0 {
            twin.step();
        }
        let (mut way, mut done) = match choice {
            0 => ("saved between steps", Some(errands::save(&mut own.game))),
            1 => ("saved in the rules", own.step_on(Errand::SaveInRules)),
            2 => ("saved in a timer", own.step_on(Errand::SaveInTimer)),
            _ => {
                own.game.save_world_after_step(LATE_SLOT);
                own.step();
                ("", None)
            }
        };
        assert_alike(own, twin);
        let mut slot = SLOT;
        publish_save_results(&mut own.game);
        if let (None, Some(result)) = (&done, own.game.take_save_result()) {
            (way, slot) = ("saved after a step", LATE_SLOT);
            done = Some(match result {
                Ok(()) => ErrandDone::Saved(own.game.input().clone().into()),
                Err(error) => ErrandDone::Refused(error.to_string()),
            });
        }
        match done? {
            ErrandDone::Saved(input) => {
                self.count(way);
                Some((save_file::read_bytes(&mut self.own.game, slot), input))
            }
            ErrandDone::Refused(error) => {
                let is_expected =
                    |line: &str| EXPECTED_REFUSALS.iter().any(|why| line.contains(why));
                assert!(error.contains('\n') && error.lines().skip(1).all(is_expected), "{error}");
                self.count("refused");
                None
            }
            _ => unreachable!(),
        }
    }

    fn load_in_fresh_manager(&mut self, bytes: Vec<u8>, input: &Input) {
        // A set-up that has no name is not run again, so it must have had the same random numbers.
        let style = self.own.args.kit.style;
        let choice = self.rng.below(3);
        let seed =
            if style.names_first_scene() && choice > 0 { self.rng.bits() } else { style.seed };
        let spare_textures = self.rng.below(3);
        self.renew_twin(seed, spare_textures);
        save_file::write_bytes(&mut self.twin.game, SLOT, bytes);
        if choice == 0 {
            self.count("loaded in the first set-up");
            self.twin.game.set_state(Errand::LoadInSetUp);
            self.twin.set_up();
            self.twin.game.remove_state::<ErrandDone>().unwrap();
        } else {
            self.count("loaded in a fresh manager");
            self.twin.set_up();
            self.load(input);
        }
    }

    fn load_over_another_run(&mut self, bytes: Vec<u8>, input: &Input) {
        self.count("loaded over another run");
        self.lead_twin_astray();
        save_file::write_bytes(&mut self.twin.game, SLOT, bytes);
        // Another scene's set-up cannot stand for that of a first scene which has no name.
        let names_all = self.own.args.kit.style.names_first_scene();
        if names_all && self.rng.chance(0.6) { self.load_in_set_up() } else { self.load(input) }
    }

    /// Loads between steps or in the rules. `input` is that of the saved step.
    fn load(&mut self, input: &Input) {
        self.end_fade();
        if self.rng.chance(0.5) {
            self.count("loaded between steps");
            return assert!(self.twin.game.load_world(SLOT).unwrap());
        }
        self.count("loaded in the rules");
        // A button that comes up in the step that loads would count as seen by the loaded game.
        self.twin.input = Input::default();
        in_every_scene(&mut self.twin.game, |game| game.sim.scene.seen_input = Default::default());
        let errand = Errand::LoadInRules(input.clone().into());
        // A set-up that fails ends its step before the rules.
        (0..20).find_map(|_| self.twin.step_on(errand.clone())).unwrap();
    }

    /// The step that runs the set-up goes on as the loaded game's next.
    fn load_in_set_up(&mut self) {
        self.count("loaded in a later set-up");
        self.end_fade();
        self.hand_over();
        let game = &mut self.twin.game;
        game.sim.stack.requests.clear();
        match self.rng.below(3) {
            0 => game.push_scene(scenes::cave),
            1 => game.replace_scene(scenes::tower),
            _ => game.reset_scenes(scenes::camp),
        }
        self.twin.step_on(Errand::LoadInSetUp).unwrap();
        self.own.step();
    }

    /// A load lets the screen go on clearing, and no rules run while it darkens.
    fn end_fade(&mut self) {
        self.twin.game.sim.fade = Default::default();
    }
}

#[test]
fn a_snapshot_in_another_manager_goes_on_exactly() {
    let mut counts = Counts::new();
    let games = play_games(4, |seed| {
        let style =
            Style { is_saveable: seed % 2 == 1, reloads_files: false, ..Style::saveable(seed) };
        Twins::play(style, &mut counts, |twins| twins.copy_by_snapshot());
    });
    println!("{counts:#?}");
    assert!(counts.values().sum::<u32>() >= 12 * games);
    assert!(games < 4 || counts.len() == 3, "a way was never taken");
}

#[test]
fn a_save_in_another_manager_goes_on_exactly() {
    let mut counts = Counts::new();
    let games = play_games(6, |seed| {
        // Reloading a map leaves objects with clips of its old version, which another manager has never had.
        let style = Style { reloads_files: false, ..Style::saveable(seed) };
        Twins::play(style, &mut counts, |twins| twins.copy_by_save());
    });
    println!("{counts:#?}");
    let refused = counts.remove("refused").unwrap_or(0);
    let saved: u32 =
        counts.iter().filter(|(way, _)| way.starts_with("saved")).map(|(_, n)| n).sum();
    assert!(saved >= 12 * games && refused * 10 <= saved);
    assert!(games < 6 || counts.len() == 13, "a way was never taken");
}

/// That is how an engine with another layout of physics loads a save.
#[test]
fn without_what_physics_resumes_from_the_hash_is_the_same_and_contacts_stay_paired() {
    play_games(2, |seed| {
        // None of these runs a step, so the loop sees every event.
        let groups = &[objects::CALLS, physics::CALLS, visuals::CALLS, agents::CALLS];
        let Player { mut game, mut args, .. } =
            Player::new(Style { groups, ..Style::saveable(seed) });
        let mut touching = BTreeSet::new();
        for _ in 0..CALLS_IN_A_GAME {
            any_call(&mut game, &mut args);
            if args.chance(0.01) {
                let hash = game.state_hash();
                game.save_world(SLOT).unwrap();
                let mut file = save_file::open(&save_file::read_bytes(&mut game, SLOT));
                assert_eq!(save_file::remove_fields(&mut file, "resume"), 1);
                save_file::write_bytes(&mut game, SLOT, save_file::seal(file));
                assert!(game.load_world(SLOT).unwrap());
                assert_eq!(game.state_hash(), hash);
                validate(&mut game);
            }
            for _ in 0..args.pick(&[0, 0, 0, 0, 0, 1, 3]) {
                game.step();
                for event in game.sim.scene.physics.events() {
                    let pair = (event.a, event.b);
                    assert!(
                        if event.began { touching.insert(pair) } else { touching.remove(&pair) },
                        "{event:?}"
                    );
                }
            }
        }
    });
}
