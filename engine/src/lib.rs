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

mod ui_state;
mod world;

pub mod audio;
pub mod physics;
mod render;

pub mod ai;

mod sim;

mod persist;

mod host;

#[cfg(feature = "netplay")]
pub mod netplay;
pub mod ui;

mod api;

#[cfg(feature = "devtools")]
mod devtools;

#[cfg(feature = "app")]
pub mod app;

#[cfg(all(doctest, feature = "audio", feature = "devtools", feature = "webrtc"))]
mod manual;
#[cfg(all(test, feature = "app"))]
mod monkey_test;
mod public_modules;

pub use api::GameManager;
pub use base::error::{Error, ErrorKind, IntoResult, Result};
pub use public_modules::{cameras, debug, flow, graphics, maps, math, objects, saves, worlds};

// Every name of a chapter is also at the root.
#[cfg(feature = "app")]
#[doc(hidden)]
pub use self::app::*;
#[cfg(feature = "netplay")]
#[doc(hidden)]
pub use self::netplay::*;
#[doc(hidden, no_inline)]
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
    pub use crate::app::App;
    #[doc(no_inline)]
    pub use crate::{
        Error, GameManager, Result,
        ai::{Heard, Hearing, InSight, PathQuery, Search, Sight, SightEvent, Status, Task, Tree},
        assets::{
            Animation, AssetSource, Clip, Font, Grid, Image, Material, Sheet, Sound, Texture,
        },
        audio::{Bus, Cue, Voice},
        cameras::{Camera, CursorShape, Follow, Resolution, Viewport, ViewportId},
        embed_assets,
        flow::{Command, Game, Script, SequenceEvent, Transaction, Tween, TweenEnded},
        graphics::{
            Align, AnimationEnded, AnimationEvent, Blend, Canvas, Effect, Emitter, Fit, Frame,
            Grade, Inheritance, Light, Mesh, NineSlice, RenderTarget, Sampling, SpanStyle, Sprite,
            Text, Vertex,
        },
        input::{Controls, Input, Key, MouseButton, PadButton, Seat, Stick},
        maps::{
            Autotiler, Level, LevelUpdated, Map, MapObject, Placement, Shape, Tile, Tilemap,
            Tileset, Tiling,
        },
        math::{
            Circle, Color, Curve, Ease, IVec2, Noise, Polyline, Rect, Repeat, Rng, Transform, Vec2,
            angle_of, direction, ivec2, vec2,
        },
        objects::{Behaviour, Object, ObjectId, ObjectMut},
        physics::{Body, Collider, Filter, Joint, Layers, Motion, Mover},
        profile_scope,
        saves::{Old, SaveFormat, SavePlace, Snapshot},
        ui::{Backing, Container, Layout, LayoutAlign, Skin, Widget},
        worlds::{Activator, Spawner, Stream},
    };
}
