//! Uploads and draws a frame packet. Nothing here knows of objects or the tree.

mod device;
mod layouts;
mod lights;
mod offscreen;
mod pipelines;
mod renderer;
mod stream;
mod surface;
mod textures;

pub(crate) use device::Gpu;
pub use device::Graphics;
pub(crate) use offscreen::Offscreen;
pub(crate) use renderer::Renderer;
#[cfg(feature = "devtools")]
pub(crate) use renderer::begin_pass;
pub(crate) use surface::Surface;
