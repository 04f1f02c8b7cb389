//! Bad shapes and numbers, and any change at any time.

use std::collections::BTreeSet;

use quadrille::prelude::*;
use quadrille::{BodyKind, Broadphase};

use super::{any_scale, assert_within, at, crate_at, floor, loose, run, weightless};
use crate::support::warnings;

#[test]
fn a_degenerate_shape_or_number_is_refused_with_its_cause() {
    let mut game = GameManager::new();
    game.spawn(floor());
    let bystander = crate_at(&mut game, 0.0, -8.0);
    let polygon = |corners: &[(f32, f32)]| {
        Collider::polygon(corners.iter().map(|&corner| Vec2::from(corner)))
    };
    for (collider, cause) in [
        (Collider::circle(0.0), "radius"),
        (Collider::capsule(vec2(f32::NAN, 4.0)), "sides"),
        (polygon(&[(0.0, 0.0), (5.0, 5.0), (9.0, 9.0)]), "no area"),
        (polygon(&[]), "no area"),
        (polygon(&[(0.0, 0.0), (9.0, 9.0), (9.0, 0.0), (0.0, 9.0)]), "crosses itself"),
        (polygon(&[(0.0, 0.0), (9.0, f32::INFINITY), (9.0, 0.0)]), "finite"),
        (Collider::polygon((0..2000).map(|i| direction(i as f32 / 400.0) * 99.0)), "1,024 corners"),
        (Collider::chain([Vec2::ONE, Vec2::ONE]), "two different points"),
        (Collider::circle(4.0).friction(-1.0), "friction"),
        (Collider::rect(Vec2::ONE).crowd(), "only a circle"),
    ] {
        let said = warnings(|| _ = loose(&mut game, vec2(0.0, -8.0), collider, Vec2::ZERO));
        assert!(
            said.len() == 1 && said[0].contains("refused a collider") && said[0].contains(cause),
            "{said:?}"
        );
    }
    let said = warnings(|| {
        game.set_velocity(bystander, Vec2::NAN);
        game.apply_impulse(bystander, Vec2::INFINITY);
        game.apply_torque(bystander, f32::NAN);
        game.move_and_slide(bystander, Vec2::NAN);
        game.set_gravity(Vec2::NAN);
    });
    assert!(
        said.len() == 2
            && said[0].starts_with("object #2: refused a body")
            && said[1].contains("gravity"),
        "{said:?}"
    );
    run(&mut game, 60);
    assert!(game.is_asleep(bystander) && at(&game, bystander).abs_diff_eq(vec2(0.0, -8.0), 0.1));
}

#[test]
fn concentric_shapes_part_gently() {
    let triangle = Collider::polygon([vec2(-8.0, 6.0), vec2(8.0, 6.0), vec2(0.0, -12.0)]);
    let shapes = [
        Collider::circle(8.0),
        Collider::rect(Vec2::splat(16.0)),
        Collider::capsule(vec2(12.0, 24.0)),
        triangle,
    ];
    for (i, j) in (0..4).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let mut game = weightless();
        let [a, b] =
            [i, j].map(|shape| loose(&mut game, Vec2::ZERO, shapes[shape].clone(), Vec2::ZERO));
        run(&mut game, 120);
        assert_within(at(&game, a).distance(at(&game, b)), 20.0, 12.0);
    }
}

fn any_collider(rng: &mut Rng) -> Collider {
    let size = rng.point_in(Rect::new(2.0, 2.0, 40.0, 40.0));
    let shape = match rng.below(6) {
        0 => Collider::circle(size.x / 2.0).crowd(),
        1 => Collider::circle(size.x / 2.0),
        2 => Collider::capsule(size),
        3 => Collider::polygon(
            (0..3 + rng.below(4)).map(|_| (rng.direction() * rng.range(0.0..5.0)).round() * 5.0),
        ),
        4 => Collider::chain([Vec2::ZERO, size, size.perp()]),
        _ => Collider::rect(size),
    };
    match rng.below(8) {
        0 => shape.sensor(),
        1 => shape.one_way(),
        2 => shape.restitution(0.9).density(rng.below(100) as f32),
        _ => shape,
    }
}

fn any_body(rng: &mut Rng) -> Body {
    let kind = *rng
        .pick(&[
            BodyKind::Dynamic,
            BodyKind::Dynamic,
            BodyKind::Dynamic,
            BodyKind::Kinematic,
            BodyKind::Static,
        ])
        .unwrap();
    Body::new(kind)
        .velocity(rng.direction() * rng.below(2) as f32 * 90.0)
        .bullet(rng.chance(0.1))
        .damping(rng.below(2) as f32 * 9.0)
        .angular_damping(5.0)
}

