//! Opening a graphics device, and turning its failures into errors.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock};

use wgpu::Backends;

use super::software_driver::keep_freed_memory;
use crate::assets::MAX_TEXTURE_SIDE;
use crate::base::error::{Error, Result};
use crate::base::math::UVec2;

/// The graphics interface to draw with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Graphics {
    /// Vulkan, Metal or DirectX 12, and failing those GL. The environment variable `WGPU_BACKEND`
    /// (`vulkan`, `metal`, `dx12` or `gl`) chooses one.
    #[default]
    Auto,
    /// Vulkan only.
    Vulkan,
    /// OpenGL only.
    Gl,
    /// A device that takes every upload and draw call and makes no pixels, for measuring the engine
    /// alone. It needs no driver, and never opens a window.
    Null,
}

impl Graphics {
    /// The sets of back ends to try, in turn. GL is slow to start, so it waits until it is needed.
    fn backends_to_try(self) -> Vec<Backends> {
        match self {
            Self::Auto => Backends::from_env()
                .map_or(vec![Backends::PRIMARY, Backends::GL], |chosen| vec![chosen]),
            Self::Vulkan => vec![Backends::VULKAN],
            Self::Gl => vec![Backends::GL],
            Self::Null => vec![Backends::NOOP],
        }
    }
}

#[derive(Clone)]
pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(super) adapter: wgpu::Adapter,
    /// The message of the first failure. wgpu would otherwise panic with it.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens a device that can draw to the surface that `surface_of` makes, if it makes one.
    pub(crate) fn open(
        graphics: Graphics,
        surface_of: impl Fn(
            &wgpu::Instance,
        ) -> Option<Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError>>,
    ) -> Result<(Self, Option<wgpu::Surface<'static>>)> {
        let attempts = graphics.backends_to_try();
        let found = attempts.iter().find_map(|&backends| {
            let mut descriptor = wgpu::InstanceDescriptor::from_env_or_default();
            descriptor.backends = backends;
            descriptor.backend_options.noop.enable = graphics == Graphics::Null;
            let instance = wgpu::Instance::new(&descriptor);
            let surface = surface_of(&instance).transpose().ok()?;
            let options = wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::from_env()
                    .unwrap_or(wgpu::PowerPreference::HighPerformance),
                compatible_surface: surface.as_ref(),
                force_fallback_adapter: false,
            };
            Some((pollster::block_on(instance.request_adapter(&options)).ok()?, surface))
        });
        let (adapter, surface) = found.ok_or_else(|| no_adapter_error(&attempts))?;
        Ok((Self::from_adapter(adapter)?, surface))
    }

    fn from_adapter(adapter: wgpu::Adapter) -> Result<Self> {
        let offered = adapter.limits();
        let required_limits = wgpu::Limits {
            max_texture_dimension_2d: offered.max_texture_dimension_2d.min(MAX_TEXTURE_SIDE),
            max_buffer_size: offered.max_buffer_size,
            ..wgpu::Limits::downlevel_webgl2_defaults()
        };
        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|cause| {
                Error::Gpu(format!("cannot open {}: {cause}", adapter.get_info().name))
            })?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error| {
            _ = on_error.set(format!("the graphics device failed: {error}"))
        }));
        device.set_device_lost_callback(move |_, why| {
            _ = on_loss.set(format!("the graphics device was lost: {why}"))
        });
        let gpu = Self { device, queue, adapter, failure };
        if gpu.has_pixels() && gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu {
            keep_freed_memory();
        }
        Ok(gpu)
    }

    /// The device's name and interface.
    pub(crate) fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    pub(crate) fn has_pixels(&self) -> bool {
        self.adapter.get_info().backend != wgpu::Backend::Noop
    }

    /// The longest side of a texture.
    pub(crate) fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Returns an error if the device has failed.
    pub(crate) fn check(&self) -> Result {
        self.failure.get().map_or(Ok(()), |failure| Err(Error::Gpu(failure.clone())))
    }

    /// Runs `work` unless the device has failed. wgpu panics if the device is lost between two of
    /// its calls, and that panic is also returned as the device's error.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check()?;
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            // A loss may be reported only when the device is next polled.
            self.wait_for(None)?;
            resume_unwind(panic)
        })
    }

    /// Sleeps until a submission, or with `None` the latest one, has been carried out.
    pub(super) fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result {
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.check().and(
            waited
                .map(drop)
                .map_err(|cause| Error::Gpu(format!("the graphics device failed: {cause}"))),
        )
    }

    pub(crate) fn create_encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(super) fn create_buffer(
        &self,
        label: &str,
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(super) fn create_texture(
        &self,
        label: &str,
        size: UVec2,
        layers: u32,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }
}

fn no_adapter_error(attempts: &[Backends]) -> Error {
    let tried = attempts.iter().fold(Backends::empty(), |all, &more| all | more)
        & wgpu::Instance::enabled_backend_features();
    let names: Vec<_> = tried.iter_names().map(|(name, _)| name.to_lowercase()).collect();
    let cause = match names.is_empty() {
        true => "WGPU_BACKEND names no interface that this system has; unset it".to_owned(),
        false => format!("no driver answered for {}", names.join(" or ")),
    };
    Error::Gpu(format!(
        "no graphics adapter was found: {cause}. Install your graphics card's driver. On Debian and \
         Ubuntu, `apt install mesa-vulkan-drivers libvulkan1` gives one that needs no card, and \
         `apt install libegl1 libgl1-mesa-dri` gives GL"
    ))
}
