//! Spawners, streams and noise.

use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::Duration;

use quadrille::prelude::*;
use quadrille::{Activity, Chunk, ChunkEvent, StreamId};

use crate::support::{assert_within, run};

#[derive(Clone)]
struct Wolf;

fn with_hero() -> (GameManager, ObjectId) {
    let mut game = GameManager::new();
    game.set_save_place(SavePlace::Memory);
    let hero = game.spawn(Object::new().activator(Activator::new(100.0, 200.0)));
    (game, hero)
}

#[test]
fn a_spawner_keeps_to_its_ring_and_its_caps_and_clears_up_behind() {
    for (cap, counts) in [(10, 10..=10), (1000, 20..=60)] {
        let (mut game, hero) = with_hero();
        let spawner = Spawner::new(100.0..200.0, |at, _| {
            (at.y > 0.0).then(|| Object::at(at).with(Wolf).sleepy())
        });
        let id = game.add_spawner(spawner.every(0.005).cap(cap).density(1, 30.0)).unwrap();
        for x in [0.0, 600.0] {
            game.teleport(hero, Vec2::X * x);
            run(&mut game, 300);
            let spots: Vec<_> = game
                .ids::<Wolf>()
                .into_iter()
                .map(|id| game.position(id).unwrap() - Vec2::X * x)
                .collect();
            assert!(
                counts.contains(&spots.len()) && spots.len() == game.spawned_count(id),
                "{}",
                spots.len()
            );
            assert!(spots.iter().all(|at| (99.9..200.1).contains(&at.length()) && at.y > 0.0));
            assert!(spots.iter().all(|a| spots.iter().all(|b| a == b || a.distance(*b) > 29.9)));
        }
        game.remove_spawner(id);
        game.ids::<Wolf>().into_iter().for_each(|id| game.destroy(id));
        run(&mut game, 9);
        assert_eq!(game.count::<Wolf>(), 0);
    }
    assert!(
        GameManager::new().add_spawner(Spawner::new(0.0..1.0, |_, _| None).every(0.0)).is_err()
    );
}

fn meadow(chunk: Chunk) -> Object {
    let at = chunk.rng(1).point_in(Rect::new(0.0, 0.0, 100.0, 100.0));
    Object::new().child(Object::at(at).with(Wolf))
}

/// Returns each step's hash.
fn walk(game: &mut GameManager, hero: ObjectId, stream: StreamId, steps: u32) -> Vec<u64> {
    let step = |_| {
        game.translate(hero, vec2(3.0, -1.0));
        game.step();
        let under = (game.position(hero).unwrap() / 100.0).floor().as_ivec2();
        assert!(game.chunk(stream, under).is_some() && game.chunk_count(stream) <= 40);
        assert_eq!(game.count::<Wolf>(), game.chunk_count(stream));
        game.state_hash()
    };
    (0..steps).map(step).collect()
}

#[test]
fn chunks_come_on_other_threads_whose_speed_changes_nothing() {
    static THREADS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());
    let [quick, slow] = [0, 3].map(|milliseconds| {
        let (mut game, hero) = with_hero();
        let generate = move |chunk| {
            THREADS.lock().unwrap().push(thread::current().id());
            thread::sleep(Duration::from_millis(milliseconds));
            meadow(chunk)
        };
        let stream = game.add_stream(Stream::new(Vec2::splat(100.0), generate)).unwrap();
        let (start, snapshot) = (walk(&mut game, hero, stream, 7), game.snapshot().unwrap());
        let rest = walk(&mut game, hero, stream, 300);
        assert_eq!(game.chunk(stream, IVec2::ZERO), None);
        game.restore(&snapshot).unwrap();
        assert_eq!(walk(&mut game, hero, stream, 300), rest);
        [start, rest]
    });
    assert_eq!(quick, slow);
    assert!(THREADS.lock().unwrap().iter().any(|&id| id != thread::current().id()));
}

