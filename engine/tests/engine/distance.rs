//! Distance changes what an object costs, and not what becomes of it.

use quadrille::prelude::*;
use quadrille::{Activity, AnimationEnded, TweenEnded};

use crate::support::{assert_within, four_colors, run};

/// Runs a closure as a behaviour: before physics, or after it if the flag is set.
#[derive(Clone)]
struct Act<F>(bool, F);

impl<F: FnMut(ObjectId, &mut GameManager) + Clone + Send + Sync + 'static> Behaviour for Act<F> {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        if !self.0 {
            self.1(me, game);
        }
    }

    fn late_update(&mut self, me: ObjectId, game: &mut GameManager) {
        if self.0 {
            self.1(me, game);
        }
    }
}

/// What the objects of a scene have noted, in order.
#[derive(Clone, Default)]
struct Notes(Vec<i32>);

fn note(game: &mut GameManager, value: impl Into<i32>) {
    game.state_mut::<Notes>().unwrap().0.push(value.into());
}

fn notes(game: &GameManager) -> Vec<i32> {
    game.state::<Notes>().unwrap().0.clone()
}

/// Notes 1 for each contact that begins, and 0 for each that ends.
fn note_contacts(me: ObjectId, game: &mut GameManager) {
    game.contact_events_of(me).into_iter().for_each(|event| note(game, event.began));
}

/// A game with no gravity in which sleepy objects are near, or else far with their turns in this phase, and its activator.
fn game_at(phase: Option<u32>) -> (GameManager, ObjectId) {
    let mut game = GameManager::new();
    game.set_gravity(Vec2::ZERO);
    game.set_state(Notes::default());
    let near = if phase.is_some() { 0.0 } else { 1e5 };
    let hero = game.spawn(Object::at(Vec2::Y * -1e4).activator(Activator::new(near, 1e5)));
    run(&mut game, phase.unwrap_or(0));
    (game, hero)
}

/// Plays a scene near, and then far in each phase. Returns what came of it near, and what did far.
fn near_and_far<T>(play: impl Fn(&mut GameManager, ObjectId) -> T) -> (T, Vec<T>) {
    let play = |phase| {
        let (mut game, hero) = game_at(phase);
        play(&mut game, hero)
    };
    (play(None), (0..8).map(Some).map(play).collect())
}

/// Asserts that a scene's objects note the same at any distance.
#[track_caller]
fn assert_notes(expected: &[i32], play: impl Fn(&mut GameManager, ObjectId)) {
    let (near, far) = near_and_far(|game, hero| {
        play(game, hero);
        notes(game)
    });
    assert_eq!((&near[..], far), (expected, vec![near.clone(); 8]));
}

fn wall(area: Rect) -> Object {
    Object::at(area.center()).collider(Collider::rect(area.size()))
}

fn gate(x: f32) -> Object {
    Object::at(Vec2::X * x).collider(Collider::rect(vec2(4.0, 40.0)).sensor())
}

fn pebble() -> Object {
    Object::new().sleepy().collider(Collider::circle(2.0))
}

fn fly(me: ObjectId, game: &mut GameManager) {
    game.translate(me, Vec2::X * 300.0 * game.dt());
}

#[test]
fn a_loop_that_runs_now_and_then_reaches_every_active_object() {
    fn hit(hits: &mut u32, _: ObjectId, game: &mut GameManager) {
        *hits += (game.dt() * 60.0).round() as u32;
    }

    assert_notes(&[7; 16], |game, _| {
        (0..16).for_each(|_| _ = game.spawn(Object::new().sleepy().with(0_u32)));
        game.spawn(Object::at(Vec2::X * 1e6).sleepy().with(0_u32));
        game.every(1.0, |game| game.for_each_due(hit));
        let mut step = 0;
        let mut rules = |game: &mut GameManager| {
            step += 1;
            if [30, 31, 77].contains(&step) {
                game.for_each(hit);
            }
            Ok(())
        };
        (0..190).for_each(|_| game.step_with(&mut rules, &Input::default()).unwrap());
        game.for_each(hit);
        let hits: Vec<_> =
            game.ids::<u32>().iter().map(|&id| *game.get::<u32>(id).unwrap()).collect();
        assert_eq!(hits[16], 0);
        hits[..16].iter().for_each(|&hits| note(game, hits as i32));
    });
}

