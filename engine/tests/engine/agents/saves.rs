//! Agents in saved worlds.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use ciborium::Value;
use quadrille::prelude::*;
use quadrille::{Area, BestSpot, ErrorKind, PathFound, Route, SearchDone};
use serde::{Deserialize, Serialize};
use tempfile::{TempDir, tempdir};

use crate::saves::files::sealed;
use crate::support::{idle, run, square, warnings};

const TILING: Tiling = Tiling::rectangular(Vec2::splat(16.0));
const WALLS: Filter = Filter::SOLID.layers(Layers::DEFAULT);
const THIEF: Layers = Layers::only(1);

#[derive(Clone, Serialize, Deserialize)]
struct Actor;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Alarm;

/// It turns its agent for so many steps.
#[derive(Clone, Serialize, Deserialize)]
struct Spin(u32);

impl Task for Spin {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) -> Status {
        game.edit_sight(me, |sight| sight.facing += 0.7);
        game.translate(me, Vec2::Y);
        self.0 = self.0.saturating_sub(1);
        if self.0 > 0 { Status::Running } else { Status::Success }
    }
}

fn format() -> SaveFormat {
    SaveFormat::new("Test").component::<Actor>("actor").fact::<Alarm>("alarm")
}

/// A game whose scene has been set up, and has run one step.
pub(super) fn started(
    folder: &Path,
    format: SaveFormat,
    set_up: impl Fn(&mut GameManager) + Clone + Send + Sync + 'static,
) -> GameManager {
    let mut game = GameManager::new();
    game.set_save_place(SavePlace::Folder(folder.into()));
    game.set_save_format(format);
    game.replace_scene(move |game| {
        set_up(game);
        Ok(idle)
    });
    game.step_with(&mut idle, &Input::default()).unwrap();
    game
}

/// A game whose set-up gives each of the trees to an actor.
fn with_trees(folder: &TempDir, trees: impl Into<Vec<Tree>>) -> GameManager {
    let trees = trees.into();
    started(folder.path(), format(), move |game| {
        trees.iter().for_each(|tree| _ = actor(game, tree))
    })
}

fn actor(game: &mut GameManager, tree: &Tree) -> ObjectId {
    game.spawn(Object::new().with(Actor).tree(tree.clone()))
}

fn positions(game: &GameManager) -> Vec<Vec2> {
    game.ids::<Actor>().iter().filter_map(|&id| game.position(id)).collect()
}

fn step_right(pixels: f32) -> Tree {
    Tree::act(move |me, game| game.translate(me, Vec2::X * pixels))
}

fn guard_mind(speed: f32) -> Tree {
    let pick = Tree::search(|me, game| {
        let (at, fancy) = (game.position(me)?, game.rng().direction() * 99.0);
        Some(Search::ring(at, 60.0, 8).clear(6.0, WALLS).near(at + fancy, 1.0))
    });
    let plan = Tree::find_path(|me, game| {
        let BestSpot(goal) = *game.fact(me)?;
        Some(PathQuery::on_grid(TILING, game.position(me)?, goal.position).walls(WALLS).limit(40))
    });
    let follow = Tree::stateless_task(move |me, game| {
        let Some(Route(mut points)) = game.remove_fact(me) else { return Status::Failure };
        let Some(next) = points.pop_front() else { return Status::Success };
        game.set_position(me, next + speed);
        game.set_fact(me, Route(points));
        Status::Running
    });
    let forget = Tree::act(|me, game| _ = game.remove_fact::<Heard>(me));
    let is_east = |me, game: &GameManager| game.position(me).is_some_and(|at| at.x > 30.0);
    Tree::select([
        Tree::saved_task(Spin(4)).cooldown(0.2).when(|board| board.has::<InSight>()),
        Tree::sequence([Tree::wait(0.05), forget]).when(|board| board.has::<Heard>()),
        Tree::race([Tree::wait(0.1), Tree::idle()]).cooldown(0.3).when_polled(is_east),
        Tree::sequence([pick, plan, follow, Tree::saved_task(Spin(3))]).timeout(0.5).optional(),
    ])
    .repeat()
}

