//! The scenes. Each returns its cell of the table.

use std::f32::consts::{PI, TAU};

use quadrille::prelude::{Rng, Vec2, direction, vec2};

use crate::engine::{BodySpec, Engine, HingeSpec, NewEngine, ShapeSpec};

const GRAVITY: f32 = 980.0;
const CRATE: ShapeSpec = ShapeSpec::Box(Vec2::splat(16.0));

type Scene = fn(NewEngine) -> String;

pub const ALL: [(&str, Scene); 11] = [
    ("Shots at 2,000 px/s that a 12 px sensor misses, of 100", sensor_misses),
    ("Bullets at 1,500 px/s that miss where their paths cross, of 100", crossing_misses),
    ("Balls that get under a flipper, of 100", balls_under_flipper),
    ("The most that a join between boxes turns a bounce", turn_at_joins),
    ("The height of a 200 px bounce after a minute, at a restitution of 1", bounce_height),
    ("Piles of 500 poured boxes that sleep within a minute, of 8", sleeping_piles),
    ("Columns of twenty 16 px crates that stand for 20 s, of 8", standing_columns),
    (
        "The greatest stretch of a swinging chain of 10 links, under 100 times a link's weight",
        chain_stretch,
    ),
    ("How far a crate sinks into one that is 100 times lighter", heavy_on_light),
    ("How far a pyramid's top moves, a million pixels from the origin", far_pyramid),
    ("How far a motor turns a door whose limit is 178 degrees", door_turn),
];

fn run(engine: &mut dyn Engine, steps: u32) {
    (0..steps).for_each(|_| _ = engine.step());
}

/// A world with gravity, and a floor whose top is at `origin`.
fn with_floor(new: NewEngine, origin: Vec2) -> Box<dyn Engine> {
    let mut engine = new(GRAVITY);
    engine.add(BodySpec::fixed(vec2(4000.0, 64.0), origin + vec2(0.0, 32.0)));
    engine
}

/// A fixed body at the origin that is in nothing's way.
fn add_nail(engine: &mut dyn Engine) -> usize {
    engine.add(BodySpec { is_sensor: true, ..BodySpec::fixed(Vec2::splat(2.0), Vec2::ZERO) })
}

fn bullet(position: Vec2, velocity: Vec2) -> BodySpec {
    BodySpec { velocity, is_bullet: true, ..BodySpec::dynamic(ShapeSpec::Circle(2.0), position) }
}

fn elastic_ball(radius: f32, position: Vec2) -> BodySpec {
    BodySpec {
        friction: 0.0,
        restitution: 1.0,
        ..BodySpec::dynamic(ShapeSpec::Circle(radius), position)
    }
}

fn count(trials: u16, is_counted: impl Fn(f32) -> bool) -> String {
    (0..trials).filter(|&trial| is_counted(trial.into())).count().to_string()
}

fn sensor_misses(new: NewEngine) -> String {
    count(100, |trial| {
        let mut engine = new(0.0);
        engine.add(BodySpec { is_sensor: true, ..BodySpec::fixed(vec2(12.0, 16.0), Vec2::ZERO) });
        engine.add(bullet(vec2(-100.0 - trial / 3.0, 0.0), vec2(2000.0, 0.0)));
        !(0..30).any(|_| engine.step())
    })
}

fn crossing_misses(new: NewEngine) -> String {
    count(100, |trial| {
        let mut engine = new(0.0);
        let [first, _] =
            [Vec2::X, Vec2::Y].map(|way| engine.add(bullet(-way * (100.0 + trial), way * 1500.0)));
        run(&mut *engine, 30);
        engine.state(first).velocity.y < 1.0
    })
}

fn balls_under_flipper(new: NewEngine) -> String {
    count(100, |trial| {
        let mut engine = new(GRAVITY);
        let blade = BodySpec::dynamic(ShapeSpec::Box(vec2(80.0, 10.0)), direction(0.45) * 40.0);
        let [nail, flipper] = [
            add_nail(&mut *engine),
            engine.add(BodySpec { rotation: 0.45, density: 5.0, ..blade }),
        ];
        engine.add_hinge(
            [nail, flipper],
            HingeSpec {
                limits: Some([-0.9, 0.0]),
                motor: Some((-20.0, 1e9)),
                ..HingeSpec::default()
            },
        );
        let x = 25.0 + (trial / 10.0).floor() * 4.0;
        let ball = BodySpec::dynamic(
            ShapeSpec::Circle(6.0),
            vec2(x, x * 0.483 - 12.5 - trial % 10.0 * 5.0),
        );
        let ball = engine.add(BodySpec { is_bullet: true, ..ball });
        (0..10).any(|_| {
            engine.step();
            let local =
                direction(-engine.state(flipper).rotation).rotate(engine.state(ball).position);
            local.y > 8.0 && (10.0..72.0).contains(&local.x)
        })
    })
}

fn turn_at_joins(new: NewEngine) -> String {
    let mut rng = Rng::new(1);
    let turns = (0..1000).map(|_| {
        let (mut engine, velocity) =
            (new(0.0), direction(rng.range(0.6..1.6)) * rng.range(200.0..500.0));
        for column in -8..8_i8 {
            engine
                .add(BodySpec::fixed(Vec2::splat(16.0), vec2(f32::from(column) * 16.0 + 8.0, 8.0)));
        }
        let start = vec2(rng.range(-8.0..8.0), -4.0) - velocity * rng.range(0.05..0.1);
        let ball = engine.add(BodySpec { velocity, ..elastic_ball(4.0, start) });
        run(&mut *engine, 15);
        engine.state(ball).velocity.angle_to(velocity * vec2(1.0, -1.0)).abs().to_degrees()
    });
    format!("{:.0} degrees", turns.fold(0.0, f32::max))
}

