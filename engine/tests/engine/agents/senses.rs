//! Sight and hearing.

use std::f32::consts::{FRAC_PI_2, PI};

use quadrille::prelude::*;

use crate::support::{run, warnings};

const PREY: Layers = Layers::only(1);

fn prey(x: f32, y: f32) -> Object {
    Object::at(vec2(x, y)).collider(Collider::circle(4.0).layers(PREY))
}

fn wall(x: f32, y: f32) -> Object {
    Object::at(vec2(x, y)).collider(Collider::rect(Vec2::splat(10.0)))
}

#[test]
fn sight_has_a_range_a_cone_and_layers_and_casts_rays_only_within_those() {
    let mut game = GameManager::new();
    let guard = game.spawn(
        prey(0.0, 0.0).sight(Sight::new(100.0, PREY).cone(FRAC_PI_2).looks_per_second(60.0)),
    );
    let spots =
        [(99.0, 0.0), (101.0, 0.0), (50.0, 49.0), (50.0, 51.0), (60.0, -40.0), (-50.0, 0.0)];
    let [ahead, _, edge, beyond_edge, _, behind] = spots.map(|(x, y)| game.spawn(prey(x, y)));
    game.spawn(wall(30.0, -20.0));
    game.step();
    assert_eq!((&game.seen_by(guard)[..], game.ai_stats().rays), (&[ahead, edge][..], 3));
    let mut after = |change: fn(&mut GameManager, ObjectId)| {
        change(&mut game, guard);
        game.step();
        game.seen_by(guard).to_vec()
    };
    assert_eq!(after(|game, guard| game.set_scale(guard, vec2(-1.0, 1.0))), [behind]);
    assert_eq!(after(|game, guard| game.set_rotation(guard, -FRAC_PI_2)), [beyond_edge]);
    assert_eq!(after(|game, guard| game.edit_sight(guard, |sight| sight.facing = PI)), []);
    assert_eq!(warnings(|| game.set_sight(guard, Sight::new(f32::NAN, PREY))).len(), 1);
}

#[test]
fn each_looks_five_times_a_second_at_its_own_moment_and_never_while_dormant() {
    let mut game = GameManager::new();
    (0..120).for_each(|_| _ = game.spawn(Object::new().sight(Sight::new(9.0, PREY)).sleepy()));
    let looks = |game: &mut GameManager| {
        (0..30).map(|_| (game.step(), game.ai_stats().looks).1).collect::<Vec<_>>()
    };
    assert_eq!(looks(&mut game), [0; 30]);
    game.spawn(Object::new().activator(Activator::new(9.0, 9.0)));
    assert_eq!(looks(&mut game), [10; 30]);
}

#[test]
fn what_is_seen_and_lost_is_told_once_and_kept_as_a_fact() {
    let mut game = GameManager::new();
    let guard = game.spawn(Object::new().sight(Sight::new(100.0, PREY)));
    let news = |game: &mut GameManager| {
        let events = (0..26).flat_map(|_| (game.step(), game.events::<SightEvent>()).1);
        (
            events.map(|event| (event.target, event.seen, event.position.x)).collect::<Vec<_>>(),
            game.fact(guard).copied(),
        )
    };
    let [far, near] = [80.0, 40.0].map(|x| game.spawn(prey(x, 0.0)));
    assert_eq!(news(&mut game), (vec![(far, true, 80.0), (near, true, 40.0)], Some(InSight(near))));
    game.set_position(far, Vec2::X * 10.0);
    assert_eq!(news(&mut game), (vec![], Some(InSight(near))));
    game.destroy(near);
    assert_eq!(news(&mut game), (vec![(near, false, 40.0)], Some(InSight(far))));
    game.set_position(far, Vec2::X * 500.0);
    assert_eq!(news(&mut game), (vec![(far, false, 10.0)], None));
}

#[test]
fn a_noise_reaches_those_in_range_and_less_far_through_a_wall() {
    let mut game = GameManager::new();
    let ear = |x, y| Object::at(vec2(x, y)).with(Hearing::default());
    let source = game.spawn(wall(0.0, 0.0).with(Hearing::default()));
    game.spawn(wall(-20.0, 0.0));
    let dull = ear(0.0, 60.0).with(Hearing::default().keenness(0.5));
    let all = [
        ear(99.0, 0.0),
        ear(80.0, 80.0),
        ear(-45.0, 0.0),
        ear(-55.0, 0.0),
        dull,
        ear(9.0, 9.0).sleepy(),
        prey(9.0, 0.0),
    ];
    let [open, _, muffled, ..] = all.map(|object| game.spawn(object));
    game.make_noise(Vec2::ZERO, 100.0, source);
    run(&mut game, 1);
    assert_eq!(
        game.events::<Heard>().iter().map(|heard| heard.listener).collect::<Vec<_>>(),
        [open, muffled]
    );
    assert_eq!(
        game.fact::<Heard>(open).map(|heard| (heard.position, heard.source)),
        Some((Vec2::ZERO, Some(source)))
    );
}

#[test]
fn among_few_walls_or_many_it_sees_what_a_ray_reaches() {
    for walls in [10, 400] {
        let (mut game, mut rng, room) =
            (GameManager::new(), Rng::new(2), Rect::default().expanded(300.0));
        let mut scatter = |count, make: fn(f32, f32) -> Object| -> Vec<_> {
            (0..count).map(|_| rng.point_in(room)).map(|at| game.spawn(make(at.x, at.y))).collect()
        };
        let (all, _) = (scatter(60, prey), scatter(walls, wall));
        for (&id, n) in all.iter().zip(0_u8..) {
            game.set_sight(id, Sight::new(200.0, PREY).facing(n.into()).cone(f32::from(n) / 8.0));
        }
        run(&mut game, 12);
        for &id in &all {
            let (eye, sight) = (game.position(id).unwrap(), game.sight(id).unwrap());
            let reached = all.iter().copied().filter(|&other| {
                let way = game.position(other).unwrap() - eye;
                let off = angle_of(direction(-sight.facing).rotate(way)).abs();
                let clear =
                    game.raycast(eye, eye + way, Filter::SOLID.layers(Layers::DEFAULT)).is_none();
                other != id && way.length() <= 200.0 && off <= sight.cone / 2.0 && clear
            });
            assert_eq!(game.seen_by(id).to_vec(), reached.collect::<Vec<_>>());
        }
    }
}