/// Guards who see, hear, search and walk on budgets so small that requests always wait.
fn yard(game: &mut GameManager) {
    game.set_path_budget(40);
    game.set_search_budget(90);
    game.spawn(Object::at(vec2(40.0, 0.0)).collider(Collider::rect(vec2(16.0, 64.0))));
    game.spawn(Object::at(vec2(0.0, 50.0)).collider(Collider::circle(4.0).layers(THIEF)));
    let mind = guard_mind(0.5);
    for number in 0..3 {
        let sight = Sight::new(90.0, THIEF).cone(1.5).looks_per_second(20.0);
        let guard = Object::at(Vec2::X * -20.0 * number as f32).with(Actor).sight(sight);
        let id = game.spawn(guard.with(Hearing::default()).tree(mind.clone()));
        game.set_traced(id, number == 0);
    }
}

/// Runs a step of the yard, and describes all that can be seen of it.
fn yard_step(game: &mut GameManager, step: u32) -> (String, String) {
    let guards = game.ids::<Actor>();
    match step % 29 {
        3 => {
            _ = game
                .request_path(PathQuery::on_grid(TILING, Vec2::ZERO, vec2(70.0, 9.0)).walls(WALLS))
        }
        5 => {
            let areas =
                [Area::from(vec2(40.0, 0.0)), Area::from(square(Vec2::ZERO, 99.0)).rotated(0.3)];
            for area in areas.into_iter().chain([Area::capsule(Vec2::ZERO, Vec2::splat(50.0), 3.0)])
            {
                let search = Search::objects(area, Filter::SOLID).seen_from(Vec2::ZERO, WALLS);
                game.request_search(search).unwrap();
            }
            let cover =
                Search::grid(square(vec2(60.0, 0.0), 20.0), 10.0).hidden_from(Vec2::ZERO, WALLS);
            game.request_search(cover).unwrap();
        }
        11 | 20 => game.set_enabled(guards[1], step % 29 == 20),
        17 => game.make_noise(Vec2::ZERO, 200.0, None),
        _ => {}
    }
    game.step();
    let each = |&id: &ObjectId| {
        let facts = (game.fact::<InSight>(id), game.fact::<Heard>(id), game.fact::<Route>(id));
        format!(
            "{:?}",
            (game.position(id), game.sight(id), game.seen_by(id), facts, game.tree_nodes(id))
        )
    };
    let guards: Vec<_> = guards.iter().map(each).collect();
    let events =
        (game.events::<PathFound>(), game.events::<SearchDone>(), game.events::<SightEvent>());
    (format!("{:?}", (game.state_hash(), game.ai_stats(), guards)), format!("{events:?}"))
}

#[test]
fn agents_saved_at_any_step_go_on_as_they_would_have() {
    let folder = tempdir().unwrap();
    let mut twin = started(folder.path(), format(), yard);
    let expected: Vec<_> = (0..100).map(|step| yard_step(&mut twin, step)).collect();
    let all = format!("{expected:?}");
    for sign in [
        "InSight(",
        "Heard {",
        "Route([",
        "PathFound",
        "object: Some",
        "seen: false",
        "paths_waiting: 3",
    ] {
        assert!(all.contains(sign), "the yard never has {sign}");
    }

    let mut game = started(folder.path(), format(), yard);
    for saved_at in 0..70 {
        game.save_world("slot").unwrap();
        let mut loaded = started(folder.path(), format(), yard);
        loaded.load_world("slot").unwrap();
        assert_eq!((loaded.state_hash(), loaded.ai_stats()), (game.state_hash(), game.ai_stats()));
        for step in saved_at..saved_at + 30 {
            let (state, events) = yard_step(&mut loaded, step);
            assert_eq!(state, expected[step as usize].0, "saved at {saved_at}, in step {step}");
            assert!(step == saved_at || events == expected[step as usize].1, "{events}");
        }
        yard_step(&mut game, saved_at);
    }
}

#[test]
fn the_hash_takes_in_a_trees_progress_and_a_tasks_data_unless_they_are_transient() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Hold(u8);

    impl Task for Hold {
        fn update(&mut self, _: ObjectId, _: &mut GameManager) -> Status {
            Status::Running
        }
    }

    let folder = tempdir().unwrap();
    let hash = |tree: Tree| with_trees(&folder, [tree]).state_hash();
    assert_eq!(hash(Tree::wait(1.0)), hash(Tree::wait(1.0)));
    assert_ne!(hash(Tree::wait(1.0)), hash(Tree::wait(2.0)));
    assert_ne!(hash(Tree::saved_task(Hold(1))), hash(Tree::saved_task(Hold(2))));
    assert_eq!(hash(Tree::wait(1.0).transient()), hash(Tree::wait(2.0).transient()));
}