#[test]
fn a_chunk_comes_back_as_it_was_and_says_so() {
    let (mut game, hero) = with_hero();
    let row = Stream::new(Vec2::splat(100.0), meadow)
        .reach(10.0)
        .within(Rect::new(-1e9, 0.0, 2e9, 100.0));
    let stream = game.add_stream(row).unwrap();
    let mut visit = |x| {
        game.teleport(hero, vec2(x, 50.0));
        run(&mut game, 2);
        let events = game
            .events::<ChunkEvent>()
            .iter()
            .map(|event| (event.cell.x, event.added))
            .collect::<Vec<_>>();
        (events, game.position(game.find::<Wolf>().unwrap().0))
    };
    let [there, _, again] = [950.0, -450.0, 950.0].map(&mut visit);
    assert_eq!(
        (&there.0[..], &again.0[..]),
        (&[(-1, false), (0, false), (9, true)][..], &[(-5, false), (9, true)][..])
    );
    assert_eq!(there.1, again.1);
    game.remove_stream(stream);
    assert_eq!(game.object_count(), 1);
}

#[test]
fn chunks_that_hold_activators_cannot_run_away() {
    let (mut game, _) = with_hero();
    let weed =
        |_| Object::new().child(Object::at(Vec2::splat(50.0)).activator(Activator::new(1.0, 1.0)));
    let stream = game.add_stream(Stream::new(Vec2::splat(100.0), weed).reach(1e9).cap(30)).unwrap();
    run(&mut game, 50);
    let settled = game.state_hash();
    run(&mut game, 200);
    assert_eq!(
        (game.chunk_count(stream), game.object_count(), game.state_hash()),
        (30, 61, settled)
    );
    assert!(game.add_stream(Stream::new(Vec2::ZERO, meadow)).is_err());
}

#[test]
fn a_saved_world_is_taken_up_by_its_stream_and_its_spawner() {
    let (mut game, hero) = with_hero();
    let stream = game.add_stream(Stream::new(Vec2::splat(100.0), |_| Object::new())).unwrap();
    let spawner = Spawner::new(300.0..400.0, |at, _| Some(Object::at(at).sleepy()));
    let spawner = game.add_spawner(spawner.every(0.01).cap(5)).unwrap();
    run(&mut game, 60);
    game.save_world("slot").unwrap();
    let before = (game.object_count(), game.chunk(stream, IVec2::ZERO), 5, 0);
    game.teleport(hero, Vec2::X * 1e4);
    run(&mut game, 5);
    game.load_world("slot").unwrap();
    run(&mut game, 60);
    assert_eq!(
        (
            game.object_count(),
            game.chunk(stream, IVec2::ZERO),
            game.spawned_count(spawner),
            game.active_count()
        ),
        before
    );
}

/// A row of chunks 100 pixels wide, with ground whose top is at 80, and a hero who wakes far more than is streamed.
fn with_ground(cap: usize, extra: Option<Object>) -> (GameManager, ObjectId, StreamId) {
    let (mut game, hero) = with_hero();
    game.set_activator(hero, Activator::new(100.0, 600.0));
    let ground = Object::at(vec2(50.0, 90.0)).collider(Collider::rect(vec2(100.0, 20.0)));
    let chunk = extra.into_iter().fold(Object::new().child(ground), Object::child);
    let row = Stream::new(Vec2::splat(100.0), move |_| chunk.clone()).cap(cap);
    let stream = game.add_stream(row.within(Rect::new(-1e9, 0.0, 2e9, 100.0))).unwrap();
    (game, hero, stream)
}

fn loot(x: f32) -> Object {
    Object::at(vec2(x, 72.0)).collider(Collider::rect(Vec2::splat(16.0))).body(Body::dynamic())
}

/// Walks right, as a mover under gravity.
#[derive(Clone)]
struct Walk {
    speed: f32,
    fall: f32,
}

impl Behaviour for Walk {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        let velocity = vec2(self.speed, self.fall + 980.0 * game.dt());
        self.fall = game.move_and_slide(me, velocity).velocity.y;
    }
}

fn walker(speed: f32) -> Object {
    Object::at(vec2(50.0, 71.9))
        .collider(Collider::rect(Vec2::splat(16.0)).layers(Layers::only(1)).mask(Layers::DEFAULT))
        .behaviour(Walk { speed, fall: 0.0 })
}

