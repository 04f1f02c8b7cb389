//! What objects look like: sprites, animations, text, lights and particles.

pub(super) mod animation;
pub(super) mod attachments;
mod drawn;
mod materials;
pub(super) mod particles;
mod sprites;
pub(super) mod text;