#[test]
fn a_loop_in_a_hastened_update_gives_no_time_twice() {
    assert_notes(&[40; 8], |game, _| {
        (0..8).for_each(|_| _ = game.spawn(Object::new().sleepy().with(0.0_f32)));
        let age = |_, game: &mut GameManager| {
            game.for_each_due(|age: &mut f32, _, game| *age += game.dt())
        };
        let keeper = game.spawn(Object::at(Vec2::X * 50.0).sleepy().behaviour(Act(false, age)));
        for step in 0..40 {
            match step {
                20 | 39 => game.set_activator(keeper, Activator::new(1.0, 1.0)),
                23 => game.remove_activator(keeper),
                _ => {}
            }
            game.step();
        }
        for id in game.ids::<f32>() {
            note(game, (game.get::<f32>(id).unwrap() * 60.0).round() as i32);
        }
    });
}

/// The mover of the manual, with its feet at 0. It jumps, once, when `jumps` says so.
fn runner(speed: f32, jumps: fn(&GameManager) -> bool) -> Object {
    let (mut motion, mut has_jumped) = (Motion::default(), false);
    let act = move |me, game: &mut GameManager| {
        let mut velocity = vec2(speed, motion.velocity.y) + game.gravity() * game.dt();
        if motion.on_floor() && !has_jumped && jumps(game) {
            (velocity.y, has_jumped) = (-320.0, true);
        }
        motion = game.move_and_slide(me, velocity);
    };
    let body = Collider::rect(vec2(8.0, 16.0));
    Object::at(Vec2::Y * -8.1).sleepy().collider(body).behaviour(Act(false, act))
}

fn path_of(game: &mut GameManager, mover: Object, steps: u32) -> Vec<Vec2> {
    game.set_gravity(Vec2::Y * 980.0);
    let id = game.spawn(mover);
    (0..steps).map(|_| (game.step(), game.position(id).unwrap()).1).collect()
}

#[test]
fn a_far_mover_jumps_as_high_and_as_wide_as_a_near_one() {
    let (near, far) = near_and_far(|game, _| {
        game.spawn(wall(Rect::new(-50.0, 0.0, 900.0, 20.0)));
        let mut path = path_of(game, runner(120.0, |game| game.steps() > 30), 120);
        path.retain(|at| at.y < -8.5);
        let top = path.iter().map(|at| at.y).fold(0.0, f32::min);
        vec2(path[path.len() - 1].x - path[0].x, -8.1 - top)
    });
    assert_within(near.y, 55.0, 0.5);
    assert!(far.iter().all(|far| far.abs_diff_eq(near, 0.01)), "{near} and {far:?}");
}

#[test]
fn a_far_mover_falls_from_a_ledge_as_a_near_one_does() {
    let (near, far) = near_and_far(|game, _| {
        game.spawn(wall(Rect::new(-50.0, 0.0, 170.0, 20.0)));
        path_of(game, runner(240.0, |_| false), 60)[59]
    });
    // The edge may be found one step sooner or later.
    assert!(
        near.y > 80.0 && far.iter().all(|far| far.abs_diff_eq(near, 9.0)),
        "{near} and {far:?}"
    );
}

/// Plays 60 steps. The activator is away from step `leaves` until step 40.
fn leave_and_return(
    game: &mut GameManager,
    hero: ObjectId,
    leaves: u32,
    mut before_step: impl FnMut(u32, &mut GameManager),
) {
    for step in 0..60 {
        game.teleport(hero, Vec2::Y * if (leaves..40).contains(&step) { -1e6 } else { -1e4 });
        before_step(step, game);
        game.step();
    }
}

