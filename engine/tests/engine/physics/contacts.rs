//! Contacts: seams, fast bodies, events, sleep, filters and crowds.

use quadrille::ContactEvent;
use quadrille::prelude::*;

use super::{GRAVITY, assert_within, at, crate_at, floor, loose, run, tiles, wall};

fn events_over(game: &mut GameManager, steps: u32) -> Vec<ContactEvent> {
    (0..steps).flat_map(|_| (game.step(), game.contact_events()).1).collect()
}

fn phases(events: &[ContactEvent]) -> Vec<bool> {
    events.iter().map(|event| event.began).collect()
}

#[test]
fn frictionless_shapes_cross_100_tiles_without_a_snag_or_a_hop() {
    let corners = [vec2(-7.0, 7.0), vec2(7.0, 7.0), vec2(4.0, -3.0), vec2(-4.0, -3.0)];
    let shapes = [
        Collider::rect(Vec2::splat(14.0)),
        Collider::circle(7.0),
        Collider::capsule(vec2(30.0, 14.0)),
        Collider::polygon(corners),
    ];
    let grounds: [fn(&mut GameManager); 2] = [tiles, |game| {
        _ = game.spawn(
            Object::new().collider(Collider::chain((0..=100).map(|i| vec2(i as f32 * 16.0, 0.0)))),
        )
    }];
    for (ground, lay) in grounds.into_iter().enumerate() {
        for (case, shape) in shapes.iter().enumerate() {
            for (from, speed) in [(20.0, 200.0), (1580.0, -200.0), (20.0, 37.0), (20.0, 900.0)] {
                let mut game = GameManager::new();
                lay(&mut game);
                let id = loose(
                    &mut game,
                    vec2(from, -7.0),
                    shape.clone().friction(0.0),
                    vec2(speed, 0.0),
                );
                let steps = (1550.0 * 60.0 / speed.abs()).min(600.0) as u32;
                for _ in 0..steps {
                    game.step();
                    let (position, velocity) = (at(&game, id), game.velocity(id).unwrap());
                    let smooth =
                        (position.y + 7.0).abs() <= 0.1 && (velocity.x / speed - 1.0).abs() <= 0.01;
                    assert!(
                        smooth,
                        "shape {case} on ground {ground} at {speed}: {position}, {velocity}"
                    );
                }
                assert_within(at(&game, id).x, from + speed * steps as f32 / 60.0, 8.0);
            }
        }
    }
}

#[test]
fn a_real_step_among_tiles_still_stops_a_box() {
    let mut game = GameManager::new();
    tiles(&mut game);
    game.spawn(wall(Rect::new(160.0, -2.0, 16.0, 2.0)));
    let id = game.spawn(
        Object::at(vec2(20.0, -7.0))
            .collider(Collider::rect(Vec2::splat(14.0)).friction(0.0))
            .body(Body::dynamic().velocity(vec2(200.0, 0.0)).lock_rotation(true)),
    );
    run(&mut game, 90);
    assert_within(at(&game, id).x, 153.0, 0.2);
}

#[test]
fn a_fast_ball_hits_a_thin_wall_and_the_sensor_behind_stays_silent() {
    for (start, shape) in
        (0..40).zip([Collider::circle(2.0), Collider::rect(Vec2::splat(4.0))].iter().cycle())
    {
        let mut game = GameManager::new();
        let thin = game.spawn(wall(Rect::new(300.0, -500.0, 4.0, 1000.0)));
        game.spawn(
            Object::at(vec2(374.0, 0.0)).collider(Collider::rect(vec2(100.0, 1000.0)).sensor()),
        );
        let ball =
            loose(&mut game, vec2(start as f32 * 2.53, 0.0), shape.clone(), vec2(6000.0, 0.0));
        let events = events_over(&mut game, 20);
        assert!(
            at(&game, ball).x < 298.5 && events.iter().all(|event| !event.sensor),
            "from {start}"
        );
        assert_eq!((events[0].a.object, events[0].began), (thin, true));
    }
}

