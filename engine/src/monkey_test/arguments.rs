//! Arguments at random: mostly sensible, so that things meet, and at times extreme.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::assets::TestAssets;
use super::kit::Kit;
use crate::prelude::*;
use crate::{ColliderId, JointId, PathId, SearchId, SpawnerId, StreamId, TimerId, TweenId};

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

macro_rules! handles {
    ($($name:ident),*) => {
        /// A handle of any type but `ObjectId`.
        #[derive(Clone, Copy, Debug, Serialize, Deserialize)]
        pub(super) enum AnyHandle {
            $($name($name)),*
        }

        $(impl Handle for $name {
            fn wrap(self) -> AnyHandle {
                AnyHandle::$name(self)
            }

            fn find_in(any: AnyHandle) -> Option<Self> {
                if let AnyHandle::$name(own) = any { Some(own) } else { None }
            }
        })*
    };
}

pub(super) trait Handle: Copy {
    fn wrap(self) -> AnyHandle;
    fn find_in(any: AnyHandle) -> Option<Self>;
}

handles!(
    ColliderId, JointId, PathId, SearchId, SpawnerId, StreamId, TimerId, TweenId, ViewportId, Voice
);

/// How many ids, and how many other handles, a nested caller is told of. Each is hashed after every call.
const FORK_SIZE: usize = 4;

/// The part of the arguments that is plain data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Memory {
    pub(super) rng: Rng,
    /// The living and the dead.
    ids: Vec<ObjectId>,
    kept: Vec<AnyHandle>,
}

impl Memory {
    pub(super) fn new(seed: u64, id: ObjectId) -> Self {
        Self { rng: Rng::new(seed), ids: vec![id], kept: Vec::new() }
    }

    /// It knows the id that a game's first object gets.
    pub(super) fn from_seed(seed: u64) -> Self {
        static FIRST: LazyLock<ObjectId> =
            LazyLock::new(|| GameManager::new().spawn(Object::new()));
        Self::new(seed, *FIRST)
    }

    /// Only one from an edited save can be.
    pub(super) fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub(super) fn note(&mut self, id: ObjectId) {
        self.ids.push(id);
    }

    pub(super) fn learn(&mut self, other: &Self) {
        self.ids.extend(&other.ids);
        self.kept.extend(&other.kept);
    }
}

#[derive(Clone)]
pub(super) struct Arguments {
    pub(super) memory: Memory,
    pub(super) kit: Kit,
}

impl Arguments {
    pub(super) fn new(memory: Memory, game: &GameManager) -> Self {
        Self { memory, kit: Kit::of(game).clone() }
    }

    /// Other random numbers, some of the ids, and the latest handles.
    pub(super) fn fork(&mut self) -> Memory {
        let ids = (0..FORK_SIZE).map(|_| self.id()).collect();
        let Memory { rng, kept, .. } = &mut self.memory;
        let kept = kept[kept.len().saturating_sub(FORK_SIZE)..].into();
        Memory { rng: Rng::new(rng.bits()), ids, kept }
    }

    pub(super) fn note(&mut self, id: ObjectId) {
        self.memory.note(id);
    }

    /// Mostly a recent one.
    pub(super) fn id(&mut self) -> ObjectId {
        let count = self.memory.ids.len();
        let span = self.pick(&[2, 8, 8, 40, u32::MAX]).min(count as u32);
        let back = self.below(span) as usize;
        self.memory.ids[count - 1 - back]
    }

    pub(super) fn keep(&mut self, handle: Option<impl Handle>) {
        self.memory.kept.extend(handle.map(Handle::wrap));
    }

    /// Calls `act` with one of the handles of its type that were kept, if there is any.
    pub(super) fn with<T: Handle, R>(&mut self, act: impl FnOnce(T, &mut Self) -> R) {
        let all: Vec<T> = self.memory.kept.iter().copied().filter_map(T::find_in).collect();
        if !all.is_empty() {
            act(self.pick(&all), self);
        }
    }

    pub(super) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.memory.rng.pick(items).unwrap().clone()
    }

    pub(super) fn below(&mut self, bound: u32) -> u32 {
        self.memory.rng.below(bound)
    }

    pub(super) fn chance(&mut self, probability: f32) -> bool {
        self.memory.rng.chance(probability)
    }

    pub(super) fn flag(&mut self) -> bool {
        self.chance(0.5)
    }

    /// From 0 to `usual`, or extreme either way.
    pub(super) fn number(&mut self, usual: f32) -> f32 {
        match self.chance(self.kit.style.extreme_chance()) {
            true => self.pick(&EXTREMES) * self.pick(&[1.0, 1.0, -1.0]),
            false => self.memory.rng.range(0.0..usual),
        }
    }

    pub(super) fn count(&mut self, usual: u32) -> u32 {
        match self.chance(self.kit.style.extreme_chance()) {
            true => self.pick(&[0, 1, 1 << 24, 1 << 31, u32::MAX]),
            false => self.below(usual),
        }
    }

    pub(super) fn range(&mut self, usual: f32) -> Range<f32> {
        let [a, b] = [self.number(usual), self.number(usual)];
        if a > b && !self.chance(self.kit.style.extreme_chance()) { b..a } else { a..b }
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
        let assets = Arc::clone(&self.kit.assets);
        self.pick(list(&assets))
    }
}
