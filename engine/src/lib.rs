#![doc = include_str!("crate.md")]
#![cfg_attr(
    not(feature = "devtools"),
    expect(
        dead_code,
        reason = "the simulation keeps data that only drawing, the mixer and the devtools read"
    )
)]
#![cfg_attr(not(feature = "app"), expect(unused_imports, reason = "the same"))]

// The floors, from the ground up. A module imports only from those above it in this list.
mod base;
mod platform;

mod assets;
mod input;
mod quadtree;

mod draw;
mod text;

mod ui;
mod world;

mod audio;
mod physics;
mod render;

mod ai;
mod sim;

mod api;
mod host;
mod persist;

#[cfg(feature = "devtools")]
mod devtools;

#[cfg(feature = "app")]
mod app;

#[cfg(all(test, feature = "app"))]
mod monkey;

pub use ai::{
    AiStats, Board, Fact, Heard, Hearing, InSight, PathId, PathQuery, Search, SearchId, Sight,
    SightEvent, Spot, Status, Task, Ticket, Tree, TreeNode,
};
pub use api::{AtlasStats, GameManager, Reloaded};
#[cfg(feature = "audio")]
pub use app::AudioOutput;
#[cfg(feature = "app")]
pub use app::{App, Runner};
pub use assets::server::{Asset, Map, Progress};
pub use assets::{
    Animation, Clip, Font, FrameInfo, Grid, Image, MapInfo, Material, ObjectRef, Properties, Shape,
    Sheet, SheetInfo, Slice, SliceKey, Sound, Stagger, TextBox, Texture, Tile, Tiling, Value,
};
pub use audio::{Bus, Cue, Voice};
pub use base::error::{Error, ErrorKind, Result};
pub use base::math::Layers;
pub use base::math::{
    Circle, Color, Curve, Ease, IVec2, Noise, Rect, Repeat, Rng, Transform, UVec2, Vec2, angle_of,
    direction, ivec2, uvec2, vec2,
};
#[cfg(feature = "devtools")]
pub use devtools::Panel;
pub use draw::{
    Align, Blend, Camera, Canvas, Effect, Emitter, Frame, Grade, Light, NineSlice, Pen,
    RenderTarget, Resolution, Sampling, Sprite, Text,
};
pub use host::FrameStats;
pub use host::Settings;
#[doc(hidden)]
pub use include_dir as __include_dir;
pub use input::{Button, Controls, Gamepad, Input, Key, MouseButton, PadButton, Seat, Stick};
pub use persist::{Old, SaveFormat, Snapshot};
pub use physics::{
    Area, Body, BodyKind, Broadphase, ContactEvent, Filter, Hit, Joint, JointId, Motion, Mover,
    PhysicsManager,
};
pub use platform::AssetSource;
pub use platform::SavePlace;
#[doc(hidden)]
pub use puffin as __puffin;
#[cfg(feature = "app")]
pub use render::gpu::Graphics;
pub use render::{Culling, PrepareMode};
pub use sim::{
    AnimationEnded, Behaviour, Chunk, ChunkEvent, Command, CommandFailed, CommandId, Game,
    Independent, LayerKind, Level, MapLayer, MapObject, Object, Placement, Spawner, SpawnerId,
    Stream, StreamId, TimerId, Transaction, Tween, TweenEnded, TweenId,
};
pub use ui::{Backing, Skin, Ui};
pub use world::{
    Activator, Activity, AnimationState, Autotiler, Collider, ColliderId, Component, Follow, List,
    ListIter, ObjectId, TileInfo, Tilemap, Tileset, Viewport, ViewportId,
};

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
    pub use crate::App;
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