#[test]
fn a_landing_is_one_event_with_its_point_normal_and_impulse() {
    let mut game = GameManager::new();
    let ground = game.spawn(floor());
    let id = loose(&mut game, vec2(30.0, -108.0), Collider::circle(8.0), Vec2::ZERO);
    let [event] = events_over(&mut game, 200)[..] else { panic!("not one event") };
    let event = event.for_object(id).unwrap();
    assert!(event.began && !event.sensor && event.b.object == ground && game.is_asleep(id));
    assert!(
        event.normal.abs_diff_eq(Vec2::Y, 1e-3) && event.point.abs_diff_eq(vec2(30.0, 0.0), 4.0),
        "{event:?}"
    );
    assert_within(event.impulse / game.mass(id).unwrap(), (2.0 * GRAVITY * 100.0).sqrt(), 25.0);
    game.apply_impulse(id, vec2(0.0, -200.0));
    assert_eq!(phases(&events_over(&mut game, 60)), [false, true]);
}

#[test]
fn a_coin_destroyed_at_first_touch_ends_once_under_its_old_id() {
    let mut game = GameManager::new();
    let hero = game.spawn(Object::new().collider(Collider::circle(8.0)));
    let coin = Object::at(vec2(9.0, 0.0)).collider(Collider::circle(4.0).sensor());
    let first = game.spawn(coin.clone());
    assert_eq!(phases(&events_over(&mut game, 1)), [true]);
    game.destroy(first);
    let second = game.spawn(coin);
    let seen: Vec<_> = events_over(&mut game, 200)
        .iter()
        .map(|event| (event.a.object, event.b.object, event.began))
        .collect();
    assert_eq!(seen, [(hero, first, false), (hero, second, true)]);
    assert_eq!(game.physics().contact_count(), 0, "a contact between things at rest costs nothing");
}

#[test]
fn every_way_of_parting_ends_a_sleeping_contact_and_wakes_the_stack() {
    let ways: [fn(&mut GameManager, ObjectId); 7] = [
        |game, floor| game.destroy(floor),
        |game, floor| game.set_enabled(floor, false),
        |game, floor| game.set_scale(floor, vec2(0.001, 1.0)),
        |game, floor| game.translate(floor, vec2(0.0, 900.0)),
        |game, floor| game.remove_collider(game.colliders(floor)[0]),
        |game, floor| game.set_collider(game.colliders(floor)[0], Collider::circle(1.0)),
        |game, floor| game.set_body(floor, Body::kinematic().velocity(vec2(0.0, 2000.0))),
    ];
    for (way, part) in ways.into_iter().enumerate() {
        let mut game = GameManager::new();
        let ground = game.spawn(floor());
        let stack = [-8.0, -24.0, -40.0].map(|y| crate_at(&mut game, 100.0, y));
        run(&mut game, 300);
        assert!(stack.iter().all(|&id| game.is_asleep(id)) && game.physics().contact_count() == 0);
        part(&mut game, ground);
        let ended = events_over(&mut game, 30)
            .iter()
            .filter_map(|event| event.for_object(ground))
            .filter(|event| !event.began)
            .count();
        assert!(ended == 1 && stack.iter().all(|&id| at(&game, id).y > 60.0), "way {way}");
    }
}

#[test]
fn only_the_island_that_is_hit_wakes_and_it_does_not_sink() {
    let mut game = GameManager::new();
    game.spawn(floor());
    let [near, far] = [0.0, 100.0].map(|x| [-8.0, -24.0].map(|y| crate_at(&mut game, x, y)));
    run(&mut game, 90);
    crate_at(&mut game, 0.0, -60.0);
    for _ in 0..20 {
        game.step();
        assert_within(at(&game, near[0]).y, -8.0, 0.5);
    }
    assert_eq!([near[0], far[0]].map(|id| game.is_asleep(id)), [false, true]);
}