/// One call at random, with ids that may be stale and numbers that may be extreme.
fn meddle(game: &mut GameManager, ids: &mut Vec<ObjectId>, rng: &mut Rng) {
    let spot = rng.point_in(Rect::new(-150.0, -200.0, 300.0, 200.0));
    let wild =
        rng.direction() * *rng.pick(&[0.0, 1e-20, 1.0, 1.0, 2.0, 300.0, 300.0, 1e6, 1e12]).unwrap();
    let [Some(a), Some(b)] =
        [(); 2].map(|()| rng.pick(&ids[ids.len().saturating_sub(60)..]).copied())
    else {
        return ids.push(game.spawn(Object::new()));
    };
    match rng.below(22) {
        0..4 => {
            ids.push(game.spawn(Object::at(spot).collider(any_collider(rng)).body(any_body(rng))))
        }
        4 => ids.push(game.spawn(Object::at(spot).collider(any_collider(rng)))),
        5..8 => game.destroy(a),
        8 => game.set_enabled(a, rng.chance(0.6)),
        9 => game.set_body(a, any_body(rng)),
        10 => game.remove_body(a),
        11 => _ = game.add_collider(a, any_collider(rng)),
        12 => game.colliders(a).into_iter().take(1).for_each(|id| game.remove_collider(id)),
        13 => game.colliders(a).into_iter().for_each(|id| game.set_collider(id, any_collider(rng))),
        14 => game.teleport(a, spot),
        15 => game.set_scale(a, if rng.chance(0.1) { wild } else { rng.direction() * 1.5 }),
        16 => game.apply_impulse_at(a, wild, spot),
        17 => _ = game.move_and_slide(a, wild),
        18 => _ = game.set_parent(a, rng.chance(0.3).then_some(b)),
        19 => {
            _ = game.add_joint(
                a,
                b,
                *rng.pick(&[
                    Joint::hinge(spot).motor(wild.x, 1e5),
                    Joint::rope(spot, wild),
                    Joint::spring(spot, spot, 3.0, 0.5),
                ])
                .unwrap(),
            )
        }
        20 => {
            _ = (
                game.collider_pairs(),
                game.shape_cast(Circle::new(spot, 5.0), wild, Filter::SOLID),
                game.nearest(wild, f32::INFINITY, Filter::SOLID),
            )
        }
        _ => game.rotate(a, wild.x),
    }
}

/// The hash after every step of a game that is changed at random, also while its events are read.
fn chaos(seed: u64, broadphase: Broadphase) -> Vec<u64> {
    let (mut game, mut rng, mut ids) = (GameManager::new(), Rng::new(seed), Vec::new());
    game.edit_settings(|settings| settings.broadphase = broadphase);
    game.spawn(floor());
    let (mut touching, mut began, mut hashes) = (BTreeSet::new(), 0, Vec::new());
    for step in 0..=900 {
        // Quiet spells let things fall asleep.
        let busy = step % 300 < 150;
        (0..if busy { 3 } else { 0 }).for_each(|_| meddle(&mut game, &mut ids, &mut rng));
        if step == 900 {
            game.destroy_all();
        } else if broadphase == Broadphase::Quadtree && step % 70 == 0 {
            game.repopulate_quadtree();
        }
        game.step();
        for event in game.contact_events() {
            assert!(
                if event.began {
                    touching.insert((event.a, event.b))
                } else {
                    touching.remove(&(event.a, event.b))
                },
                "{event:?}"
            );
            assert!(
                event.point.is_finite() && event.normal.is_normalized() && event.impulse >= 0.0,
                "seed {seed}: {event:?}"
            );
            began += u32::from(event.began);
            if busy && step < 900 && rng.chance(0.05) {
                meddle(&mut game, &mut ids, &mut rng);
            }
        }
        let finite = |id| {
            game.position(id).is_none_or(Vec2::is_finite)
                && game.velocity(id).is_none_or(Vec2::is_finite)
        };
        assert!(ids.iter().copied().all(finite), "seed {seed}, step {step}");
        hashes.push(game.state_hash());
    }
    assert!(
        touching.is_empty() && began > 200 && game.physics().awake_count() == 0,
        "seed {seed}: {began} began, {touching:?} never ended"
    );
    hashes
}

