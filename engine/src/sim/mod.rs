//! The simulation: its state, and all that a step runs.

mod audio;
mod behaviours;
mod clock;
mod commands;
mod events;
mod fade;
mod game;
mod maps;
mod objects;
mod scene;
mod scene_stack;
mod scratch;
mod simulation;
mod spawners;
mod step;
mod streams;
mod timers;
mod tweens;
mod update_list;

pub(crate) use audio::{SharedAudio, play_music, start_voice};
pub use behaviours::Behaviour;
pub(crate) use behaviours::Behaviours;
use clock::SceneClock;
use commands::CommandQueue;
pub use commands::{Command, CommandFailed, CommandId, Independent, Transaction};
use events::Events;
use fade::ScreenFade;
pub use game::Game;
pub use maps::{LayerKind, Level, MapLayer, MapObject, Placement};
pub(crate) use maps::{respawn_maps, spawn_map};
pub use objects::{AnimationEnded, Object};
pub(crate) use objects::{
    check_clip_end, edit_sprite, for_each, refresh_objects, reload, schedule_clip_end,
    seek_animation, set_animation_speed, set_sprite, spawn, spawn_burst, start_clip,
};
pub(crate) use scene::Scene;
#[cfg(feature = "app")]
pub(crate) use scene_stack::draw_rules;
pub(crate) use scene_stack::{
    SceneChange, SceneStack, in_every_scene, swap_top_scene, under_overlays,
};
pub(crate) use scratch::Scratch;
pub(crate) use simulation::Simulation;
pub(crate) use spawners::{SpawnedBy, Spawners};
pub use spawners::{Spawner, SpawnerId};
pub(crate) use step::{step, step_without_rules};
pub use streams::{Chunk, ChunkEvent, Stream, StreamId};
pub(crate) use streams::{ChunkOf, Streams};
pub use timers::TimerId;
pub(crate) use timers::{TimerAction, Timers, destroy_after, start_timer};
pub use tweens::description::Tween;
pub(crate) use tweens::{StoredTween, Tweens};
pub use tweens::{TweenEnded, TweenId};
