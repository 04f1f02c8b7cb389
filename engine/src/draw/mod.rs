//! What can be drawn, as data.

mod camera;
mod compact;
#[cfg(feature = "app")]
mod packet;
mod sprite;

pub use camera::Camera;
pub(crate) use compact::CompactSprite;
#[cfg(feature = "app")]
pub(crate) use packet::{Batch, FramePacket, Instance};
pub use sprite::{Blend, Frame, Sampling, Sprite};
