//! What can be drawn, as data.

mod art;
mod camera;
mod canvas;
mod compact;
mod effect;
mod emitter;
mod light;
mod nine_slice;
#[cfg(feature = "app")]
mod packet;
mod screen;
mod sprite;
mod target;
mod text;

pub(crate) use art::Art;
pub use camera::Camera;
pub use canvas::{Canvas, Pen};
pub(crate) use canvas::{Figure, Mark};
pub(crate) use compact::{CompactSprite, Style};
pub use effect::{Effect, Grade};
pub(crate) use effect::{Process, Shading};
pub use emitter::Emitter;
pub(crate) use emitter::{Nozzle, Recipe};
pub use light::Light;
pub use nine_slice::NineSlice;
#[cfg(feature = "app")]
pub(crate) use packet::{
    Batch, Dest, FramePacket, Instance, LightInstance, Lighting, Pass, PrepareStats, View,
};
pub(crate) use screen::Fit;
pub use screen::Resolution;
pub use sprite::{Blend, Frame, Sampling, Sprite};
pub use target::RenderTarget;
pub use text::{Align, Text};
pub(crate) use text::{GlyphCache, Look, Typeset, Typesetter};
