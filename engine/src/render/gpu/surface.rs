//! A window's swap chain.

use std::sync::Arc;

use wgpu::{PresentMode, SurfaceError, TextureFormat};

use super::Gpu;
use crate::base::error::{Error, Result};
use crate::base::math::UVec2;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SwapChainSettings {
    pub(crate) size: UVec2,
    pub(crate) vsync: bool,
    /// How many frames the display keeps waiting.
    pub(crate) queued: u32,
}

pub(crate) struct Surface {
    /// The image for the next frame, if that has been waited for. It must be dropped before its swap chain.
    next: Option<wgpu::SurfaceTexture>,
    /// That of the last image that was acquired.
    last_texture: Option<wgpu::Texture>,
    surface: Arc<wgpu::Surface<'static>>,
    format: TextureFormat,
    /// What the swap chain was made with, while it is still good.
    configured: Option<SwapChainSettings>,
    gpu: Gpu,
}

impl Surface {
    pub(crate) fn new(gpu: &Gpu, surface: wgpu::Surface<'static>) -> Result<Self> {
        let offered = surface.get_capabilities(&gpu.adapter);
        // Blending is in sRGB space, so the format must not convert.
        let plain = |format: &TextureFormat| {
            matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm)
        };
        let format = offered.formats.iter().copied().find(plain).ok_or_else(|| {
            Error::Gpu(format!(
                "{} cannot show 8-bit colour in this window; it offers {:?}",
                gpu.name(),
                offered.formats
            ))
        })?;
        Ok(Self {
            next: None,
            last_texture: None,
            surface: surface.into(),
            format,
            configured: None,
            gpu: gpu.clone(),
        })
    }

    pub(crate) fn format(&self) -> TextureFormat {
        self.format
    }

    /// Waits until the display has an image free, or the frame must be skipped. A surface that is lost cannot be mended, so
    /// its device then counts as lost, and both are made anew.
    pub(crate) fn wait_for_image(&mut self, settings: SwapChainSettings) -> Result {
        if self.configured == Some(settings) && self.next.is_some() {
            return Ok(());
        }
        self.next = None;
        for _ in 0..2 {
            if self.configured.replace(settings) != Some(settings) {
                self.configure(settings)?;
            }
            match self.surface.get_current_texture() {
                Ok(image) => {
                    self.last_texture = Some(image.texture.clone());
                    self.next = Some(image);
                    break;
                }
                Err(SurfaceError::Outdated) => self.configured = None,
                Err(SurfaceError::Timeout) => break,
                Err(cause @ SurfaceError::OutOfMemory) => {
                    return Err(Error::Gpu(format!("cannot draw to the window: {cause}")));
                }
                Err(cause) => {
                    self.gpu.mark_lost(format!("cannot draw to the window: {cause}"));
                    break;
                }
            }
        }
        self.gpu.check()
    }

    /// The image that has been waited for.
    pub(crate) fn view(&self) -> Option<wgpu::TextureView> {
        Some(self.next.as_ref()?.texture.create_view(&Default::default()))
    }

    pub(crate) fn present(&mut self) {
        self.next.take().into_iter().for_each(wgpu::SurfaceTexture::present);
    }

    fn configure(&self, SwapChainSettings { size, vsync, queued }: SwapChainSettings) -> Result {
        let size = size.min(UVec2::splat(self.gpu.max_side()));
        let config = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.format,
            width: size.x,
            height: size.y,
            present_mode: if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync },
            desired_maximum_frame_latency: queued,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
        };
        self.surface.configure(&self.gpu.device, &config);
        self.gpu.check().inspect_err(|cause| self.gpu.mark_lost(cause.to_string()))
    }
}

/// wgpu does not take an image back in a panic or on a lost device, and dropping a swap chain that has one out would abort the process.
impl Drop for Surface {
    fn drop(&mut self) {
        if std::thread::panicking() {
            std::mem::forget(self.surface.clone());
        } else if self.gpu.is_lost() {
            self.last_texture.iter().for_each(wgpu::Texture::destroy);
            std::mem::forget(self.next.take());
        }
    }
}
