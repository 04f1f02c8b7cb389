//! Piles, towers and chains hold and come to rest, and only the islands that need more sub-steps take them.

use quadrille::prelude::*;

use super::{any_scale, any_shape, at, crate_at, each_seed, floor, loose, run, wall};

fn sleeps_within(game: &mut GameManager, seconds: u32) -> bool {
    (0..seconds).any(|_| {
        run(game, 60);
        game.physics().awake_count() == 0
    })
}

#[test]
fn poured_boxes_go_to_sleep() {
    each_seed(4, |rng| {
        let (mut game, side) = (GameManager::new(), rng.range(8.0..24.0));
        game.spawn(floor());
        for x in [-7.0 * side - 16.0, 7.0 * side] {
            game.spawn(wall(Rect::new(x, -2000.0, 16.0, 2000.0)));
        }
        for i in 0..240 {
            let place = vec2((i % 8) as f32 - 3.5, -1.0 - (i / 8) as f32) * 1.6 * side;
            game.spawn(
                Object::at(place)
                    .rotation(rng.unit())
                    .collider(Collider::rect(Vec2::splat(side)))
                    .body(Body::dynamic()),
            );
        }
        assert!(sleeps_within(&mut game, 15), "boxes of {side}");
    });
}

#[test]
fn a_tall_column_stands_alone_or_on_a_wider_pile() {
    each_seed(12, |rng| {
        let (mut game, side, count) =
            (GameManager::new(), rng.range(8.0..32.0), 12 + rng.below(14));
        game.spawn(floor());
        let mut place = |x: f32, row: u32| {
            loose(
                &mut game,
                vec2(x, -0.5 - row as f32) * side,
                Collider::rect(Vec2::splat(side)),
                Vec2::ZERO,
            )
        };
        let has_base = rng.chance(0.5);
        (-8..8).filter(|_| has_base).for_each(|x| _ = place(x as f32 + 0.5, 0));
        let top = (0..count)
            .map(|row| place(rng.range(-0.012..0.012), row + u32::from(has_base)))
            .last()
            .unwrap();
        let start = at(&game, top);
        assert!(sleeps_within(&mut game, 20), "{count} of {side}");
        assert!(
            at(&game, top).distance(start) < 0.25 * side,
            "{count} of {side}: {}",
            at(&game, top) - start
        );
    });
}

#[test]
fn a_heavy_box_rests_on_a_light_one() {
    each_seed(12, |rng| {
        let (mut game, density) = (GameManager::new(), any_scale(rng, 10.0, 1000.0));
        game.spawn(floor());
        let light = crate_at(&mut game, 0.0, -8.0);
        let heavy = loose(
            &mut game,
            vec2(0.0, -24.0 - rng.range(0.0..100.0)),
            Collider::rect(Vec2::splat(16.0)).density(density),
            Vec2::ZERO,
        );
        assert!(sleeps_within(&mut game, 5), "at a density of {density}");
        let [heavy_off, light_off] =
            [at(&game, heavy) - vec2(0.0, -24.0), at(&game, light) - vec2(0.0, -8.0)]
                .map(Vec2::abs);
        assert!(
            heavy_off.max(light_off).cmplt(vec2(4.0, 0.3)).all(),
            "{density}: {}",
            at(&game, heavy)
        );
    });
}

#[test]
fn a_heavy_weight_stretches_a_chain_by_under_5_percent() {
    each_seed(16, |rng| {
        let (mut game, links, length) =
            (GameManager::new(), 5 + rng.below(16), rng.range(8.0..24.0));
        let (heading, ratio) = (direction(rng.range(0.0..1.6)), any_scale(rng, 10.0, 1000.0));
        let mut last = game.spawn(Object::new());
        let mut joints = Vec::new();
        for link in 0..=links {
            let density = if link == links { ratio } else { 1.0 };
            let shape = Collider::rect(vec2(length, 4.0)).density(density).mask(Layers::NONE);
            let center = heading * (link as f32 + 0.5) * length;
            let next = game.spawn(
                Object::at(center)
                    .rotation(angle_of(heading))
                    .collider(shape)
                    .body(Body::dynamic()),
            );
            joints.push(
                game.add_joint(last, next, Joint::hinge(heading * link as f32 * length)).unwrap(),
            );
            last = next;
        }
        for _ in 0..240 {
            game.step();
            let stretch: f32 = joints.iter().map(|&id| game.joint(id).unwrap().translation).sum();
            assert!(
                stretch < 0.05 * links as f32 * length,
                "{links} links of {length}, {ratio} times as heavy: {stretch}"
            );
        }
    });
}

