//! Where frames go: a window or a texture.

mod recovery;

use std::sync::Arc;

use recovery::Recovery;
use web_time::Instant;
use winit::window::Window;

use crate::base::error::Result;
use crate::base::math::UVec2;
use crate::draw::{Resolution, ScreenFit};
use crate::host::Settings;
use crate::render::gpu::{Gpu, Graphics, Offscreen, Renderer, Surface, SwapChainSettings};
use crate::render::{FramePacket, PacketUse};

/// Draws over a window's frame, after the scene.
pub(super) type DrawOverlay<'a> = &'a mut dyn FnMut(&Gpu, &wgpu::TextureView);

enum ScreenTarget {
    Window(Surface),
    Texture(Offscreen),
    /// The device is being opened again.
    Lost,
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
    pub(super) vsync: bool,
    graphics: Graphics,
    recovery: Recovery,
    /// How many devices it has had.
    pub(super) device_count: u32,
    /// Last, so that the window outlives the device that draws to it.
    pub(super) window: Option<Arc<Window>>,
}

impl Screen {
    /// With no window, it draws to a texture.
    pub(super) async fn open(
        graphics: Graphics,
        size: UVec2,
        window: Option<Arc<Window>>,
    ) -> Result<Self> {
        #[cfg(target_arch = "wasm32")]
        if crate::platform::page::awaits_webgl() {
            return Err(crate::base::error::Error::Gpu("the browser has not given it back".into()));
        }
        let (gpu, surface) = Gpu::open(graphics, window.clone()).await?;
        let (format, target) = match surface {
            Some(surface) => {
                let surface = Surface::new(&gpu, surface)?;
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
            vsync: true,
            graphics,
            recovery: Recovery::default(),
            device_count: 1,
            window,
        })
    }

    pub(super) fn warn_of_software(&self) {
        if self.renderer.gpu.is_software() {
            log::warn!(
                "no graphics card was found, so {} draws on the CPU, slowly",
                self.renderer.gpu.name()
            );
        }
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

    /// How many drawn pictures the display keeps waiting.
    pub(super) fn frames_queued(&self, settings: Settings) -> u32 {
        (settings.prepare.frames_queued() as u32).min(self.renderer.gpu.max_frames_queued())
    }

    /// Waits until the window has room for another frame.
    pub(super) fn wait_for_display(&mut self, settings: Settings) -> Result {
        let swap_chain = SwapChainSettings {
            size: self.size,
            vsync: self.vsync,
            queued: self.frames_queued(settings),
        };
        let (ScreenTarget::Window(surface), false) = (&mut self.target, self.zero_sized) else {
            return Ok(());
        };
        puffin::profile_scope!("wait for the display");
        let start = Instant::now();
        let waited = self.renderer.gpu.guard(|| surface.wait_for_image(swap_chain));
        self.renderer.stats.wait += start.elapsed();
        self.unless_lost(waited)
    }

    /// A loss is no error, since the next frame replaces the device.
    fn unless_lost(&self, outcome: Result) -> Result {
        if self.renderer.gpu.is_lost() { Ok(()) } else { outcome }
    }

    /// Uploads a packet's images and, unless it is to be skipped, draws and presents it.
    pub(super) fn present(
        &mut self,
        packet: &mut FramePacket,
        fate: PacketUse,
        settings: Settings,
        overlay: DrawOverlay<'_>,
    ) -> Result {
        let drawn = self.renderer.gpu.clone().guard(|| self.draw(packet, fate, settings, overlay));
        packet.uploads.clear();
        self.unless_lost(drawn)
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
        let surface = match &mut self.target {
            ScreenTarget::Texture(texture) => {
                return renderer.draw(packet, &texture.view, !settings.skip_drawing);
            }
            ScreenTarget::Window(surface) => surface,
            ScreenTarget::Lost => return Ok(()),
        };
        let Some(view) = surface.view() else { return Ok(()) };
        renderer.draw(packet, &view, !settings.skip_drawing)?;
        let start = Instant::now();
        overlay(&renderer.gpu, &view);
        puffin::profile_scope!("present");
        // On Wayland, this makes the next frame wait for the display.
        if let Some(window) = self.window.as_ref().filter(|_| self.vsync) {
            window.pre_present_notify();
        }
        surface.present();
        renderer.stats.draw += start.elapsed();
        Ok(())
    }
}
