//! Nothing passes through anything, whatever its speed, size, angle or offset.

use quadrille::prelude::*;

use super::{
    any_scale, any_shape, at, each_seed, floor, loose, phases_over, run, wall, weightless,
};

const DT: f32 = 1.0 / 60.0;

/// A thin wall across the way `heading`, through the origin.
fn barrier(rng: &mut Rng, heading: Vec2) -> Object {
    let shape = match rng.chance(0.3) {
        true => Collider::chain([vec2(0.0, -9000.0), vec2(0.0, 9000.0)]),
        false => Collider::rect(vec2(any_scale(rng, 0.1, 8.0), 18_000.0)),
    };
    Object::new().rotation(angle_of(heading)).collider(shape)
}

#[test]
fn whatever_crosses_a_sensor_begins_once_and_ends_once() {
    each_seed(400, |rng| {
        let (mut game, heading, speed) =
            (weightless(), rng.direction(), any_scale(rng, 200.0, 19_000.0));
        let (radii, is_sensor_moving) =
            ([(); 2].map(|()| any_scale(rng, 0.5, 12.0)), rng.chance(0.5));
        let [moving, still] = radii.map(|radius| any_shape(rng, radius));
        let (moving, still) =
            if is_sensor_moving { (moving.sensor(), still) } else { (moving, still.sensor()) };
        let center = rng.point_in(Rect::default().expanded(5000.0));
        game.spawn(Object::at(center).rotation(rng.unit()).collider(still));
        let aside = heading.perp() * rng.range(-0.8..0.8) * (radii[0] + radii[1]);
        let start = center + aside - heading * (50.0 + speed * DT * rng.range(0.0..3.0));
        let (object, kind) =
            (Object::at(start).rotation(rng.unit()).collider(moving), rng.below(3));
        let id = game.spawn(match kind {
            0 => object.body(Body::dynamic().velocity(heading * speed)),
            1 => object.body(Body::kinematic().velocity(heading * speed)),
            _ => object,
        });
        let mut phases = Vec::new();
        for _ in 0..8 + (100.0 / (speed * DT)) as u32 {
            if kind == 2 {
                game.set_position(id, at(&game, id) + heading * speed * DT);
            }
            phases.extend(phases_over(&mut game, 1));
        }
        assert_eq!(phases, [true, false], "kind {kind} at {speed}, radii {radii:?}");
    });
}

#[test]
fn a_near_miss_of_a_sensor_and_a_teleport_across_it_are_not_reported() {
    each_seed(100, |rng| {
        let (mut game, heading, speed) =
            (weightless(), rng.direction(), any_scale(rng, 200.0, 19_000.0));
        game.spawn(Object::new().collider(Collider::circle(6.0).sensor()));
        loose(
            &mut game,
            heading.perp() * rng.range(8.1..9.0) - heading * 90.0,
            Collider::circle(2.0),
            heading * speed,
        );
        let ghost = game.spawn(
            Object::at(heading.perp() * 40.0 + heading * 3.0).collider(Collider::circle(2.0)),
        );
        game.teleport(ghost, heading.perp() * -40.0);
        assert_eq!(phases_over(&mut game, 40), [true; 0]);
    });
}

#[test]
fn a_swung_sensor_reports_what_is_in_its_arc() {
    each_seed(100, |rng| {
        let (mut game, turn) = (weightless(), rng.range(0.2..1.4));
        let sword = game.spawn(
            Object::new()
                .collider(Collider::rect(vec2(60.0, 2.0)).offset(vec2(30.0, 0.0)).sensor()),
        );
        game.spawn(
            Object::at(direction(rng.range(0.3..2.7)) * rng.range(20.0..58.0))
                .collider(Collider::circle(1.5)),
        );
        game.step();
        let mut phases = Vec::new();
        while game.rotation(sword).unwrap() < 3.0 {
            game.set_rotation(sword, (game.rotation(sword).unwrap() + turn).min(3.0));
            phases.extend(phases_over(&mut game, 1));
        }
        phases.extend(phases_over(&mut game, 2));
        assert_eq!(phases, [true, false]);
    });
}

#[test]
fn no_body_passes_a_thin_wall_however_it_flies_or_spins() {
    each_seed(400, |rng| {
        let (mut game, heading, speed) =
            (weightless(), rng.direction(), any_scale(rng, 100.0, 19_000.0));
        game.spawn(barrier(rng, heading));
        let radius = any_scale(rng, 0.5, 12.0);
        let shape = if rng.chance(0.3) {
            Collider::rect(vec2(2.0 * radius, 70.0))
        } else {
            any_shape(rng, radius)
        };
        let velocity = direction(rng.range(-1.2..1.2)).rotate(heading) * speed;
        let body =
            Body::dynamic().velocity(velocity).spin(rng.range(-45.0..45.0)).bullet(rng.chance(0.5));
        let shape = shape.restitution(if rng.chance(0.5) { rng.unit() } else { 0.0 });
        let id = game.spawn(
            Object::at(-heading * rng.range(45.0..90.0))
                .rotation(rng.unit())
                .collider(shape)
                .body(body),
        );
        for _ in 0..20 {
            game.step();
            assert!(at(&game, id).dot(heading) < 0.0, "radius {radius} at {speed}");
        }
    });
}