#[test]
fn a_disabled_object_is_out_of_play_until_it_is_enabled() {
    let mut game = GameManager::new();
    game.spawn(floor());
    let id = crate_at(&mut game, 0.0, -8.0);
    let child =
        game.spawn_child(id, Object::new().collider(Collider::circle(3.0)).sprite(Texture::WHITE));
    assert_eq!(phases(&events_over(&mut game, 5)), [true]);
    game.set_enabled(id, false);
    game.translate(id, vec2(0.0, -50.0));
    assert_eq!(phases(&events_over(&mut game, 60)), [false]);
    assert!(
        game.objects_in_bounds(Rect::new(-9.0, -70.0, 18.0, 60.0)).is_empty()
            && !game.is_enabled(child)
    );
    assert_within(at(&game, id).y, -58.0, 0.1);
    game.set_enabled(id, true);
    assert_eq!(phases(&events_over(&mut game, 60)), [true]);
    assert_eq!(game.objects_in_bounds(Rect::new(-1.0, -9.0, 2.0, 2.0)), [id, child]);
}

#[test]
fn rolling_along_a_chain_is_one_contact() {
    let mut game = GameManager::new();
    game.spawn(
        Object::new().collider(Collider::chain((0..50).map(|i| vec2(i as f32 * 10.0, 0.0)))),
    );
    loose(&mut game, vec2(5.0, -6.0), Collider::circle(6.0), vec2(150.0, 0.0));
    assert_eq!(phases(&events_over(&mut game, 120)), [true]);
}

#[test]
fn colliders_meet_only_if_each_is_in_the_others_mask() {
    const GHOSTS: Layers = Layers::only(3);
    let mut game = GameManager::new();
    game.spawn(
        Object::at(vec2(0.0, 16.0)).collider(Collider::rect(vec2(400.0, 32.0)).mask(!GHOSTS)),
    );
    let shapes = [
        Collider::circle(8.0),
        Collider::circle(8.0).layers(GHOSTS),
        Collider::circle(8.0).mask(GHOSTS),
    ];
    let ids: Vec<_> = (0..)
        .zip(shapes)
        .map(|(i, shape)| loose(&mut game, vec2(i as f32 * 50.0, -9.0), shape, Vec2::ZERO))
        .collect();
    run(&mut game, 60);
    assert_eq!(
        ids.iter().map(|&id| at(&game, id).y > 100.0).collect::<Vec<_>>(),
        [false, true, true]
    );
}

#[test]
fn a_body_rises_through_a_one_way_platform_and_lands_on_it() {
    for (speed, rests_at) in [(-450.0, -72.0), (-900.0, -72.0), (-330.0, -8.0)] {
        let mut game = GameManager::new();
        game.spawn(floor());
        game.spawn(
            Object::at(vec2(0.0, -60.0)).collider(Collider::rect(vec2(80.0, 8.0)).one_way()),
        );
        let id =
            loose(&mut game, vec2(0.0, -8.0), Collider::rect(Vec2::splat(16.0)), vec2(0.0, speed));
        run(&mut game, 200);
        assert_within(at(&game, id).y, rests_at, 0.2);
    }
}

#[test]
fn a_crowd_on_one_spot_spreads_out_within_its_walls_and_comes_to_rest() {
    let mut game = GameManager::new();
    game.spawn(wall(Rect::new(30.0, -500.0, 16.0, 1000.0)));
    let ids: Vec<_> = (0..200)
        .map(|_| game.spawn(Object::new().collider(Collider::circle(5.0).crowd())))
        .collect();
    run(&mut game, 1500);
    let spots: Vec<_> = ids.iter().map(|&id| at(&game, id)).collect();
    let closest = spots
        .iter()
        .enumerate()
        .flat_map(|(i, a)| spots[..i].iter().map(|b| a.distance(*b)))
        .fold(f32::MAX, f32::min);
    assert!(closest > 9.5, "{closest}");
    assert!(spots.iter().all(|spot| spot.x < 25.2 && spot.length() < 160.0));
    assert_eq!(game.physics().pair_count(), 0);
}

