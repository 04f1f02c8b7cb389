//! From the world to a frame packet: cull, gather, sort, batch and pack.

mod assets;
#[cfg(feature = "app")]
mod batches;
#[cfg(feature = "app")]
mod effects;
#[cfg(feature = "app")]
mod figures;
#[cfg(feature = "app")]
mod flight;
#[cfg(feature = "app")]
mod gather;
mod glyph_cache;
#[cfg(feature = "app")]
pub(crate) mod gpu;
#[cfg(feature = "app")]
mod lettering;
#[cfg(feature = "app")]
mod lights;
mod modes;
#[cfg(feature = "app")]
mod order;
#[cfg(feature = "app")]
mod overlay;
#[cfg(feature = "app")]
mod packet;
#[cfg(feature = "app")]
mod particles;
#[cfg(feature = "app")]
mod pipeline;
#[cfg(feature = "app")]
mod scene;
#[cfg(feature = "app")]
mod shots;
#[cfg(feature = "app")]
mod stages;
#[cfg(feature = "app")]
mod tiles;
#[cfg(feature = "app")]
mod worker;

pub(crate) use assets::RenderAssets;
pub use modes::{Culling, PrepareMode};
#[cfg(feature = "app")]
pub(crate) use packet::{
    DrawBatch, FramePacket, Instance, LightInstance, PassLighting, PassTarget, PassView,
    PrepareStats, ViewPass,
};
#[cfg(feature = "app")]
pub(crate) use {
    overlay::{DebugOverlay, PULL_BACK},
    pipeline::{FramePipeline, PacketUse},
    stages::{FrameRequest, FrameSource},
};
