//! The character mover.

use quadrille::prelude::*;

use super::{assert_within, at, crate_at, floor, tiles, wall};

const SIZE: Vec2 = vec2(10.0, 16.0);

fn shapes() -> [Collider; 2] {
    [Collider::rect(SIZE), Collider::capsule(SIZE)]
}

/// A character under gravity, in a game of its own.
struct Hero {
    game: GameManager,
    id: ObjectId,
    motion: Motion,
}

impl Hero {
    fn new(shape: &Collider, feet: Vec2, level: impl FnOnce(&mut GameManager)) -> Self {
        let mut game = GameManager::new();
        level(&mut game);
        let id =
            game.spawn(Object::at(feet).collider(shape.clone().offset(vec2(0.0, -SIZE.y / 2.0))));
        Self { game, id, motion: Motion::default() }
    }

    fn step(&mut self, walk: f32) -> Motion {
        let velocity = vec2(walk, self.motion.velocity.y) + self.game.gravity() * self.game.dt();
        self.motion = self.game.move_and_slide(self.id, velocity);
        self.game.step();
        self.motion
    }

    fn walk(&mut self, walk: f32, steps: u32) -> Motion {
        (0..steps).fold(self.motion, |_, _| self.step(walk))
    }

    fn feet(&self) -> Vec2 {
        at(&self.game, self.id)
    }
}

fn on_floor(more: Object) -> impl FnOnce(&mut GameManager) {
    |game| _ = [floor(), more].map(|object| game.spawn(object))
}

fn ledge(area: Rect) -> Object {
    Object::at(area.center()).collider(Collider::rect(area.size()).one_way())
}

#[test]
fn it_walks_over_tiles_and_slides_down_them_without_a_snag() {
    for shape in shapes() {
        for (from, speed) in [(21.0, 200.0), (1579.0, -133.0), (27.0, 9.0)] {
            let mut hero = Hero::new(&shape, vec2(from, 0.0), tiles);
            for _ in 0..450 {
                let motion = hero.step(speed);
                assert!(motion.on_floor() && !motion.on_wall(), "at {}", hero.feet());
                assert_within(hero.feet().y, -0.1, 0.06);
            }
            assert_within(hero.feet().x, from + speed * 7.5, 0.1);
        }
        let mut hero = Hero::new(&shape, vec2(-5.0, 20.0), |game| {
            (0..100).for_each(|i| _ = game.spawn(wall(Rect::new(0.0, i as f32 * 16.0, 16.0, 16.0))))
        });
        for _ in 0..90 {
            let motion = hero.step(100.0);
            assert!(motion.on_wall() && !motion.on_floor(), "at {}", hero.feet());
        }
        assert_within(hero.motion.velocity.y, 1470.0, 0.1);
    }
}

#[test]
fn a_thousand_jumps_onto_a_last_pixel_or_a_join_all_land() {
    let mut rng = Rng::new(1);
    for jump in 0..1000 {
        let offset =
            (rng.point_in(Rect::new(-3000.0, -3000.0, 6000.0, 6000.0)) / 16.0).round() * 16.0;
        let (x, top) = match jump % 4 {
            0 => (-4.0, -48.0),
            1 => (68.0, -48.0),
            2 => (32.0, -48.0),
            _ => (32.0 + 5.0 * (rng.below(3) as f32 - 1.0), 0.0),
        };
        let mut hero = Hero::new(&Collider::rect(SIZE), offset + vec2(x, 0.0), |game| {
            for i in -2..6 {
                game.spawn(wall(Rect::new(i as f32 * 16.0, 0.0, 16.0, 16.0).translated(offset)));
            }
            for x in [0.0, 32.0].into_iter().filter(|_| top != 0.0) {
                game.spawn(ledge(Rect::new(x, top, 32.0, 4.0).translated(offset)));
            }
        });
        hero.motion.velocity.y = -rng.range(325.0..900.0);
        let mut rising = true;
        while !hero.step(0.0).on_floor() {
            rising = hero.motion.velocity.y + 980.0 / 60.0 < 0.0;
            assert!(hero.feet().y < offset.y && !hero.motion.on_ceiling(), "jump {jump}");
        }
        assert!(
            !rising && hero.feet().abs_diff_eq(offset + vec2(x, top), 0.15),
            "jump {jump}: {}",
            hero.feet() - offset
        );
    }
}

