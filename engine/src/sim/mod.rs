//! The front that a game sees, and the order of a step.

pub(crate) mod behaviours;
pub(crate) mod clock;
pub(crate) mod commands;
pub(crate) mod events;
pub(crate) mod fade;
mod game;
pub(crate) mod maps;
pub(crate) mod object;
pub(crate) mod scene_stack;
pub(crate) mod spawners;
pub(crate) mod streams;
pub(crate) mod systems;
pub(crate) mod timers;
pub(crate) mod transaction;
pub(crate) mod tweens;
pub(crate) mod update_list;

pub use behaviours::Behaviour;
pub use commands::{Command, CommandFailed, CommandId, Independent};
pub use game::Game;
pub use maps::{LayerKind, Level, MapLayer, MapObject, Placement};
pub use object::Object;
pub use spawners::{Spawner, SpawnerId};
pub use streams::{Chunk, ChunkEvent, Stream, StreamId};
pub(crate) use systems::{Rank, System};
pub use timers::TimerId;
pub use transaction::Transaction;
pub use tweens::description::Tween;
pub use tweens::{TweenEnded, TweenId};
