//! `GameManager` and its methods, by topic. The logic lives on the floors below.

mod activity;
mod animation;
mod assets;
mod audio;
mod bodies;
mod cameras;
mod colliders;
mod components;
mod effects;
mod lights;
mod manager;
mod materials;
mod objects;
mod particles;
mod sprites;
mod text;
mod tilemaps;
mod transforms;

pub use animation::AnimationEnded;
pub use assets::{AtlasStats, Reloaded};
pub use manager::GameManager;
