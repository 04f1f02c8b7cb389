//! What objects look like: sprites, animations, text, lights and particles.

pub(super) mod animation;
pub(super) mod attachments;
pub(super) mod particles;
pub(super) mod sprites;
pub(super) mod text;
