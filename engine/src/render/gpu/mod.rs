//! Uploads and draws a frame packet. Nothing here knows of objects or the tree.

mod bind_groups;
mod device;
mod enlarger;
mod light_maps;
mod offscreen;
mod quad_pipeline;
mod renderer;
mod software_driver;
mod sprite_pipelines;
mod staging;
mod surface;
mod textures;

pub(crate) use device::Gpu;
pub use device::Graphics;
pub(crate) use offscreen::Offscreen;
pub(crate) use renderer::Renderer;
#[cfg(feature = "devtools")]
pub(crate) use renderer::begin_pass;
pub(crate) use surface::Surface;
