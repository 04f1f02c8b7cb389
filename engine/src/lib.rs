#![doc = include_str!("crate.md")]
#![cfg_attr(
    not(feature = "app"),
    expect(
        dead_code,
        unused_imports,
        reason = "the simulation keeps data that only drawing reads"
    )
)]

// The floors, from the ground up. A module imports only from those above it in this list.
mod builders;
mod error;
mod math;

mod assets;
mod input;
mod quadtree;

mod draw;

#[cfg(feature = "app")]
mod gpu;
mod world;

mod physics;
mod prepare;

mod game;

#[cfg(feature = "devtools")]
mod devtools;

#[cfg(feature = "app")]
mod app;

#[cfg(test)]
mod testing;

#[cfg(feature = "app")]
pub use app::{App, Runner};
pub use assets::{AssetSource, Image, Texture};
#[cfg(feature = "devtools")]
pub use devtools::Panel;
pub use draw::{Blend, Camera, Frame, Sampling, Sprite};
pub use error::{Error, Result};
pub use game::{Behaviour, FrameStats, Game, GameManager, Object, Settings};
#[cfg(feature = "app")]
pub use gpu::Graphics;
pub use input::{Button, Input, Key, MouseButton};
pub use math::{
    Circle, Color, Rect, Rng, Transform, UVec2, Vec2, angle_of, direction, uvec2, vec2,
};
pub use physics::{
    Area, Body, BodyKind, Broadphase, ContactEvent, Filter, Hit, Joint, JointId, Motion, Mover,
    PhysicsManager,
};
pub use prepare::{Culling, PrepareMode};
/// Names the rest of the enclosing block in the profiler: `profile_scope!("enemies");`.
pub use puffin::profile_scope;
pub use world::{Collider, ColliderId, Component, Layers, List, ObjectId};

/// What most games use: `use quadrille::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "app")]
    pub use crate::App;
    pub use crate::{
        AssetSource, Behaviour, Blend, Body, Camera, Circle, Collider, Color, Error, Filter, Frame,
        Game, GameManager, Image, Input, Joint, Key, Layers, Motion, MouseButton, Mover, Object,
        ObjectId, Rect, Result, Rng, Sampling, Sprite, Texture, Transform, Vec2, angle_of,
        direction, profile_scope, vec2,
    };
}
