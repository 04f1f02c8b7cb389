//! Points, areas, nearest, rays and casts.

use quadrille::Area;
use quadrille::prelude::*;

use super::{any_scale, assert_within, each_seed, loose, wall, weightless};

#[test]
fn a_ray_and_a_cast_give_the_point_normal_and_distance() {
    let mut game = GameManager::new();
    let block = game.spawn(
        wall(Rect::new(100.0, -20.0, 40.0, 40.0))
            .collider(Collider::circle(10.0).offset(vec2(0.0, 100.0))),
    );
    let hit = game.raycast(vec2(0.0, 5.0), vec2(500.0, 5.0), Filter::SOLID).unwrap();
    assert!(hit.point.abs_diff_eq(vec2(100.0, 5.0), 1e-3) && hit.normal == Vec2::NEG_X);
    assert_eq!((hit.collider.object, hit.collider.index), (block, 0));
    assert_within(hit.distance, 100.0, 1e-3);

    let hit = game
        .shape_cast(Circle::new(vec2(120.0, 300.0), 5.0), vec2(0.0, -400.0), Filter::SOLID)
        .unwrap();
    assert!(
        hit.collider.index == 1
            && hit.point.abs_diff_eq(vec2(120.0, 110.0), 1e-2)
            && hit.normal.abs_diff_eq(Vec2::Y, 1e-3)
    );
    assert_within(hit.distance, 185.0, 1e-2);

    let diamond = Area::from(Rect::from_center_size(Vec2::ZERO, Vec2::splat(20.0)))
        .rotated(std::f32::consts::FRAC_PI_4);
    assert_within(
        game.shape_cast(diamond, vec2(200.0, 0.0), Filter::SOLID).unwrap().distance,
        100.0 - 200_f32.sqrt(),
        1e-2,
    );
    assert_eq!(game.raycast(Vec2::ZERO, vec2(99.0, 0.0), Filter::SOLID), None);
    assert_eq!(
        game.raycast(vec2(110.0, 0.0), vec2(500.0, 0.0), Filter::SOLID).map(|hit| hit.distance),
        Some(0.0)
    );
}

#[test]
fn a_concave_polygon_is_one_collider_with_its_hollow_left_open() {
    let mut game = GameManager::new();
    let cup = [
        (0.0, 0.0),
        (10.0, 0.0),
        (10.0, 30.0),
        (20.0, 30.0),
        (30.0, 30.0),
        (30.0, 0.0),
        (40.0, 0.0),
        (40.0, 40.0),
        (0.0, 40.0),
        (0.0, 0.0),
    ];
    let id = game.spawn(Object::new().collider(Collider::polygon(cup.map(Vec2::from))));
    assert_eq!(game.overlapping(vec2(20.0, 15.0), Filter::SOLID), []);
    assert_eq!(game.overlapping(vec2(35.0, 15.0), Filter::SOLID), [id]);
    assert_eq!(
        game.overlapping_colliders(Rect::new(-5.0, -5.0, 50.0, 50.0), Filter::SOLID),
        game.colliders(id)
    );
    assert_eq!(game.raycast_all(vec2(-9.0, 15.0), vec2(99.0, 15.0), Filter::SOLID).len(), 1);
    assert_within(
        game.raycast(vec2(20.0, -10.0), vec2(20.0, 99.0), Filter::SOLID).unwrap().distance,
        40.0,
        1e-3,
    );
}

#[test]
fn filters_choose_by_layer_object_and_sensor() {
    let mut game = GameManager::new();
    let shapes = [
        Collider::circle(5.0),
        Collider::circle(5.0).layers(Layers::only(4)),
        Collider::circle(5.0).sensor(),
    ];
    let [plain, layered, sensor] = shapes.map(|shape| game.spawn(Object::new().collider(shape)));
    let found = |filter| game.overlapping(Vec2::ZERO, filter).to_vec();
    assert_eq!(found(Filter::SOLID), [plain, layered]);
    assert_eq!(found(Filter::except(plain).with_sensors()), [layered, sensor]);
    assert_eq!(found(Filter::SOLID.layers(Layers::only(4))), [layered]);
    assert_eq!(
        game.nearest(vec2(50.0, 0.0), 99.0, Filter::SOLID).map(|hit| hit.collider.object),
        Some(plain)
    );
}

