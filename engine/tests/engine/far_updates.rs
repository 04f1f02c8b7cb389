//! A far object's update, which stands for all the steps that it skipped.

use proptest::prelude::*;
use quadrille::Activity;
use quadrille::prelude::*;

use crate::activity::{Clock, with_hero};
use crate::support::{assert_within, run, seeded};

/// What an object has read, in order.
#[derive(Clone, Debug, Default, PartialEq)]
struct Diary {
    events: Vec<u32>,
    handed_on: Vec<u8>,
    contacts: Vec<(ObjectId, bool)>,
    presses: u32,
    steps: u32,
}

impl Diary {
    fn read(&mut self, me: ObjectId, game: &GameManager) {
        self.events.extend(game.events::<u32>());
        self.handed_on.extend(game.events::<u8>());
        self.contacts
            .extend(game.contact_events_of(me).iter().map(|hit| (hit.b.object, hit.began)));
        self.presses += u32::from(game.input().pressed(Key::Space));
        self.steps += (game.dt() * 60.0).round() as u32;
    }
}

/// A diary for each kind of update: a behaviour's, a late one, `for_each_due`, a tween's and a tree's.
#[derive(Clone, Debug, Default, PartialEq)]
struct Diaries([Diary; 5]);

fn write_diary(kind: usize, me: ObjectId, game: &mut GameManager) {
    let mut diary = std::mem::take(&mut game.get_mut::<Diaries>(me).unwrap().0[kind]);
    diary.read(me, game);
    game.get_mut::<Diaries>(me).unwrap().0[kind] = diary;
}

#[derive(Clone)]
struct Diarist;

impl Behaviour for Diarist {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        write_diary(0, me, game);
    }

    fn late_update(&mut self, me: ObjectId, game: &mut GameManager) {
        write_diary(1, me, game);
    }
}

fn diarist() -> Object {
    let task = |me, game: &mut GameManager| {
        write_diary(4, me, game);
        Status::Running
    };
    Object::at(Vec2::X * 150.0)
        .collider(Collider::circle(8.0))
        .with(Diaries::default())
        .with(Diarist)
        .behaviour(Diarist)
        .tween(Tween::custom(1e3, |me, game, _| write_diary(3, me, game)))
        .tree(Tree::task(task))
}

fn step_diarists(game: &mut GameManager, input: &Input) {
    let mut rules = |game: &mut GameManager| {
        game.for_each_due(|_: &mut Diarist, me, game| write_diary(2, me, game));
        Ok(())
    };
    game.step_with(&mut rules, input).unwrap();
}

#[test]
fn a_far_object_gets_eighty_events_and_eighty_hits_of_eighty() {
    let mut game = GameManager::new();
    game.spawn(Object::new().activator(Activator::new(400.0, 800.0)));
    let at = vec2(450.0, 0.0);
    let enemy = game.spawn(diarist().position(at).sleepy());
    for number in 0..80_u32 {
        game.send(number);
        game.spawn(Object::at(at).collider(Collider::circle(2.0).sensor()).lifetime(0.04));
        run(&mut game, 5);
    }
    run(&mut game, 16);
    let Diary { events, contacts, .. } = &game.get::<Diaries>(enemy).unwrap().0[0];
    assert_eq!((events.len(), contacts.iter().filter(|(_, began)| *began).count()), (80, 80));
}

#[test]
fn a_far_object_reads_all_that_it_is_owed_before_it_goes_dormant() {
    for steps in 1..9 {
        let (mut game, hero) = with_hero();
        let id = game.spawn(diarist().sleepy());
        for step in 0..steps {
            game.send(step);
            step_diarists(&mut game, &Input::default());
        }
        game.teleport(hero, Vec2::X * 1e4);
        (0..2).for_each(|_| step_diarists(&mut game, &Input::default()));
        assert_eq!(game.activity(id), Some(Activity::Dormant));
        for diary in &game.get::<Diaries>(id).unwrap().0 {
            assert_eq!(diary.events, Vec::from_iter(0..steps));
        }
    }
}

/// Runs a closure as a behaviour.
#[derive(Clone)]
struct Each<F>(F);

impl<F: FnMut(ObjectId, &mut GameManager) + Clone + Send + Sync + 'static> Behaviour for Each<F> {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        self.0(me, game);
    }
}

