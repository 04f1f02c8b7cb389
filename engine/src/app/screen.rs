//! Where frames go: a window or a texture.

use std::sync::Arc;

use web_time::Instant;
use winit::window::Window;

use crate::base::error::Result;
use crate::base::math::UVec2;
use crate::draw::{Resolution, ScreenFit};
use crate::host::Settings;
use crate::render::gpu::{Gpu, Graphics, Offscreen, Renderer, Surface};
use crate::render::{FramePacket, PacketUse};

/// Draws over a window's frame, after the scene.
pub(super) type DrawOverlay<'a> = &'a mut dyn FnMut(&Gpu, &wgpu::TextureView);

enum ScreenTarget {
    Window(Surface),
    Texture(Offscreen),
}

pub(super) struct Screen {
    target: ScreenTarget,
    pub(super) renderer: Renderer,
    /// The last size that was not zero, in physical pixels.
    pub(super) size: UVec2,
    /// Whether the present size is zero.
    pub(super) zero_sized: bool,
    /// Physical pixels per logical one.
    pub(super) scale_factor: f32,
    /// Last, so that the window outlives the device that draws to it.
    pub(super) window: Option<Arc<Window>>,
}

impl Screen {
    pub(super) fn offscreen(graphics: Graphics, size: UVec2) -> Result<Self> {
        Self::open(graphics, size, None, false)
    }

    pub(super) fn in_window(graphics: Graphics, window: Arc<Window>, vsync: bool) -> Result<Self> {
        Self::open(graphics, <(u32, u32)>::from(window.inner_size()).into(), Some(window), vsync)
    }

    fn open(
        graphics: Graphics,
        size: UVec2,
        window: Option<Arc<Window>>,
        vsync: bool,
    ) -> Result<Self> {
        let (gpu, surface) =
            Gpu::open(graphics, |instance| Some(instance.create_surface(window.clone()?)))?;
        let (format, target) = match surface {
            Some(surface) => {
                let surface = Surface::new(&gpu, surface, vsync)?;
                (surface.format(), ScreenTarget::Window(surface))
            }
            None => (
                Offscreen::FORMAT,
                ScreenTarget::Texture(Offscreen::new(&gpu, size, Offscreen::FORMAT)?),
            ),
        };
        let scale = window.as_ref().map_or(1.0, |window| window.scale_factor() as f32);
        Ok(Self {
            target,
            renderer: Renderer::new(gpu, format)?,
            size: size.max(UVec2::ONE),
            zero_sized: false,
            scale_factor: scale,
            window,
        })
    }

    /// A window's swap chain is resized when it is next drawn to. `size` may be zero.
    pub(super) fn resize(&mut self, size: UVec2) -> Result {
        if size.min_element() > 0 {
            if let ScreenTarget::Texture(texture) = &mut self.target {
                *texture = Offscreen::new(&self.renderer.gpu, size, self.renderer.format)?;
            }
            self.size = size;
        }
        self.zero_sized = size.min_element() == 0;
        Ok(())
    }

    pub(super) fn fit(&self, resolution: Option<Resolution>) -> ScreenFit {
        ScreenFit::new(resolution, self.size, self.scale_factor)
    }

    /// Waits until the window has room for another frame.
    pub(super) fn wait_for_display(&mut self, settings: Settings) -> Result {
        let (ScreenTarget::Window(surface), false) = (&mut self.target, self.zero_sized) else {
            return Ok(());
        };
        puffin::profile_scope!("wait for the display");
        let (start, gpu) = (Instant::now(), &self.renderer.gpu);
        let queued = settings.prepare.frames_queued() as u32;
        let waited = gpu.guard(|| surface.wait_for_image(gpu, self.size, queued));
        self.renderer.stats.wait += start.elapsed();
        gpu.check().and(waited)
    }

    /// Uploads a packet's images and, unless it is to be skipped, draws and presents it.
    pub(super) fn present(
        &mut self,
        packet: &mut FramePacket,
        fate: PacketUse,
        settings: Settings,
        overlay: DrawOverlay<'_>,
    ) -> Result {
        self.renderer.gpu.clone().guard(|| self.draw(packet, fate, settings, overlay))
    }

    fn draw(
        &mut self,
        packet: &mut FramePacket,
        fate: PacketUse,
        settings: Settings,
        overlay: DrawOverlay<'_>,
    ) -> Result {
        self.renderer.upload_images(packet);
        if fate == PacketUse::UploadOnly || self.zero_sized {
            return Ok(());
        }
        self.wait_for_display(settings)?;
        let renderer = &mut self.renderer;
        let image = match &mut self.target {
            ScreenTarget::Texture(texture) => {
                return renderer.draw(packet, &texture.view, !settings.skip_drawing);
            }
            ScreenTarget::Window(surface) => surface.take_image(),
        };
        let Some(image) = image else { return Ok(()) };
        let view = image.texture.create_view(&Default::default());
        renderer.draw(packet, &view, !settings.skip_drawing)?;
        let start = Instant::now();
        overlay(&renderer.gpu, &view);
        puffin::profile_scope!("present");
        self.window.iter().for_each(|window| window.pre_present_notify());
        image.present();
        renderer.stats.draw += start.elapsed();
        Ok(())
    }
}