#[test]
fn a_fast_ball_stays_in_a_room_of_thin_walls_and_keeps_its_speed() {
    each_seed(60, |rng| {
        let (mut game, speed, sides) =
            (weightless(), any_scale(rng, 300.0, 15_000.0), 3 + rng.below(9));
        let corners = (0..=sides)
            .map(|side| direction(side as f32 * std::f32::consts::TAU / sides as f32) * 90.0);
        game.spawn(Object::new().collider(Collider::chain(corners.collect::<Vec<_>>())));
        let shape = Collider::circle(any_scale(rng, 1.0, 10.0)).restitution(1.0).friction(0.0);
        let ball = loose(&mut game, Vec2::ZERO, shape, rng.direction() * speed);
        for _ in 0..200 {
            game.step();
            assert!(at(&game, ball).length() < 90.0, "{sides} sides at {speed}");
        }
        let kept = game.velocity(ball).unwrap().length() / speed;
        assert!((kept - 1.0).abs() < 0.02, "{kept} of {speed}, with {sides} sides");
    });
}

#[test]
fn two_bodies_meet_where_their_paths_cross() {
    each_seed(400, |rng| {
        let (mut game, heading, time) = (weightless(), rng.direction(), rng.range(0.11..0.2));
        let headings = [heading, direction(rng.range(0.6..5.6)).rotate(heading)];
        let radii = headings.map(|heading| {
            let (radius, velocity) =
                (any_scale(rng, 0.5, 5.0), heading * any_scale(rng, 600.0, 19_000.0));
            let body = Body::dynamic().velocity(velocity).bullet(rng.chance(0.5));
            game.spawn(
                Object::at(-velocity * time)
                    .rotation(rng.unit())
                    .collider(any_shape(rng, radius))
                    .body(body),
            );
            radius
        });
        let first = (0..14).find_map(|_| {
            game.step();
            game.contact_events().first().copied()
        });
        let event = first.expect("they missed");
        assert!(
            event.impulse > 0.0 && event.point.length() < 5.0 * (radii[0] + radii[1]),
            "{event:?}"
        );
    });
}

#[test]
fn two_bodies_that_cross_at_different_times_do_not_touch() {
    each_seed(100, |rng| {
        let (mut game, heading, speed) =
            (weightless(), rng.direction(), any_scale(rng, 600.0, 19_000.0));
        let distance = rng.range(100.0..200.0);
        let ids = [(heading, distance), (heading.perp(), distance + rng.range(6.6..12.0))].map(
            |(heading, distance)| {
                loose(&mut game, -heading * distance, Collider::circle(2.0), heading * speed)
            },
        );
        assert_eq!(phases_over(&mut game, 30), [true; 0]);
        assert_eq!(game.velocity(ids[0]), Some(heading * speed));
    });
}

#[test]
fn a_ricochet_hits_the_next_body_in_its_way() {
    each_seed(100, |rng| {
        let (mut game, speed, slope) =
            (weightless(), any_scale(rng, 2000.0, 19_000.0), rng.range(0.3..1.0));
        game.spawn(wall(Rect::new(-500.0, 0.0, 2000.0, 4.0)));
        let plank = Object::at(vec2(rng.range(20.0..120.0), -200.5))
            .collider(Collider::rect(vec2(3.0, 400.0)).density(50.0));
        let plank = game.spawn(plank.body(Body::dynamic().lock_rotation(true)));
        let (start, heading) = (at(&game, plank).x, vec2(1.0, slope).normalize());
        let shape = Collider::circle(2.0).restitution(rng.unit()).friction(0.0);
        let shot = loose(&mut game, -heading * rng.range(40.0..300.0), shape, heading * speed);
        for _ in 0..40 {
            game.step();
            assert!(at(&game, shot).x < at(&game, plank).x, "at {speed}");
        }
        assert!(at(&game, plank).x > start);
    });
}

