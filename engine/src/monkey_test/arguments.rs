//! Arguments at random: mostly sensible, so that things meet, and at times extreme.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::assets::TestAssets;
use super::{ALL_CALLS, Call};
use crate::prelude::*;

const EXTREMES: [f32; 16] = [
    0.0,
    -0.0,
    1e-45,
    1e-20,
    1e-6,
    0.01,
    1.0,
    65_536.0,
    1e6,
    1e9,
    1e12,
    1e13,
    1e30,
    f32::MAX,
    f32::INFINITY,
    f32::NAN,
];

#[derive(Clone)]
pub(super) struct Arguments {
    rng: Rng,
    /// How often a number is extreme.
    extreme_chance: f32,
    pub(super) assets: Arc<TestAssets>,
    /// The groups of calls that are made.
    pub(super) groups: &'static [&'static [Call]],
    /// Whether calls may make assets, which another manager would lack.
    pub(super) adds_assets: bool,
    /// The living and the dead.
    ids: Vec<ObjectId>,
    /// Other handles, of every type.
    kept: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Arguments {
    pub(super) fn new(seed: u64, game: &mut GameManager) -> Self {
        let (assets, ids) = (Arc::new(TestAssets::new(game)), vec![game.spawn(Object::new())]);
        let extreme_chance = [0.01, 0.05, 0.25][seed as usize % 3];
        Self {
            rng: Rng::new(seed),
            extreme_chance,
            assets,
            groups: ALL_CALLS,
            adds_assets: true,
            ids,
            kept: Vec::new(),
        }
    }

    pub(super) fn reseeded(&self, seed: u64) -> Self {
        Self { rng: Rng::new(seed), ..self.clone() }
    }

    pub(super) fn fork(&mut self) -> Self {
        let seed = self.rng.bits();
        self.reseeded(seed)
    }

    pub(super) fn note(&mut self, id: ObjectId) {
        self.ids.push(id);
    }

    /// Mostly a recent one.
    pub(super) fn id(&mut self) -> ObjectId {
        let span = self.pick(&[2, 8, 8, 40, u32::MAX]).min(self.ids.len() as u32);
        let back = self.below(span) as usize;
        self.ids[self.ids.len() - 1 - back]
    }

    pub(super) fn keep(&mut self, handle: Option<impl Any + Send + Sync>) {
        self.kept.extend(handle.map(|handle| Arc::new(handle) as _));
    }

    /// Calls `act` with one of the handles of its type that were kept, if there is any.
    pub(super) fn with<T: Any + Copy, R>(&mut self, act: impl FnOnce(T, &mut Self) -> R) {
        let all: Vec<T> =
            self.kept.iter().filter_map(|kept| kept.downcast_ref().copied()).collect();
        if !all.is_empty() {
            act(self.pick(&all), self);
        }
    }

    pub(super) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.rng.pick(items).unwrap().clone()
    }

    pub(super) fn below(&mut self, bound: u32) -> u32 {
        self.rng.below(bound)
    }

    pub(super) fn chance(&mut self, probability: f32) -> bool {
        self.rng.chance(probability)
    }

    pub(super) fn flag(&mut self) -> bool {
        self.chance(0.5)
    }

    /// From 0 to `usual`, or extreme either way.
    pub(super) fn number(&mut self, usual: f32) -> f32 {
        match self.chance(self.extreme_chance) {
            true => self.pick(&EXTREMES) * self.pick(&[1.0, 1.0, -1.0]),
            false => self.rng.range(0.0..usual),
        }
    }

    pub(super) fn count(&mut self, usual: u32) -> u32 {
        match self.chance(self.extreme_chance) {
            true => self.pick(&[0, 1, 1 << 24, 1 << 31, u32::MAX]),
            false => self.below(usual),
        }
    }

    pub(super) fn range(&mut self, usual: f32) -> Range<f32> {
        let [a, b] = [self.number(usual), self.number(usual)];
        if a > b && !self.chance(self.extreme_chance) { b..a } else { a..b }
    }

    pub(super) fn size(&mut self, usual: f32) -> Vec2 {
        vec2(self.number(usual), self.number(usual))
    }

    pub(super) fn point(&mut self) -> Vec2 {
        self.size(150.0) * vec2(self.pick(&[1.0, -1.0]), self.pick(&[1.0, -1.0]))
    }

    pub(super) fn points(&mut self) -> Vec<Vec2> {
        (0..self.below(7)).map(|_| self.point() / 4.0).collect()
    }

    pub(super) fn rect(&mut self) -> Rect {
        let min = self.point();
        Rect { min, max: min + self.size(120.0) }
    }

    pub(super) fn transform(&mut self) -> Transform {
        let scale = self.size(2.0) * self.pick(&[1.0, 1.0, -1.0]);
        Transform { position: self.point(), rotation: self.number(7.0), scale }
    }

    pub(super) fn cell(&mut self) -> IVec2 {
        ivec2(self.count(12) as i32, (self.count(12) as i32).wrapping_sub(1))
    }

    pub(super) fn layer(&mut self) -> i16 {
        self.pick(&[0, 0, 0, 1, -1, 2, i16::MIN, i16::MAX])
    }

    pub(super) fn layers(&mut self) -> Layers {
        self.pick(&[Layers::ALL, Layers::DEFAULT, Layers::DEFAULT, Layers::only(3), Layers::NONE])
    }

    pub(super) fn color(&mut self) -> Color {
        Color::hex(self.below(1 << 24)).with_alpha(self.number(1.5))
    }

    pub(super) fn word(&mut self) -> &'static str {
        self.pick(&[
            "",
            "a",
            "walk",
            "two words\nand a line",
            "\0\u{202e}é\u{fffd}\r\n\t",
            "../..",
            "影",
        ])
    }

    /// One of the assets, which may have been unloaded.
    pub(super) fn of<T: Clone>(&mut self, list: impl Fn(&TestAssets) -> &[T]) -> T {
        let assets = Arc::clone(&self.assets);
        self.pick(list(&assets))
    }
}