#[test]
fn it_stays_on_a_lift_that_reverses_every_second() {
    for shape in shapes() {
        for (heading, by_body, one_way) in
            (0..8).map(|case| ([Vec2::Y, vec2(0.6, -0.8)][case & 1], case & 2 == 0, case & 4 == 0))
        {
            let area = Rect::new(-20.0, 0.0, 40.0, 6.0);
            let mut hero = Hero::new(&shape, vec2(0.0, -1.0), |_| {});
            let lift = hero.game.spawn(if one_way { ledge(area) } else { wall(area) });
            hero.walk(0.0, 10);
            for step in 0..600 {
                let velocity = heading * if step / 60 % 2 == 0 { 120.0 } else { -120.0 };
                match by_body {
                    true => hero.game.set_body(lift, Body::kinematic().velocity(velocity)),
                    false => hero.game.translate(lift, velocity / 60.0),
                }
                assert!(hero.step(0.0).on_floor(), "step {step}");
                assert!(
                    hero.feet().abs_diff_eq(at(&hero.game, lift) - vec2(0.0, 3.0), 0.5),
                    "step {step}"
                );
            }
        }
    }
}

#[test]
fn it_lands_on_a_one_way_lift_that_rises_to_meet_it() {
    for height in 0..40 {
        let mut hero =
            Hero::new(&Collider::rect(SIZE), vec2(0.0, -20.0 - height as f32 * 0.77), |game| {
                game.spawn(
                    ledge(Rect::new(-20.0, 0.0, 40.0, 2.0))
                        .body(Body::kinematic().velocity(vec2(0.0, -120.0))),
                );
            });
        assert!(hero.walk(0.0, 60).on_floor(), "from {height}");
    }
}

#[test]
fn it_keeps_its_pace_and_its_footing_over_a_hill_and_stands_still_on_it() {
    let hill = [vec2(20.0, 0.0), vec2(80.0, -60.0), vec2(120.0, -60.0), vec2(240.0, 0.0)];
    for shape in shapes() {
        for ground in [Collider::polygon(hill), Collider::chain(hill)] {
            let mut hero = Hero::new(&shape, Vec2::ZERO, on_floor(Object::new().collider(ground)));
            for speed in [150.0, -150.0] {
                for _ in 0..120 {
                    let motion = hero.step(speed);
                    assert!(motion.on_floor() && !motion.on_wall(), "at {}", hero.feet());
                }
            }
            assert_within(hero.feet().x, 0.0, 0.5);
            hero.walk(150.0, 20);
            hero.walk(0.0, 2);
            let stood = hero.feet();
            assert!(hero.walk(0.0, 120).on_floor() && hero.feet() == stood && stood.y < -20.0);
        }
    }
}

#[test]
fn a_steep_slope_is_a_wall_and_a_slide() {
    for shape in shapes() {
        let cliff = || {
            on_floor(Object::new().collider(Collider::polygon([
                vec2(20.0, 0.0),
                vec2(70.0, -100.0),
                vec2(70.0, 0.0),
            ])))
        };
        let mut hero = Hero::new(&shape, Vec2::ZERO, cliff());
        assert!(hero.walk(100.0, 120).on_wall() && hero.feet().y > -1.0, "{}", hero.feet());
        let mut hero = Hero::new(&shape, vec2(50.0, -100.0), cliff());
        assert!(hero.walk(0.0, 120).on_floor() && hero.feet().y > -1.0 && hero.feet().x < 20.0);
    }
}

#[test]
fn it_walks_up_and_down_a_low_step_but_not_up_a_high_one() {
    for shape in shapes() {
        for (height, speed) in
            [(1.0, 100.0), (4.0, 100.0), (4.0, 20.0), (4.0, 400.0), (5.0, 100.0), (16.0, 400.0)]
        {
            let mut hero = Hero::new(
                &shape,
                Vec2::ZERO,
                on_floor(wall(Rect::new(20.0, -height, 30.0, height))),
            );
            for _ in 0..(6000.0 / speed) as u32 {
                assert!(hero.step(speed).on_floor(), "{height} high at {speed}: {}", hero.feet());
            }
            assert_eq!(
                (hero.feet().x > 90.0, hero.motion.on_wall()),
                (height <= 4.0, height > 4.0),
                "{height} high at {speed}"
            );
        }
    }
}

