//! The front that a game sees, and the order of a step.

mod behaviour;
mod bodies;
mod colliders;
mod data;
mod looks;
mod manager;
mod object;
mod objects;
mod poses;
mod settings;
mod stats;

pub use behaviour::Behaviour;
pub use manager::{Game, GameManager};
pub use object::Object;
pub use settings::Settings;
pub use stats::FrameStats;