#[test]
fn a_pyramid_stands_and_a_slow_body_moves_far_from_the_origin() {
    each_seed(6, |rng| {
        let (mut game, origin) =
            (GameManager::new(), (rng.direction() * any_scale(rng, 5e5, 4e6)).round());
        game.spawn(wall(Rect::new(origin.x - 500.0, origin.y, 1000.0, 16.0)));
        let places = (0..10).flat_map(|row| {
            (0..10 - row).map(move |column| ivec2(column * 16 + row * 8, -8 - row * 16).as_vec2())
        });
        let top = places
            .map(|place| crate_at(&mut game, origin.x + place.x, origin.y + place.y))
            .last()
            .unwrap();
        let snail =
            game.spawn(Object::at(origin - 999.0).body(Body::kinematic().velocity(vec2(1.0, 0.0))));
        let start = at(&game, top);
        run(&mut game, 240);
        assert!(
            game.is_asleep(top) && at(&game, top).distance(start) < 0.6,
            "at {origin}: {}",
            at(&game, top) - start
        );
        assert_eq!(at(&game, snail), origin - 999.0 + vec2(4.0, 0.0));
    });
}

#[test]
fn an_easy_island_is_solved_the_same_beside_a_hard_one() {
    let [(alone, easy), (beside, hard)] = [0, 20].map(|crates| {
        let mut game = GameManager::new();
        game.spawn(floor());
        let thrown = Object::at(vec2(300.0, -40.0))
            .collider(Collider::rect(vec2(16.0, 10.0)).restitution(0.3));
        let thrown =
            game.spawn(thrown.body(Body::dynamic().velocity(vec2(90.0, -200.0)).spin(4.0)));
        (0..crates).for_each(|row| _ = crate_at(&mut game, 0.0, -8.0 - 16.0 * row as f32));
        let most = (0..90).map(|_| {
            game.step();
            game.physics().sub_steps()
        });
        let most = most.max().unwrap();
        (game.transform(thrown), most)
    });
    assert_eq!((alone, easy), (beside, 4));
    assert!(hard >= 16, "{hard}");
}

#[test]
fn an_island_gives_back_the_sub_steps_that_it_no_longer_needs() {
    let mut game = GameManager::new();
    game.spawn(floor());
    let column: Vec<_> =
        (0..20).map(|row| crate_at(&mut game, 0.0, -8.0 - 16.0 * row as f32)).collect();
    game.edit_body(column[0], |body| body.can_sleep = false);
    run(&mut game, 60);
    assert!(game.physics().sub_steps() > 4);
    column[2..].iter().for_each(|&id| game.destroy(id));
    run(&mut game, 360);
    assert_eq!(game.physics().sub_steps(), 4);
}

#[test]
fn a_heap_of_odd_shapes_settles_in_a_steep_bowl() {
    each_seed(30, |rng| {
        let mut game = GameManager::new();
        let bowl = [vec2(-200.0, -300.0), vec2(-30.0, 0.0), vec2(30.0, 0.0), vec2(200.0, -300.0)];
        game.spawn(Object::new().collider(Collider::chain(bowl)));
        let star = (0..10)
            .map(|i| direction(i as f32 * 0.628_318_5) * if i % 2 == 0 { 14.0 } else { 6.0 });
        let drop = |i: u32| {
            let shape = if i.is_multiple_of(3) {
                Collider::polygon(star.clone())
            } else {
                any_shape(rng, 6.0)
            };
            let object = Object::at(vec2(rng.range(-40.0..40.0), -60.0 - 32.0 * i as f32))
                .rotation(rng.unit());
            game.spawn(object.collider(shape).body(Body::dynamic().angular_damping(1.0)))
        };
        let ids: Vec<_> = (0..12).map(drop).collect();
        run(&mut game, 480);
        for id in ids {
            let speed = game.velocity(id).unwrap().length();
            assert!(speed < 10.0 && at(&game, id).y < -5.0, "{speed} at {}", at(&game, id));
        }
    });
}
