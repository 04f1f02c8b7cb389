//! What can be drawn, as data.

mod camera;
mod canvas;
mod compact;
mod effect;
mod emitter;
mod light;
mod nine_slice;
mod screen;
mod sprite;
mod target;
mod text;

pub use camera::Camera;
pub use canvas::{Canvas, Pen};
pub(crate) use canvas::{DrawCommand, Primitive};
pub(crate) use compact::{CompactSprite, SpriteFlags};
pub use effect::{Effect, Grade};
pub(crate) use effect::{EffectKind, MaterialInstance};
pub use emitter::Emitter;
pub(crate) use emitter::{EmitterDef, EmitterShape};
pub use light::Light;
pub use nine_slice::NineSlice;
pub use screen::Resolution;
pub(crate) use screen::ScreenFit;
pub use sprite::{Blend, Frame, Sampling, Sprite};
pub use target::RenderTarget;
pub use text::{Align, Text};
