//! Worlds of several scenes, and the closures that their set-ups make.

use std::path::Path;

use quadrille::prelude::*;
use quadrille::{ErrorKind, SceneFailed};
use serde::{Deserialize, Serialize};
use tempfile::tempdir;

use super::{assert_refused, game_in};
use crate::support::idle;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Gold(u32);

#[derive(Clone, Serialize, Deserialize)]
struct Payday;

fn format() -> SaveFormat {
    SaveFormat::new("Test").state::<Gold>("gold").event::<Payday>("payday")
}

/// Its closures hold an id and a random number.
fn level(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
    let (hero, seed) =
        (game.spawn(Object::new().activator(Activator::new(50.0, 90.0))), game.rng().bits());
    game.every(0.25, move |game| game.translate(hero, Vec2::X * 40.0));
    game.after(0.1, |game| game.set_state(Gold(100)));
    game.send_every(0.3, Payday);
    let sway = Tween::custom(0.7, |id, game, share| game.set_rotation(id, share));
    game.tween(hero, sway.repeat(Repeat::PingPong));
    game.add_stream(Stream::new(Vec2::splat(100.0), move |chunk| {
        Object::new().rotation(chunk.rng(seed).unit())
    }))?;
    game.add_spawner(Spawner::new(60.0..80.0, |at, _| Some(Object::at(at))).every(0.13))?;
    Ok(move |game: &mut GameManager| {
        let paid = game.events::<Payday>().len() as u32;
        game.state_mut::<Gold>().into_iter().for_each(|gold| gold.0 += paid);
        game.translate(hero, Vec2::Y * game.dt());
        Ok(())
    })
}

fn steps(game: &mut GameManager, count: u32) {
    (0..count).for_each(|_| game.step_with(&mut idle, &Input::default()).unwrap());
}

fn started(folder: &Path, format: SaveFormat) -> GameManager {
    let mut game = game_in(folder);
    game.set_save_format(format);
    game
}

/// Its title screen has used up some ids and random numbers, and its level has run for a while and been saved.
fn saved_in_level(folder: &Path, format: SaveFormat) -> GameManager {
    let mut game = started(folder, format);
    (0..7).for_each(|_| _ = (game.spawn(Object::new()), game.rng().bits()));
    game.reset_scenes(level);
    steps(&mut game, 50);
    game.save_world("slot").unwrap();
    game
}

#[track_caller]
fn assert_go_on_alike(first: &mut GameManager, second: &mut GameManager) {
    for step in 0..90 {
        let view = |game: &GameManager| {
            (
                game.steps(),
                game.scene_count(),
                game.state().cloned().map(|Gold(gold)| gold),
                game.state_hash(),
            )
        };
        assert_eq!(view(second), view(first), "step {step}");
        [&mut *first, &mut *second].into_iter().for_each(|game| steps(game, 1));
    }
}

#[test]
fn a_named_scene_is_set_up_again_wherever_it_is_loaded() {
    let (folder, format) = (tempdir().unwrap(), format().scene("level", level));
    let mut first = saved_in_level(folder.path(), format.clone());
    let mut second = started(folder.path(), format);
    let mut title = |game: &mut GameManager| {
        game.load_world("slot")?;
        // This scene has ended already.
        game.pop_scene();
        Ok(())
    };
    second.step_with(&mut title, &Input::default()).unwrap();
    assert_go_on_alike(&mut first, &mut second);
    assert_eq!((second.state(), second.is_quitting()), (Some(&Gold(107)), false));
}

#[test]
fn a_scene_with_no_name_is_loaded_in_itself_or_in_its_set_up() {
    let folder = tempdir().unwrap();
    let mut second = started(folder.path(), format());
    second.reset_scenes(level);
    steps(&mut second, 200);
    let mut first = saved_in_level(folder.path(), format());
    second.load_world("slot").unwrap();
    assert_go_on_alike(&mut first, &mut second);

    let (mut first, mut third) =
        (saved_in_level(folder.path(), format()), started(folder.path(), format()));
    third
        .replace_scene(|game| level(game).and_then(|rules| game.load_world("slot").map(|_| rules)));
    [&mut first, &mut third].into_iter().for_each(|game| steps(game, 1));
    assert_go_on_alike(&mut first, &mut third);
}

#[test]
fn a_set_up_may_add_its_closures_after_it_loads_and_fails_if_it_never_does() {
    fn closures(game: &mut GameManager) -> Result {
        game.every(0.25, |game| _ = game.spawn(Object::new()));
        game.add_stream(Stream::new(Vec2::splat(100.0), |_| Object::new())).map(drop)
    }
    let folder = tempdir().unwrap();
    let [mut first, mut second] = [(); 2].map(|()| started(folder.path(), format()));
    first.spawn(Object::new().activator(Activator::new(50.0, 90.0)));
    _ = first.set_up(|game| closures(game).map(|()| idle)).unwrap();
    steps(&mut first, 20);
    first.save_world("slot").unwrap();

    let before = second.state_hash();
    second.push_scene(|game| game.load_world("slot").map(|_| idle));
    assert_refused(
        second.step_with(&mut idle, &Input::default()),
        "closures::{{closure}}`, which the saved scene's set-up started",
    );
    assert_eq!(second.state_hash(), before);

    second.push_scene(|game| game.load_world("slot").and_then(|_| closures(game)).map(|()| idle));
    [&mut first, &mut second].into_iter().for_each(|game| steps(game, 1));
    assert_go_on_alike(&mut first, &mut second);
}

