#![doc = include_str!("crate.md")]

// The floors, from the ground up: see `docs/architecture.md`. Those that are public are also chapters of the API
// reference, and `public_modules` has the other chapters.
mod base;

mod platform;

pub mod assets;
pub mod input;
mod quadtree;

mod draw;

mod text;

pub mod ui;
mod world;

pub mod audio;
pub mod physics;
mod render;

pub mod ai;

mod sim;

mod persist;

mod host;

mod api;

#[cfg(feature = "devtools")]
mod devtools;

#[cfg(feature = "app")]
pub mod app;

#[cfg(all(test, feature = "app"))]
mod monkey_test;
mod public_modules;

pub use api::GameManager;
pub use base::error::{Error, ErrorKind, Result};
pub use public_modules::{cameras, debug, flow, graphics, maps, math, objects, saves, worlds};

// Every name of a chapter is also at the root.
#[cfg(feature = "app")]
#[doc(hidden)]
pub use self::app::*;
#[doc(hidden)]
pub use self::{
    ai::*, assets::*, audio::*, cameras::*, debug::*, flow::*, graphics::*, input::*, maps::*,
    math::*, objects::*, physics::*, saves::*, ui::*, worlds::*,
};

// For the macros.
#[doc(hidden)]
pub use {include_dir as __include_dir, puffin as __puffin};

/// Names the rest of the enclosing block in the profiler: `profile_scope!("enemies");`.
#[macro_export]
macro_rules! profile_scope {
    ($name:literal) => {
        $crate::__puffin::profile_scope!($name);
    };
}

/// What most games use: `use quadrille::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "app")]
    #[doc(no_inline)]
    pub use crate::App;
    #[doc(no_inline)]
    pub use crate::{
        Activator, Align, Animation, AnimationEnded, AssetSource, Autotiler, Behaviour, Blend,
        Body, Bus, Camera, Canvas, Circle, Clip, Collider, Color, Command, Controls, Cue, Curve,
        Ease, Effect, Emitter, Error, Filter, Follow, Font, Frame, Game, GameManager, Grade, Grid,
        Heard, Hearing, IVec2, Image, InSight, Input, Joint, Key, Layers, Level, Light, Map,
        MapObject, Material, Motion, MouseButton, Mover, NineSlice, Noise, Object, ObjectId, Old,
        PadButton, PathQuery, Placement, Rect, RenderTarget, Repeat, Resolution, Result, Rng,
        Sampling, SaveFormat, SavePlace, Search, Seat, Shape, Sheet, Sight, SightEvent, Skin,
        Snapshot, Sound, Spawner, Sprite, Status, Stick, Stream, Task, Text, Texture, Tile,
        Tilemap, Tileset, Tiling, Transaction, Transform, Tree, Tween, TweenEnded, Vec2, Viewport,
        ViewportId, Voice, angle_of, direction, embed_assets, ivec2, profile_scope, vec2,
    };
}