#[test]
fn it_bumps_its_head_and_drops_through_only_when_asked() {
    let mut hero = Hero::new(
        &Collider::rect(SIZE),
        vec2(0.0, -45.0),
        on_floor(ledge(Rect::new(-20.0, -40.0, 40.0, 8.0))),
    );
    hero.game.spawn(wall(Rect::new(-20.0, -90.0, 40.0, 10.0)));
    hero.walk(0.0, 30);
    hero.motion.velocity.y = -2000.0;
    assert!(hero.step(0.0).on_ceiling() && hero.motion.velocity.y == 0.0);
    assert_within(hero.feet().y, -63.9, 0.05);
    for rests_at in [-40.1, -0.1, -0.1] {
        assert!(hero.walk(0.0, 60).on_floor());
        assert_within(hero.feet().y, rests_at, 0.05);
        hero.game.drop_through(hero.id);
    }
}

#[test]
fn it_pushes_a_crate_until_a_wall_stops_both() {
    let mut hero = Hero::new(
        &Collider::rect(SIZE),
        Vec2::ZERO,
        on_floor(wall(Rect::new(150.0, -50.0, 16.0, 50.0))),
    );
    let load = crate_at(&mut hero.game, 30.0, -8.0);
    hero.walk(0.0, 60);
    hero.walk(80.0, 60);
    assert!(at(&hero.game, load).x > 70.0, "{}", at(&hero.game, load));
    hero.walk(80.0, 180);
    assert!(
        at(&hero.game, load).abs_diff_eq(vec2(142.0, -8.0), 0.5)
            && (hero.feet().x - 129.0).abs() < 0.6
    );
}

#[test]
fn seen_from_above_it_slides_along_walls_and_never_leaves_the_room() {
    let (mut game, mut rng) = (GameManager::new(), Rng::new(1));
    let room = [
        vec2(0.0, -100.0),
        vec2(100.0, 0.0),
        vec2(0.0, 100.0),
        vec2(-250.0, 0.0),
        vec2(0.0, -100.0),
    ];
    game.spawn(Object::new().collider(Collider::chain(room)));
    for shape in [Collider::circle(6.0), Collider::rect(SIZE)] {
        let id = game.spawn(
            Object::at(vec2(0.0, 50.0)).collider(shape).with(Mover::default().top_down(true)),
        );
        let motion = (0..40).map(|_| game.move_and_slide(id, vec2(120.0, 0.0))).last().unwrap();
        assert!(
            motion.on_wall() && motion.velocity.abs_diff_eq(vec2(60.0, -60.0), 1.0),
            "{motion:?}"
        );
        for _ in 0..400 {
            let velocity = rng.direction() * rng.range(0.0..3000.0);
            (0..8).for_each(|_| _ = game.move_and_slide(id, velocity));
            assert!(
                room.windows(2)
                    .all(|side| (side[1] - side[0]).normalize().perp_dot(at(&game, id) - side[0])
                        > 4.9),
                "{}",
                at(&game, id)
            );
        }
        game.destroy(id);
    }
}

#[test]
fn it_never_ends_up_inside_a_rough_level() {
    let mut rng = Rng::new(1);
    for shape in shapes() {
        let mut hero = Hero::new(&shape, vec2(0.0, -200.0), |game| {
            game.spawn(Object::new().collider(Collider::chain(
                [(-300.0, -900.0), (-300.0, 0.0), (300.0, 0.0), (300.0, -900.0)].map(Vec2::from),
            )));
            for i in 0..60 {
                let rock = [
                    Collider::rect(vec2(40.0, 14.0)),
                    Collider::circle(12.0),
                    Collider::polygon([vec2(-20.0, 9.0), vec2(20.0, 9.0), vec2(5.0, -14.0)]),
                ];
                game.spawn(
                    Object::at(rng.point_in(Rect::new(-300.0, -120.0, 600.0, 120.0)))
                        .rotation(rng.below(3) as f32 * 0.5)
                        .collider(rock[i % 3].clone()),
                );
            }
        });
        for _ in 0..600 {
            hero.motion.velocity.y -=
                if hero.motion.on_floor() { rng.range(0.0..600.0) } else { 0.0 };
            let walk = rng.range(-400.0..400.0);
            for _ in 0..20 {
                hero.step(walk);
                let core = quadrille::Area::capsule(
                    hero.feet() - vec2(0.0, 5.0),
                    hero.feet() - vec2(0.0, 11.0),
                    4.8,
                );
                assert!(
                    hero.game.overlapping(core, Filter::except(hero.id)).is_empty()
                        && hero.feet().y < 0.1,
                    "{}",
                    hero.feet()
                );
            }
        }
    }
}

