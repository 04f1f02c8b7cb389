//! The chapters of the API reference whose items come from several floors.

pub mod math {
    //! Vectors, rectangles, polylines, transforms, colours, easing, random numbers and noise.
    //!
    //! The functions here give the same bits on every platform, so a simulation that uses them repeats exactly.

    pub use crate::base::math::{
        Circle, Color, Curve, Ease, IVec2, Noise, Polyline, Rect, Repeat, Rng, Transform, UVec2,
        Vec2, angle_of, direction, ivec2, uvec2, vec2,
    };
}

pub mod objects {
    //! Objects, and the game's own data and code on them.
    //!
    //! Describe an [`Object`], and [spawn](crate::GameManager::spawn) it to get its [`ObjectId`]. Any value can be a
    //! [`Component`], and a [`Behaviour`] runs for its object in every step.

    pub use crate::sim::{Behaviour, Object, ObjectMut, Query};
    pub use crate::world::{Component, List, ListIter, ObjectId};
}

pub mod graphics {
    //! Sprites, animation, text, meshes, the canvas, particles, lights and post effects.
    //!
    //! An object shows a [`Sprite`] or a [`Text`] until it is changed. What is drawn on the [`Canvas`] lasts for one step.

    pub use crate::draw::{
        Align, Blend, Canvas, Effect, Emitter, Frame, Grade, Inheritance, InlineIcon, Light, Mesh,
        NineSlice, Pen, RenderTarget, Sampling, Span, SpanStyle, Sprite, Text, Vertex,
    };
    pub use crate::sim::{AnimationEnded, AnimationEvent};
    pub use crate::text::{Cluster, Fit, TextArgument, TextGeometry};
    pub use crate::world::AnimationState;
}

pub mod cameras {
    //! Cameras, viewports and the screen's resolution.
    //!
    //! Every scene has a main [`Camera`], which can [`Follow`] an object. More [`Viewport`]s make split screens and minimaps.

    pub use crate::draw::{Camera, Resolution};
    pub use crate::host::CursorShape;
    pub use crate::world::{Follow, Viewport, ViewportId};
}

pub mod maps {
    //! Tilemaps, and the maps of Tiled and LDtk.
    //!
    //! Build a [`Tilemap`] in code, or [load](crate::GameManager::load_map) a [`Map`] and
    //! [spawn](crate::GameManager::spawn_map) it to get a [`Level`].

    pub use crate::assets::kinds::Map;
    pub use crate::assets::maps::{
        MapInfo, NeighbourSide, ObjectRef, Properties, Shape, TextBox, Value,
    };
    pub use crate::assets::tiles::{Stagger, Tile, Tiling};
    pub use crate::sim::{LayerKind, Level, LevelUpdated, MapLayer, MapObject, Placement};
    pub use crate::world::{Autotiler, TileInfo, Tilemap, Tileset};
}

pub mod flow {
    //! The rules of a game, and what happens over time: timers, tweens, sequences and commands.
    //!
    //! [`Game::update`] runs once in every step. A [`Tween`] changes an object gradually, and a [`Command`] changes the
    //! game whole or not at all.

    pub use crate::sim::{
        Choice, Command, CommandFailed, CommandId, Game, Independent, Line, ObjectEvent,
        SceneFailed, Script, ScriptStep, SequenceEvent, TimerId, Transaction, Tween, TweenEnded,
        TweenId, VariableTest,
    };
}

pub mod worlds {
    //! Large and endless worlds, of which only the part around the player costs anything.
    //!
    //! Sleepy objects update only near an [`Activator`]. A [`Spawner`] keeps objects around each one, and a [`Stream`]
    //! makes the chunks of an endless world.

    pub use crate::sim::{Chunk, ChunkEvent, Spawner, SpawnerId, Stream, StreamId};
    pub use crate::world::{Activator, Activity};
}

pub mod saves {
    //! Saves and snapshots.
    //!
    //! A [save](crate::GameManager::save) is a file that later versions of the game can open. A [`Snapshot`] is an exact
    //! copy of the simulation in memory, for rewinding and rollback.

    pub use crate::persist::{Old, SaveFormat, Snapshot};
    pub use crate::platform::SavePlace;
}

pub mod debug {
    //! Modes, debug views and measurements.
    //!
    //! [`Settings`] choose how frames are made, and [`FrameStats`] says what one cost.

    #[cfg(feature = "devtools")]
    pub use crate::devtools::Panel;
    pub use crate::host::{FrameStats, Settings};
    pub use crate::render::{Culling, PrepareMode};
}