#[test]
fn a_crowd_that_presses_on_a_wall_does_not_get_through() {
    let (mut game, mut rng) = (GameManager::new(), Rng::new(1));
    for i in -30..30 {
        game.spawn(wall(Rect::new(0.0, i as f32 * 16.0, 16.0, 16.0)));
    }
    let mut member = || {
        Object::at(rng.point_in(Rect::new(-300.0, -100.0, 280.0, 200.0)))
            .collider(Collider::circle(5.0).crowd())
    };
    let ids: Vec<_> = (0..400).map(|_| game.spawn(member())).collect();
    for _ in 0..600 {
        for &id in &ids {
            game.translate(id, (vec2(60.0, 0.0) - at(&game, id)).normalize() * 0.8);
        }
        game.step();
        assert!(ids.iter().all(|&id| at(&game, id).x < -2.0));
    }
}

#[test]
fn a_crowd_member_slides_along_tiles() {
    let mut game = GameManager::new();
    tiles(&mut game);
    let id = game.spawn(Object::at(vec2(8.0, -6.0)).collider(Collider::circle(6.0).crowd()));
    for _ in 0..300 {
        game.translate(id, vec2(0.5, 2.0));
        game.step();
    }
    assert!(at(&game, id).abs_diff_eq(vec2(158.0, -6.0), 0.5), "{}", at(&game, id));
}

#[test]
fn a_deep_crowd_queues_and_keeps_its_room() {
    let (mut game, mut rng) = (GameManager::new(), Rng::new(1));
    let mut member = || {
        let at = rng.direction() * 400.0 * rng.unit().sqrt();
        Object::at(at).collider(Collider::circle(5.0).crowd())
    };
    let ids: Vec<_> = (0..2000).map(|_| game.spawn(member())).collect();
    for _ in 0..500 {
        ids.iter().for_each(|&id| game.translate(id, -at(&game, id).normalize_or_zero()));
        game.step();
    }
    // Packed without overlap, their mean distance from the middle would be 157.
    let mean = ids.iter().map(|&id| at(&game, id).length()).sum::<f32>() / 2000.0;
    assert!((125.0..170.0).contains(&mean), "{mean}");
}

#[test]
fn a_large_member_shoves_a_small_one_and_masks_let_members_pass() {
    let mut game = GameManager::new();
    let mut member = |x, y, radius, mask| {
        game.spawn(Object::at(vec2(x, y)).collider(Collider::circle(radius).mask(mask).crowd()))
    };
    let (large, small) = (member(0.0, 0.0, 10.0, Layers::ALL), member(10.0, 0.0, 5.0, Layers::ALL));
    let ghost = member(0.0, 3.0, 5.0, Layers::NONE);
    run(&mut game, 60);
    assert_within(at(&game, small).x - 10.0, -4.0 * at(&game, large).x, 0.2);
    assert!(at(&game, small).x > 13.8 && at(&game, ghost) == vec2(0.0, 3.0));
}

#[test]
fn a_horde_that_presses_together_does_not_tremble() {
    let (mut game, mut rng) = (GameManager::new(), Rng::new(1));
    game.spawn(Object::new().collider(Collider::circle(8.0)));
    let mut member = || {
        Object::at(rng.direction() * rng.range(30.0..250.0)).collider(Collider::circle(6.0).crowd())
    };
    let ids: Vec<_> = (0..600).map(|_| game.spawn(member())).collect();
    let mut moved = 0.0;
    for _ in 0..500 {
        let before: Vec<_> = ids.iter().map(|&id| at(&game, id)).collect();
        ids.iter().zip(&before).for_each(|(&id, from)| game.translate(id, -from.normalize()));
        game.step();
        moved = ids.iter().zip(before).map(|(&id, from)| at(&game, id).distance(from)).sum::<f32>()
            / 600.0;
    }
    assert!(moved < 0.15, "{moved}");
}
