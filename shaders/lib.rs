//! The WGSL shaders of the Quadrille sprite engine, as strings.

/// Draws instanced quads from the atlas.
pub const SPRITE: &str = include_str!("sprite.wgsl");