#[test]
fn a_crusher_is_reported_and_does_not_press_it_through_a_thin_floor() {
    for shape in shapes() {
        let mut hero = Hero::new(&shape, vec2(0.0, -1.0), |game| {
            _ = game
                .spawn(Object::new().collider(Collider::chain([vec2(-99.0, 0.0), vec2(99.0, 0.0)])))
        });
        let crusher = hero.game.spawn(wall(Rect::new(-40.0, -60.0, 80.0, 40.0)));
        assert_eq!(hero.walk(0.0, 20).crushed_by, None);
        for _ in 0..19 {
            hero.game.translate(crusher, Vec2::Y);
            hero.step(0.0);
        }
        assert_eq!(hero.walk(0.0, 30).crushed_by.map(|by| by.object), Some(crusher));
        assert_within(hero.feet().y, -0.1, 0.11);
    }
}

#[test]
fn it_drops_through_its_own_platform_only_in_slow_motion_and_from_a_lift() {
    for (shape, (scale, descent)) in shapes()
        .into_iter()
        .flat_map(|shape| [(1.0, 0.0), (0.05, 0.0), (1.0, 100.0)].map(|case| (shape.clone(), case)))
    {
        let mut hero = Hero::new(&shape, vec2(0.0, -1.0), |_| {});
        let body = Body::kinematic().velocity(vec2(0.0, descent));
        let [_, lower] =
            [0.0, 8.0].map(|y| hero.game.spawn(ledge(Rect::new(-20.0, y, 40.0, 2.0)).body(body)));
        hero.walk(0.0, 30);
        hero.game.set_time_scale(scale);
        hero.game.drop_through(hero.id);
        let floor = hero.walk(0.0, (40.0 / scale) as u32).floor;
        assert_eq!(floor.map(|floor| floor.collider.object), Some(lower), "{scale} {descent}");
    }
}

#[test]
fn it_climbs_a_step_at_a_crawl_and_onto_a_low_one_way_bridge() {
    for shape in shapes() {
        for (step, speed, top) in [
            (wall(Rect::new(8.0, -4.0, 900.0, 4.0)), 5.0, -4.1),
            (ledge(Rect::new(8.0, -1.0, 900.0, 4.0)), 60.0, -1.1),
        ] {
            let mut hero = Hero::new(&shape, vec2(0.0, -0.1), on_floor(step));
            assert!(hero.walk(speed, 240).on_floor() && hero.feet().x > 15.0, "{}", hero.feet());
            assert_within(hero.feet().y, top, 0.05);
        }
    }
}

#[test]
fn it_stays_on_a_very_long_floor() {
    for shape in shapes() {
        for ground in [
            wall(Rect::new(0.0, 0.0, 1e5, 32.0)),
            Object::new().collider(Collider::chain([Vec2::ZERO, vec2(1e5, 0.0)])),
        ] {
            let mut hero = Hero::new(&shape, vec2(50.0, -1.0), |game| _ = game.spawn(ground));
            hero.walk(0.0, 10);
            assert!(
                (0..600).all(|_| hero.step(130.0).on_floor() && (hero.feet().y + 0.1).abs() < 0.06)
            );
        }
    }
}

#[test]
fn a_crowd_makes_way_unless_the_mover_has_no_strength() {
    for (strength, reached) in [(1.0, 100.0), (0.0, 7.9)] {
        let mut game = GameManager::new();
        let hero = game.spawn(
            Object::new()
                .collider(Collider::circle(6.0))
                .with(Mover::default().top_down(true).strength(strength)),
        );
        let member =
            game.spawn(Object::at(vec2(20.0, 0.0)).collider(Collider::circle(6.0).crowd()));
        for _ in 0..60 {
            game.move_and_slide(hero, vec2(100.0, 0.0));
            game.step();
        }
        assert_within(at(&game, hero).x, reached, 0.1);
        assert!(at(&game, hero).distance(at(&game, member)) > 11.9);
    }
}