#[test]
fn a_save_from_a_pushed_menu_has_the_scenes_below() {
    let folder = tempdir().unwrap();
    let mut game = started(folder.path(), format());
    (0..1000).for_each(|_| _ = game.spawn(Object::new()));
    game.push_scene(|_| Ok(|game: &mut GameManager| game.save_world("slot")));
    steps(&mut game, 1);
    game.load_world("slot").unwrap();
    assert_eq!((game.scene_count(), game.object_count()), (2, 0));
    game.pop_scene();
    steps(&mut game, 1);
    assert_eq!(game.object_count(), 1000);

    let mut fresh = started(folder.path(), format());
    fresh.load_world("slot").unwrap();
    assert_eq!((fresh.scene_count(), fresh.object_count()), (1, 1000));
}

#[test]
fn a_scene_that_cannot_be_made_again_fails_the_load_and_one_that_was_not_saved_ends() {
    let folder = tempdir().unwrap();
    let mut game = started(folder.path(), format());
    game.save_world("title").unwrap();
    game.push_scene(level);
    steps(&mut game, 5);
    game.save_world("slot").unwrap();
    assert_refused(started(folder.path(), format()).load_world("slot"), "SaveFormat::scene");
    game.load_world("title").unwrap();
    assert_eq!((game.scene_count(), game.object_count()), (1, 0));
}

#[test]
fn an_overlay_with_data_of_the_games_is_no_menu_unless_it_is_transient() {
    let folder = tempdir().unwrap();
    let mut game = started(folder.path(), format());
    let shop = |game: &mut GameManager| {
        game.spawn(Object::new().with(Gold(1)));
        Ok(idle)
    };
    game.push_overlay(shop);
    steps(&mut game, 1);
    assert_refused(game.save_world("slot"), "the overlay `");
    game.pop_scene();
    game.transient(|game| game.push_overlay(shop));
    steps(&mut game, 1);
    game.save_world("slot").unwrap();
    game.load_world("slot").unwrap();
    assert_eq!((game.scene_count(), game.count::<Gold>()), (2, 1));
}

#[test]
fn a_stream_and_a_spawner_keep_their_objects_when_a_patch_adds_others_before_them() {
    fn start(
        folder: &Path,
        sizes: &[f32],
    ) -> (GameManager, Vec<(quadrille::StreamId, quadrille::SpawnerId)>) {
        let (mut game, mut ids) = (started(folder, format()), Vec::new());
        let set_up = |game: &mut GameManager| {
            game.spawn(Object::new().activator(Activator::new(50.0, 90.0)));
            for &size in sizes {
                let stream =
                    game.add_stream(Stream::new(Vec2::splat(size), |_| Object::new()).reach(1.0))?;
                let spawner =
                    Spawner::new(0.0..size, |at, _| Some(Object::at(at))).cap(size as usize / 50);
                ids.push((stream, game.add_spawner(spawner.every(0.01))?));
            }
            Ok(idle)
        };
        _ = game.set_up(set_up).unwrap();
        (game, ids)
    }
    let folder = tempdir().unwrap();
    let (mut old, ids) = start(folder.path(), &[100.0]);
    steps(&mut old, 30);
    old.save_world("slot").unwrap();
    let chunk = old.chunk(ids[0].0, IVec2::ZERO);

    let (mut new, _) = start(folder.path(), &[300.0, 100.0]);
    new.load_world("slot").unwrap();
    steps(&mut new, 30);
    assert_eq!((new.chunk(ids[0].0, IVec2::ZERO), new.spawned_count(ids[0].1)), (chunk, 2));
    assert_eq!(new.object_count(), old.object_count() + 4 + 6);
    assert!(start(folder.path(), &[]).0.load_world("slot").unwrap());
    assert_refused(start(folder.path(), &[120.0]).0.load_world("slot"), "chunks of another size");
}

#[derive(Clone, Serialize, Deserialize)]
struct Battle {
    turns: u32,
}

impl Game for Battle {
    fn update(&mut self, game: &mut GameManager) -> Result {
        self.turns += 1;
        game.set_state(Gold(self.turns));
        if self.turns == 3 {
            assert_refused(game.save_world("slot"), "save_world_after_step");
            game.save_world_after_step("slot");
        }
        Ok(())
    }
}