#[test]
fn a_sleeping_tree_wakes_after_a_load_for_just_the_facts_that_it_read() {
    #[derive(Clone, PartialEq)]
    struct Nameless;

    #[derive(Clone, PartialEq)]
    struct Unread;

    let folder = tempdir().unwrap();
    let tree = || Tree::sequence([Tree::until(|board| board.has::<Nameless>()), step_right(1.0)]);
    with_trees(&folder, [tree()]).save_world("slot").unwrap();
    let mut game = with_trees(&folder, [tree()]);
    game.load_world("slot").unwrap();
    let id = game.ids::<Actor>()[0];
    game.set_fact(id, Unread);
    game.step();
    assert_eq!(game.ai_stats().evaluations, 0);
    game.set_fact(id, Nameless);
    game.step();
    assert_eq!(positions(&game), [Vec2::X]);
}

#[test]
fn a_tree_of_the_set_up_or_with_a_name_can_be_given_out_in_play() {
    let folder = tempdir().unwrap();
    let start = || {
        let [named, set_up] =
            [1.0, 2.0].map(|by| Tree::sequence([Tree::wait(0.1), step_right(by)]));
        let (early_clone, given) = (named.clone(), set_up.clone());
        let format = format().tree("old", &named).tree("walker", &named);
        (started(folder.path(), format, move |game| _ = actor(game, &given)), [early_clone, set_up])
    };
    let (mut game, trees) = start();
    trees.iter().for_each(|tree| _ = actor(&mut game, tree));
    run(&mut game, 3);
    // The format is made again, with another tree of the same shape.
    game.set_save_format(
        format().tree("walker", &Tree::sequence([Tree::wait(0.1), step_right(1.0)])),
    );
    game.save_world("slot").unwrap();
    let mut game = start().0;
    game.load_world("slot").unwrap();
    run(&mut game, 3);
    assert_eq!(positions(&game), [2.0, 0.0, 0.0].map(|x| Vec2::X * x));
    game.step();
    assert_eq!(positions(&game), [2.0, 1.0, 2.0].map(|x| Vec2::X * x));

    game.set_save_format(format());
    let error = game.load_world("slot").unwrap_err();
    assert!(
        error.kind() == ErrorKind::Mismatch && error.to_string().contains("\"walker\""),
        "{error}"
    );
    game.set_save_format(format().retired("walker"));
    game.load_world("slot").unwrap();
    run(&mut game, 9);
    assert_eq!(positions(&game), [2.0, 0.0, 2.0].map(|x| Vec2::X * x));

    game.set_save_format(format().tree("twin", &Tree::idle()).tree("twin", &Tree::idle()));
    assert!(game.save_world("slot").unwrap_err().to_string().contains("two trees"));
}

#[test]
fn copies_of_a_named_tree_from_two_managers_are_saved_as_one() {
    let folders = [(); 2].map(|()| tempdir().unwrap());
    let [(mut first, own), (mut second, other)] = folders.each_ref().map(|folder| {
        let tree = step_right(1.0);
        (started(folder.path(), format().tree("walker", &tree), |_| {}), tree)
    });
    actor(&mut first, &own);
    second.restore(&first.snapshot().unwrap()).unwrap();
    actor(&mut first, &own);
    actor(&mut second, &other);
    let saved = |game: &mut GameManager, folder: &TempDir| {
        game.save_world("slot").unwrap();
        fs::read(folder.path().join("slot.save")).unwrap()
    };
    assert!(saved(&mut first, &folders[0]) == saved(&mut second, &folders[1]));
}

#[test]
fn a_search_of_an_area_that_was_turned_by_no_number_is_saved_and_finds_nothing() {
    let folder = tempdir().unwrap();
    let mut game = started(folder.path(), format(), yard);
    let area = Area::from(square(Vec2::ZERO, 999.0)).rotated(f32::NAN);
    game.request_search(Search::objects(area, Filter::SOLID)).unwrap();
    game.save_world("slot").unwrap();
    let mut loaded = started(folder.path(), format(), yard);
    loaded.load_world("slot").unwrap();
    for step in 0..20 {
        assert_eq!(loaded.state_hash(), game.state_hash());
        assert_eq!(yard_step(&mut loaded, step), yard_step(&mut game, step));
    }
}

fn far() -> PathQuery {
    PathQuery::on_grid(TILING, Vec2::ZERO, Vec2::X * 999.0)
}

fn around() -> Search {
    Search::ring(Vec2::ZERO, 9.0, 4)
}