#[test]
fn nothing_falls_when_the_hero_leaves_and_comes_back_whatever_the_cap() {
    for (cap, stride) in [(128, 5.0), (6, 5.0), (3, 5.0), (128, 750.0), (3, 750.0)] {
        let (mut game, hero, stream) = with_ground(cap, None);
        let objects =
            [loot(0.0), loot(130.0).sleepy(), loot(-400.0), walker(0.0), walker(0.0).sleepy()];
        let ids = objects.map(|object| game.spawn(object));
        let starts = ids.map(|id| game.position(id).unwrap());
        for way in [stride, -stride] {
            for _ in 0..(1500.0 / stride) as u32 {
                game.translate(hero, Vec2::X * way);
                run(&mut game, if stride > 5.0 { 60 } else { 1 });
                assert!(game.chunk_count(stream) <= cap);
                for (id, start) in ids.into_iter().zip(starts) {
                    assert!(game.position(id).unwrap().abs_diff_eq(start, 0.5), "{cap} {start}");
                }
            }
            if cap == 128 {
                assert_eq!(game.activity(ids[0]), Some(Activity::Always));
            }
        }
        assert_eq!(
            [0, 4].map(|which| game.activity(ids[which]).unwrap()),
            [Activity::Always, Activity::Near]
        );
    }
}

#[test]
fn sleepy_loot_keeps_its_ground_with_the_default_reach() {
    let mut game = GameManager::new();
    let hero = game.spawn(Object::new().activator(Activator::new(400.0, 800.0)));
    let ground = Object::at(vec2(128.0, 108.0)).collider(Collider::rect(vec2(256.0, 16.0)));
    let row = Stream::new(Vec2::splat(256.0), move |_| Object::new().child(ground.clone()));
    let stream = game.add_stream(row.within(Rect::new(-1e6, 0.0, 2e6, 256.0))).unwrap();
    let id = game.spawn(loot(0.0).position(vec2(200.0, 92.0)).sleepy());
    for (way, is_back) in [(2.0, false), (-2.0, true)] {
        for _ in 0..900 {
            game.translate(hero, Vec2::X * way);
            game.step();
        }
        assert_eq!(game.chunk(stream, IVec2::ZERO).is_some(), is_back);
    }
    assert!(game.position(id).unwrap().abs_diff_eq(vec2(200.0, 92.0), 0.5));
}

#[test]
fn ground_is_made_under_what_walks_beyond_the_reach_and_dropped_behind_it() {
    let (mut game, _, stream) = with_ground(128, None);
    let [always, sleepy] = [walker(120.0), walker(120.0).sleepy()].map(|object| game.spawn(object));
    run(&mut game, 1000);
    assert!(game.position(always).unwrap().abs_diff_eq(vec2(2050.0, 71.9), 0.5));
    assert!(game.position(sleepy).unwrap().abs_diff_eq(vec2(610.0, 71.9), 16.0));
    assert!(game.chunk_count(stream) <= 8);
    game.destroy(always);
    run(&mut game, 1);
    assert!(game.chunk_count(stream) <= 6);
}

#[test]
fn what_a_chunk_brought_waits_at_the_edge_of_the_world_and_does_not_spread_it() {
    let (mut game, hero, stream) = with_ground(128, Some(walker(60.0).with(Wolf)));
    run(&mut game, 600);
    let (wolves, chunks) = (game.ids::<Wolf>(), game.chunk_count(stream));
    assert_eq!((wolves.len(), chunks), (6, 6));
    for &wolf in &wolves {
        assert!(game.position(wolf).unwrap().abs_diff_eq(vec2(289.0, 71.9), 1.5));
        assert_eq!(game.activity(wolf), Some(Activity::Dormant));
    }
    game.teleport(wolves[0], vec2(0.0, 71.9));
    assert_eq!(game.activity(wolves[0]), Some(Activity::Always));
    game.translate(hero, Vec2::X * 300.0);
    run(&mut game, 60);
    assert!(wolves[1..].iter().all(|&wolf| game.position(wolf).unwrap().x > 320.0));
}

#[test]
fn a_body_that_waits_for_its_ground_is_saved_as_it_was() {
    let (mut game, hero, _) = with_ground(3, None);
    let id = game.spawn(loot(50.0));
    run(&mut game, 60);
    game.teleport(hero, Vec2::X * 5000.0);
    run(&mut game, 5);
    game.save_world("slot").unwrap();
    game.load_world("slot").unwrap();
    run(&mut game, 60);
    assert_eq!(game.activity(id), Some(Activity::Dormant));
    game.teleport(hero, Vec2::ZERO);
    run(&mut game, 60);
    assert_eq!(game.activity(id), Some(Activity::Always));
    assert_within(game.position(id).unwrap().y, 72.0, 0.5);
}