#[test]
fn an_object_hears_that_its_clip_and_its_tween_have_ended_whenever_it_goes_dormant() {
    for leaves in 0..24 {
        assert_notes(&[1, 2], |game, hero| {
            let sheet = four_colors(game);
            let clip = game.add_clip(sheet, "attack", Animation::new(0..3).repeat(Repeat::Once));
            let listen = |_, game: &mut GameManager| {
                game.events::<AnimationEnded>().into_iter().for_each(|_| note(game, 1));
                game.events::<TweenEnded>().into_iter().for_each(|_| note(game, 2));
            };
            let enemy = Object::new().sleepy().animation(clip.unwrap());
            game.spawn(enemy.tween(Tween::rotate_by(1.0, 0.2)).behaviour(Act(false, listen)));
            leave_and_return(game, hero, leaves, |_, _| {});
            game.state_mut::<Notes>().unwrap().0.sort_unstable();
        });
    }
}

#[test]
fn a_plate_sees_both_ends_of_a_contact_whenever_it_is_dormant() {
    let times = (8..14).chain(38..42).flat_map(|time| [(3, time), (time, 50)]);
    for ((comes, goes), reader) in times.flat_map(|times| [0, 1, 2].map(|reader| (times, reader))) {
        assert_notes(&[1, 0], |game, hero| {
            let plate = gate(0.0).sleepy().with(0_u8);
            if reader < 2 {
                game.spawn(plate.behaviour(Act(reader == 1, note_contacts)));
            } else {
                game.spawn(plate);
                let visit = |_, game: &mut GameManager| {
                    game.for_each(|_: &mut u8, me, game| note_contacts(me, game))
                };
                game.spawn(Object::new().behaviour(Act(false, visit)));
            }
            let load = game.spawn(wall(Rect::new(100.0, 0.0, 8.0, 8.0)));
            leave_and_return(game, hero, 10, |step, game| {
                game.teleport(
                    load,
                    Vec2::X * if (comes..goes).contains(&step) { 0.0 } else { 100.0 },
                );
                if step % 7 == 0 {
                    game.snapshot().and_then(|snapshot| game.restore(&snapshot)).unwrap();
                }
            });
        });
    }
}

#[test]
fn what_a_dormant_object_is_owed_and_a_late_stride_are_saved() {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Reader(f32, Vec<bool>);

    impl Behaviour for Reader {
        fn late_update(&mut self, me: ObjectId, game: &mut GameManager) {
            self.1.extend(game.contact_events_of(me).iter().map(|event| event.began));
            game.translate(me, Vec2::X * self.0 * game.dt());
        }
    }

    let (mut game, hero) = game_at(Some(0));
    game.set_save_place(SavePlace::Memory);
    game.set_save_format(SaveFormat::default().behaviour::<Reader>("reader").transient::<Notes>());
    let plate = game.spawn(gate(-100.0).sleepy().behaviour(Reader(0.0, Vec::new())));
    let load = game.spawn(wall(Rect::new(-104.0, 0.0, 8.0, 8.0)));
    let flier = game.spawn(pebble().behaviour(Reader(300.0, Vec::new())));
    (1..=3).for_each(|place| _ = game.spawn(gate(27.0 * place as f32)));
    leave_and_return(&mut game, hero, 25, |step, game| {
        game.set_enabled(load, step < 32);
        game.save_world("slot").and_then(|()| game.load_world("slot")).unwrap();
    });
    let read = |id| game.behaviour::<Reader>(id).unwrap().1.clone();
    assert_eq!(read(plate), [true, false]);
    assert_eq!(read(flier).iter().filter(|&&began| began).count(), 3);
}