#[test]
fn named_rules_keep_their_fields_and_an_overlay_that_has_them_is_saved() {
    let (folder, format) =
        (tempdir().unwrap(), format().scene("level", level).rules::<Battle>("battle"));
    let mut first = saved_in_level(folder.path(), format.clone());
    first.push_overlay(|_| Ok(Battle { turns: 0 }));
    steps(&mut first, 3);
    assert_eq!(first.saves().unwrap().to_vec(), ["slot"]);
    let mut second = started(folder.path(), format);
    second.load_world("slot").unwrap();
    assert_go_on_alike(&mut first, &mut second);
    assert!(matches!((first.take_save_result(), first.take_save_result()), (Some(Ok(())), None)));
    [&mut first, &mut second].into_iter().for_each(GameManager::pop_scene);
    assert_go_on_alike(&mut first, &mut second);
}

#[test]
fn a_set_up_that_is_run_again_finds_the_state_that_it_first_did() {
    fn bank(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
        let rate = game.state().map_or(0, |gold: &Gold| gold.0);
        game.every(0.1, move |game| game.state_mut::<Gold>().unwrap().0 += rate);
        Ok(idle)
    }
    let (folder, format) = (tempdir().unwrap(), format().scene("bank", bank));
    let mut first = started(folder.path(), format.clone());
    first.set_state(Gold(3));
    for _ in 0..2 {
        first.push_scene(bank);
        steps(&mut first, 20);
    }
    first.save_world("slot").unwrap();
    let mut second = started(folder.path(), format);
    second.load_world("slot").unwrap();
    assert_go_on_alike(&mut first, &mut second);
    [&mut first, &mut second].into_iter().for_each(GameManager::pop_scene);
    assert_go_on_alike(&mut first, &mut second);
}

#[test]
fn a_change_of_scene_behind_a_fade_is_saved() {
    let (folder, format) = (tempdir().unwrap(), format().scene("level", level));
    let mut first = started(folder.path(), format.clone());
    first.fade_through(Color::BLACK, 0.2);
    first.replace_scene(level);
    steps(&mut first, 5);
    first.save_world("slot").unwrap();
    let mut second = started(folder.path(), format);
    second.load_world("slot").unwrap();
    assert!(second.is_fading());
    assert_go_on_alike(&mut first, &mut second);
    assert!(second.object_count() > 0);
}

#[test]
fn a_save_in_a_step_has_the_rest_of_that_step() {
    fn autosaving(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
        game.every(0.5, |game| game.save_world("auto"));
        game.spawn(Object::new().collider(Collider::circle(1.0)).body(Body::dynamic()));
        let mut rules = level(game)?;
        Ok(move |game: &mut GameManager| {
            rules.update(game)?;
            if game.steps() == 20 { game.save_world("quick") } else { Ok(()) }
        })
    }
    let (folder, format) = (tempdir().unwrap(), format().scene("level", autosaving));
    for (name, saved_in) in [("quick", 20), ("auto", 30)] {
        let [mut first, mut second] = [(); 2].map(|()| started(folder.path(), format.clone()));
        first.reset_scenes(autosaving);
        steps(&mut first, saved_in);
        second.load_world(name).unwrap();
        assert_go_on_alike(&mut first, &mut second);
    }
}

#[test]
fn a_timer_that_a_patch_adds_to_a_set_up_starts_and_one_that_it_removes_ends() {
    fn kept(game: &mut GameManager) {
        game.translate(game.ids::<Mover>()[0], Vec2::X);
    }
    let folder = tempdir().unwrap();
    let [mut old, mut new] = [(); 2].map(|()| started(folder.path(), format()));
    let hero = old.spawn(Object::new().with(Mover::default()));
    _ = old.set_up(|game| {
        game.every(1.0, |game| game.destroy_all());
        game.every(1.0, kept);
        Ok(idle)
    });
    steps(&mut old, 50);
    old.save_world("slot").unwrap();
    _ = new.set_up(|game| {
        game.every(1.0, kept);
        game.after(0.5, GameManager::quit);
        Ok(idle)
    });
    new.load_world("slot").unwrap();
    steps(&mut new, 29);
    assert_eq!((new.position(hero), new.is_quitting()), (Some(Vec2::X), false));
    steps(&mut new, 1);
    assert!(new.is_quitting());
}

#[test]
fn continuing_from_a_damaged_save_is_survived() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("slot.save"), [0; 99]).unwrap();
    let mut game = started(folder.path(), format());
    let (title, hash) = (game.spawn(Object::new()), |game: &mut GameManager| {
        (game.rng().clone().bits(), game.state::<Gold>().cloned())
    });
    let before = hash(&mut game);
    game.try_reset_scenes(|game| {
        game.set_state(Gold(5));
        level(game).and_then(|rules| game.load_world("slot").map(|_| rules))
    });
    steps(&mut game, 1);
    let kinds: Vec<_> =
        game.events::<SceneFailed>().iter().map(|failed| failed.error.kind()).collect();
    assert_eq!(
        (kinds, game.is_alive(title), hash(&mut game)),
        (vec![ErrorKind::Damaged], true, before)
    );
}
