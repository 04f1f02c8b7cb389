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