#[test]
fn an_arrow_reads_its_hit_before_it_is_destroyed_or_disabled() {
    assert_notes(&[1, 0], |game, _| {
        game.spawn(gate(285.0));
        let arrow = pebble().behaviour(Act(false, fly)).behaviour(Act(false, note_contacts));
        game.spawn(arrow.lifetime(1.02));
        run(game, 70);
    });
    assert_notes(&[1], |game, _| {
        game.spawn(wall(Rect::new(285.0, -20.0, 10.0, 40.0)));
        let arrow = pebble().body(Body::dynamic().velocity(Vec2::X * 300.0));
        let arrow = game.spawn(arrow.behaviour(Act(false, note_contacts)));
        run(game, 59);
        game.set_enabled(arrow, false);
        run(game, 10);
    });
}

#[test]
fn an_object_that_the_rules_teleport_touches_nothing_on_the_way() {
    assert_notes(&[], |game, _| {
        game.spawn(gate(50.0));
        let id = game.spawn(pebble().behaviour(Act(false, note_contacts)));
        let mut rules = |game: &mut GameManager| {
            game.teleport(id, Vec2::X * 100.0 * (game.steps() % 2) as f32);
            Ok(())
        };
        (0..40).for_each(|_| game.step_with(&mut rules, &Input::default()).unwrap());
    });
}

#[test]
fn sensors_are_crossed_in_a_late_update_and_after_a_hit_stop() {
    for (is_late, stops) in [(true, false), (false, true), (true, true)] {
        assert_notes(&[1; 5], |game, _| {
            (1..=5).for_each(|place| _ = game.spawn(gate(57.0 * place as f32)));
            game.spawn(pebble().behaviour(Act(is_late, fly)).behaviour(Act(false, note_contacts)));
            for step in 0..100 {
                game.set_time_scale(if stops && step % 9 == 8 { 0.0 } else { 1.0 });
                game.step();
            }
            game.state_mut::<Notes>().unwrap().0.retain(|&began| began == 1);
        });
    }
}

#[test]
fn touching_finds_what_a_far_object_has_crossed_and_what_has_crossed_it() {
    fn hit(me: ObjectId, game: &mut GameManager) {
        for other in game.touching(me) {
            note(game, 1);
            game.destroy(other);
        }
    }

    for order in [[fly, hit], [hit, fly]] {
        assert_notes(&[1; 4], |game, _| {
            (1..=4).for_each(|place| {
                _ = game.spawn(wall(Rect::new(63.0 * place as f32, -8.0, 6.0, 16.0)))
            });
            let act = move |me, game: &mut GameManager| order.iter().for_each(|act| act(me, game));
            game.spawn(pebble().behaviour(Act(false, act)));
            run(game, 80);
        });
    }
    assert_notes(&[1], |game, _| {
        game.spawn(gate(-60.0).behaviour(Act(false, fly)));
        game.spawn(pebble().behaviour(Act(false, hit)));
        run(game, 30);
    });
}

#[test]
fn a_far_body_hovers_on_a_force_from_its_late_update() {
    let (near, far) = near_and_far(|game, hero| {
        let activator = game.activator(hero).unwrap();
        game.set_activator(hero, Activator::new(1e5, 1e5));
        game.set_gravity(Vec2::Y * 980.0);
        let hover = |me, game: &mut GameManager| game.apply_force(me, -game.gravity());
        let drone = Object::new().sleepy().collider(Collider::rect(Vec2::splat(16.0)));
        let id = game.spawn(drone.body(Body::dynamic()).behaviour(Act(true, hover)));
        run(game, 5);
        game.set_velocity(id, Vec2::ZERO);
        game.set_activator(hero, activator);
        let start = game.position(id).unwrap();
        run(game, 100);
        assert_ne!(game.activity(id), Some(Activity::Dormant));
        game.position(id).unwrap().y - start.y
    });
    far.into_iter().chain([near]).for_each(|drift| assert_within(drift, 0.0, 0.1));
}

/// Puts the activator at the origin, and streams 256-pixel chunks around it.
fn add_stream(
    game: &mut GameManager,
    hero: ObjectId,
    chunk: impl Fn(IVec2) -> Object + Send + Sync + 'static,
) {
    game.teleport(hero, Vec2::ZERO);
    let stream = Stream::new(Vec2::splat(256.0), move |at| chunk(at.cell));
    game.add_stream(stream.reach(200.0)).unwrap();
}