/// Plays a scene twice: with all of it near, and with all of it far. Each ends with a step in which all is near.
fn near_and_far(
    steps: u32,
    set_up: impl Fn(&mut GameManager) -> ObjectId,
) -> [(GameManager, ObjectId); 2] {
    [1e5, 0.0].map(|near| {
        let mut game = GameManager::new();
        let hero = game.spawn(Object::at(Vec2::Y * -1e4).activator(Activator::new(near, 1e5)));
        let id = set_up(&mut game);
        run(&mut game, steps - 1);
        game.set_activator(hero, Activator::new(1e5, 1e5));
        game.step();
        (game, id)
    })
}

/// Its mass is 1.
fn sleepy_crate() -> Object {
    Object::new().sleepy().collider(Collider::rect(Vec2::splat(16.0))).body(Body::dynamic())
}

fn wall(area: Rect) -> Object {
    Object::at(area.center()).collider(Collider::rect(area.size()))
}

#[test]
fn forces_and_torques_act_for_all_the_time_that_an_update_stands_for() {
    // The thrust ends with an update of the far object's, or not at all.
    for thrust_steps in [7, 47, 1000] {
        let [near, far] = near_and_far(100, |game| {
            game.set_gravity(Vec2::ZERO);
            let thrust = move |me, game: &mut GameManager| {
                if game.steps() <= thrust_steps {
                    game.apply_force(me, vec2(60.0, 0.0));
                    game.apply_force_at(me, vec2(0.0, -30.0), game.position(me).unwrap() + Vec2::X);
                    game.apply_torque(me, 70.0);
                }
            };
            game.spawn(sleepy_crate().behaviour(Each(thrust)).behaviour(Clock::default()))
        });
        assert_eq!(far.0.behaviour::<Clock>(far.1).unwrap().0, 13);
        let [near, far] = [near, far].map(|(game, id)| game.body(id).unwrap());
        assert_within(near.velocity.x, thrust_steps.min(100) as f32, 0.01);
        assert!(far.velocity.abs_diff_eq(near.velocity, 0.01), "{far:?}");
        assert_within(far.spin, near.spin, 1e-3);
    }
}

#[test]
fn a_far_body_hovers_on_a_steady_force() {
    let heights = [100, 700].map(|steps| {
        let hover = |me, game: &mut GameManager| game.apply_force(me, -game.gravity());
        let [_, (game, id)] =
            near_and_far(steps, |game| game.spawn(sleepy_crate().behaviour(Each(hover))));
        game.position(id).unwrap().y
    });
    assert!(heights[0] < 16.0);
    assert_within(heights[1], heights[0], 0.1);
}

#[test]
fn a_far_body_that_stops_pushing_a_wall_does_not_spring_back() {
    let [_, (game, id)] = near_and_far(100, |game| {
        game.set_gravity(Vec2::ZERO);
        game.spawn(wall(Rect::new(8.0, -50.0, 50.0, 100.0)));
        let push = |me, game: &mut GameManager| {
            game.apply_force(me, Vec2::X * if game.steps() < 50 { 500.0 } else { 0.0 })
        };
        game.spawn(sleepy_crate().behaviour(Each(push)))
    });
    assert_within(game.position(id).unwrap().x, 0.0, 1.0);
}

#[test]
fn a_loop_in_a_far_update_visits_all_for_that_updates_time() {
    let [_, (game, _)] = near_and_far(50, |game| {
        game.spawn(Object::new().with(Clock::default()));
        game.spawn(Object::new().with(Clock::default()).sleepy());
        let visit = |_, game: &mut GameManager| game.for_each(<Clock as Behaviour>::update);
        game.spawn(Object::new().sleepy().behaviour(Each(visit)))
    });
    for id in game.ids::<Clock>() {
        assert_within(game.get::<Clock>(id).unwrap().1, 50.0 / 60.0, 1e-5);
    }
}

#[test]
fn a_tween_on_a_far_object_runs_from_when_it_began() {
    let [near, far] = near_and_far(30, |game| {
        let id = game.spawn(Object::new().sleepy());
        run(game, 5);
        game.tween(id, Tween::move_by(Vec2::X * 60.0, 1.0));
        id
    });
    assert_within(near.0.position(near.1).unwrap().x, 30.0, 1e-3);
    assert_within(far.0.position(far.1).unwrap().x, 30.0, 1e-3);
}

/// It walks right, with its feet at 0.
fn walker(speed: f32) -> Object {
    let mut fall = 0.0;
    let walk = move |me, game: &mut GameManager| {
        fall = game.move_and_slide(me, vec2(speed, fall + 980.0 * game.dt())).velocity.y;
    };
    Object::at(Vec2::Y * -8.1)
        .sleepy()
        .collider(Collider::rect(vec2(8.0, 16.0)))
        .behaviour(Each(walk))
}

