//! Times the engine's operations at two sizes, ten times apart, to find costs that follow what exists or its square.
//!
//! `cargo bench --bench costs [WORD]` runs those whose names hold the word.

mod among_many;
mod frames;
mod on_each;

use std::hint::black_box;
use std::time::Instant;

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

const ROUNDS: usize = 9;

/// One round of a benchmark. It returns the seconds that its timed part took.
type Round = Box<dyn FnMut() -> f64>;

#[derive(Clone, Serialize, Deserialize)]
struct Health(f32);

impl Behaviour for Health {}

fn main() {
    loops();
    among_many::run();
    on_each::run();
    frames::run();
}

/// Prints the medians of two sides that take turns, and the median of the rounds' own ratios.
fn compare(name: &str, sides: impl FnOnce() -> [Round; 2]) {
    if !std::env::args().skip(1).all(|word| word.starts_with('-') || name.contains(&word)) {
        return;
    }
    let mut sides = sides();
    let rounds = [(); ROUNDS].map(|()| sides.each_mut().map(|side| side() * 1e3));
    let median = |of: fn([f64; 2]) -> f64| {
        let mut values = rounds.map(of);
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    };
    let (first, second, ratio) =
        (median(|ms| ms[0]), median(|ms| ms[1]), median(|ms| ms[1] / ms[0]));
    println!("{name:<64}{first:>10.4} ms{second:>10.4} ms{ratio:>8.2}");
}

fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Points of a grid that is 40 pixels apart and 300 wide, far from the camera.
fn place(number: usize) -> Vec2 {
    vec2((number % 300) as f32, (number / 300) as f32) * 40.0 + 5000.0
}

fn loops() {
    let by_vec = || -> Round {
        let mut values = vec![Health(1.0); 100_000];
        Box::new(move || {
            timed(|| {
                (0..100)
                    .for_each(|_| black_box(&mut values).iter_mut().for_each(|own| own.0 += 1.0))
            }) / 100.0
        })
    };
    let by = |pass: fn(&mut GameManager)| -> Round {
        let mut game = GameManager::new();
        (0..100_000).for_each(|number| _ = game.spawn(Object::at(place(number)).with(Health(1.0))));
        Box::new(move || timed(|| (0..100).for_each(|_| pass(black_box(&mut game)))) / 100.0)
    };
    compare("100,000 components: a Vec, and query", || {
        [by_vec(), by(|game| game.query::<&mut Health>(|own, _, _| own.0 += 1.0))]
    });
    compare("100,000 components: a Vec, and for_each", || {
        [by_vec(), by(|game| game.for_each(|own: &mut Health, _, _| own.0 += 1.0))]
    });
}