/// Only the chunk at the origin has anything: two wolves on one spot in a pack, and a sign beyond its edge.
fn with_den() -> (GameManager, ObjectId, StreamId, ObjectId) {
    let (mut game, hero) = with_hero();
    game.set_save_format(SaveFormat::default().component::<u8>("wolf"));
    let den = |chunk: Chunk| {
        let wolf = |number: u8| Object::at(Vec2::ONE).with(number).child(Object::at(Vec2::X * 5.0));
        let pack = Object::at(Vec2::splat(20.0)).child(wolf(1)).child(wolf(2));
        let den = Object::new().child(pack).child(Object::at(Vec2::X * 120.0).with(Wolf));
        if chunk.cell == IVec2::ZERO { den } else { Object::new() }
    };
    let stream = game.add_stream(Stream::new(Vec2::splat(100.0), den)).unwrap();
    let second = game.ids::<u8>()[1];
    (game, hero, stream, second)
}

fn wolf_numbers(game: &GameManager) -> Vec<u8> {
    game.ids::<u8>().into_iter().map(|id| *game.get(id).unwrap()).collect()
}

fn stroll(game: &mut GameManager, ids: &[ObjectId], way: f32) {
    for _ in 0..200 {
        ids.iter().for_each(|&id| game.translate(id, Vec2::X * way));
        game.step();
    }
}

#[test]
fn what_has_walked_out_of_its_chunk_outlives_it_and_is_not_made_twice() {
    for reloads in [false, true] {
        let (mut game, hero, stream, wolf) = with_den();
        for _ in 0..3 {
            stroll(&mut game, &[hero, wolf], 4.0);
            assert_eq!(game.chunk(stream, IVec2::ZERO), None);
            assert_eq!((wolf_numbers(&game), game.count::<Wolf>()), (vec![2], 0));
            assert_eq!(game.local_transform(wolf).unwrap().position, vec2(801.0, 1.0));
            assert_eq!(game.children(wolf).len(), 1);
            if reloads {
                game.save_world("slot").unwrap();
                game.load_world("slot").unwrap();
            }
            stroll(&mut game, &[hero, wolf], -4.0);
            assert_eq!((wolf_numbers(&game), game.count::<Wolf>()), (vec![2, 1], 1));
        }
        game.remove_stream(stream);
        assert_eq!(game.object_count(), 1);
    }
}

#[test]
fn a_stray_that_is_left_behind_destroyed_or_taken_leaves_nothing_over() {
    for fate in 0..3 {
        let (mut game, hero, stream, wolf) = with_den();
        stroll(&mut game, &[hero, wolf], 4.0);
        match fate {
            0 => {}
            1 => game.destroy(wolf),
            _ => game.set_parent(wolf, None).unwrap(),
        }
        stroll(&mut game, &[hero], 4.0);
        let kept = if fate == 2 { 2 } else { 0 };
        assert_eq!(game.object_count(), 1 + game.chunk_count(stream) + kept);
        stroll(&mut game, &[hero], -8.0);
        assert!(wolf_numbers(&game).ends_with(&[1, 2]));
    }
}

#[test]
fn a_chunk_whose_own_object_walks_with_the_hero_is_kept() {
    let (mut game, hero, stream, _) = with_den();
    let chunk = game.chunk(stream, IVec2::ZERO).unwrap();
    stroll(&mut game, &[hero, chunk], 4.0);
    assert!(game.is_alive(chunk));
    stroll(&mut game, &[hero], 4.0);
    assert!(!game.is_alive(chunk));
}

#[test]
fn noise_is_smooth_balanced_and_the_same_for_a_seed() {
    let noise = Noise::new(5).scale(50.0).octaves(3);
    let line: Vec<_> = (-5000..5000).map(|x| noise.at(vec2(x as f32, -0.37 * x as f32))).collect();
    assert!(line.windows(2).all(|two| (two[0] - two[1]).abs() < 0.08));
    assert!((4000..6000).contains(&line.iter().filter(|&&value| value > 0.0).count()));
    assert!(line.iter().any(|&value| value > 0.4) && line.iter().any(|&value| value < -0.4));
    assert_ne!(Noise::new(6).at(Vec2::ONE), Noise::new(5).at(Vec2::ONE));
    assert_eq!([noise.at(Vec2::NAN), noise.scale(0.0).at(Vec2::ONE)], [0.0; 2]);
    // Players' worlds depend on this.
    assert_eq!(noise.at(vec2(123.0, -456.0)), -0.022_248_22);
}