#[test]
fn a_chunks_objects_stand_on_its_own_tiles_and_colliders() {
    for has_tiles in [true, false] {
        let (near, far) =
            near_and_far(|game, hero| {
                game.set_gravity(Vec2::Y * 980.0);
                let sheet = four_colors(game);
                let tiling = Tiling::rectangular(Vec2::splat(16.0));
                let mut tiles = Tilemap::new(game.tileset(sheet), tiling).solid(Collider::cell());
                tiles.extend((0..16).map(|x| (ivec2(x, 8), Some(Tile::new(0)))));
                let floor = Collider::rect(vec2(256.0, 16.0)).offset(vec2(128.0, 136.0));
                let ground = if has_tiles {
                    Object::new().tilemap(tiles)
                } else {
                    Object::new().collider(floor)
                };
                let load = wall(Rect::new(60.0, 80.0, 16.0, 16.0)).body(Body::dynamic()).sleepy();
                let guard = runner(0.0, |_| false).position(vec2(128.0, 100.0));
                let chunk = ground.child(load.with(0_u8)).child(guard.with(0_u8));
                add_stream(game, hero, move |cell| {
                    if cell == IVec2::ZERO { chunk.clone() } else { Object::new() }
                });
                run(game, 60);
                game.ids::<u8>().iter().map(|&id| game.position(id).unwrap().y).collect::<Vec<_>>()
            });
        assert_eq!(near.len(), 2);
        far.concat().into_iter().chain(near).for_each(|y| assert_within(y, 120.0, 0.5));
    }
}

/// Chunks with a thin wall along their left edges, from the fourth column on. The others have a rock, so that the stream has ground.
fn walled(cell: IVec2) -> Object {
    let left =
        if cell.x >= 3 { Rect::new(0.0, 0.0, 2.0, 256.0) } else { Rect::new(9.0, 9.0, 2.0, 2.0) };
    Object::new().child(wall(left))
}

#[test]
fn a_fast_mover_stops_at_the_wall_of_a_chunk_that_was_missing() {
    for speed in [600.0, 3000.0] {
        let (near, far) = near_and_far(|game, hero| {
            add_stream(game, hero, walled);
            let dash =
                move |me, game: &mut GameManager| _ = game.move_and_slide(me, Vec2::X * speed);
            let mover = pebble().position(vec2(20.0, 128.0)).with(Mover::default().top_down(true));
            let id = game.spawn(mover.behaviour(Act(false, dash)));
            run(game, 120);
            game.position(id).unwrap().x
        });
        far.into_iter().chain([near]).for_each(|x| assert_within(x, 765.9, 0.1));
    }
}

#[test]
fn what_cannot_have_chunks_made_waits_for_them_and_then_meets_their_walls() {
    for (speed, is_body) in [(200.0, true), (3000.0, true), (3000.0, false)] {
        let (mut game, hero) = game_at(None);
        let dash = move |me, game: &mut GameManager| _ = game.move_and_slide(me, Vec2::X * speed);
        let thing = Object::at(vec2(20.0, 128.0)).collider(Collider::circle(2.0)).with(0_u8);
        let mover = thing.clone().with(Mover::default().top_down(true)).behaviour(Act(false, dash));
        add_stream(&mut game, hero, move |cell| match cell {
            IVec2::ZERO if !is_body => walled(cell).child(mover.clone()),
            _ => walled(cell + 2 * IVec2::X),
        });
        if is_body {
            game.spawn(thing.body(Body::dynamic().velocity(Vec2::X * speed)));
        }
        let id = game.ids::<u8>()[0];
        run(&mut game, 200);
        assert_eq!(game.activity(id), Some(Activity::Dormant));
        game.teleport(hero, vec2(200.0, 128.0));
        run(&mut game, 60);
        assert_eq!(game.activity(id), Some(Activity::Always));
        assert_within(game.position(id).unwrap().x, 254.0, 0.5);
    }
}