#[test]
fn a_far_mover_climbs_stairs_and_pushes_crates_as_a_near_one_does() {
    let stairs = |game: &mut GameManager| {
        for stair in 0..30 {
            game.spawn(wall(Rect::new(20.0 + 6.0 * stair as f32, -3.0 * stair as f32, 900.0, 3.0)));
        }
    };
    let load = |game: &mut GameManager| _ = game.spawn(sleepy_crate().position(vec2(40.0, -8.0)));
    for obstacle in [stairs, load] {
        let [near, far] = near_and_far(120, |game| {
            game.spawn(wall(Rect::new(-50.0, 0.0, 900.0, 20.0)));
            obstacle(game);
            game.spawn(walker(120.0))
        })
        .map(|(game, id)| game.position(id).unwrap());
        assert!(near.x > 150.0 && far.abs_diff_eq(near, 16.0), "{near} and {far}");
    }
}

#[test]
fn a_far_object_touches_each_sensor_that_it_crosses_once() {
    let [near, far] = near_and_far(100, |game| {
        for gate in 1..=20 {
            let sensor = Collider::rect(vec2(4.0, 40.0)).sensor();
            game.spawn(Object::at(Vec2::X * 17.0 * gate as f32).collider(sensor));
        }
        let fly = |me, game: &mut GameManager| game.translate(me, Vec2::X * 300.0 * game.dt());
        game.spawn(diarist().position(Vec2::ZERO).sleepy().behaviour(Each(fly)))
    })
    .map(|(game, id)| {
        let mut contacts = game.get::<Diaries>(id).unwrap().0[0].contacts.clone();
        contacts.sort_by_key(|&(gate, _)| gate);
        contacts
    });
    assert_eq!((near.len(), &far), (40, &near));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_far_object_reads_what_a_near_one_reads(edits in prop::collection::vec((0..24_u8, any::<bool>()), 150)) {
        let (mut game, hero) = with_hero();
        let [always, sleepy] = [diarist(), diarist().sleepy()].map(|object| game.spawn(object));
        for (number, (edit, flag)) in (0_u32..).zip(edits) {
            let mut input = Input::default();
            match edit {
                0..6 => game.send(number),
                6..10 => _ = game.spawn(Object::at(Vec2::X * 150.0).collider(Collider::circle(1.0).sensor()).lifetime(0.05)),
                10 => game.teleport(hero, Vec2::X * 100.0 * f32::from(flag)),
                11 => game.set_activator(hero, Activator::new(100.0, 200.0).interval(1 + number % 13)),
                12 => game.set_sleepy(sleepy, flag),
                13 if flag => game.send_to_next_scene(number as u8),
                14 if flag => input.press(Key::Space),
                15 | 16 => game.set_paused(edit == 15 && flag),
                17 | 18 => game.set_time_scale(if edit == 17 && flag { 0.0 } else { 1.0 }),
                19 => game.snapshot().and_then(|snapshot| game.restore(&snapshot)).unwrap(),
                _ => {}
            }
            step_diarists(&mut game, &input);
        }
        game.set_paused(false);
        game.set_time_scale(1.0);
        game.teleport(hero, Vec2::X * 150.0);
        step_diarists(&mut game, &Input::default());
        prop_assert_eq!(game.get::<Diaries>(sleepy), game.get::<Diaries>(always));
    }
}

#[test]
fn a_far_object_misses_no_release_text_or_turn_of_the_wheel() {
    #[derive(Clone, Default)]
    struct Listener([usize; 3]);

    impl Behaviour for Listener {
        fn update(&mut self, _: ObjectId, game: &mut GameManager) {
            let input = game.input();
            let seen = [input.released(Key::A), !input.typed().is_empty(), input.wheel() != 0.0];
            (0..3).for_each(|kind| self.0[kind] += usize::from(seen[kind]));
        }
    }

    let (mut game, mut input) = (GameManager::new(), Input::default());
    game.spawn(Object::new().activator(Activator::new(400.0, 800.0)));
    let far = game.spawn(Object::at(vec2(600.0, 0.0)).sleepy().behaviour(Listener::default()));
    for step in 0..200 {
        match step % 20 {
            2 => input.press(Key::A),
            5 => input.release(Key::A),
            10 => input.type_text("a"),
            15 => input.scroll(1.0),
            _ => {}
        }
        game.step_with(&mut |_: &mut GameManager| Ok(()), &input).unwrap();
        input.next_step();
    }
    assert_eq!(game.activity(far), Some(Activity::Far));
    assert_eq!(game.behaviour::<Listener>(far).unwrap().0, [10; 3]);
}