#[test]
fn a_flipper_hits_its_ball_however_it_is_driven() {
    each_seed(300, |rng| {
        let (mut game, speed, kind) = (GameManager::new(), rng.range(8.0..45.0), rng.below(3));
        let (length, thickness, radius) =
            (rng.range(40.0..120.0), rng.range(2.0..12.0), rng.range(2.0..8.0));
        let blade = Collider::rect(vec2(length, thickness)).density(5.0);
        let flipper = match kind {
            0 => {
                let pivot = game.spawn(Object::at(vec2(0.0, 1.0)));
                let flipper = game.spawn(
                    Object::new()
                        .collider(blade.offset(vec2(length / 2.0, 0.0)))
                        .body(Body::dynamic()),
                );
                game.add_joint(
                    pivot,
                    flipper,
                    Joint::hinge(Vec2::ZERO).limits(-1.4..=0.0).motor(-speed, 1e9),
                )
                .unwrap();
                flipper
            }
            1 => game.spawn(
                Object::new()
                    .collider(Collider::rect(vec2(2.0 * length, thickness)))
                    .body(Body::kinematic().spin(-speed)),
            ),
            _ => game.spawn(Object::new().collider(blade.offset(vec2(length / 2.0, 0.0)))),
        };
        if kind == 2 {
            game.step();
        }
        let place = direction(-rng.range(0.0..0.6)) * rng.range(0.4..0.8) * length
            - Vec2::Y * (radius + thickness / 2.0);
        let ball =
            loose(&mut game, place, Collider::circle(radius), Vec2::Y * rng.range(0.0..900.0));
        let mut fastest = 0.0_f32;
        for _ in 0..(1.4 / (speed * DT)) as u32 + 2 {
            if kind == 2 {
                game.rotate(flipper, -speed * DT);
            }
            game.step();
            let local = direction(-game.rotation(flipper).unwrap()).rotate(at(&game, ball));
            assert!(local.y < 0.0 || local.length() > length, "kind {kind} at {speed}: {local}");
            fastest = fastest.max(game.velocity(ball).unwrap().dot(direction(-0.7).perp() * -1.0));
        }
        assert!(fastest > 0.15 * speed * length, "kind {kind} at {speed}: {fastest}");
    });
}

#[test]
fn a_fast_wall_drives_a_body_ahead_of_it() {
    each_seed(200, |rng| {
        let (mut game, heading, speed) =
            (weightless(), rng.direction(), any_scale(rng, 100.0, 19_000.0));
        let (is_kinematic, radius) = (rng.chance(0.5), any_scale(rng, 1.0, 12.0));
        let id =
            loose(&mut game, heading * rng.range(30.0..60.0), any_shape(rng, radius), Vec2::ZERO);
        let wall = game.spawn(barrier(rng, heading));
        run(&mut game, if rng.chance(0.5) { 45 } else { 1 });
        if is_kinematic {
            game.set_body(wall, Body::kinematic().velocity(heading * speed));
        }
        for _ in 0..40 {
            if !is_kinematic {
                game.set_position(wall, at(&game, wall) + heading * speed * DT);
            }
            game.step();
            assert!(
                (at(&game, id) - at(&game, wall)).dot(heading) > 0.0,
                "radius {radius} at {speed}"
            );
        }
    });
}

#[test]
fn nothing_is_pressed_through_a_thin_floor() {
    each_seed(60, |rng| {
        let (mut game, radius, speed) =
            (GameManager::new(), any_scale(rng, 1.0, 8.0), any_scale(rng, 30.0, 5000.0));
        game.spawn(barrier(rng, Vec2::Y));
        let light =
            loose(&mut game, vec2(0.0, -2.0 * radius - 4.0), any_shape(rng, radius), Vec2::ZERO);
        let body = if rng.chance(0.5) { Body::kinematic() } else { Body::dynamic() };
        let press = Collider::rect(vec2(200.0, 30.0)).density(any_scale(rng, 1.0, 100.0));
        game.spawn(
            Object::at(vec2(0.0, -60.0)).collider(press).body(body.velocity(Vec2::Y * speed)),
        );
        for _ in 0..120 {
            game.step();
            assert!(at(&game, light).y < 0.0, "radius {radius} at {speed}, {:?}", body.kind);
        }
    });
}

#[test]
fn a_crowd_member_does_not_jump_a_wall_and_a_wall_does_not_jump_it() {
    each_seed(300, |rng| {
        let (mut game, heading, speed) =
            (weightless(), rng.direction(), any_scale(rng, 60.0, 19_000.0));
        let (radius, kind, wall) =
            (any_scale(rng, 1.0, 12.0), rng.below(3), game.spawn(barrier(rng, heading)));
        let member = game.spawn(
            Object::at(-heading * (radius + rng.range(4.0..20.0)))
                .collider(Collider::circle(radius).crowd()),
        );
        let way = direction(rng.range(-1.0..1.0)).rotate(heading) * speed * DT;
        game.step();
        for _ in 0..25 {
            match kind {
                0 => game.set_position(member, at(&game, member) + way),
                1 => game.set_position(wall, at(&game, wall) - way),
                _ => game.set_body(wall, Body::kinematic().velocity(-way / DT)),
            }
            game.step();
            let gap = (at(&game, wall) - at(&game, member)).dot(heading);
            assert!(gap > 0.7 * radius, "kind {kind}, radius {radius} at {speed}: {gap}");
        }
    });
}

#[test]
fn a_fast_crowd_member_slides_along_the_floor_into_a_corner() {
    let mut game = weightless();
    for solid in [floor(), wall(Rect::new(100.0, -99.0, 1.0, 99.0))] {
        game.spawn(solid);
    }
    let member = game.spawn(Object::at(vec2(0.0, -10.0)).collider(Collider::circle(4.0).crowd()));
    for expected in [60.0, 96.0, 96.0] {
        game.set_position(member, at(&game, member) + vec2(60.0, 50.0));
        game.step();
        assert!(at(&game, member).abs_diff_eq(vec2(expected, -4.0), 0.2), "{}", at(&game, member));
    }
}
