//! Spawners, streams and noise.

use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::Duration;

use quadrille::prelude::*;
use quadrille::{Chunk, ChunkEvent, StreamId};

use crate::support::run;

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