#[test]
fn any_change_at_any_time_leaves_events_paired_and_both_broadphases_alike() {
    for seed in 0..std::env::var("CHAOS_SEEDS").map_or(2, |count| count.parse().unwrap()) {
        let (by_tree, brute) = (chaos(seed, Broadphase::Quadtree), chaos(seed, Broadphase::Brute));
        assert_eq!(by_tree.iter().zip(&brute).position(|(a, b)| a != b), None, "seed {seed}");
    }
}

#[test]
fn a_body_that_falls_for_100_000_steps_is_still_found_and_in_no_ones_way() {
    let mut game = GameManager::new();
    game.spawn(floor());
    let resting = crate_at(&mut game, 0.0, -8.0);
    let falling = crate_at(&mut game, 0.0, 500.0);
    run(&mut game, 100_000);
    let far = at(&game, falling);
    assert!(far.y > 1e6 && far.is_finite(), "{far}");
    assert_eq!(game.overlapping(Circle::new(far, 500.0), Filter::SOLID), [falling]);
    assert_eq!(game.overlapping(vec2(0.0, -8.0), Filter::SOLID), [resting]);
    assert_eq!(game.physics().pair_count(), 0);
}

#[test]
fn a_body_that_flies_at_the_edge_of_the_world_stays_within_it() {
    for (side, start) in [(1.0, 1e12), (-1.0, 1e12), (1.0, 1e12 - 65_536.0)] {
        let mut game = weightless();
        let (from, velocity) = (Vec2::splat(side * start), Vec2::splat(side * 2e4));
        let body = loose(&mut game, from, Collider::circle(4.0).offset(Vec2::X * 9.0), velocity);
        game.edit_body(body, |body| body.spin = 5.0);
        warnings(|| {
            for _ in 0..600 {
                game.step();
                assert!(at(&game, body).abs().max_element() <= 1e12);
            }
        });
    }
}

#[test]
fn a_large_scene_of_every_kind_of_contact_goes_the_same_way_with_any_count_of_workers() {
    let hashes = |workers, bodies, steps| {
        let (mut game, mut rng) = (GameManager::new(), Rng::new(1));
        game.edit_settings(|settings| settings.workers = workers);
        super::tiles(&mut game);
        let paddles: Vec<_> = (0..8)
            .map(|n| game.spawn(super::wall(Rect::new(n as f32 * 200.0, -40.0, 30.0, 30.0))))
            .collect();
        for n in 0..bodies {
            let at = vec2((n % 125) as f32 * 12.5, (n / 125) as f32 * -11.5 - 6.0);
            let shape = match rng.below(40) {
                0 => Collider::circle(9.0).sensor(),
                1..20 => Collider::circle(6.5),
                _ => Collider::rect(Vec2::splat(12.0)),
            };
            loose(&mut game, at, shape, rng.direction() * any_scale(&mut rng, 1.0, 600.0));
        }
        // It has more contacts than there are colours.
        loose(&mut game, vec2(700.0, -240.0), Collider::rect(vec2(900.0, 20.0)), Vec2::ZERO);
        let step = |_| {
            paddles.iter().for_each(|&paddle| game.translate(paddle, Vec2::X * 3.0));
            game.step();
            assert!(game.physics().contact_count() > 2000);
            (game.state_hash(), game.contact_events())
        };
        (0..steps).map(step).collect::<Vec<_>>()
    };
    assert!(hashes(2, 2500, 12) == hashes(1, 2500, 12));
    // It takes this many for a step to use more than two threads.
    assert!(hashes(16, 17_000, 3) == hashes(1, 17_000, 3));
}

#[test]
fn a_large_crowd_goes_the_same_way_with_any_count_of_workers() {
    let hash = |workers| {
        let mut game = GameManager::new();
        game.edit_settings(|settings| settings.workers = workers);
        game.spawn(Object::new().collider(Collider::rect(vec2(900.0, 8.0))));
        for _ in 0..17_000 {
            let at = game.rng().point_in(Rect::new(-700.0, -700.0, 1400.0, 1400.0));
            game.spawn(Object::at(at).collider(Collider::circle(6.0).crowd()).with(()));
        }
        for _ in 0..4 {
            game.query::<&()>(|(), me, _| me.translate(me.position() * -0.01));
            game.step();
            assert!(game.physics().pair_count() > 8192);
        }
        game.state_hash()
    };
    assert_eq!([hash(2), hash(16)], [hash(1); 2]);
}