fn bounce_height(new: NewEngine) -> String {
    let mut engine = with_floor(new, Vec2::ZERO);
    let ball = engine.add(elastic_ball(8.0, vec2(0.0, -208.0)));
    run(&mut *engine, 3600);
    let heights = (0..180).map(|_| {
        engine.step();
        -engine.state(ball).position.y - 8.0
    });
    format!("{:.0} px", heights.fold(0.0, f32::max))
}

fn sleeping_piles(new: NewEngine) -> String {
    let seconds_to_sleep = |seed| {
        let (mut engine, mut rng) = (with_floor(new, Vec2::ZERO), Rng::new(seed));
        for x in [-168.0, 168.0] {
            engine.add(BodySpec::fixed(vec2(16.0, 2000.0), vec2(x, -1000.0)));
        }
        for index in 0..500_u16 {
            let position =
                vec2(f32::from(index % 12) * 25.0 - 138.0, -20.0 - f32::from(index / 12) * 25.0);
            engine.add(BodySpec { rotation: rng.unit(), ..BodySpec::dynamic(CRATE, position) });
        }
        (1..=60).find(|_| {
            run(&mut *engine, 60);
            engine.awake_count() == 0
        })
    };
    let times: Vec<_> = (1..=8).filter_map(seconds_to_sleep).collect();
    times.iter().max().map_or("0".into(), |longest| format!("{}, within {longest} s", times.len()))
}

fn standing_columns(new: NewEngine) -> String {
    count(8, |trial| {
        let (mut engine, mut rng) = (with_floor(new, Vec2::ZERO), Rng::new(trial as u64 + 1));
        let places = (0..20_u8).map(|row| vec2(rng.range(-0.2..0.2), -8.0 - 16.0 * f32::from(row)));
        let crates: Vec<_> =
            places.map(|place| engine.add(BodySpec::dynamic(CRATE, place))).collect();
        run(&mut *engine, 1200);
        engine.state(crates[19]).position.y < -296.0
    })
}

fn chain_stretch(new: NewEngine) -> String {
    const LINKS: u8 = 10;
    const LENGTH: f32 = 16.0;

    let mut engine = new(GRAVITY);
    let mut bodies = vec![add_nail(&mut *engine)];
    for index in 0..=LINKS {
        let (pivot, density) =
            (Vec2::X * f32::from(index) * LENGTH, if index == LINKS { 100.0 } else { 1.0 });
        let link = engine.add(BodySpec {
            density,
            ..BodySpec::dynamic(ShapeSpec::Box(vec2(LENGTH, 4.0)), pivot + Vec2::X * LENGTH / 2.0)
        });
        engine.add_hinge(
            [bodies[usize::from(index)], link],
            HingeSpec { pivot, ..HingeSpec::default() },
        );
        bodies.push(link);
    }
    let stretches = (0..300).map(|_| {
        engine.step();
        let mut last_end = Vec2::ZERO;
        let gaps = bodies[1..].iter().map(|&link| engine.state(link)).map(|link| {
            let half = direction(link.rotation) * LENGTH / 2.0;
            std::mem::replace(&mut last_end, link.position + half).distance(link.position - half)
        });
        gaps.sum::<f32>() / (f32::from(LINKS) * LENGTH)
    });
    format!("{:.1}%", 100.0 * stretches.fold(0.0, f32::max))
}

fn heavy_on_light(new: NewEngine) -> String {
    let mut engine = with_floor(new, Vec2::ZERO);
    engine.add(BodySpec::dynamic(CRATE, vec2(0.0, -8.0)));
    let heavy =
        engine.add(BodySpec { density: 100.0, ..BodySpec::dynamic(CRATE, vec2(0.0, -24.0)) });
    run(&mut *engine, 300);
    format!("{:.1} px", engine.state(heavy).position.y + 24.0)
}

fn far_pyramid(new: NewEngine) -> String {
    let origin = Vec2::splat(1e6);
    let mut engine = with_floor(new, origin);
    let places = (0..10_u8).flat_map(|row| {
        (0..10 - row)
            .map(move |column| vec2(f32::from(column * 16 + row * 8), -8.0 - f32::from(row * 16)))
    });
    let crates: Vec<_> =
        places.map(|place| engine.add(BodySpec::dynamic(CRATE, origin + place))).collect();
    let start = engine.state(crates[54]).position;
    run(&mut *engine, 600);
    format!("{:.1} px", engine.state(crates[54]).position.distance(start))
}

/// Box2D accepts no limit past 178.2 degrees.
fn door_turn(new: NewEngine) -> String {
    let mut engine = new(0.0);
    let [nail, door] = [
        add_nail(&mut *engine),
        engine.add(BodySpec::dynamic(ShapeSpec::Box(vec2(40.0, 6.0)), vec2(20.0, 0.0))),
    ];
    engine.add_hinge(
        [nail, door],
        HingeSpec {
            limits: Some([0.0, 178.0_f32.to_radians()]),
            motor: Some((20.0, 1e9)),
            ..HingeSpec::default()
        },
    );
    let (mut turned, mut last) = (0.0, 0.0);
    for _ in 0..120 {
        engine.step();
        let now = engine.state(door).rotation;
        turned += (now - std::mem::replace(&mut last, now) + PI).rem_euclid(TAU) - PI;
    }
    format!("{:.0} degrees", turned.to_degrees())
}
