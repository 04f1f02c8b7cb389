//! What objects look like: sprites, animations, text, lights and particles.

pub(super) mod animation;
pub(super) mod attachments;
mod drawn;
mod materials;
pub(super) mod particles;
pub(super) mod sprite_column;
mod sprites;
pub(super) mod text;
