//! What the tests share.

use std::cell::RefCell;

use proptest::test_runner::{Config, RngSeed};
use quadrille::prelude::*;

/// A property test's settings: the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn square(center: Vec2, side: f32) -> Rect {
    Rect::from_center_size(center, Vec2::splat(side))
}

pub(crate) fn block(color: Color, side: f32) -> Sprite {
    Sprite::solid(color, Vec2::splat(side))
}

pub(crate) fn run(game: &mut GameManager, steps: u32) {
    (0..steps).for_each(|_| game.step());
}

#[track_caller]
pub(crate) fn assert_within(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// Rules that do nothing.
pub(crate) fn idle(_: &mut GameManager) -> Result {
    Ok(())
}

/// Four frames of 4x4 pixels: red, green, blue and white.
pub(crate) fn four_colors(game: &mut GameManager) -> Sheet {
    let image = Image::from_fn(8, 8, |x, y| FOUR_COLORS[(x / 4 + y / 4 * 2) as usize]);
    let texture = game.add_texture(image).unwrap();
    game.add_sheet(texture, Grid::new(4, 4)).unwrap()
}

pub(crate) const FOUR_COLORS: [Color; 4] = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE];

thread_local! {
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("quadrille")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            WARNINGS.with_borrow_mut(|warnings| warnings.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// Must come before any `App` starts, or that installs a logger of its own.
pub(crate) fn listen_for_warnings() {
    _ = log::set_logger(&Logger);
    log::set_max_level(log::LevelFilter::Warn);
}

/// The warnings that `act` causes on this thread.
pub(crate) fn warnings(act: impl FnOnce()) -> Vec<String> {
    listen_for_warnings();
    WARNINGS.take();
    act();
    WARNINGS.take()
}