#[test]
fn what_holds_a_closure_fails_the_save_unless_it_is_transient() {
    type Make = fn(&mut GameManager);

    fn counter(game: &mut GameManager) {
        let mut count = 0;
        let task = move |_, _: &mut GameManager| {
            count += 1;
            Status::from(count > 9)
        };
        actor(game, &Tree::task(task));
    }

    let folder = tempdir().unwrap();
    let cases: [(Make, &str); 7] = [
        (|game| _ = actor(game, &step_right(1.0).repeat()), "SaveFormat::tree"),
        (counter, "Tree::stateless_task or Tree::saved_task"),
        (|game| _ = game.find_path(far(), |_, _| ()), "request_path"),
        (|game| _ = game.request_path(far().toll(|_, _| None)), "PathQuery::transient"),
        (|game| _ = game.search(around(), |_, _| ()), "request_search"),
        (|game| _ = game.request_search(around().filter(1, |_, _| true)), "Search::transient"),
        (|game| _ = game.request_search(around().score(1, |_, _| 0.0)), "Search::transient"),
    ];
    for (make, cure) in cases {
        let mut game = with_trees(&folder, []);
        make(&mut game);
        let error = game.save_world("slot").unwrap_err().to_string();
        assert!(error.contains(cure) && error.contains("agents::saves::"), "{error}");

        let mut game = with_trees(&folder, []);
        game.transient(make);
        let hash = game.state_hash();
        game.save_world("slot").and_then(|()| game.load_world("slot")).unwrap();
        assert_eq!(game.state_hash(), hash);
        assert_eq!((game.ai_stats().paths_waiting, game.ai_stats().searches_waiting), (0, 0));
        assert!(game.ids::<Actor>().iter().all(|&id| game.tree_nodes(id).is_empty()));
    }
    assert!(started(folder.path(), format(), counter).save_world("slot").is_err());
    let empty_task = Tree::task(|_, _: &mut GameManager| Status::Running);
    with_trees(&folder, [empty_task]).save_world("slot").unwrap();
}

#[test]
fn a_job_or_a_leaf_whose_request_was_left_out_fails_after_the_load() {
    let folder = tempdir().unwrap();
    let trees = || {
        let job = Tree::job(|_, game, ticket| {
            game.transient(|game| {
                game.find_path(far(), move |game, _| game.finish_job(ticket, true))
            })
            .map(drop)
        });
        let leaf = Tree::search(|_, _| Some(around().filter(1, |_, _| true).transient()));
        [job, leaf].map(|asker| Tree::select([asker, step_right(1.0)]))
    };
    let mut game = with_trees(&folder, trees());
    game.save_world("slot").unwrap();
    let mut loaded = with_trees(&folder, trees());
    loaded.load_world("slot").unwrap();
    assert_eq!(loaded.state_hash(), game.state_hash());
    loaded.step();
    game.step();
    assert_eq!((positions(&game), positions(&loaded)), (vec![Vec2::ZERO; 2], vec![Vec2::X; 2]));
}

#[test]
fn a_save_outlives_patches_to_its_trees() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Rewritten {
        text: String,
    }

    impl Task for Rewritten {}

    let folder = tempdir().unwrap();
    let walker = |first, by| Tree::sequence([step_right(first), Tree::wait(0.1), step_right(by)]);
    let spinner = |task| Tree::sequence([step_right(100.0), task]);
    let [a, b, c] =
        [walker(1.0, 2.0), walker(10.0, 20.0).named("b"), spinner(Tree::saved_task(Spin(3)))];
    with_trees(&folder, [a.clone(), b.clone(), c.clone()]).save_world("slot").unwrap();
    let after = |trees: &[&Tree]| {
        let mut game = with_trees(&folder, trees.iter().copied().cloned().collect::<Vec<_>>());
        game.load_world("slot").map_err(|error| error.kind())?;
        run(&mut game, 9);
        Ok(positions(&game).iter().map(|at| at.x).collect::<Vec<_>>())
    };
    let unchanged = Ok(vec![3.0, 30.0, 100.0]);
    assert_eq!(after(&[&a, &b, &c]), unchanged);
    assert_eq!(after(&[&c, &b, &a]), unchanged);
    assert_eq!(after(&[&Tree::idle(), &a, &c, &b]), unchanged);
    assert_eq!(after(&[&walker(1.0, 5.0), &b, &c]), Ok(vec![6.0, 30.0, 100.0]));
    assert_eq!(after(&[&a.clone().optional(), &b, &c]), Ok(vec![4.0, 30.0, 100.0]));
    let rewritten = spinner(Tree::saved_task(Rewritten { text: String::new() }));
    let said = warnings(|| assert_eq!(after(&[&a, &b, &rewritten]), Ok(vec![3.0, 30.0, 200.0])));
    assert!(said.iter().any(|warning| warning.contains("afresh")), "{said:?}");
    assert_eq!(after(&[&a, &c]), Err(ErrorKind::Mismatch));
}

