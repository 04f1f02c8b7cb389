//! The front that a game sees, and the order of a step.

mod behaviour;
mod bodies;
mod cameras;
mod clips;
mod colliders;
mod data;
mod display;
mod events;
mod looks;
mod manager;
mod object;
mod objects;
mod poses;
mod scenes;
mod settings;
mod sounds;
mod stats;
mod texts;
mod time;
mod tweaks;
mod tween;
mod tweens;

pub use behaviour::Behaviour;
pub use clips::AnimationEnded;
pub(crate) use display::Display;
pub use manager::{Game, GameManager};
pub use object::Object;
pub use settings::Settings;
pub use stats::FrameStats;
pub use time::TimerId;
pub use tween::Tween;
pub use tweens::{TweenEnded, TweenId};
