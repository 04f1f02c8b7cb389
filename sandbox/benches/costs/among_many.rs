//! A few calls and a step, among 10,000 objects that rest and among 100,000. The ratio should be near 1.

use std::hint::black_box;

use quadrille::prelude::*;

use crate::{Health, Round, compare, place, timed};

const REPEATS: u32 = 20;

type Resting = fn(&mut GameManager, Vec2);
/// It is given an object that is awake.
type Calls = fn(&mut GameManager, ObjectId);

fn solid(at: Vec2) -> Object {
    Object::at(at)
        .sprite(Sprite::solid(Color::RED, Vec2::splat(8.0)))
        .collider(Collider::circle(6.0))
}

fn dormant(game: &mut GameManager, at: Vec2) {
    game.spawn(solid(at).with(Health(1.0)).behaviour(Health(1.0)).lifetime(1e4).sleepy());
}

const WORLDS: [(&str, Resting); 9] = [
    ("dormant objects", dormant),
    ("sleeping bodies", |game, at| _ = game.spawn(solid(at).body(Body::dynamic()))),
    ("disabled bodies with tweens", |game, at| {
        let id = game.spawn(solid(at).body(Body::dynamic()).tween(Tween::wait(1e4)));
        game.set_enabled(id, false);
    }),
    ("sensors", |game, at| _ = game.spawn(Object::at(at).collider(Collider::circle(6.0).sensor()))),
    ("idle movers", |game, at| {
        game.spawn(Object::at(at + Vec2::Y * 9.0).collider(Collider::rect(vec2(20.0, 2.0))));
        let id = game.spawn(solid(at));
        game.move_and_slide(id, Vec2::Y * 200.0);
    }),
    ("lights and emitters", |game, at| {
        _ = game.spawn(Object::at(at).light(Light::new(30.0)).emitter(Emitter::new()))
    }),
    ("families", |game, at| _ = game.spawn(solid(at).child(Object::at(Vec2::X)))),
    ("timers", |game, _| _ = game.send_after(1e4, Health(1.0))),
    ("lifetimes of objects long gone", |game, at| {
        let id = game.spawn(Object::at(at).lifetime(1e4));
        game.destroy(id);
    }),
];

const CALLS: [(&str, Calls); 7] = [
    ("spawn and destroy", |game, _| {
        let id = game.spawn(
            solid(Vec2::ZERO).body(Body::dynamic()).with(Health(1.0)).behaviour(Health(1.0)),
        );
        game.step();
        game.destroy(id);
    }),
    ("queries of space", |game, _| {
        let area = Rect::from_center_size(place(450), Vec2::splat(200.0));
        black_box((
            game.objects_in_bounds(area),
            game.overlapping(area, Filter::SOLID),
            game.pick(place(450)),
        ));
        black_box((
            game.raycast(area.min, area.max, Filter::SOLID),
            game.nearest(area.min, 99.0, Filter::SOLID),
        ));
    }),
    ("loops and counts", |game, _| {
        game.query::<&mut Health>(|own, _, _| own.0 += 1.0);
        game.for_each(|own: &mut Health, _, _| own.0 += 1.0);
        black_box((game.count::<Health>(), game.object_count(), game.active_count()));
    }),
    ("a tween and a timer", |game, id| {
        game.tween(id, Tween::wait(0.0));
        game.send_after(0.0, Health(0.0));
    }),
    ("disable and enable", |game, id| {
        [false, true].into_iter().for_each(|on| game.set_enabled(id, on))
    }),
    ("the pairs of colliders", |game, _| _ = black_box(game.collider_pairs())),
    ("state_hash", |game, _| _ = black_box(game.state_hash())),
];

fn world(count: usize, resting: Resting) -> (GameManager, ObjectId) {
    let mut game = GameManager::new();
    game.set_gravity(Vec2::ZERO);
    game.set_save_place(SavePlace::Memory);
    game.set_save_format(
        SaveFormat::new("Costs").component::<Health>("health").behaviour::<Health>("mind"),
    );
    (0..count).for_each(|number| resting(&mut game, place(number)));
    let hero = game.spawn(solid(Vec2::ZERO).body(Body::dynamic()).with(Health(1.0)));
    (0..100).for_each(|_| game.step());
    (game, hero)
}

fn step(game: &mut GameManager, hero: ObjectId) {
    game.set_velocity(hero, Vec2::X * 60.0);
    game.step();
}

fn steps_with(resting: Resting, calls: Calls) -> [Round; 2] {
    [10_000, 100_000].map(|count| -> Round {
        let (mut game, hero) = world(count, resting);
        let mut once = move || {
            calls(&mut game, hero);
            step(&mut game, hero);
        };
        Box::new(move || timed(|| (0..REPEATS).for_each(|_| once())) / f64::from(REPEATS))
    })
}

/// Goes back eight steps and runs them again, with a snapshot of each.
fn rollback(count: usize, resting: Resting) -> Round {
    let (mut game, hero) = world(count, resting);
    let mut past: Vec<_> = (0..8).filter_map(|_| game.snapshot().ok()).collect();
    let mut once = move || {
        game.restore(&past[0]).expect("it is between steps");
        for snapshot in &mut past {
            game.snapshot_into(snapshot).expect("it is between steps");
            step(&mut game, hero);
        }
    };
    Box::new(move || timed(|| (0..REPEATS).for_each(|_| once())) / f64::from(REPEATS))
}

/// The longest step while a world of 100,000 is saved.
fn longest_step_of_save(save: fn(&mut GameManager)) -> Round {
    let ((mut game, hero), folder) =
        (world(100_000, dormant), tempfile::tempdir().expect("a folder"));
    Box::new(move || {
        game.set_save_place(SavePlace::Folder(folder.path().into()));
        let first = timed(|| {
            save(&mut game);
            step(&mut game, hero);
        });
        let later = (0..45).map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(16));
            timed(|| step(&mut game, hero))
        });
        later.fold(first, f64::max)
    })
}

pub(crate) fn run() {
    for (name, resting) in WORLDS {
        compare(&format!("among {name}: a step"), || steps_with(resting, |_, _| {}));
        compare(&format!("among {name}: a rollback"), || {
            [10_000, 100_000].map(|count| rollback(count, resting))
        });
    }
    for (name, calls) in CALLS {
        compare(&format!("among dormant objects: {name}"), || steps_with(dormant, calls));
    }
    compare("the longest step: save_world, and save_world_after_step", || {
        [
            |game: &mut GameManager| game.save_world("slot").expect("a save"),
            |game: &mut GameManager| game.save_world_after_step("slot"),
        ]
        .map(longest_step_of_save)
    });
}