/// The part of a value that is `place` parts in, counting each before its own parts.
fn nth_part<'a>(value: &'a mut Value, place: &mut usize) -> Option<&'a mut Value> {
    if *place == 0 {
        return Some(value);
    }
    *place -= 1;
    match value {
        Value::Array(items) => items.iter_mut().find_map(|item| nth_part(item, place)),
        Value::Map(fields) => fields.iter_mut().find_map(|(_, field)| nth_part(field, place)),
        Value::Tag(_, inner) => nth_part(inner, place),
        _ => None,
    }
}

/// The first field called `name`, at any depth.
fn field<'a>(value: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().find_map(|item| field(item, name)),
        Value::Map(fields) => {
            fields.iter_mut().find_map(|(key, value)| match key.as_text() == Some(name) {
                true => Some(value),
                false => field(value, name),
            })
        }
        Value::Tag(_, inner) => field(inner, name),
        _ => None,
    }
}

/// Saves the game, and loads and runs it with one part changed, for one of every `stride` parts. Returns how many of
/// those saves were refused, and how many loaded.
pub(super) fn edit_each_part_of_the_agents(
    game: &mut GameManager,
    folder: &Path,
    stride: usize,
) -> [u32; 2] {
    let (mut rng, mut outcomes) = (Rng::new(1), [0; 2]);
    game.save_world("slot").unwrap();
    let path = folder.join("slot.save");
    let (save, mut bytes) = (fs::read(&path).unwrap(), Vec::new());
    let mut body = &save[28..];
    let mut label: Value = ciborium::from_reader(&mut body).unwrap();
    flate2::read::DeflateDecoder::new(body).read_to_end(&mut bytes).unwrap();
    let mut outline: Value = ciborium::from_reader(&bytes[..]).unwrap();
    let good: Value =
        ciborium::from_reader(&field(&mut outline, "game").unwrap().as_bytes().unwrap()[..])
            .unwrap();

    for mut place in (0..).step_by(stride) {
        let mut world = good.clone();
        let Some(part) = nth_part(field(&mut world, "agents").unwrap(), &mut place) else { break };
        *part = match part {
            Value::Array(items) => Value::Array(items.iter().skip(1).rev().cloned().collect()),
            Value::Bool(flag) => (!*flag).into(),
            Value::Float(_) => {
                (*rng.pick(&[f64::NAN, f64::INFINITY, -1e30, 1e11, 0.0]).unwrap()).into()
            }
            _ => (*rng.pick(&[0, 1, 2, 7, 255, i32::MAX as u64, u64::MAX]).unwrap()).into(),
        };
        bytes.clear();
        ciborium::into_writer(&world, &mut bytes).unwrap();
        *field(&mut outline, "game").unwrap() = std::mem::take(&mut bytes).into();
        ciborium::into_writer(&outline, &mut bytes).unwrap();
        // The label's assets have sizes too, so they are set aside.
        let assets = std::mem::replace(field(&mut label, "assets").unwrap(), Value::Null);
        *field(&mut label, "size").unwrap() = (bytes.len() as u64).into();
        *field(&mut label, "assets").unwrap() = assets;
        let mut deflater =
            flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::none());
        ciborium::into_writer(&label, deflater.get_mut()).unwrap();
        deflater.write_all(&bytes).unwrap();
        fs::write(&path, sealed(&save[..8], 2, &deflater.finish().unwrap())).unwrap();
        warnings(|| {
            let is_loaded = game.load_world("slot").is_ok();
            outcomes[usize::from(is_loaded)] += 1;
            run(game, if is_loaded { 12 } else { 0 });
        });
    }
    outcomes
}

#[test]
fn agents_that_were_edited_badly_are_refused_or_run() {
    let folder = tempdir().unwrap();
    let mut game = started(folder.path(), format(), yard);
    (0..6).for_each(|step| _ = yard_step(&mut game, step));
    let outcomes = edit_each_part_of_the_agents(&mut game, folder.path(), 1);
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}