#[test]
fn queries_among_circles_match_plain_geometry() {
    let (mut game, mut rng) = (GameManager::new(), Rng::new(1));
    let world = Rect::new(-2000.0, -2000.0, 4000.0, 4000.0);
    let circles: Vec<_> =
        (0..3000).map(|_| Circle::new(rng.point_in(world), rng.range(1.0..20.0))).collect();
    let ids: Vec<_> = circles
        .iter()
        .map(|circle| game.spawn(Object::new().collider(Collider::circle(circle.radius))))
        .collect();
    ids.iter().zip(&circles).for_each(|(&id, circle)| game.set_position(id, circle.center));
    let mut hits = 0;
    for _ in 0..300 {
        let (from, heading, radius) =
            (rng.point_in(world.expanded(500.0)), rng.direction(), rng.below(2) as f32 * 9.0);
        let gap = |circle: &Circle| (circle.center.distance(from) - circle.radius).max(0.0);
        assert_within(
            game.nearest(from, f32::INFINITY, Filter::SOLID).unwrap().distance,
            circles.iter().map(gap).fold(f32::MAX, f32::min),
            1e-2,
        );

        let near: Vec<_> = ids
            .iter()
            .zip(&circles)
            .filter(|(_, circle)| gap(circle) <= 90.0)
            .map(|(&id, _)| id)
            .collect();
        let mut visited = Vec::new();
        game.for_each_overlapping(Circle::new(from, 90.0), Filter::SOLID, |id| visited.push(id));
        assert_eq!(
            (&game.overlapping(Circle::new(from, 90.0), Filter::SOLID)[..], &visited),
            (&near[..], &near)
        );

        let entry = |circle: &Circle| {
            let (along, across) =
                ((circle.center - from).dot(heading), (circle.center - from).perp_dot(heading));
            let half =
                ((circle.radius + radius) * (circle.radius + radius) - across * across).sqrt();
            (along + half >= 0.0 && along - half <= 900.0).then_some((along - half).max(0.0))
        };
        let expected = circles.iter().filter_map(entry).min_by(f32::total_cmp);
        let found = game.shape_cast(Circle::new(from, radius), heading * 900.0, Filter::SOLID);
        assert_within(found.map_or(-1.0, |hit| hit.distance), expected.unwrap_or(-1.0), 0.25);
        if radius == 0.0 {
            let all = game.raycast_all(from, from + heading * 900.0, Filter::SOLID);
            assert!(
                all.len() == circles.iter().filter_map(entry).count()
                    && all.is_sorted_by_key(|hit| hit.distance)
            );
        }
        hits += usize::from(found.is_some());
    }
    assert!(hits > 150);
}

#[test]
fn a_cast_from_afar_hits_a_small_circle_only_if_it_crosses_it() {
    each_seed(300, |rng| {
        let mut game = GameManager::new();
        game.spawn(Object::new().collider(Collider::circle(4.0)));
        let (heading, length) = (rng.direction(), any_scale(rng, 100.0, 1e6));
        for radius in [0.0, 3.0] {
            for (aside, is_hit) in [(0.0, true), (3.5 + radius, true), (4.5 + radius, false)] {
                let from = Circle::new(heading.perp() * aside - heading * length, radius);
                let hit = game.shape_cast(from, heading * 2.0 * length, Filter::SOLID);
                assert_eq!(hit.is_some(), is_hit, "{aside} aside, from {length}");
                if let Some(hit) = hit.filter(|_| aside == 0.0) {
                    assert_within(hit.distance, length - 4.0 - radius, 0.05 + length * 1e-6);
                }
            }
        }
    });
}

#[test]
fn a_cast_of_any_length_is_the_same_at_a_fast_body_as_at_a_still_one() {
    each_seed(100, |rng| {
        let (mut moving, mut still) = (weightless(), weightless());
        let ball = loose(&mut moving, Vec2::ZERO, Collider::circle(4.0), rng.direction() * 2e4);
        moving.step();
        let at = moving.position(ball).unwrap();
        loose(&mut still, at, Collider::circle(4.0), Vec2::ZERO);
        for _ in 0..20 {
            let way = rng.direction() * any_scale(rng, 1e3, 1e11);
            let from = at + rng.direction() * any_scale(rng, 1.0, 400.0) - way;
            let cast = |game: &GameManager| game.raycast(from, from + way * 2.0, Filter::SOLID);
            assert_eq!(cast(&moving), cast(&still));
        }
    });
}

#[test]
fn a_query_with_a_bad_number_finds_nothing() {
    let mut game = GameManager::new();
    game.spawn(wall(Rect::new(-50.0, -50.0, 100.0, 100.0)));
    assert!(game.overlapping(Circle::new(Vec2::ZERO, -1.0), Filter::SOLID).is_empty());
    assert!(game.overlapping(Vec2::NAN, Filter::SOLID).is_empty());
    assert_eq!(game.raycast(Vec2::ZERO, Vec2::INFINITY, Filter::SOLID), None);
    assert_eq!(game.nearest(Vec2::ZERO, f32::NAN, Filter::SOLID), None);
    assert_eq!(GameManager::new().nearest(Vec2::ZERO, f32::INFINITY, Filter::SOLID), None);
}

#[test]
fn touching_goes_by_shapes_masks_and_family() {
    let mut game = GameManager::new();
    let disc = |x, y, collider: Collider| Object::at(vec2(x, y)).collider(collider);
    let round = || Collider::circle(5.0);
    let hero = game.spawn(disc(0.0, 0.0, round()).collider(round().offset(vec2(1.0, 0.0))));
    let met = [disc(9.0, 0.0, round().sensor()), disc(0.0, 9.0, round())].map(|o| game.spawn(o));
    game.spawn(disc(-9.0, -9.0, round()));
    game.spawn(disc(0.0, 0.0, round().mask(Layers::only(3))));
    game.spawn_child(hero, disc(0.0, -1.0, round()));
    assert_eq!(game.touching(hero), met);
    game.set_enabled(hero, false);
    assert_eq!(game.touching(hero), []);
    game.destroy(hero);
    assert_eq!(game.touching(hero), []);
}

#[test]
fn a_polygon_keeps_its_nearly_straight_corners() {
    for (count, radius) in [(100, 50.0), (300, 400.0), (1000, 5000.0)] {
        let mut game = GameManager::new();
        let corners =
            (0..count).map(|i| direction(i as f32 * std::f32::consts::TAU / count as f32) * radius);
        game.spawn(Object::new().collider(Collider::polygon(corners.clone())));
        for corner in corners {
            assert!(game.nearest(corner, 0.02, Filter::SOLID).is_some(), "{corner} of {count}");
        }
    }
}
