//! A window's swap chain.

use std::sync::Arc;

use wgpu::{SurfaceError, TextureFormat};

use super::Gpu;
use crate::base::error::{Error, Result};
use crate::base::math::UVec2;

pub(crate) struct Surface {
    /// The image for the next frame, if that has been waited for. It must be dropped before its swap chain.
    next: Option<wgpu::SurfaceTexture>,
    surface: Arc<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the swap chain was made from `config` as it stands, and is still good.
    configured: bool,
}

impl Surface {
    pub(crate) fn new(gpu: &Gpu, surface: wgpu::Surface<'static>, vsync: bool) -> Result<Self> {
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
        let config = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format,
            width: 1,
            height: 1,
            present_mode: if vsync {
                wgpu::PresentMode::AutoVsync
            } else {
                wgpu::PresentMode::AutoNoVsync
            },
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
        };
        Ok(Self { next: None, surface: surface.into(), config, configured: false })
    }

    pub(crate) fn format(&self) -> TextureFormat {
        self.config.format
    }

    /// Waits until the display has an image of `size` free, or the frame must be skipped. The display keeps up to `queued`
    /// frames waiting.
    pub(crate) fn wait_for_image(&mut self, gpu: &Gpu, size: UVec2, queued: u32) -> Result {
        let size = size.min(UVec2::splat(gpu.max_side()));
        let config = &mut self.config;
        self.configured &= (config.width, config.height, config.desired_maximum_frame_latency)
            == (size.x, size.y, queued);
        if self.configured && self.next.is_some() {
            return Ok(());
        }
        self.next = None;
        (config.width, config.height, config.desired_maximum_frame_latency) =
            (size.x, size.y, queued);
        let configure = || self.surface.configure(&gpu.device, config);
        self.next = acquire_or_recover(&mut self.configured, configure, || {
            self.surface.get_current_texture()
        })?;
        Ok(())
    }

    /// The image that has been waited for.
    pub(crate) fn take_image(&mut self) -> Option<wgpu::SurfaceTexture> {
        self.next.take()
    }
}

/// In a panic wgpu does not give an image back, and dropping the swap chain would then abort the process. So that is left to the system.
impl Drop for Surface {
    fn drop(&mut self) {
        if std::thread::panicking() {
            std::mem::forget(self.surface.clone());
        }
    }
}

/// Acquires an image, recreating the swap chain if it is outdated or lost.
fn acquire_or_recover<T>(
    configured: &mut bool,
    mut configure: impl FnMut(),
    mut acquire: impl FnMut() -> Result<T, SurfaceError>,
) -> Result<Option<T>> {
    for _ in 0..2 {
        if !std::mem::replace(configured, true) {
            configure();
        }
        match acquire() {
            Ok(image) => return Ok(Some(image)),
            Err(SurfaceError::Outdated | SurfaceError::Lost) => *configured = false,
            Err(SurfaceError::Timeout) => break,
            Err(cause) => return Err(Error::Gpu(format!("cannot draw to the window: {cause}"))),
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether each of `frames` got an image, and how often the swap chain was made.
    fn play(answers: &[SurfaceError], frames: usize) -> Result<(Vec<bool>, u32)> {
        let (mut answers, mut configured, mut made) = (answers.iter().cloned(), true, 0);
        let mut frame = || {
            acquire_or_recover(&mut configured, || made += 1, || answers.next().map_or(Ok(()), Err))
        };
        let shown = (0..frames).map(|_| Ok(frame()?.is_some())).collect::<Result<_>>()?;
        Ok((shown, made))
    }

    #[test]
    fn an_outdated_or_lost_surface_is_made_again_in_the_same_frame() {
        for error in [SurfaceError::Outdated, SurfaceError::Lost] {
            assert_eq!(play(&[error], 2).unwrap(), (vec![true, true], 1));
        }
    }

    #[test]
    fn a_timeout_or_a_surface_that_stays_lost_skips_the_frame() {
        assert_eq!(play(&[SurfaceError::Timeout], 2).unwrap(), (vec![false, true], 0));
        assert_eq!(
            play(&[SurfaceError::Lost, SurfaceError::Lost], 2).unwrap(),
            (vec![false, true], 2)
        );
    }

    #[test]
    fn running_out_of_memory_is_an_error() {
        assert!(play(&[SurfaceError::OutOfMemory], 1).is_err());
    }
}
